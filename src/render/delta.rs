//! Tools gained and lost, by server, and text that changes.

use std::collections::BTreeMap;

use foldhash::HashMap;
use similar::{ChangeTag, TextDiff};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use crate::fleet::Context;
use crate::frontmatter::Rules;
use crate::hosts;
use crate::hosts::runtime::{self, ToolName};
use crate::model::{AgentId, Delta, Tier, ToolId, ToolSet, words};
use crate::ops::text_change::TextChange;
use crate::plan::Row;

/// Above this many agents, a change that several have in common is spelled out once.
const MOST_IN_FULL: usize = 20;

/// The rows of the agents whose files are written.
pub fn changes<'a>(page: &mut Page, context: &Context, rows: impl Iterator<Item = &'a Row>) {
    let rows: Vec<&Row> = rows.collect();
    let mut shown: HashMap<&Delta, &AgentId> = HashMap::default();
    for &row in &rows {
        let remark = match &row.tools {
            Some((_, after)) if row.is_mended => format!("a broken entry -> {after}"),
            Some((before, after)) => format!("{before} -> {after}"),
            None => String::new(),
        };
        heading(page, context, &[row], &remark);
        let first = *shown.entry(&row.delta).or_insert(&row.id);
        let is_long = row.delta.added.len() + row.delta.removed.len() > 2;
        if first != &row.id && is_long && rows.len() > MOST_IN_FULL {
            page.plain(format_args!("  the same change as {first}")).end();
        } else {
            by_server(page, &row.delta);
        }
        cautions(page, row);
    }
}

/// A heading for agents that have one delta in common, that delta, and what deserves a second look.
pub fn rows(page: &mut Page, context: &Context, rows: &[&Row], remark: &str) {
    let Some(row) = rows.first() else { return };
    heading(page, context, rows, remark);
    by_server(page, &row.delta);
    cautions(page, row);
}

fn heading(page: &mut Page, context: &Context, rows: &[&Row], remark: &str) {
    let ids = words::some_of(rows.iter().map(|row| &row.id), 6);
    page.gap().styled(BOLD, ids).plain("  ").plain(remark);
    if let [Row { path: Some(path), .. }] = rows {
        page.plain("  ").styled(DIM, context.machine.show(path));
    }
    page.end();
}

fn cautions(page: &mut Page, row: &Row) {
    if row.delta.is_empty() {
        page.plain("  the same tools, written differently").end();
    }
    for (tier, tools) in row.steps_up.iter().rev() {
        let meaning = match tier {
            Tier::Read | Tier::WriteSafe => "",
            Tier::Write => " (others see it)",
            Tier::Delete => " (cannot be undone)",
        };
        page.styled(CAUTION, format_args!("  ! step up to tier {tier}{meaning}: "));
        page.list(tools.iter().map(ToolId::as_str)).end();
    }
}

/// Shows a change to a rule map rule by rule. A list is shown as the equivalent rules.
fn by_rule(page: &mut Page, delta: &Delta) {
    let lines = |ids: &ToolSet, is_all: bool| match Rules::among(ids) {
        Some(rules) => rules.lines(),
        None if is_all => Vec::new(),
        None => Rules::only(ids).lines(),
    };
    let (old, new) = (lines(&delta.removed, delta.from_all), lines(&delta.added, delta.to_all));
    let [old, new] = [&old, &new].map(|it| Vec::from_iter(it.iter().map(String::as_str)));
    for change in TextDiff::from_slices(&old, &new).iter_all_changes() {
        match change.tag() {
            ChangeTag::Equal => continue,
            ChangeTag::Insert => page.styled(GOOD, "  + rule  "),
            ChangeTag::Delete => page.styled(BAD, "  - rule  "),
        };
        page.plain(change.value()).end();
    }
}

pub fn by_server(page: &mut Page, delta: &Delta) {
    if delta.added.iter().chain(&delta.removed).any(ToolId::is_rules) {
        return by_rule(page, delta);
    }
    let mut lines: BTreeMap<(&str, char), Vec<&str>> = BTreeMap::new();
    // Beside "all tools", a list is not what is gained or lost but what stays.
    let signed = match (delta.from_all, delta.to_all) {
        (true, _) => vec![('=', &delta.added)],
        (_, true) => vec![('=', &delta.removed)],
        _ => vec![('+', &delta.added), ('-', &delta.removed)],
    };
    // `db/query` for `mcp__db__query` would otherwise read as "+ query, - query".
    let has_slash = |tools: &ToolSet| tools.iter().any(|tool| tool.contains('/'));
    let has_prefix =
        |tools: &ToolSet| tools.iter().any(|tool| runtime::spelled_out(tool).is_some());
    let is_respelling = (has_prefix(&delta.added) && has_slash(&delta.removed))
        || (has_prefix(&delta.removed) && has_slash(&delta.added));
    for (sign, tools) in signed {
        for tool in tools {
            let (server, name) = tool.server_and_name();
            let name = if is_respelling { tool } else { name };
            // `mcp_db_query` does not show where the server's name ends.
            let is_builtin = || hosts::ALL.iter().any(|host| host.catalogue().get(tool).is_some());
            let kind = || {
                if tool.contains('_') && !tool.starts_with('*') && !is_builtin() {
                    "(MCP)"
                } else {
                    "(built-in)"
                }
            };
            lines.entry((server.unwrap_or_else(kind), sign)).or_default().push(name);
        }
    }
    let width = lines.keys().map(|(server, _)| server.chars().count()).max().unwrap_or(0).min(24);
    for ((server, sign), names) in lines {
        let style = match sign {
            '+' => GOOD,
            '-' => BAD,
            _ => DIM,
        };
        page.styled(style, format_args!("  {sign} {server:width$}  ")).list(names).end();
    }
    if delta.from_all {
        let list = if delta.added.is_empty() { "none" } else { "a list" };
        page.styled(
            CAUTION,
            format_args!("  ! all tools -> {list}: it loses every tool that is not listed"),
        )
        .end();
    } else if delta.to_all {
        page.styled(CAUTION, "  ! a list -> all tools: with no entry it may use everything").end();
    }
}

pub fn unified(page: &mut Page, context: &Context, change: &TextChange) {
    let path = context.machine.show(&change.path);
    let side = |text: &Option<String>| if text.is_some() { path.as_str() } else { "/dev/null" };
    page.gap().styled(BOLD, format_args!("--- {}", side(&change.before))).end();
    page.styled(BOLD, format_args!("+++ {}", side(&change.after))).end();
    let [before, after] =
        [&change.before, &change.after].map(|text| text.as_deref().unwrap_or_default());
    let diff = TextDiff::from_lines(before, after);
    for hunk in diff.unified_diff().context_radius(change.context).iter_hunks() {
        page.styled(DIM, hunk.header()).end();
        for line in hunk.iter_changes() {
            let text = line.value().trim_end_matches(['\r', '\n']);
            match line.tag() {
                ChangeTag::Equal => page.plain(format_args!(" {text}")),
                ChangeTag::Insert => page.styled(GOOD, format_args!("+{text}")),
                ChangeTag::Delete => page.styled(BAD, format_args!("-{text}")),
            }
            .end();
        }
    }
}

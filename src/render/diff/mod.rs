//! The result of `diff`.

mod markdown;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::page::{BAD, BOLD, CAUTION, DIM, GOOD, Page};
use super::{Exit, Report, View};
use crate::fleet::Context;
use crate::hosts::access::Cause;
use crate::machine::native;
use crate::model::codes::project::{GAINED, LOST};
use crate::model::{Code, Finding, Tier, ToolSet, words};
use crate::ops::diff::{AgentDiff, Diff, FileStatus, ToolChange};

pub use markdown::to_markdown;

/// Kinds of cause that add nothing to "it was added" or "it was removed".
const PLAIN: [&str; 4] = ["in_file", "absent", "conditional", "off_by_default"];

impl Report for Diff {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn findings_in_text(&self) -> Vec<Finding> {
        let of_agent =
            |it| [finding(it, GAINED, "gains", &it.added), finding(it, LOST, "loses", &it.removed)];
        self.agents.iter().flat_map(of_agent).flatten().collect()
    }

    fn text(&self, page: &mut Page, View { context, .. }: &View<'_>) {
        for agent in &self.agents {
            page.gap().styled(BOLD, &agent.id).plain(format_args!("  {}", remark(agent)));
            page.styled(DIM, context.machine.show(&agent.path)).end();
            for (sign, style, changes) in [('+', GOOD, &agent.added), ('-', BAD, &agent.removed)] {
                for Line { tier, tools, guest } in lines(changes) {
                    page.styled(style, format_args!("  {sign} {tier:10}  ")).list(tools);
                    page.styled(DIM, guest.map(|it| format!("  in {it}")).unwrap_or_default())
                        .end();
                }
            }
            for cause in causes(agent) {
                let place = cause
                    .path
                    .as_ref()
                    .filter(|it| **it != agent.path)
                    .map(|it| context.machine.show(it));
                let place = place.map(|it| format!(" ({it})")).unwrap_or_default();
                page.styled(CAUTION, format_args!("  ! {}{place}", cause.message)).end();
            }
        }
        page.gap()
            .plain(format_args!("Since {} ({}): {}.", self.rev, self.commit, tally(self)))
            .end();
    }

    fn fields(&self, _: &Context) -> Value {
        let names =
            |changes: &[ToolChange]| changes.iter().map(|it| it.tool.clone()).collect::<ToolSet>();
        let detail = |change: &str, it: &ToolChange| {
            let (host, cause) =
                (it.guest.map(|host| host.id()), it.cause.as_ref().map(|it| &it.message));
            json!({"tool": it.tool, "change": change, "tier": it.tier, "host": host, "cause": cause})
        };
        let agents = self.agents.iter().map(|AgentDiff { id, path, fate, added, removed }| {
            let tools = added
                .iter()
                .map(|it| detail("added", it))
                .chain(removed.iter().map(|it| detail("removed", it)));
            json!({
                "id": id,
                "path": native(path),
                "status": fate,
                "added": names(added),
                "removed": names(removed),
                "tools": tools.collect::<Value>(),
            })
        });
        json!({"commit": self.commit, "agents": agents.collect::<Value>(), "unchanged": self.unchanged})
    }

    fn exit(&self, context: &Context) -> Exit {
        let gains = context.strict && self.agents.iter().any(|agent| !agent.added.is_empty());
        if gains { Exit::Attention } else { Exit::Attention.if_any_fails(&self.findings, context) }
    }
}

/// The tools of one tier in one host.
struct Line<'a> {
    tier: &'static str,
    guest: Option<&'static str>,
    tools: Vec<&'a str>,
}

/// The highest tier first. Where every tool is gained or lost, single tools are omitted.
fn lines(changes: &[ToolChange]) -> Vec<Line<'_>> {
    let mut lines = BTreeMap::<_, Vec<&str>>::new();
    let has_all = |guest| changes.iter().any(|it| it.tool.as_str() == "*" && it.guest == guest);
    for ToolChange { tool, tier, guest, .. } in changes {
        let key = (guest.map(|host| host.title()), tier.map(Reverse));
        match tool.as_str() {
            "*" => lines.entry(key).or_default().push("every tool"),
            _ if has_all(*guest) => {}
            tool => lines.entry(key).or_default().push(tool),
        }
    }
    let line = |((guest, tier), tools): ((_, Option<Reverse<Tier>>), _)| Line {
        tier: tier.map_or("unknown", |it| it.0.name()),
        guest,
        tools,
    };
    lines.into_iter().map(line).collect()
}

/// Those that a glance at the list would not show, each once.
fn causes(agent: &AgentDiff) -> Vec<&Cause> {
    let mut causes: Vec<&Cause> = Vec::new();
    for cause in agent.added.iter().chain(&agent.removed).filter_map(|it| it.cause.as_ref()) {
        if !PLAIN.contains(&cause.kind) && causes.iter().all(|it| it.message != cause.message) {
            causes.push(cause);
        }
    }
    causes
}

fn remark(agent: &AgentDiff) -> &'static str {
    match agent.fate {
        FileStatus::Changed => "",
        FileStatus::New => "new  ",
        FileStatus::Gone => "removed  ",
    }
}

fn tally(Diff { agents, unchanged, .. }: &Diff) -> String {
    let gaining = agents.iter().filter(|agent| !agent.added.is_empty()).count();
    if agents.is_empty() {
        return format!("no change in the access of {}", words::count(*unchanged, "agent"));
    }
    let parts = [
        (gaining, "with a gain"),
        (agents.len() - gaining, "with only losses"),
        (*unchanged, "unchanged"),
    ];
    let parts = parts.into_iter().filter(|(number, _)| *number > 0);
    words::join(parts.map(|(number, state)| format!("{} {state}", words::count(number, "agent"))))
}

/// At the line that decides the change of the highest tier.
fn finding(
    agent: &AgentDiff,
    code: &'static Code,
    verb: &str,
    changes: &[ToolChange],
) -> Option<Finding> {
    let cause = changes.iter().max_by_key(|it| it.tier)?.cause.as_ref();
    let parts = lines(changes).into_iter().map(|Line { tier, guest, tools }| {
        let guest = guest.map(|it| format!(", in {it}")).unwrap_or_default();
        format!("{} ({tier}{guest})", words::some_of(tools, 12))
    });
    let mut message = format!("`{}` {verb} {}", agent.id, parts.collect::<Vec<_>>().join("; "));
    message
        .extend(cause.filter(|it| !PLAIN.contains(&it.kind)).map(|it| format!(": {}", it.message)));
    let path = cause.and_then(|it| it.path.as_ref()).unwrap_or(&agent.path);
    Some(Finding {
        line: cause.and_then(|it| it.line),
        ..Finding::new(code, message).about(&agent.id).in_file(path)
    })
}

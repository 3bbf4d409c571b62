//! The audit for a terminal. Colour adds nothing that the words do not say.

use std::collections::BTreeMap;

use anstyle::Style;

use crate::fleet::{Context, Status};
use crate::model::{Leaf, Tier, words};
use crate::ops::audit::{Audit, AuditedAgent, Filter, Reach};
use crate::render::page::{BAD, BOLD, CAUTION, DIM, Page, clean};

pub fn write(page: &mut Page, context: &Context, audit: &Audit) {
    if !audit.filter.is_empty() {
        answer(page, audit);
    } else if audit.agents.is_empty() {
        page.plain("No agents to audit.").end();
    } else {
        overview(page, audit);
        unused(page, context, audit);
    }
}

fn overview(page: &mut Page, audit: &Audit) {
    if !matrix(page, audit) {
        audit.agents.iter().for_each(|agent| listing(page, agent));
    }
    let count =
        |is_meant: fn(&AuditedAgent) -> bool| audit.agents.iter().filter(|it| is_meant(it)).count();
    page.gap().plain(format_args!(
        "{}: {} can delete, {} unrestricted, {} of unknown tier.",
        words::count(audit.agents.len(), "agent"),
        count(|agent| agent.reach.highest == Some(Tier::Delete)),
        count(|agent| agent.unrestricted),
        count(|agent| agent.reach.is_uncertain()),
    ));
    page.end();
    if audit.agents.iter().flat_map(|agent| agent.cells.values()).any(|it| it.is_uncertain()) {
        page.plain(
            "`+?` marks further tools of unknown tier. `onboard SERVER` sorts them into tiers.",
        )
        .end();
    }
}

/// Writes nothing, and returns false, if the page is too narrow.
fn matrix(page: &mut Page, audit: &Audit) -> bool {
    let titles = ["agent", "highest"].into_iter().chain(audit.servers.iter().map(String::as_str));
    let header = titles.map(|title| (DIM, title.to_owned())).collect();
    let row = |agent: &AuditedAgent| {
        let cell = |server| match agent.cells.get(server) {
            Some(&reach) => label(reach),
            None if is_untold(agent) => label(agent.reach),
            // Its host does not have that server here, but may elsewhere.
            None if agent.unrestricted && !agent.denied_servers.contains(server) => {
                (CAUTION, "any".to_owned())
            }
            None => (DIM, "-".to_owned()),
        };
        let start = [(BOLD, agent.id.to_string()), label(agent.reach)];
        start.into_iter().chain(audit.servers.iter().map(cell)).collect()
    };
    let mut rows: Vec<Vec<(Style, String)>> = vec![header];
    rows.extend(audit.agents.iter().map(row));
    let notes = audit.agents.iter().map(|agent| notes(agent).join(", "));
    for (row, note) in rows.iter_mut().skip(1).zip(notes).filter(|(_, note)| !note.is_empty()) {
        row.push((DIM, note));
    }

    let length = |text: &str| clean(text).chars().count();
    let mut widths = vec![0; audit.servers.len() + 3];
    for row in &rows {
        widths.iter_mut().zip(row).for_each(|(width, (_, text))| *width = length(text).max(*width));
    }
    if widths.iter().map(|width| width + 2).sum::<usize>() > page.width() + 2 {
        return false;
    }
    for row in &rows {
        let mut padding = 0;
        for ((style, text), width) in row.iter().zip(&widths) {
            page.plain(" ".repeat(padding)).styled(*style, text);
            padding = width + 2 - length(text);
        }
        page.end();
    }
    true
}

/// One row of the matrix, as its servers by tier.
fn listing(page: &mut Page, agent: &AuditedAgent) {
    heading(page, agent);
    let mut servers: BTreeMap<_, (Reach, Vec<&str>)> = BTreeMap::new();
    for (server, &reach) in &agent.cells {
        let rank = (reach.highest, reach.is_uncertain());
        servers.entry(rank).or_insert((reach, Vec::new())).1.push(server);
    }
    for (reach, servers) in servers.into_values().rev() {
        line(page, label(reach), servers);
    }
}

/// The agents that pass the filter, with the tools by which they do.
fn answer(page: &mut Page, audit: &Audit) {
    audit.agents.iter().for_each(|agent| matches(page, agent));
    let count = audit.agents.len();
    let verb = if count == 1 { "has" } else { "have" };
    let (agents, wanted) = (words::count(count, "agent"), wanted(&audit.filter));
    page.gap().plain(format_args!("{agents} {verb} {wanted}.")).end();
    if !audit.undecided.is_empty() {
        let others = words::count(audit.undecided.len(), "other agent");
        page.gap().styled(CAUTION, format_args!("Unknown for {others}:")).end();
        audit.undecided.iter().for_each(|agent| matches(page, agent));
    }
}

fn wanted(filter: &Filter) -> String {
    let tool = filter.tool.as_ref().map_or("a tool".to_owned(), |name| format!("`{name}`"));
    match filter.tier {
        Some(Tier::Delete) => format!("{tool} of tier delete"),
        Some(tier) => format!("{tool} of tier {tier} or above"),
        None => tool,
    }
}

fn matches(page: &mut Page, agent: &AuditedAgent) {
    heading(page, agent);
    let mut tools: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for held in &agent.matches {
        tools.entry(held.tier).or_default().push(&held.tool);
    }
    for (tier, tools) in tools.into_iter().rev() {
        let name = tier.map_or("unknown", Tier::name);
        line(page, (style_of(tier), name.to_owned()), tools);
    }
}

fn unused(page: &mut Page, context: &Context, audit: &Audit) {
    let judged: Vec<_> =
        audit.agents.iter().filter_map(|agent| Some((agent, agent.unused.as_ref()?))).collect();
    for (agent, unused) in judged.iter().filter(|(_, unused)| !unused.leaves.is_empty()) {
        let logs = words::count(unused.logs, "log");
        page.gap().styled(BOLD, &agent.id).plain(format_args!(" never called, in {logs}: "));
        page.list(unused.leaves.iter().map(Leaf::as_str)).end();
        if let Some(revoke) = &unused.revoke {
            page.next_step("  To take them away", revoke);
        } else if agent.status == Status::Unassigned {
            let adopt = context.command("adopt", [&agent.id]).write();
            page.next_step("  To manage its tools", adopt);
        }
    }
    let (logs, agents) = (words::count(audit.logs, "log"), words::count(judged.len(), "agent"));
    let summary = match (audit.logs, judged.len()) {
        (0, _) => "Unused grants were not checked: there are no session logs.".to_owned(),
        (_, 0) => format!("Unused grants were not checked: {logs} read, none that can tell."),
        _ => format!("Unused grants were checked for {agents}, from {logs}."),
    };
    page.gap().styled(DIM, summary).end();
}

fn heading(page: &mut Page, agent: &AuditedAgent) {
    let ((style, tier), notes) = (label(agent.reach), notes(agent));
    page.styled(BOLD, &agent.id).plain("  ").styled(style, tier);
    if !notes.is_empty() {
        page.styled(DIM, format_args!("  ({})", notes.join(", ")));
    }
    page.end();
}

fn line(page: &mut Page, (style, label): (Style, String), items: Vec<&str>) {
    page.styled(style, format_args!("  {label:14}")).list(items).end();
}

fn notes(agent: &AuditedAgent) -> Vec<String> {
    let status = match agent.status {
        Status::Missing => Some("missing"),
        _ if is_untold(agent) => Some("unreadable"),
        Status::InSync => None,
        Status::OutOfSync => Some("out of sync"),
        Status::Unassigned => Some("unassigned"),
        Status::Invalid => Some("invalid"),
    };
    let words =
        agent.unrestricted.then_some("unrestricted").into_iter().chain(status).map(str::to_owned);
    words
        .chain(agent.elsewhere.iter().map(|(host, tier)| format!("{tier} in {}", host.title())))
        .collect()
}

fn is_untold(agent: &AuditedAgent) -> bool {
    agent.held.is_empty() && agent.reach.is_uncertain()
}

fn label(reach: Reach) -> (Style, String) {
    match (reach.highest, reach.is_uncertain()) {
        (Some(tier), true) => (CAUTION, format!("{tier}+?")),
        (None, false) => (DIM, "no tools".to_owned()),
        (tier, _) => (style_of(tier), tier.map_or("unknown", Tier::name).to_owned()),
    }
}

fn style_of(tier: Option<Tier>) -> Style {
    match tier {
        Some(Tier::Delete) => BAD,
        Some(Tier::Write) | None => CAUTION,
        Some(Tier::Read | Tier::WriteSafe) => Style::new(),
    }
}

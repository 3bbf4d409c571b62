//! The audit for a terminal: its summary, then the agents, then what goes unused.

use std::collections::BTreeMap;

use anstyle::Style;

use super::folded;
use super::labels::{label, line, notes, state, tools_by_tier};
use crate::fleet::{Context, Status};
use crate::model::{Leaf, Tier, words};
use crate::ops::audit::{Audit, AuditedAgent, ENOUGH_LOGS, Filter, Reach, Unused};
use crate::render::page::{BOLD, CAUTION, DIM, Page, clean};

/// More agents than these would not fit a screen: as rows of the matrix, and with a list each.
const MOST_ROWS: usize = 20;
const MOST_LISTS: usize = 8;
/// Of a short report: the agents whose unused grants it shows, and those that a line names.
const MOST_NAMED: usize = 4;

pub fn write(page: &mut Page, context: &Context, audit: &Audit, shows_all: bool) {
    let is_folded = if !audit.filter.is_empty() {
        answer(page, audit, shows_all)
    } else if audit.agents.is_empty() {
        page.plain("No agents to audit.").end();
        false
    } else {
        summary(page, audit);
        let is_folded = overview(page.gap(), audit, shows_all);
        unused(page, context, audit, shows_all) || is_folded
    };
    if is_folded {
        let Filter { tool, tier } = &audit.filter;
        let all =
            context.verb("audit").options("--tool", tool).options("--tier", tier.map(Tier::name));
        page.gap().next_step("To see each agent", all.flag("--all"));
        page.next_step("To browse them", context.verb("audit").option("--html", "audit.html"));
    }
}

fn summary(page: &mut Page, audit: &Audit) {
    let count =
        |is_meant: fn(&AuditedAgent) -> bool| audit.agents.iter().filter(|it| is_meant(it)).count();
    page.styled(
        BOLD,
        format_args!(
            "{}: {} can delete, {} unrestricted, {} of unknown tier.",
            words::count(audit.agents.len(), "agent"),
            count(|agent| agent.reach.highest == Some(Tier::Delete)),
            count(|agent| agent.unrestricted),
            count(|agent| agent.reach.is_uncertain()),
        ),
    );
    page.end();
}

/// Returns whether agents were folded.
fn overview(page: &mut Page, audit: &Audit, shows_all: bool) -> bool {
    let fits = |most| shows_all || audit.agents.len() <= most;
    let is_drawn = fits(MOST_ROWS) && matrix(page, audit);
    let is_folded = !is_drawn && !fits(MOST_LISTS);
    if is_folded {
        folded::by_reach(page, &audit.agents);
        states(page.gap(), &audit.agents);
    } else if !is_drawn {
        audit.agents.iter().for_each(|agent| listing(page, agent));
    }
    if audit.agents.iter().flat_map(|agent| agent.cells.values()).any(|it| it.is_uncertain()) {
        let key = "`unknown` and `+?` mark tools with no tier yet. `onboard SERVER` sorts them into tiers.";
        page.gap().styled(DIM, key).end();
    }
    is_folded
}

/// The agents that are not in sync, which the blocks do not tell apart.
fn states(page: &mut Page, agents: &[AuditedAgent]) {
    let mut ids: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for agent in agents.iter().filter(|it| !it.is_unknown()) {
        if let Some(state) = state(agent) {
            ids.entry(state).or_default().push(&agent.id);
        }
    }
    for (state, ids) in ids {
        if ids.len() == agents.len() {
            page.plain(format_args!("All are {state}.")).end();
        } else {
            let named = words::some_of(&ids, MOST_NAMED);
            page.plain(format_args!("{} {state}: {named}", ids.len())).end();
        }
    }
}

/// Writes nothing, and returns false, if the page is too narrow.
fn matrix(page: &mut Page, audit: &Audit) -> bool {
    let titles = ["agent", "highest"].into_iter().chain(audit.servers.iter().map(String::as_str));
    let header = titles.map(|title| (DIM, title.to_owned())).collect();
    let row = |agent: &AuditedAgent| {
        let cell = |server| match agent.cells.get(server) {
            Some(&reach) => label(reach),
            None if agent.is_unknown() => label(agent.reach),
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

/// The agents that pass the filter, with the tools by which they do. Returns whether any were folded.
fn answer(page: &mut Page, audit: &Audit, shows_all: bool) -> bool {
    let count = audit.agents.len();
    let verb = if count == 1 { "has" } else { "have" };
    let (agents, wanted) = (words::count(count, "agent"), wanted(&audit.filter));
    page.styled(BOLD, format_args!("{agents} {verb} {wanted}."));
    if !audit.undecided.is_empty() {
        page.styled(CAUTION, format_args!(" {} more may.", audit.undecided.len()));
    }
    let mut is_folded = matches(page.end().gap(), &audit.agents, shows_all);
    if !audit.undecided.is_empty() {
        let others = words::count(audit.undecided.len(), "other agent");
        page.gap().styled(CAUTION, format_args!("Unknown for {others}:")).end();
        is_folded |= matches(page, &audit.undecided, shows_all);
    }
    is_folded
}

fn wanted(filter: &Filter) -> String {
    let tool = filter.tool.as_ref().map_or("a tool".to_owned(), |name| format!("`{name}`"));
    match filter.tier {
        Some(Tier::Delete) => format!("{tool} of tier delete"),
        Some(tier) => format!("{tool} of tier {tier} or above"),
        None => tool,
    }
}

/// Returns whether they were folded.
fn matches(page: &mut Page, agents: &[AuditedAgent], shows_all: bool) -> bool {
    if !shows_all && agents.len() > MOST_LISTS {
        folded::by_matches(page, agents);
        return true;
    }
    for agent in agents {
        heading(page, agent);
        tools_by_tier(page, &agent.matches);
    }
    false
}

/// Returns whether anything was left out.
fn unused(page: &mut Page, context: &Context, audit: &Audit, shows_all: bool) -> bool {
    let judged: Vec<_> =
        audit.agents.iter().filter_map(|agent| Some((agent, agent.unused.as_ref()?))).collect();
    let idle = judged.iter().copied().filter(|(_, unused)| !unused.leaves.is_empty());
    let (mut shown, thin): (Vec<_>, Vec<_>) =
        idle.partition(|(_, it)| shows_all || it.is_telling());
    let hidden = shown.split_off(if shows_all { shown.len() } else { shown.len().min(MOST_NAMED) });
    for (agent, unused) in shown {
        never_called(page.gap(), context, agent, unused);
    }
    if !hidden.is_empty() {
        let ids = words::some_of(hidden.iter().map(|(agent, _)| &agent.id), MOST_NAMED);
        page.gap().plain(format_args!("Also with unused grants: {ids}")).end();
    }
    let (logs, agents) = (words::count(audit.logs, "log"), words::count(judged.len(), "agent"));
    let summary = match (audit.logs, judged.len()) {
        (0, _) => "Unused grants were not checked: there are no session logs.".to_owned(),
        (_, 0) => format!("Unused grants were not checked: {logs} read, none that can tell."),
        _ => format!("Unused grants were checked for {agents}, from {logs}."),
    };
    page.gap().styled(DIM, summary).end();
    if !thin.is_empty() {
        let seen = thin
            .iter()
            .map(|(it, unused)| format!("{} ({})", it.id, words::count(unused.logs, "log")));
        let seen = words::some_of(seen, MOST_NAMED);
        page.styled(DIM, format_args!("Too few logs to go by for {seen}: it takes {ENOUGH_LOGS}."))
            .end();
    }
    !hidden.is_empty()
}

fn never_called(page: &mut Page, context: &Context, agent: &AuditedAgent, unused: &Unused) {
    let logs = words::count(unused.logs, "log");
    page.styled(BOLD, &agent.id).plain(format_args!(" never called, in {logs}: "));
    page.list(unused.leaves.iter().map(Leaf::as_str)).end();
    if let Some(revoke) = &unused.revoke {
        page.next_step("  To take them away", revoke);
    } else if !unused.is_telling() {
        page.styled(DIM, format_args!("  Too few logs to go by: it takes {ENOUGH_LOGS}.")).end();
    } else if agent.status == Status::Unassigned {
        page.next_step("  To manage its tools", context.command("adopt", [&agent.id]).write());
    }
}

fn heading(page: &mut Page, agent: &AuditedAgent) {
    let ((style, tier), notes) = (label(agent.reach), notes(agent));
    page.styled(BOLD, &agent.id).plain("  ").styled(style, tier);
    if !notes.is_empty() {
        page.styled(DIM, format_args!("  ({})", notes.join(", ")));
    }
    page.end();
}

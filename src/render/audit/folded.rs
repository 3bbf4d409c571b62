//! Many agents in a few lines: those that are alike share a block.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::labels::{label, reach_notes};
use crate::fleet::Held;
use crate::model::words;
use crate::ops::audit::{AuditedAgent, Reach};
use crate::render::page::{BOLD, DIM, Page};

const INDENT: usize = 14;
/// Servers or tools in the heading of a block.
const MOST_SOURCES: usize = 2;
/// The names of agents are the point of an answer, and only an example in an overview.
const LINES_OF_ANSWER: usize = 3;

/// One block for each highest tier, with the servers that give it.
pub fn by_reach(page: &mut Page, agents: &[AuditedAgent]) {
    for (reach, alike) in blocks(agents, |agent| agent.reach) {
        let cells = alike.iter().filter(|it| !it.unrestricted).flat_map(|agent| &agent.cells);
        let highest = cells.filter(|(_, cell)| cell.highest == reach.highest);
        heading(page, reach, &alike, highest.map(|(server, _)| server.as_str()));
        names(page, &alike, 1);
    }
}

/// One block for each highest tier of the matches, with the tools of that tier.
pub fn by_matches(page: &mut Page, agents: &[AuditedAgent]) {
    let reach_of = |agent: &AuditedAgent| match agent.matches[..] {
        [] => agent.reach,
        _ => Reach::of(&agent.matches),
    };
    for (reach, alike) in blocks(agents, reach_of) {
        let is_highest = |held: &&Held| held.tier == reach.highest;
        let highest = alike.iter().flat_map(|agent| &agent.matches).filter(is_highest);
        heading(page, reach, &alike, highest.map(|held| held.tool.as_str()));
        names(page, &alike, LINES_OF_ANSWER);
    }
}

/// The furthest reach comes first.
fn blocks(
    agents: &[AuditedAgent],
    reach_of: impl Fn(&AuditedAgent) -> Reach,
) -> Vec<(Reach, Vec<&AuditedAgent>)> {
    let mut groups = BTreeMap::new();
    for agent in agents {
        let reach = reach_of(agent);
        let likeness =
            (reach.highest, agent.unrestricted, reach.is_uncertain(), reach_notes(agent));
        groups.entry(likeness).or_insert((reach, Vec::new())).1.push(agent);
    }
    groups.into_values().rev().collect()
}

/// `sources` name each server or tool once for each agent that has its tier from it.
fn heading<'a>(
    page: &mut Page,
    reach: Reach,
    alike: &[&AuditedAgent],
    sources: impl Iterator<Item = &'a str>,
) {
    let ((style, tier), notes) = (label(reach), reach_notes(alike[0]));
    page.styled(style, format_args!("{tier:INDENT$}"))
        .styled(BOLD, words::count(alike.len(), "agent"));
    if !notes.is_empty() {
        page.plain(format_args!(", {}", notes.join(", ")));
    }
    let mut sources = tally(sources);
    // Of an agent that has everything, a few names would say nothing.
    if alike[0].unrestricted && sources.len() > MOST_SOURCES {
        sources.clear();
    }
    let sources = sources.into_iter().map(|(source, count)| {
        if count == alike.len() { source.to_owned() } else { format!("{source} ({count})") }
    });
    let sources = words::some_of(sources, MOST_SOURCES);
    if !sources.is_empty() {
        page.styled(DIM, format_args!(", through {sources}"));
    }
    page.end();
}

/// As many as fit in `lines`. If not all do, the agents of a plugin are counted instead.
fn names(page: &mut Page, agents: &[&AuditedAgent], lines: usize) {
    let room = page.width().saturating_sub(INDENT + ", and 1000 more".len()) * lines;
    let fits = agents.iter().map(|it| it.id.len() + 2).sum::<usize>() <= room;
    let mut plugins = tally(agents.iter().filter_map(|agent| agent.plugin.as_deref()));
    plugins.retain(|(_, count)| *count > 1 && !fits);
    let is_counted =
        |agent: &AuditedAgent| plugins.iter().any(|it| Some(it.0) == agent.plugin.as_deref());
    let counted = plugins.iter().map(|(plugin, count)| (format!("{count} in {plugin}"), *count));
    let single = agents.iter().filter(|it| !is_counted(it)).map(|it| (it.id.to_string(), 1));
    let (mut items, mut length, mut rest) = (Vec::new(), 0, agents.len());
    for (item, count) in counted.chain(single) {
        length += item.len() + 2;
        if length > room && !items.is_empty() {
            items.push(format!("and {rest} more"));
            break;
        }
        items.push(item);
        rest -= count;
    }
    page.plain(" ".repeat(INDENT)).list(items.iter().map(String::as_str)).end();
}

/// Each of `names` with how often it comes, the most frequent first.
fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts
}

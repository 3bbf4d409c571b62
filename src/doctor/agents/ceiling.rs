//! Access above `max_tier` that does not come from the list as its own host reads it.

use super::linted::LintedFile;
use crate::fleet::Fleet;
use crate::hosts::Host;
use crate::hosts::access::Role;
use crate::model::codes::intent::BEYOND_LIST;
use crate::model::{Finding, Tier, words};

pub fn check(fleet: &Fleet, linted: &LintedFile<'_>) -> Vec<Finding> {
    let agent = linted.agent;
    let Some(ceiling) = agent.max_tier().filter(|it| *it < Tier::Delete) else { return Vec::new() };
    let lead = format!("`{}` has `max_tier: {ceiling}`, but ", agent.id);
    // A subagent gets every extra tool that a main agent gets, so one role is enough to check.
    let accesses = linted
        .readers()
        .map(|it| fleet.access_with(agent, linted.header.text(), it.host, Role::Subagent));
    let mut findings: Vec<_> =
        accesses.filter_map(|it| fleet.beyond_ceiling(agent, &it, ceiling)).collect();
    if findings.is_empty() {
        let guests = linted.guests.iter();
        findings.extend(guests.filter_map(|it| in_guest(fleet, linted, it.host, ceiling, &lead)));
    }
    findings.into_iter().map(|finding| finding.about(&agent.id)).collect()
}

/// An entry may give more in another host that loads the file.
fn in_guest(
    fleet: &Fleet,
    linted: &LintedFile<'_>,
    host: &'static dyn Host,
    ceiling: Tier,
    lead: &str,
) -> Option<Finding> {
    let LintedFile { agent, header, .. } = linted;
    linted.listed()?;
    let held = fleet.held_in_any(agent, &fleet.counted_accesses(agent, header.text(), host));
    let mut above = fleet.beyond_list(agent, header.tools(), held);
    above.retain(|held| held.tier > Some(ceiling));
    let first = &above.first()?.tool;
    let tools = words::some_of(above.iter().map(|held| format!("`{}`", held.tool)), 6);
    let message = format!("{lead}gets {tools} from {}, which also loads the file", host.title());
    let remedy = format!(
        "`why` with `--host {}` names the entry that gives `{first}`; revoke that",
        host.id()
    );
    Some(linted.finding(BEYOND_LIST, header.tools_span(), message).with_remedy(remedy))
}

//! Access above `max_tier` that comes from outside the list, so that no write can take it away.

use super::linted::LintedFile;
use crate::fleet::Fleet;
use crate::hosts::access::{Access, Role};
use crate::model::codes::intent::BEYOND_LIST;
use crate::model::{Finding, Tier, words};

pub fn check(fleet: &Fleet, linted: &LintedFile<'_>) -> Vec<Finding> {
    let agent = linted.agent;
    let Some(ceiling) = agent.max_tier().filter(|it| *it < Tier::Delete) else { return Vec::new() };
    let lead = format!("`{}` has `max_tier: {ceiling}`, but ", agent.id);
    let of_access = |access: Access<'_>| {
        if let Some(loss) = &access.loss {
            return Some(loss.finding(BEYOND_LIST, &lead));
        }
        let mut above = fleet.additions(agent, &access);
        above.retain(|(held, _)| held.tier.is_none_or(|tier| tier > ceiling));
        let tools = words::some_of(above.iter().map(|(held, _)| format!("`{}`", held.tool)), 6);
        Some(above.first()?.1.cause.finding(BEYOND_LIST, &format!("{lead}gets {tools}: ")))
    };
    // A subagent has every addition that a main agent has.
    let accesses = linted
        .readers()
        .map(|it| fleet.access_with(agent, linted.header.text(), it.host, Role::Subagent));
    accesses.filter_map(of_access).map(|finding| finding.about(&agent.id)).collect()
}

//! `save`: record the files as the baseline.

use std::collections::HashMap;

use super::Proposal;
use super::proposal::Builder;
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, Fleet};
use crate::model::{Failure, Finding, codes};

/// Saves the named agents or, without names, all that are managed or in `--agents-dir`.
pub fn propose(context: &Context, names: &[String]) -> Result<Proposal, Failure> {
    let fleet = Fleet::load_with(context, names);
    let selection = fleet.select(context, names, |agent| {
        agent.assignment.is_some() || agent.own_baseline().is_some() || context.agents_dir.is_some()
    });
    let mut builder = Builder::new(context, &fleet, Basis::Snapshot);
    if !selection.named && selection.agents.is_empty() {
        let remedy = format!("name an agent; `{}` lists them", context.verb("discover"));
        builder.report([Finding::new(codes::usage::UNKNOWN_AGENT, "no agent is managed yet")
            .with_remedy(remedy)]);
    }
    builder.report(namesakes(&fleet, &selection.agents));
    builder.report(selection.agents.iter().filter_map(|agent| agent.at_odds_with(agent.tools()?)));
    builder.record_files(selection);
    Ok(builder.finish("save"))
}

/// Unassigned agents that would take over the baseline of another with the same id.
fn namesakes(fleet: &Fleet, saved: &[&Agent]) -> Vec<Finding> {
    let is_managed = |agent: &&Agent| agent.assignment.is_some() || agent.own_baseline().is_some();
    let mut owners = HashMap::new();
    for agent in fleet.agents.iter().filter(is_managed).chain(saved.iter().copied()) {
        owners.entry(agent.id.folded()).or_insert(agent);
    }
    let usurpers = saved.iter().filter(|agent| {
        agent.assignment.is_none()
            && owners.get(&agent.id.folded()).is_some_and(|owner| !std::ptr::eq(*owner, **agent))
    });
    let finding = |agent: &&Agent| {
        agent
            .finding(
                codes::intent::DUPLICATE_ID,
                format!("another agent has the id `{}`, and its baseline", agent.id),
            )
            .with_remedy("give this one a record with an `id:` of its own")
    };
    usurpers.map(finding).collect()
}

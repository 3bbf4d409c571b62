//! `save`: record the files as the baseline.

use std::collections::HashMap;

use crate::doctor::Inputs;
use crate::fleet::{Agent, Fleet};
use crate::model::{Finding, codes};
use crate::plan::{Action, Edit};

/// Saves the named agents or, without names, all that are managed or in `--agents-dir`.
pub fn edit<'a>(fleet: &'a Fleet, names: &[String]) -> Edit<'a> {
    let context = fleet.context();
    let takes_any = context.agents_dir.is_some() || !names.is_empty();
    let selection = fleet.select(names, |agent| agent.is_managed() || takes_any);
    let mut edit = Edit::new(fleet, "save", Inputs::Records);
    if !selection.named && selection.agents.is_empty() && !fleet.is_one_of_two {
        let remedy = format!("name an agent; `{}` lists them", context.verb("discover"));
        let finding = Finding::new(codes::usage::UNKNOWN_AGENT, "no agent is managed yet");
        edit.report([finding.with_remedy(remedy)]);
    }
    edit.report(namesakes(fleet, &selection.agents));
    edit.report(
        selection.agents.iter().filter_map(|agent| agent.baseline_mismatch(agent.tools()?)),
    );
    edit.select(selection, |_| Action::Save);
    edit
}

/// Unassigned agents that would take over the baseline of another with the same id.
fn namesakes(fleet: &Fleet, saved: &[&Agent]) -> Vec<Finding> {
    let mut owners = HashMap::new();
    for agent in fleet.agents.iter().filter(|agent| agent.is_managed()).chain(saved.iter().copied())
    {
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

//! The commands that would set each agent right.

use std::collections::{HashMap, HashSet};

use crate::fleet::{Agent, AgentKey, Command, Fleet, Fleets, Status};
use crate::model::{Tier, Tools};
use crate::ops::check;

pub struct MendingStep {
    pub purpose: &'static str,
    pub command: Command,
}

/// For each agent, the likeliest step first.
pub fn steps(fleets: &Fleets) -> HashMap<AgentKey, Vec<MendingStep>> {
    let mut steps = HashMap::new();
    for fleet in fleets.all() {
        let due: Vec<_> = fleet.in_view().filter(|it| check::is_due(it)).collect();
        let (fixable, _) = check::fixable(fleet, &due);
        let fixable: HashSet<_> = fixable.into_iter().map(Agent::key).collect();
        let name_of = fleet.namer();
        for agent in fleet.in_view() {
            let is_fixable = fixable.contains(&agent.key());
            steps.insert(agent.key(), steps_for(fleet, agent, &name_of(agent), is_fixable));
        }
    }
    steps
}

/// `is_fixable` says that `assign` would change its file, and would not be refused.
fn steps_for(fleet: &Fleet, agent: &Agent, name: &str, is_fixable: bool) -> Vec<MendingStep> {
    let command = |verb| fleet.context().command(verb, [name]);
    let mut steps = Vec::new();
    let mut add = |purpose, command| steps.push(MendingStep { purpose, command });
    if is_fixable && agent.assignment.is_some() {
        add("To write its intent into the file", command("assign").write());
    }
    match agent.status() {
        // A ceiling could refuse it.
        Status::OutOfSync if agent.max_tier().is_none() => {
            add("To preview keeping the file as it is", command("adopt"))
        }
        Status::Missing => add("If it is gone for good", command("forget").write()),
        Status::Unassigned if agent.readable().is_some() => {
            add("To manage its tools as they are", command("adopt").write());
            if agent.tools() == Some(&Tools::All) {
                let restrict = command("restrict").option("--max-tier", Tier::Read.name());
                add("To preview cutting it to reading", restrict);
            }
        }
        Status::InSync | Status::OutOfSync | Status::Unassigned | Status::Invalid => {}
    }
    steps
}

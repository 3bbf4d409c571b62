//! `discover`: every agent file, and whether the store knows it.

use crate::fleet::{Agent, Context, Fleet};
use crate::model::Finding;

pub struct Discovery {
    pub agents: Vec<Agent>,
    pub findings: Vec<Finding>,
}

pub fn run(context: &Context) -> Discovery {
    let fleet = Fleet::load(context);
    let snapshot = &fleet.snapshot;
    let faults = snapshot.installed.findings.iter().chain(&snapshot.unchecked);
    let mut findings: Vec<_> = faults.chain(&fleet.store.assignments.findings).cloned().collect();
    findings.extend(fleet.notes());
    let mut agents = fleet.agents;
    agents.retain(|agent| agent.in_view && !agent.file.is_missing());
    agents.sort_by(|a, b| (&a.id, &a.path).cmp(&(&b.id, &b.path)));
    findings.extend(agents.iter().filter_map(|it| Some(it.file.fault()?.clone().about(&it.id))));
    Discovery { agents, findings: findings.into_iter().map(Finding::demoted).collect() }
}

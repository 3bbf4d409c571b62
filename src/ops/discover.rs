//! `discover`: every agent file, and whether the store knows it.

use crate::fleet::{Agent, Context, Fleet, Fleets};
use crate::model::Finding;

pub struct Discovery {
    pub agents: Vec<Agent>,
    pub findings: Vec<Finding>,
}

pub fn run(context: &Context) -> Discovery {
    let fleets = Fleets::load(context, &[]);
    let mut findings = fleets.findings(|fleet @ Fleet { snapshot, store, .. }| {
        let faults = snapshot.installed.findings.iter().chain(&snapshot.unchecked);
        faults.chain(&store.assignments.findings).cloned().chain(fleet.notes()).collect()
    });
    let mut agents: Vec<_> = fleets.into_all().into_iter().flat_map(|it| it.agents).collect();
    agents.retain(|agent| agent.in_view && !agent.file.is_missing());
    agents.sort_by(|a, b| (&a.id, &a.path).cmp(&(&b.id, &b.path)));
    findings.extend(agents.iter().filter_map(|it| Some(it.file.fault()?.clone().about(&it.id))));
    Discovery { agents, findings: findings.into_iter().map(Finding::demoted).collect() }
}

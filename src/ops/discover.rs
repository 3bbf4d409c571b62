//! `discover`: every agent file, and whether the store knows it.

use crate::change;
use crate::fleet::{Agent, Context, FileState, Fleet};
use crate::model::Finding;

pub struct Discovery {
    pub agents: Vec<Agent>,
    pub findings: Vec<Finding>,
}

pub fn run(context: &Context) -> Discovery {
    let fleet = Fleet::load(context);
    let of_hosts: Vec<_> = fleet.host_findings().iter().cloned().map(Finding::demoted).collect();
    let Fleet { store, mut agents, mut findings, .. } = fleet;
    findings.extend(of_hosts);
    agents.retain(|agent| !matches!(agent.file, FileState::Missing));
    agents.sort_by(|a, b| (&a.id, &a.path).cmp(&(&b.id, &b.path)));
    findings.extend(store.assignments.findings.into_iter().map(Finding::demoted));
    findings.extend(change::interrupted(&context.layout));
    for agent in &agents {
        if let FileState::Faulty(finding) = &agent.file {
            findings.push(finding.clone().about(&agent.id).demoted());
        }
    }
    Discovery { agents, findings }
}

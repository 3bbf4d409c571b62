//! `doctor`: every stage on everything, with or without a store.

use crate::change;
use crate::doctor::Checkup;
use crate::fleet::{Context, Fleet};

pub struct Diagnosis {
    pub checkup: Checkup,
    /// How many agent files were read.
    pub agents: usize,
}

pub fn run(context: &Context) -> Diagnosis {
    let fleet = Fleet::load(context);
    let mut findings = fleet.host_findings().to_vec();
    findings.extend(change::interrupted(&context.layout));
    Diagnosis {
        checkup: Checkup::of(context, &fleet, findings),
        agents: fleet.agents.iter().filter(|agent| agent.readable().is_some()).count(),
    }
}

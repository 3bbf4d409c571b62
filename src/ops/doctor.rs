//! `doctor`: the stages on everything, with or without a store.

use crate::doctor::triage::Triage;
use crate::doctor::{Checkup, Inventory};
use crate::fleet::{Context, Fleet, Fleets};
use crate::machine::Redactor;

pub struct Diagnosis {
    pub stage_set: StageSet,
    pub fleets: Fleets,
    pub checkup: Checkup,
    pub inventory: Inventory,
    pub redactor: Redactor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageSet {
    Everything,
    /// The `capabilities` and `mcp` stages.
    Capabilities,
}

pub fn run(context: &Context, stage_set: StageSet) -> Diagnosis {
    rayon::spawn(Redactor::compile_patterns);
    let fleets = Fleets::load(context, &[]);
    let examine = || match stage_set {
        StageSet::Everything => Checkup::of(&fleets),
        StageSet::Capabilities => Checkup::of_capabilities(&fleets),
    };
    let ((checkup, inventory), redactor) = rayon::join(examine, || fleets.first().redactor());
    Diagnosis { redactor, stage_set, fleets, checkup, inventory }
}

impl Diagnosis {
    pub fn triage(&self, context: &Context) -> Triage<'_> {
        Triage::of(context, &self.fleets, &self.checkup)
    }

    /// How many agents have a file, or a definition in one, whose list could not be read.
    pub fn unread_agents(&self) -> usize {
        let agents = self.fleets.all().iter().flat_map(Fleet::in_view);
        agents.filter(|agent| agent.file.fault().is_some()).count()
    }

    /// How many agent files were read.
    pub fn agents(&self) -> usize {
        self.fleets
            .all()
            .iter()
            .flat_map(Fleet::in_view)
            .filter(|agent| agent.readable().is_some())
            .count()
    }
}

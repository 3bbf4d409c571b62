//! `doctor`: the stages on everything, with or without a store.

use crate::doctor::{Checkup, Inventory};
use crate::fleet::{Context, Fleet};
use crate::machine::Redactor;

pub struct Diagnosis {
    pub coverage: Coverage,
    pub fleet: Fleet,
    pub checkup: Checkup,
    pub inventory: Inventory,
    pub redactor: Redactor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Everything,
    /// The `capabilities` and `mcp` stages.
    Capabilities,
}

pub fn run(context: &Context, coverage: Coverage) -> Diagnosis {
    let fleet = Fleet::load(context);
    let (checkup, inventory) = match coverage {
        Coverage::Everything => Checkup::of(context, &fleet),
        Coverage::Capabilities => Checkup::of_capabilities(context, &fleet),
    };
    Diagnosis { redactor: fleet.redactor(), coverage, fleet, checkup, inventory }
}

impl Diagnosis {
    /// How many agent files were read.
    pub fn agents(&self) -> usize {
        self.fleet.in_view().filter(|agent| agent.readable().is_some()).count()
    }
}

//! `doctor`: the stages on everything, with or without a store.

use crate::change;
use crate::doctor::{Checkup, Inventory};
use crate::fleet::{Context, Fleet};
use crate::machine::Redactor;

pub struct Diagnosis {
    pub subject: Subject,
    pub fleet: Fleet,
    pub checkup: Checkup,
    pub inventory: Inventory,
    pub redactor: Redactor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Everything,
    /// The `capabilities` and `mcp` stages.
    Capabilities,
}

pub fn run(context: &Context, subject: Subject) -> Diagnosis {
    let fleet = Fleet::load(context);
    let (checkup, inventory) = match subject {
        Subject::Everything => {
            Checkup::of(context, &fleet, change::interrupted(&context.layout).into_iter().collect())
        }
        Subject::Capabilities => Checkup::of_capabilities(context, &fleet),
    };
    Diagnosis { redactor: fleet.redactor(context), subject, fleet, checkup, inventory }
}

impl Diagnosis {
    /// How many agent files were read.
    pub fn agents(&self) -> usize {
        self.fleet.agents.iter().filter(|agent| agent.readable().is_some()).count()
    }
}

//! A planned write, as the stages see it.

use crate::fleet::{Agent, Fleet};
use crate::model::{Finding, Tools};

pub struct Write<'a> {
    /// The fleet with the store as it will be after the write.
    pub fleet: &'a Fleet,
    pub inputs: Inputs,
    pub targets: Vec<WriteTarget<'a>>,
    /// It restores earlier lists, so the `mcp` and `catalog` stages never block it.
    pub goes_back: bool,
    /// What was found before the stages.
    pub findings: Vec<Finding>,
}

/// The files of the store that a write was worked out from. Faults in the others do not block it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inputs {
    /// The groups and the assignments.
    Intent,
    /// The assignments, which say where the agents are.
    Records,
    /// Neither, as with `undo`, which has to work when the store is broken.
    Nothing,
}

pub struct WriteTarget<'a> {
    pub agent: &'a Agent,
    /// What its file will say; `None` if the file is left alone.
    pub after: Option<Tools>,
    /// The user asked for this very agent.
    pub named: bool,
    /// Its intent is what is written, so any error in that concerns the write.
    pub uses_intent: bool,
}

impl<'a> WriteTarget<'a> {
    /// Targets for the assigned ones among `agents`, to check their records without writing.
    pub(super) fn of_assigned(agents: impl IntoIterator<Item = &'a Agent>) -> Vec<Self> {
        let assigned = agents.into_iter().filter(|agent| agent.assignment.is_some());
        assigned.map(|agent| Self { agent, after: None, named: false, uses_intent: true }).collect()
    }
}

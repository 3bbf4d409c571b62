//! The one path of every change: propose, then preview or apply that same value.

use super::Proposal;
use crate::change::{self, Receipt, Written};
use crate::fleet::Context;
use crate::machine::Progress;
use crate::model::{Failure, Finding};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Preview,
    Write,
}

/// A proposal and what became of it.
pub struct Change<T = ()> {
    pub proposal: Proposal<T>,
    pub outcome: Outcome,
}

pub enum Outcome {
    Previewed,
    /// The stages found an error; nothing was written.
    Refused,
    Applied(Receipt),
    Failed(Failure),
}

/// `propose` may run twice, when another writer gets in first.
pub fn run<T>(
    context: &Context,
    mode: Mode,
    progress: &dyn Progress,
    propose: impl Fn() -> Result<Proposal<T>, Failure>,
) -> Result<Change<T>, Failure> {
    if mode == Mode::Preview {
        let proposal = propose()?;
        let outcome =
            if proposal.plan.verdict().blocks() { Outcome::Refused } else { Outcome::Previewed };
        return Ok(Change { proposal, outcome });
    }
    let (proposal, written) = change::write(&context.layout, &context.machine, progress, propose)?;
    let outcome = match written {
        Written::Blocked => Outcome::Refused,
        Written::Done(receipt) => Outcome::Applied(receipt),
        Written::Failed(failure) => Outcome::Failed(failure),
    };
    Ok(Change { proposal, outcome })
}

impl<T> Change<T> {
    pub fn findings(&self) -> Vec<Finding> {
        let later = match &self.outcome {
            Outcome::Applied(receipt) => &receipt.findings[..],
            Outcome::Failed(failure) => &failure.findings,
            Outcome::Previewed | Outcome::Refused => &[],
        };
        [self.proposal.plan.verdict().findings(), later].concat()
    }
}

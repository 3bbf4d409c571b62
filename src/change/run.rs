//! Previews a plan, or applies that same value.

use super::locks::Locks;
use super::{Outcome, Receipt};
use crate::fleet::Context;
use crate::machine::Progress;
use crate::model::{Failure, Finding};
use crate::plan::Plan;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Preview,
    Write,
}

/// A plan and what became of it.
pub struct Change<T = ()> {
    pub plan: Plan<T>,
    pub mode: Mode,
    pub outcome: Outcome,
    /// What was done first about an interrupted write.
    recovery: Vec<Finding>,
}

/// A write locks the store and recovers from any interrupted one before it calls `plan`.
/// `plan` may run twice, when another writer gets in first.
pub fn run<T>(
    context: &Context,
    mode: Mode,
    progress: &dyn Progress,
    plan: impl Fn() -> Result<Plan<T>, Failure>,
) -> Result<Change<T>, Failure> {
    if mode == Mode::Preview {
        let plan = plan()?;
        let outcome = if plan.is_blocked() { Outcome::Refused } else { Outcome::Previewed };
        return Ok(Change { plan, mode, outcome, recovery: Vec::new() });
    }
    let (mut early, mut recovery) = (None::<Plan<T>>, Vec::new());
    loop {
        let mut locks = Locks::take(context, early.as_ref().map(Plan::layout), progress)?;
        recovery.append(&mut locks.recovery);
        let plan = match early.take() {
            Some(plan) if locks.are_first() => plan,
            _ => plan().map_err(|Failure { kind, findings }| Failure {
                kind,
                findings: [findings, recovery.clone()].concat(),
            })?,
        };
        let outcome = match locks.writer(plan.layout()) {
            _ if plan.is_blocked() => Outcome::Refused,
            Some(Ok(writer)) => writer.apply(&plan),
            Some(Err(failure)) => Outcome::Failed(failure.clone()),
            None => {
                early = Some(plan);
                continue;
            }
        };
        return Ok(Change { plan, mode, outcome, recovery });
    }
}

/// Settles an interrupted write and does nothing else. Says what became of it.
pub fn recover(context: &Context, progress: &dyn Progress) -> Result<Vec<Finding>, Failure> {
    Ok(Locks::take(context, Some(&context.layout), progress)?.recovery)
}

impl<T> Change<T> {
    pub fn findings(&self) -> Vec<Finding> {
        let later = match &self.outcome {
            Outcome::Applied(receipt) => &receipt.findings[..],
            Outcome::Failed(failure) => &failure.findings,
            Outcome::Previewed | Outcome::Refused => &[],
        };
        [&self.plan.verdict().findings, later, &self.recovery].concat()
    }

    pub fn receipt(&self) -> Option<&Receipt> {
        match &self.outcome {
            Outcome::Applied(receipt) => Some(receipt),
            Outcome::Previewed | Outcome::Refused | Outcome::Failed(_) => None,
        }
    }
}

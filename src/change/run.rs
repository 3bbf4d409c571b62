//! Previews a plan, or applies that same value.

use super::writer::Writer;
use crate::fleet::Context;
use crate::machine::Progress;
use crate::model::{Failure, Finding};
use crate::plan::Plan;
use crate::store::git::Repo;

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

pub enum Outcome {
    Previewed,
    /// The plan is blocked, so nothing of it was written.
    Refused,
    Applied(Receipt),
    Failed(Failure),
}

#[derive(Debug, Default)]
pub struct Receipt {
    /// The short id; `None` when nothing changed.
    pub commit: Option<String>,
    /// The commit that recorded hand edits first.
    pub hand_edits: Option<String>,
    pub findings: Vec<Finding>,
}

/// A write locks the store and recovers from any interrupted one before it calls `plan`.
/// `plan` may run twice, when another writer gets in first.
pub fn run<T>(
    context: &Context,
    mode: Mode,
    progress: &dyn Progress,
    plan: impl Fn() -> Result<Plan<T>, Failure>,
) -> Result<Change<T>, Failure> {
    // The lock lives in the git folder, and a plan that is refused must not create that.
    let mut early = None;
    if mode == Mode::Preview || Repo::open(&context.layout)?.is_none() {
        let plan = plan()?;
        if mode == Mode::Preview || plan.is_blocked() {
            let outcome = if plan.is_blocked() { Outcome::Refused } else { Outcome::Previewed };
            return Ok(Change { plan, mode, outcome, recovery: Vec::new() });
        }
        early = Some(plan);
    }
    let writer = Writer::lock(context, progress)?;
    let recovery = writer.recover()?;
    let plan = match early {
        Some(plan) if writer.is_first => Ok(plan),
        _ => plan(),
    };
    let plan = plan.map_err(|mut failure| {
        failure.findings.extend_from_slice(&recovery);
        failure
    })?;
    Ok(Change { outcome: writer.apply(&plan), plan, mode, recovery })
}

/// Settles an interrupted write and does nothing else. Says what became of it.
pub fn recover(context: &Context, progress: &dyn Progress) -> Result<Vec<Finding>, Failure> {
    Writer::lock(context, progress)?.recover()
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

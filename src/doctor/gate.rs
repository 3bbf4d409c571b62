//! Runs the stages on what a write touches, and decides whether it may go ahead.

use super::{Checkup, Outcome, Verdict, agents, intent, store};
use crate::fleet::{Agent, Context, Fleet};
use crate::model::{Finding, Stage, Tools};

/// A write as the stages see it.
pub struct Write<'a> {
    pub fleet: &'a Fleet,
    pub basis: Basis,
    pub targets: Vec<Target<'a>>,
    /// What the operation itself found.
    pub findings: Vec<Finding>,
}

/// What a write takes its content from. Faults elsewhere in the store do not concern it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Groups and assignments.
    Intent,
    /// Baselines or the files themselves; assignments only say where the files are.
    Snapshot,
    /// Neither, as with `undo`, which has to work when the store is broken.
    Independent,
}

pub struct Target<'a> {
    pub agent: &'a Agent,
    /// What its file will say; `None` if the file is left alone.
    pub after: Option<Tools>,
    /// The user asked for this very agent.
    pub named: bool,
}

pub fn gate(context: &Context, write: Write<'_>) -> Verdict {
    let (outcomes, advice) = rayon::join(
        || soundness(context, &write),
        || agents::foresee(context, write.fleet, &write.targets),
    );
    let Checkup { stages, mut findings } = Checkup::gather(write.findings, outcomes);
    // A way back must stay open, even to a file that the checks dislike.
    let binding = if write.basis == Basis::Intent { &advice[..] } else { &[] };
    let blocked = findings.iter().chain(binding).any(|finding| finding.fails(context.strict));
    findings.extend(advice);
    Finding::sort(&mut findings);
    Verdict { stages, findings, blocked }
}

/// Only what stands between the store and the files: the findings of `check`.
pub fn inspect(context: &Context, write: Write<'_>) -> Vec<Finding> {
    let outcomes = soundness(context, &write);
    Checkup::gather(write.findings, outcomes).findings
}

fn soundness(
    context: &Context,
    Write { fleet, basis, targets, .. }: &Write<'_>,
) -> Vec<(Stage, Outcome)> {
    vec![
        (Stage::Store, store::check(context, fleet, *basis)),
        (Stage::Intent, intent::check(context, fleet, *basis, targets)),
        (Stage::Agents, agents::check(targets)),
    ]
}

//! Runs the stages on what a write touches, and decides whether it may go ahead.

use super::{Outcome, Verdict, agents, intent, store};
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
    let outcomes = soundness(context, &write);
    conclude(context, write.findings, outcomes)
}

/// Only what stands between the store and the files: the findings of `check`.
pub fn inspect(context: &Context, write: Write<'_>) -> Vec<Finding> {
    let outcomes = soundness(context, &write);
    conclude(context, write.findings, outcomes).findings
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

fn conclude(
    context: &Context,
    mut findings: Vec<Finding>,
    outcomes: Vec<(Stage, Outcome)>,
) -> Verdict {
    let stages = outcomes.iter().map(|(stage, outcome)| (*stage, outcome.state)).collect();
    findings.extend(outcomes.into_iter().flat_map(|(_, outcome)| outcome.findings));
    Finding::sort(&mut findings);
    let blocked = findings.iter().any(|finding| finding.fails(context.strict));
    Verdict { stages, findings, blocked }
}

//! Runs the stages on what a write touches, and decides whether it may go ahead.

use super::grants::Grant;
use super::{
    Checkup, Outcome, Verdict, agents, capabilities, catalog, intent, mcp, sessions, store,
};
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
    /// The files as they are; assignments only say where to find them.
    Snapshot,
    /// Likewise, but from baselines. As a way back, it is never blocked by the later stages.
    Baseline,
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
    let Write { fleet, basis, targets, .. } = &write;
    let grants = Grant::all(fleet, targets);
    let ((first, advice), (lints, later)) = rayon::join(
        || rayon::join(|| soundness(context, &write), || advisory(context, &write)),
        || {
            rayon::join(
                || agents::foresee(context, fleet, targets),
                || surroundings(context, &write, &grants),
            )
        },
    );
    let fails = |findings: &[Finding]| findings.iter().any(|finding| finding.fails(context.strict));
    let mut blocked =
        fails(&write.findings) || first.iter().any(|(_, outcome)| fails(&outcome.findings));
    blocked |= *basis == Basis::Intent && fails(&lints);

    let mut outcomes = first;
    // Taking tools away, and the way back to a baseline, stay open whatever the later stages say.
    let widens = grants.iter().any(Grant::widens);
    for (stage, mut outcome) in later {
        if *basis == Basis::Baseline {
            outcome.findings = outcome.findings.into_iter().map(Finding::demoted).collect();
        } else {
            blocked |=
                outcome.findings.iter().any(|finding| finding.fails(context.strict && widens));
        }
        outcomes.push((stage, outcome));
    }
    outcomes.extend(advice);
    let elsewhere = outcomes.iter_mut().flat_map(|(_, outcome)| outcome.elsewhere.drain(..));
    let mut elsewhere: Vec<_> = elsewhere.map(Finding::demoted).collect();
    let Checkup { stages, findings, .. } =
        Checkup::gather([write.findings, lints].concat(), outcomes);
    let is_told = |other: &Finding| {
        findings
            .iter()
            .any(|it| (it.code, &it.path, it.line) == (other.code, &other.path, other.line))
    };
    elsewhere.retain(|finding| !is_told(finding));
    super::checkup::drop_echoes(&mut elsewhere);
    Finding::sort(&mut elsewhere);
    let stages = stages.into_iter().map(|it| (it.stage, it.state)).collect();
    Verdict { stages, findings, elsewhere, blocked }
}

/// The stages that look beyond the store and the agents' files.
fn surroundings(
    context: &Context,
    Write { fleet, targets, .. }: &Write<'_>,
    grants: &[Grant<'_>],
) -> Vec<(Stage, Outcome)> {
    vec![
        (Stage::Mcp, mcp::foresee(context, fleet, targets, grants)),
        (Stage::Catalog, catalog::foresee(context, grants)),
    ]
}

/// The stages that never block, even under `--strict`.
fn advisory(context: &Context, Write { fleet, targets, .. }: &Write<'_>) -> [(Stage, Outcome); 2] {
    let (capabilities, logs) = rayon::join(
        || capabilities::foresee(context, fleet),
        || sessions::foresee(context, fleet, targets),
    );
    [(Stage::Capabilities, capabilities), (Stage::Sessions, logs)]
}

/// The errors that would refuse the write, without the checks that can only warn.
pub fn refusals(context: &Context, write: Write<'_>) -> Vec<Finding> {
    let mut outcomes = soundness(context, &write);
    outcomes.extend(surroundings(context, &write, &Grant::all(write.fleet, &write.targets)));
    Checkup::gather(write.findings, outcomes)
        .findings
        .into_iter()
        .filter(Finding::is_error)
        .collect()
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

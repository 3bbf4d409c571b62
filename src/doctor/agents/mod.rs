//! The `agents` stage: each file can be read and edited safely, and means to its host what it says.

mod header;
mod judge;
mod keys;
mod loading;
mod names;
mod reach;
mod shadow;
mod slip;
mod subject;
mod unreadable;

use rayon::prelude::*;

use super::{Outcome, Target};
use crate::fleet::{Agent, Context, FileState, Fleet};
use crate::model::{Finding, Severity, codes};
pub use loading::Loading;
use subject::Subject;

/// What stands in the way of editing the files.
pub fn check(targets: &[Target<'_>]) -> Outcome {
    Outcome::over(targets.len(), targets.iter().filter_map(obstacle).collect())
}

/// Every check on every agent's file as it is.
pub fn examine(context: &Context, fleet: &Fleet) -> Outcome {
    let has_file = |agent: &&Agent| !matches!(agent.file, FileState::Missing);
    let agents: Vec<_> = fleet.agents.iter().filter(has_file).collect();
    let subjects: Vec<_> =
        agents.par_iter().filter_map(|it| Subject::now(context, fleet, it)).collect();
    let mut findings = lint(context, fleet, &subjects, Severity::Info);
    findings.extend(agents.iter().copied().filter_map(unreadable::check));
    Outcome::over(agents.len(), findings)
}

/// The checks on what the files that a write changes will say, as warnings.
pub fn foresee(context: &Context, fleet: &Fleet, targets: &[Target<'_>]) -> Vec<Finding> {
    let subjects = targets
        .par_iter()
        .filter_map(|target| Subject::after(context, fleet, target.agent, target.after.as_ref()?));
    let findings = lint(context, fleet, &subjects.collect::<Vec<_>>(), Severity::Warning);
    findings.into_iter().map(Finding::demoted).collect()
}

/// The findings of at least the severity `least`. Checks skip the work that gives only lesser ones.
fn lint(
    context: &Context,
    fleet: &Fleet,
    subjects: &[Subject<'_>],
    least: Severity,
) -> Vec<Finding> {
    if subjects.is_empty() {
        return Vec::new();
    }
    let of_file = |it| [header::check(it, least), keys::check(it), reach::check(it)];
    let mut findings: Vec<_> = subjects.par_iter().flat_map_iter(of_file).flatten_iter().collect();
    findings.extend(names::check(context, fleet, subjects, least));
    findings.extend(shadow::check(context, fleet, subjects));
    findings.retain(|finding| finding.severity <= least);
    findings
}

fn obstacle(Target { agent, after, .. }: &Target<'_>) -> Option<Finding> {
    match &agent.file {
        FileState::Missing => None,
        FileState::Faulty(finding) => Some(finding.clone().about(&agent.id)),
        FileState::Read(file) => {
            let changes = after.as_ref().is_some_and(|tools| !file.header.is_settled_on(tools));
            let message = || format!("the file of `{}` is read-only", agent.id);
            (changes && file.read_only).then(|| agent.finding(codes::intent::READ_ONLY, message()))
        }
    }
}

//! The `intent` stage: each agent's record leads to one file and one set of tools.

use super::{Basis, Outcome, Target};
use crate::fleet::{Context, FileState, Fleet};
use crate::model::{Finding, Severity, State, codes};
use crate::store::assignments::{self, Assignment};

pub fn check(context: &Context, fleet: &Fleet, basis: Basis, targets: &[Target<'_>]) -> Outcome {
    let mut findings = Vec::new();
    for target in targets {
        let own = target.agent.intent_findings.iter().cloned();
        // A bad group does not stop a restore, but doubt about which file is meant does.
        let concerns = |finding: &Finding| basis == Basis::Intent || is_about_identity(finding);
        findings.extend(own.filter(concerns));
        findings.extend(missing_file(context, fleet, target));
    }
    if basis == Basis::Intent && !targets.is_empty() && !fleet.store.has_sound_groups() {
        return Outcome { state: State::CollectionFailed, findings, ..Outcome::default() };
    }
    Outcome::over(targets.len(), findings)
}

fn is_about_identity(finding: &Finding) -> bool {
    use codes::intent::{AMBIGUOUS_AGENT, DUPLICATE_FILE, DUPLICATE_ID};
    [AMBIGUOUS_AGENT, DUPLICATE_FILE, DUPLICATE_ID].contains(&finding.code)
}

fn missing_file(context: &Context, fleet: &Fleet, target: &Target<'_>) -> Option<Finding> {
    let agent = target.agent;
    if !matches!(agent.file, FileState::Missing)
        || agent.intent_findings.iter().any(is_about_identity)
    {
        return None;
    }
    let id = &agent.id;
    let is_in_plugin = matches!(
        agent.assignment,
        Some(Assignment { target: assignments::Target::Plugin { .. }, .. })
    );
    let message = match (&agent.path, &context.agents_dir) {
        (Some(path), _) => format!("`{id}` has no file at {}", context.machine.show(path)),
        (None, Some(dir)) => format!("`{id}` has no file in {}", context.machine.show(dir)),
        (None, None) if is_in_plugin => format!("`{id}` is not in any installed plugin"),
        (None, None) => format!("`{id}` is not among the agents that were found"),
    };
    let finding = if agent.own_baseline().is_some() {
        let severity = if target.named { Severity::Error } else { Severity::Warning };
        Finding::new(codes::intent::FILE_MISSING, message).with_severity(severity)
    } else {
        let strays = fleet.agents.iter().rev().take_while(|other| other.assignment.is_none());
        // Bounded, so that a whole fleet gone astray stays linear.
        let strays = strays.take(500).map(|other| &*other.id);
        let finding = Finding::new(codes::intent::FILE_NOT_FOUND, message);
        match (&agent.path, &context.agents_dir) {
            (None, None) if is_in_plugin => {
                finding.with_remedy("install the plugin, or correct its name or the agent's")
            }
            (None, None) => {
                finding.with_remedy("correct the name, or say where it is with --agents-dir")
            }
            _ => finding,
        }
        .suggesting(id, strays)
    };
    Some(
        match &agent.assignment {
            Some(assignment) => {
                finding.at(&fleet.store.assignments.source, assignment.target.span())
            }
            None => finding,
        }
        .about(id),
    )
}

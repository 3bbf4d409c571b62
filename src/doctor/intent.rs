//! The `intent` stage: each agent's record leads to one file and one set of tools.

use super::{StageOutcome, WriteTarget};
use crate::fleet::{Agent, Fleet};
use crate::model::{Finding, Severity, State, codes};
use crate::store::assignments::{self, Assignment};

pub fn check(fleet: &Fleet, targets: &[WriteTarget<'_>]) -> StageOutcome {
    let mut outcome = check_records(fleet, targets);
    for WriteTarget { agent, named, .. } in targets {
        let severity = if *named { Severity::Error } else { Severity::Warning };
        outcome.findings.extend(absence(fleet, agent).map(|it| it.with_severity(severity)));
    }
    outcome
}

/// Reports a missing file that has a baseline, and so is probably on another branch or machine.
pub fn absence(fleet: &Fleet, agent: &Agent) -> Option<Finding> {
    agent.saved().and_then(|_| missing_file(fleet, agent))
}

/// The stage without each [`absence`].
pub fn check_records(fleet: &Fleet, targets: &[WriteTarget<'_>]) -> StageOutcome {
    let mut findings = Vec::new();
    for WriteTarget { agent, uses_intent, .. } in targets {
        // A bad group does not stop a restore, but doubt about which file is meant does.
        if *uses_intent {
            findings.extend(agent.intent_findings().cloned());
        } else {
            findings.extend(agent.identity_faults.iter().cloned());
        }
        if agent.saved().is_none() {
            findings.extend(missing_file(fleet, agent));
        }
    }
    if targets.iter().any(|target| target.uses_intent) && !fleet.store.has_sound_groups() {
        return StageOutcome {
            state: State::CollectionFailed,
            findings,
            ..StageOutcome::default()
        };
    }
    StageOutcome::over(targets.len(), findings)
}

fn missing_file(fleet: &Fleet, agent: &Agent) -> Option<Finding> {
    let context = fleet.context();
    if !agent.file.is_missing() || !agent.identity_faults.is_empty() {
        return None;
    }
    if let Some(plugin) = fleet.absent_plugin(agent) {
        return Some(absent_plugin(fleet, agent, plugin));
    }
    let id = &agent.id;
    let is_in_plugin = matches!(
        agent.assignment.as_deref(),
        Some(Assignment { target: assignments::Target::Plugin { .. }, .. })
    );
    let message = match (&agent.path, &context.agents_dir) {
        (Some(path), _) => format!("`{id}` has no file at {}", context.machine.show(path)),
        (None, Some(dir)) => format!("`{id}` has no file in {}", context.machine.show(dir)),
        (None, None) if is_in_plugin => format!("`{id}` is not in any installed plugin"),
        (None, None) => format!("`{id}` is not among the agents that were found"),
    };
    let finding = if agent.baseline.own().is_some() {
        Finding::new(codes::intent::FILE_MISSING, message).with_severity(Severity::Warning)
    } else {
        let unassigned = fleet.agents.iter().rev().take_while(|other| other.assignment.is_none());
        // Bounded, so that the time stays linear when every file is missing.
        let unassigned = unassigned.take(500).map(|other| &*other.id);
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
        .suggesting(id, unassigned)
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

/// Gives all agents of the plugin an identical finding, so that it is reported once.
fn absent_plugin(fleet: &Fleet, agent: &Agent, plugin: &str) -> Finding {
    let has_baseline = agent.baseline.own().is_some();
    let code =
        if has_baseline { codes::intent::FILE_MISSING } else { codes::intent::FILE_NOT_FOUND };
    let (context, message) =
        (fleet.context(), format!("the plugin `{plugin}` is not installed here"));
    let (check, forget) = (
        context.verb("check").flag("--installed"),
        context.command("forget", [format!("{plugin}:*")]),
    );
    let remedy = format!(
        "install it or correct its name; `{check}` leaves it out, and `{forget}` drops its records"
    );
    Finding::new(code, message)
        .named(plugin)
        .in_file(&context.layout.assignments)
        .with_remedy(remedy)
}

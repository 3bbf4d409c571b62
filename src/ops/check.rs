//! `check`: each file against its intent and its baseline.

use std::collections::HashSet;

use rayon::prelude::*;

use super::Row;
use crate::change;
use crate::doctor::{self, Basis, Drift, Target, Write};
use crate::fleet::{Agent, Command, Context, Fleet, Selection, Status};
use crate::model::{Finding, Severity, codes};
use crate::store::local::Applied;

pub struct Check {
    pub agents: Vec<(Row, Option<Drift>)>,
    /// Faults of the store, of intent and of files.
    pub faults: Vec<Finding>,
    /// What the rows say, as findings.
    pub differences: Vec<Finding>,
    /// The write that would bring files into sync, if one would be accepted.
    pub fix: Option<Command>,
}

pub fn run(context: &Context, names: &[String]) -> Check {
    of(context, &Fleet::load_with(context, names), names)
}

pub(super) fn of(context: &Context, fleet: &Fleet, names: &[String]) -> Check {
    let Selection { agents, named, findings } = fleet.select(context, names, |_| true);
    let mut faults = faults(context, fleet, &agents, findings);

    let drifted: Vec<&Agent> =
        agents.iter().copied().filter(|a| a.status() == Status::OutOfSync).collect();
    let applied =
        if drifted.is_empty() { Applied::default() } else { Applied::load(&context.layout) };
    let (fixable, refusals) = fixable(context, fleet, &drifted);
    let all_at_once =
        !named && fixable.len() == drifted.len() && !faults.iter().any(Finding::is_error);
    let fix = (!fixable.is_empty()).then(|| {
        context.command("assign", fixable.iter().filter(|_| !all_at_once).map(|a| &a.id)).write()
    });
    // They stand in the way of a write, but they are no fault of this command.
    let refusals: Vec<_> =
        refusals.into_iter().filter(|refusal| !faults.contains(refusal)).collect();
    faults.extend(refusals.into_iter().map(Finding::demoted));

    let rows: Vec<_> = agents
        .par_iter()
        .map(|agent| (Row::new(fleet, agent, agent.intent.as_ref()), Drift::of(agent, &applied)))
        .collect();
    let fixable: HashSet<_> = fixable.iter().map(|agent| &agent.id).collect();
    let mut differences = Vec::new();
    for (agent, (row, drift)) in agents.iter().zip(&rows) {
        match (row.status, drift) {
            (_, Some(drift)) if fixable.contains(&agent.id) => {
                let remedy = format!("run `{}`", context.command("assign", [&agent.id]).write());
                differences.push(drift.finding(agent).with_remedy(remedy));
            }
            (_, Some(drift)) => {
                differences.push(drift.finding(agent).with_remedy("fix the other findings first"))
            }
            (Status::Unassigned, _) => differences.push(unassigned(context, agent)),
            (Status::InSync, _) => faults.extend(baseline_fault(agent)),
            _ => {}
        }
    }
    Check { agents: rows, faults, differences, fix }
}

fn faults(
    context: &Context,
    fleet: &Fleet,
    agents: &[&Agent],
    mut findings: Vec<Finding>,
) -> Vec<Finding> {
    findings.extend(change::interrupted(&context.layout));
    let assigned = agents.iter().filter(|agent| agent.assignment.is_some());
    let targets = assigned.map(|agent| Target { agent, after: None, named: false }).collect();
    doctor::inspect(context, Write { fleet, basis: Basis::Intent, targets, findings })
}

/// The drifted agents for which `assign` would be accepted, and the errors that stop the others.
fn fixable<'a>(
    context: &Context,
    fleet: &'a Fleet,
    drifted: &[&'a Agent],
) -> (Vec<&'a Agent>, Vec<Finding>) {
    let errors_of = |agents: &[&'a Agent]| -> Vec<Finding> {
        if agents.is_empty() {
            return Vec::new();
        }
        let targets = agents
            .iter()
            .map(|agent| Target { agent, after: agent.intent.clone(), named: true })
            .collect();
        let findings = change::obstacles(&context.layout);
        doctor::refusals(context, Write { fleet, basis: Basis::Intent, targets, findings })
    };
    let errors = errors_of(drifted);
    let blamed: HashSet<&str> =
        errors.iter().filter_map(|error| error.agent().map(|id| &**id)).collect();
    let others: Vec<_> =
        drifted.iter().copied().filter(|agent| !blamed.contains(&*agent.id)).collect();
    let accepted = errors.is_empty() || errors_of(&others).is_empty();
    (if accepted { others } else { Vec::new() }, errors)
}

fn unassigned(context: &Context, agent: &Agent) -> Finding {
    let severity = if context.agents_dir.is_some() { Severity::Warning } else { Severity::Info };
    agent
        .finding(codes::baseline::UNASSIGNED, format!("`{}` has no assignment", agent.id))
        .with_severity(severity)
}

/// What would make `restore` a surprise for an agent that is in sync.
fn baseline_fault(agent: &Agent) -> Option<Finding> {
    match &agent.baseline {
        Err(finding) => Some(finding.clone().demoted()),
        Ok(Some(baseline)) if Some(&baseline.tools) != agent.tools() => {
            let message = format!("`{}` is in sync, but its baseline holds other tools", agent.id);
            Some(agent.finding(codes::baseline::DIFFERS_FROM_INTENT, message))
        }
        Ok(_) => None,
    }
}

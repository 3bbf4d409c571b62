//! `check`: each file against its intent and its baseline.

use std::collections::HashSet;

use rayon::prelude::*;

use super::assign;
use crate::doctor::{self, Drift, News};
use crate::fleet::{Agent, Command, Context, Fleet, Selection, Status};
use crate::model::{Finding, Severity, codes};
use crate::plan::{self, Actor, Row};

pub struct Check {
    pub agents: Vec<(Row, Option<Drift>)>,
    /// Faults of the store, of intent and of files.
    pub faults: Vec<Finding>,
    /// The agents that have a baseline, and no file at present.
    pub absences: Vec<Finding>,
    /// What is amiss though a file may be in sync: its host does not see the list, or cannot update.
    pub warnings: Vec<Finding>,
    pub news: News,
    /// What the rows say, as findings.
    pub differences: Vec<Finding>,
    /// The write that would bring files into sync, if one would be accepted.
    pub fix: Option<Command>,
}

pub fn run(context: &Context, names: &[String]) -> Check {
    of(&Fleet::load_with(context, names), names)
}

pub(super) fn of(fleet: &Fleet, names: &[String]) -> Check {
    let context = fleet.context();
    let Selection { agents, findings: mut faults, .. } = fleet.select(names, |_| true);
    faults.extend(doctor::faults(context, fleet, agents.iter().copied()));
    let assigned = agents.iter().filter(|agent| agent.assignment.is_some());
    let absences = assigned.filter_map(|agent| doctor::absence(fleet, agent)).collect();

    // `assign` also mends a broken entry.
    let is_due = |agent: &&Agent| match (agent.file.editable(), agent.intent()) {
        (Some(file), Some(intent)) => !file.header.is_settled_on(intent),
        _ => false,
    };
    let drifted: Vec<&Agent> = agents.iter().copied().filter(is_due).collect();
    let (fixable, refusals) = fixable(fleet, &drifted);
    let all_at_once =
        names.is_empty() && fixable.len() == drifted.len() && !faults.iter().any(Finding::is_error);
    let fix = (!fixable.is_empty()).then(|| {
        context.command("assign", fixable.iter().filter(|_| !all_at_once).map(|a| &a.id)).write()
    });
    // They stand in the way of a write, but they are no fault of this command.
    let refusals: Vec<_> =
        refusals.into_iter().filter(|refusal| !faults.contains(refusal)).collect();
    faults.extend(refusals.into_iter().map(Finding::demoted));

    let rows: Vec<_> =
        agents.par_iter().map(|agent| (row(fleet, agent), Drift::of(fleet, agent))).collect();
    let mut warnings: Vec<_> = agents.par_iter().filter_map(|agent| unseen_list(agent)).collect();
    warnings.extend(doctor::blocked_clones(fleet, &agents));
    let news = News::of(fleet, &agents);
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
    Check { agents: rows, faults, absences, warnings, news, differences, fix }
}

/// A broken entry has no tools to compare, though a write could replace it.
pub(super) fn row(fleet: &Fleet, agent: &Agent) -> Row {
    let intent = agent.intent().filter(|_| agent.readable().is_some());
    Row::new(agent, intent).with_steps_up(agent, |id| fleet.tier_of(agent, id))
}

/// The drifted agents for which `assign` would be accepted, and the errors that stop the others.
fn fixable<'a>(fleet: &Fleet, drifted: &[&'a Agent]) -> (Vec<&'a Agent>, Vec<Finding>) {
    let errors_of = |agents: &[&Agent]| {
        if agents.is_empty() {
            return Vec::new();
        }
        let selection = Selection { agents: agents.to_vec(), named: true, findings: Vec::new() };
        plan::blockers(fleet.context(), &assign::edit_of(fleet, selection), Actor::Person)
    };
    let errors = errors_of(drifted);
    let blamed: HashSet<_> = errors.iter().filter_map(Finding::agent).collect();
    let others: Vec<_> = drifted.iter().copied().filter(|it| !blamed.contains(&it.id)).collect();
    let accepted = errors.is_empty() || errors_of(&others).is_empty();
    (if accepted { others } else { Vec::new() }, errors)
}

/// A file can say just what is intended to a host that never sees it.
fn unseen_list(agent: &Agent) -> Option<Finding> {
    let file = agent.readable().filter(|_| agent.status() == Status::InSync)?;
    let loading = agent.reading(agent.host, file.header.text()).loading;
    let (flaw, message) = loading.told(agent.host.title())?;
    let finding = Finding::new(flaw.code, format!("`{}` is in sync, but {message}", agent.id));
    let source = file.header.source();
    Some(
        finding
            .at(source, &source.line(flaw.line))
            .about(&agent.id)
            .with_remedy(&flaw.remedy)
            .demoted(),
    )
}

fn unassigned(context: &Context, agent: &Agent) -> Finding {
    let severity = if context.agents_dir.is_some() { Severity::Warning } else { Severity::Info };
    agent
        .finding(codes::baseline::UNASSIGNED, format!("`{}` has no assignment", agent.id))
        .with_severity(severity)
}

/// What would make `restore` a surprise for an agent that is in sync.
fn baseline_fault(agent: &Agent) -> Option<Finding> {
    if agent.saved().is_none_or(|saved| Some(saved) == agent.tools()) {
        return agent.baseline.fault().cloned().map(Finding::demoted);
    }
    let message = format!("`{}` is in sync, but its baseline holds other tools", agent.id);
    Some(agent.finding(codes::baseline::DIFFERS_FROM_INTENT, message))
}

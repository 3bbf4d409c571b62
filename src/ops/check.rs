//! `check`: each file against its intent and its baseline.

use foldhash::HashSet;
use rayon::prelude::*;

use super::assign;
use crate::doctor::{self, Drift, News};
use crate::fleet::{Agent, BaselineState, Command, Context, Fleet, Fleets, Selection, Status};
use crate::model::{AgentId, Finding, Severity, codes};
use crate::plan::{self, Actor, Join, Row};

#[derive(Default)]
pub struct Check {
    pub agents: Vec<(Row, Option<Drift>)>,
    /// Faults of the store, of intent and of files.
    pub faults: Vec<Finding>,
    /// The agents that have a baseline, and no file at present.
    pub absences: Vec<Finding>,
    /// The agents of plugins that this machine lacks.
    pub uninstalled: HashSet<AgentId>,
    /// Problems of a file that may be in sync: its host does not see the list, or cannot update.
    pub warnings: Vec<Finding>,
    pub news: News,
    /// What the rows say, as findings.
    pub differences: Vec<Finding>,
    /// The write that would bring files into sync, if one would be accepted.
    pub fix: Option<Command>,
    /// The agents that `fix` would write, as a command line names them.
    fixable: Vec<String>,
    /// Nothing stands in the way of writing every agent.
    is_sound: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckScope {
    Everything,
    /// Without the plugins that this machine lacks.
    Installed,
}

pub fn run(context: &Context, names: &[String], scope: CheckScope) -> Check {
    let fleets = Fleets::load(context, names);
    let check = of(context, &fleets, names, scope);
    fleets.discard();
    check
}

pub(super) fn of(context: &Context, fleets: &Fleets, names: &[String], scope: CheckScope) -> Check {
    let checks = fleets.reached(names).map(|fleet| in_store(fleet, names, scope));
    let check = checks.reduce(Check::join).unwrap_or_default();
    let named = check.fixable.iter().filter(|_| !(names.is_empty() && check.is_sound));
    let fix = (!check.fixable.is_empty()).then(|| context.command("assign", named).write());
    Check { fix, ..check }
}

impl Join for Check {
    fn join(self, project: Self) -> Self {
        let mut faults = self.faults.join(project.faults);
        Finding::sort(&mut faults);
        Self {
            agents: self.agents.join(project.agents),
            faults,
            absences: self.absences.join(project.absences),
            warnings: self.warnings.join(project.warnings),
            differences: self.differences.join(project.differences),
            fixable: self.fixable.join(project.fixable),
            is_sound: self.is_sound && project.is_sound,
            ..self
        }
    }
}

fn in_store(fleet: &Fleet, names: &[String], scope: CheckScope) -> Check {
    let context = fleet.context();
    let Selection { mut agents, findings: mut faults, .. } = fleet.select(names, |_| true);
    let is_absent = |agent: &&Agent| fleet.absent_plugin(agent).is_some();
    agents.retain(|agent| scope == CheckScope::Everything || !is_absent(agent));
    let uninstalled = agents.iter().copied().filter(is_absent).map(|it| it.id.clone()).collect();
    faults.extend(doctor::faults(context, fleet, agents.iter().copied()));
    let assigned = agents.iter().filter(|agent| agent.assignment.is_some());
    let mut absences = assigned.filter_map(|agent| doctor::absence(fleet, agent)).collect();
    Finding::sort(&mut absences);

    let drifted: Vec<&Agent> = agents.iter().copied().filter(|it| is_due(it)).collect();
    let (fixable, refusals) = fixable(fleet, &drifted);
    let is_sound = fixable.len() == drifted.len() && !faults.iter().any(Finding::is_error);
    let names = fixable.iter().map(|agent| context.name_for(&agent.id)).collect();
    // They would block a write, but for `check` they are only warnings.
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
        if let (BaselineState::Broken(fault), Some(_)) = (&agent.baseline, drift) {
            faults.push(Finding::clone(fault).demoted());
        }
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
    Check {
        agents: rows,
        faults,
        absences,
        uninstalled,
        warnings,
        news,
        differences,
        fix: None,
        fixable: names,
        is_sound,
    }
}

/// A broken entry has no tools to compare, though a write could replace it.
pub(super) fn row(fleet: &Fleet, agent: &Agent) -> Row {
    let intent = agent.intent().filter(|_| agent.readable().is_some());
    Row::new(agent, intent).with_steps_up(agent, |id| fleet.tier_of(agent, id))
}

/// Whether `assign` would change its file. That also mends a broken entry.
pub(super) fn is_due(agent: &Agent) -> bool {
    match (agent.file.editable(), agent.intent()) {
        (Some(file), Some(intent)) => !file.header.is_settled_on(intent),
        _ => false,
    }
}

/// The drifted agents for which `assign` would be accepted, and the errors that stop the others.
pub(super) fn fixable<'a>(fleet: &Fleet, drifted: &[&'a Agent]) -> (Vec<&'a Agent>, Vec<Finding>) {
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

/// Reports a file that is in sync, but whose list its host does not read.
fn unseen_list(agent: &Agent) -> Option<Finding> {
    let file = agent.readable().filter(|_| agent.status() == Status::InSync)?;
    let loading = agent.reading(agent.host, file.header.text()).loading;
    let (flaw, message) = loading.explain(agent.host.title())?;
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

/// Warns if the baseline is broken or differs from the file, so that `restore` would change it.
fn baseline_fault(agent: &Agent) -> Option<Finding> {
    if agent.saved().is_none_or(|saved| Some(saved) == agent.tools()) {
        return agent.baseline.fault().cloned().map(Finding::demoted);
    }
    let message = format!("`{}` is in sync, but its baseline holds other tools", agent.id);
    Some(agent.finding(codes::baseline::DIFFERS_FROM_INTENT, message))
}

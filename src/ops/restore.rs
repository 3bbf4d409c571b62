//! `restore`: write baselines into the files.

use std::collections::HashMap;
use std::sync::Arc;

use crate::doctor::Inputs;
use crate::fleet::{Agent, BaselineState, Fleet, Selection};
use crate::model::codes::baseline::ABSENT;
use crate::model::codes::change::UNKNOWN_REVISION;
use crate::model::codes::usage::INVALID;
use crate::model::{Failure, Finding};
use crate::plan::{Action, Edit};
use crate::store::baseline::Baseline;
use crate::store::git::Revision;

/// Restores the named agents, or without names all that have a baseline.
pub fn edit<'a>(
    fleet: &'a Fleet,
    names: &[String],
    skip: &[String],
    from: Option<&str>,
) -> Result<Edit<'a>, Failure> {
    let context = fleet.context();
    let revision = from.map(|rev| revision(fleet, rev)).transpose()?;
    let Selection { mut agents, named, mut findings } =
        fleet.select(names, |_| true).without(fleet, skip);
    let mut wanted = HashMap::new();
    agents.retain(|agent| {
        let old = revision.as_ref().map(|revision| baseline_at(fleet, agent, revision));
        let fault = match old.as_ref().unwrap_or(&agent.baseline) {
            BaselineState::Own(baseline) => {
                findings.extend(agent.baseline_mismatch(&baseline.tools));
                wanted.insert(agent.key(), baseline.tools.clone());
                return true;
            }
            BaselineState::Broken(fault) => Some(Finding::clone(fault)),
            BaselineState::Foreign(fault) => lacking(agent, named, Finding::clone(fault)),
            BaselineState::Absent => lacking(agent, named, absent(fleet, agent, from)),
        };
        findings.extend(fault);
        false
    });
    if !named && agents.is_empty() && !fleet.is_one_of_two {
        findings.push(Finding::new(ABSENT, "no agent that was found has a baseline"));
    }
    let verb = from.map_or("restore".to_owned(), |rev| format!("restore from {rev}"));
    let mut edit = Edit::new(fleet, &verb, Inputs::Records);
    let selection = Selection { agents, named, findings };
    edit.select(selection, |agent| Action::Restore(wanted[&agent.key()].clone()));
    let command = if !names.is_empty() {
        context.command("restore", names)
    } else {
        context.verb("restore").flag("--all")
    };
    edit.rerun = Some(command.options("--from", from).options("--skip", skip));
    Ok(edit)
}

/// Opens `rev`. Refuses a name such as `HEAD~1` that means a different commit in each store.
fn revision(fleet: &Fleet, rev: &str) -> Result<Revision, Failure> {
    let context = fleet.context();
    let revision = Revision::open(&context.layout, rev).map_err(|fault| {
        if fault.code == UNKNOWN_REVISION { Failure::not_here(fault) } else { fault.into() }
    })?;
    let other = context.beside.as_ref().filter(|_| fleet.is_one_of_two && !Revision::is_date(rev));
    if other.is_some_and(|layout| Revision::open(layout, rev).is_ok()) {
        let message = format!("`{rev}` is a commit of the project, and also of your own store");
        let remedy = "give its id or a date, or add `--project` or `--store DIR`";
        return Err(Finding::new(INVALID, message).with_remedy(remedy).into());
    }
    Ok(revision)
}

fn baseline_at(fleet: &Fleet, agent: &Agent, revision: &Revision) -> BaselineState {
    let layout = &fleet.context().layout;
    let path = layout.baseline(&agent.id);
    let bytes = revision.file(&layout.tracked_name(&path).unwrap_or_default());
    match bytes.and_then(|bytes| bytes.map(|bytes| Baseline::parse(&path, &bytes)).transpose()) {
        Ok(Some(baseline)) => agent.claim(&fleet.snapshot, Arc::new(baseline)),
        Ok(None) => BaselineState::Absent,
        Err(fault) => BaselineState::Broken(fault.about(&agent.id).into()),
    }
}

/// Having no baseline is an error only for an agent that was named.
fn lacking(agent: &Agent, named: bool, finding: Finding) -> Option<Finding> {
    if named { Some(finding) } else { agent.assignment.as_ref().map(|_| finding.demoted()) }
}

fn absent(fleet: &Fleet, agent: &Agent, from: Option<&str>) -> Finding {
    let id = &agent.id;
    if from.is_none() {
        return agent.finding(ABSENT, format!("`{id}` has no baseline"));
    }
    let remedy = format!("`{}` shows its history", fleet.context().command("log", [id]));
    agent.finding(ABSENT, format!("`{id}` has no baseline at that revision")).with_remedy(remedy)
}

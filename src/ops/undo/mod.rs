//! `undo`: take back a change that was made on this machine.
//!
//! An undo is a change like any other, with a commit of its own. It consumes its undo record and
//! writes none, so the next undo goes one change further back.

mod approvals;
mod conflict;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use rayon::prelude::*;

use crate::change::UndoRecord;
use crate::change::journal::{Content, Saved, Step, StepKind};
use crate::doctor::Inputs;
use crate::fleet::{Agent, AgentKey, Context, Fleet, Snapshot};
use crate::frontmatter::{Header, Patch};
use crate::machine::read::{self, Limit};
use crate::model::codes::change::UNDO_FILE_GONE;
use crate::model::{AgentId, Failure, Finding, Tools};
use crate::plan::{
    self, Action, Actor, AgentChange, Asked, Edit, FileChange, Join, Plan, Reversal,
};
use crate::store::deployed;
use crate::store::git::Repo;
use approvals::ApprovalUndo;
use conflict::LaterChanges;

/// Takes back the change of the commit `rev` or, without one, the last change.
pub fn plan(context: &Context, rev: Option<&str>) -> Result<Plan, Failure> {
    let mut record = match UndoRecord::find(context, rev) {
        Ok(record) => record,
        // As a blocked plan, the refusal has the fields of any other in JSON.
        Err(fault) => {
            return super::plan_alone(context, Actor::Person, |fleet| {
                let mut edit = Edit::new(fleet, "undo", Inputs::Nothing);
                edit.report([fault]);
                Ok(edit)
            });
        }
    };
    let later = LaterChanges::of(&record);
    let of_project =
        record.split_off().map(|part| in_store(&part, &later, rev.is_some())).transpose()?;
    let plan = in_store(&record, &later, rev.is_some())?;
    Ok(match of_project {
        Some(of_project) => plan.joined(of_project, Join::join),
        None => plan,
    })
}

fn in_store(record: &UndoRecord, later: &LaterChanges, is_named: bool) -> Result<Plan, Finding> {
    let (context, steps) = (&record.context, &record.journal.steps);
    let agents = steps.iter().filter(|it| matches!(it.kind, StepKind::Edit { .. }));
    let fleet =
        Fleet::of(Snapshot::read(context, agents.map(|it| it.path.expand(context)).collect()));
    let repo = Repo::open(&context.layout)?;
    Ok(plan::validate(context, edit(&fleet, record, repo.as_ref(), later, is_named), Actor::Person))
}

/// What undoing means for the file of one agent.
enum AgentUndo<'a> {
    Revert(&'a Agent, Box<Patch>, Tools),
    /// It has its old entry again, or a new version of its plugin has.
    AlreadyBack,
    Changed(&'a Agent),
    Gone(&'a AgentId, PathBuf),
}

fn edit<'a>(
    fleet: &'a Fleet,
    record: &'a UndoRecord,
    repo: Option<&Repo>,
    later: &LaterChanges,
    is_named: bool,
) -> Edit<'a> {
    let (context, journal) = (fleet.context(), &record.journal);
    let in_plugins = fleet.agents.iter().filter(|agent| agent.plugin.is_some());
    // In reverse, so that an assigned agent wins over a namesake.
    let in_plugins: HashMap<_, _> = in_plugins.rev().map(|agent| (&agent.id, agent)).collect();
    let entries: Vec<AgentUndo> =
        journal.steps.par_iter().filter_map(|step| entry(fleet, &in_plugins, step)).collect();

    let gone = entries.iter().filter_map(|entry| match entry {
        AgentUndo::Gone(id, _) => Some(context.layout.baseline(id)),
        _ => None,
    });
    let (files, faults) = files(context, record, repo, later, &gone.collect());
    let mut edit = Edit::new(fleet, "undo", Inputs::Nothing)
        .titled(&journal.subject)
        .with_files(files.clone());
    let is_back = |entry: &AgentUndo| matches!(entry, AgentUndo::AlreadyBack);
    let is_absent = !journal.steps.is_empty() && files.is_empty() && entries.iter().all(is_back);
    if is_absent && faults.is_empty() && context.layout.project.is_some() && !is_named {
        edit.report([conflict::on_another_branch(context, record)]);
    }
    edit.report(faults);
    edit.report(later.regained(fleet, edit.after()));

    let mut approvals = ApprovalUndo::new(fleet, journal);
    approvals.add_hashes(edit.after(), journal, &files, &entries);
    for entry in entries {
        let (agent, patch, tools) = match entry {
            AgentUndo::Revert(agent, patch, tools) => (agent, patch, tools),
            AgentUndo::Changed(agent) => {
                match (approvals.for_approved_file(agent), agent.readable()) {
                    // It has a list that we wrote later, which now loses this change.
                    (Some(tools), Some(file)) => (agent, file.header.patch(&tools).into(), tools),
                    _ if is_named || agent.plugin.is_some() || record.commit.is_none() => {
                        edit.report([conflict::left_alone(edit.after(), agent)]);
                        continue;
                    }
                    // Outside a plugin the user probably made the edit, and may want to undo only
                    // that.
                    _ => {
                        edit.report([conflict::edited_since(context, record, agent)]);
                        continue;
                    }
                }
            }
            AgentUndo::Gone(id, path) => {
                let message = "the file is gone, so its old tools cannot be put back";
                edit.report([Finding::new(UNDO_FILE_GONE, message).about(id).in_file(path)]);
                continue;
            }
            AgentUndo::AlreadyBack => continue,
        };
        approvals.pause_healing(agent, &tools);
        edit.push(agent, Action::Revert(patch, tools), Asked::default());
    }
    let baselines = journal.saved.iter().map(|Saved { id, path, before, after, .. }| AgentChange {
        id: id.clone(),
        path: path.expand(context),
        before: after.clone(),
        after: before.clone(),
        splice: None,
    });
    edit.undoing(
        record.number,
        Reversal { approvals: approvals.finish(), baselines: baselines.collect() },
    )
}

fn entry<'a>(
    fleet: &'a Fleet,
    in_plugins: &HashMap<&AgentId, &'a Agent>,
    step: &'a Step,
) -> Option<AgentUndo<'a>> {
    let StepKind::Edit { id, patch } = &step.kind else { return None };
    let path = step.path.expand(fleet.context());
    let here = fleet.get(&AgentKey::File(path.clone())).filter(|agent| !agent.file.is_missing());
    // An update gives a plugin a new folder, and may leave the old one behind.
    let agent = match (here, in_plugins.get(id).copied()) {
        (Some(old), Some(new)) if old.plugin.is_none() && old.id != *id => new,
        (Some(agent), _) | (None, Some(agent)) => agent,
        (None, None) => return Some(AgentUndo::Gone(id, path)),
    };
    let (path, patch) = (agent.path.as_ref()?, patch.reversed());
    let bytes = read::bytes(path, Limit::AGENT).unwrap_or_default();
    if !bytes.is_empty() && patch.is_applied(&bytes) {
        return Some(AgentUndo::AlreadyBack);
    }
    let old = patch.apply(&bytes).ok().filter(|_| agent.file.editable().is_some());
    Some(match old.and_then(|old| Header::read_for_edit(path, &old, patch.dialect()).ok()) {
        Some(header) => AgentUndo::Revert(agent, patch.into(), header.tools().clone()),
        None => AgentUndo::Changed(agent),
    })
}

/// The whole files with their old content and with later edits kept, and the conflicts.
fn files(
    context: &Context,
    record: &UndoRecord,
    repo: Option<&Repo>,
    later: &LaterChanges,
    baselines_of_gone: &HashSet<PathBuf>,
) -> (Vec<FileChange>, Vec<Finding>) {
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for step in &record.journal.steps {
        let StepKind::Replace { before: old, after: written } = &step.kind else { continue };
        let path = step.path.expand(context);
        // Keep the baseline: without one, a file that is missing for now would count as a typo.
        if matches!(old, Content::Absent) && baselines_of_gone.contains(&path) {
            continue;
        }
        let change = FileChange::content(&path).and_then(|before| {
            let after = written.change_to(old, before.as_deref(), repo);
            let after = after.map_err(|cause| {
                later.conflict(&path, format!("cannot undo the change to this file: {cause}"))
            })?;
            Ok(FileChange { path: path.clone(), before, after })
        });
        match change {
            Ok(change) if change.before == change.after => {}
            Ok(change) => files.push(change),
            // A deployed copy is only derived from the store, so it must not hold the rest back.
            Err(fault) if path.ends_with(deployed::FILE_NAME) => faults.push(fault.demoted()),
            Err(fault) => faults.push(fault),
        }
    }
    (files, faults)
}

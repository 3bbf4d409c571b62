//! `undo`: take back a change that was made on this machine.
//!
//! An undo is a change like any other, with a commit of its own. It uses up the record that it goes
//! by and leaves none, so the next undo goes one change further back.

mod approvals;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::change::UndoRecord;
use crate::change::journal::{Content, MergeError, Saved, Step, StepKind};
use crate::doctor::Inputs;
use crate::fleet::{Agent, AgentKey, Command, Context, Fleet, Snapshot};
use crate::frontmatter::{Header, Patch};
use crate::machine::read::{self, Limit};
use crate::model::codes::change::{UNDO_CONFLICT, UNDO_FILE_CHANGED, UNDO_FILE_GONE};
use crate::model::{AgentId, Failure, Finding, Tools};
use crate::plan::{self, Action, Actor, AgentChange, Asked, Edit, FileChange, Plan, Reversal};
use crate::store::deployed;
use crate::store::git::Repo;
use approvals::Rewinding;

/// Takes back the change of the commit `rev` or, without one, the last change.
pub fn plan(context: &Context, rev: Option<&str>) -> Result<Plan, Failure> {
    let (record, repo) = match UndoRecord::find(context, rev) {
        Ok(found) => found,
        // As a blocked plan, the refusal has the fields of any other in JSON.
        Err(failure) => {
            return super::plan(context, Actor::Person, &[], |fleet| {
                let mut edit = Edit::new(fleet, "undo", Inputs::Nothing);
                edit.report(failure.findings);
                Ok(edit)
            });
        }
    };
    let agents = record.journal.steps.iter().filter(|it| matches!(it.kind, StepKind::Edit { .. }));
    let fleet =
        Fleet::of(Snapshot::read(context, agents.map(|it| it.path.expand(context)).collect()));
    Ok(plan::validate(context, edit(&fleet, &record, &repo, rev.is_some()), Actor::Person))
}

/// What undoing means for the file of one agent.
enum AgentUndo<'a> {
    Revert(&'a Agent, Box<Patch>, Tools),
    /// It has its old entry again, or a new version of its plugin has.
    AlreadyBack,
    Changed(&'a Agent),
    Gone(&'a AgentId, PathBuf),
}

fn edit<'a>(fleet: &'a Fleet, record: &'a UndoRecord, repo: &Repo, is_named: bool) -> Edit<'a> {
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
    let (files, faults) = files(context, record, repo, &gone.collect());
    let mut edit = Edit::new(fleet, "undo", Inputs::Nothing)
        .titled(&journal.subject)
        .with_files(files.clone());
    edit.report(faults);

    let mut approvals = Rewinding::new(fleet, journal);
    approvals.add_hashes(edit.after(), journal, &files, &entries);
    for entry in entries {
        let (agent, patch, tools) = match entry {
            AgentUndo::Revert(agent, patch, tools) => (agent, patch, tools),
            // A later change of ours is kept, while this one is taken out of the list.
            AgentUndo::Changed(agent) => {
                match approvals.for_approved_file(agent).zip(agent.readable()) {
                    Some((tools, file)) => (agent, file.header.patch(&tools).into(), tools),
                    None => {
                        // Outside a plugin that was most likely the user, who may mean to undo just that.
                        let is_expected =
                            is_named || agent.plugin.is_some() || record.commit.is_none();
                        let finding = if is_expected {
                            left_alone(edit.after(), agent)
                        } else {
                            edited_since(context, record, agent)
                        };
                        edit.report([finding]);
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
    let baselines = journal.saved.iter().map(|Saved { id, path, before, after }| AgentChange {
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
    let moved = in_plugins.get(id).copied().filter(|_| id.contains(':') || here.is_none());
    let Some(agent) = here.filter(|it| it.plugin.is_some() || it.id == *id).or(moved).or(here)
    else {
        return Some(AgentUndo::Gone(id, path));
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
    repo: &Repo,
    baselines_of_gone: &HashSet<PathBuf>,
) -> (Vec<FileChange>, Vec<Finding>) {
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for step in &record.journal.steps {
        let StepKind::Replace { before: old, after: written } = &step.kind else { continue };
        let path = step.path.expand(context);
        // Without its baseline, an agent whose file is only away for now would count as a typo.
        if matches!(old, Content::Absent) && baselines_of_gone.contains(&path) {
            continue;
        }
        let change = FileChange::content(&path).and_then(|before| {
            let after = written.change_to(old, before.as_deref(), repo);
            let after = after.map_err(|cause| conflict(context, record, repo, &path, &cause))?;
            Ok(FileChange { path: path.clone(), before, after })
        });
        match change {
            Ok(change) => files.extend(Some(change).filter(|it| it.before != it.after)),
            // A deployed copy is only derived from the store, so it must not hold the rest back.
            Err(fault) if path.ends_with(deployed::FILE_NAME) => faults.push(fault.demoted()),
            Err(fault) => faults.push(fault),
        }
    }
    (files, faults)
}

fn conflict(
    context: &Context,
    record: &UndoRecord,
    repo: &Repo,
    path: &Path,
    cause: &MergeError,
) -> Finding {
    let message = format!("cannot undo the change to this file: {cause}");
    let finding = Finding::new(UNDO_CONFLICT, message).in_file(path);
    let Some(later) = record.later_change(context, repo, path) else { return finding };
    let (subject, undo) = (&later.journal.subject, command(context, &later));
    finding.with_remedy(format!("first take back `{subject}`, with `{undo}`"))
}

fn edited_since(context: &Context, record: &UndoRecord, agent: &Agent) -> Finding {
    let message = format!(
        "the `tools:` entry of `{}` has changed since `{}`",
        agent.id, record.journal.subject
    );
    let remedy = format!(
        "`{}` takes back the rest, and leaves this file as it is",
        command(context, record)
    );
    agent.finding(UNDO_CONFLICT, message).with_remedy(remedy)
}

fn command(context: &Context, record: &UndoRecord) -> Command {
    record.commit.iter().fold(context.store_verb("undo"), |undo, commit| undo.arg(commit)).write()
}

fn left_alone(after: &Fleet, agent: &Agent) -> Finding {
    let message =
        format!("the file of `{}` has been overwritten since, and is left as it is", agent.id);
    let finding = agent.finding(UNDO_FILE_CHANGED, message);
    if after.get(&agent.key()).is_none_or(|agent| agent.intent().is_none()) {
        return finding;
    }
    let assign = after.context().command("assign", [&agent.id]).write();
    finding.with_remedy(format!("afterwards, `{assign}` gives it the intent that it had before"))
}

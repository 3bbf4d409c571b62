//! Drafts the change that takes back the last one made on this machine.
//!
//! An undo is a change like any other, with a commit of its own. It uses up the record that it
//! goes by and leaves none, so the next undo goes one change further back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::journal::{Action, Content, Journal, Saved};
use super::state::State;
use super::target::Present;
use super::{AgentChange, Draft, Edit, FileChange, History};
use crate::frontmatter::{Conflict, Dialect, Header, Patch};
use crate::machine::Machine;
use crate::machine::read::Fingerprint;
use crate::model::{AgentId, Failure, Finding, codes};
use crate::store::git::{self, Repo};
use crate::store::{Layout, deployed};

/// The change that a draft takes back.
#[derive(Debug)]
pub struct Undone {
    pub(super) record: u64,
    /// What counted as applied before it.
    pub(super) applied: Vec<(AgentId, Option<Fingerprint>)>,
}

/// The draft and its warnings. Every conflict is reported, and any one refuses the whole.
pub fn draft(layout: &Layout, machine: &Machine) -> Result<(Draft, Vec<Finding>), Failure> {
    let state = State::of(layout);
    let (Some(repo), Some(record)) = (Repo::open(layout)?, state.record_numbers().pop()) else {
        let message = "no change made on this machine is left to undo";
        return Err(Finding::new(codes::change::NOTHING_TO_UNDO, message).into());
    };
    let journal = Journal::load(&state.record(record))?;
    let mut findings = Vec::new();

    let entries = journal.steps.par_iter().filter_map(|step| {
        let Action::Edit { id, dialect, patch } = &step.action else { return None };
        entry(id, step.place.path(layout, machine), *dialect, patch).transpose()
    });
    let mut agents = keep_good(entries.collect::<Vec<_>>(), &mut findings);
    // Without its baseline, an agent whose file is only away for now would count as a typo.
    let gone = findings.iter().filter(|finding| finding.code == codes::change::UNDO_FILE_GONE);
    let gone: HashSet<PathBuf> =
        gone.filter_map(|finding| Some(layout.baseline(finding.agent()?))).collect();
    let files = journal.steps.iter().filter_map(|step| {
        let Action::Replace { before, after } = &step.action else { return None };
        let path = Some(step.place.path(layout, machine)).filter(|path| !gone.contains(path))?;
        // A deployed copy is only derived from the store, so its fate must not hold the rest back.
        let is_derived = path.ends_with(deployed::FILE_NAME);
        file(&repo, path, before, after)
            .map_err(|fault| if is_derived { fault.demoted() } else { fault })
            .transpose()
    });
    let files = keep_good(files, &mut findings);
    if findings.iter().any(Finding::is_error) {
        return Err(findings.into());
    }

    agents.extend(journal.saved.into_iter().map(|Saved { id, place, before, after }| {
        AgentChange {
            id,
            path: place.path(layout, machine),
            before: after,
            after: before,
            edit: None,
        }
    }));
    agents.sort_by(|a, b| a.id.cmp(&b.id));
    let applied = journal.applied.into_iter().map(|it| (it.id, it.before)).collect();
    let history = History::Undoes(Undone { record, applied });
    let subject = format!("undo: {}", journal.subject);
    Ok((Draft { subject, agents, files, history, ..Draft::default() }, findings))
}

/// The edit that returns an agent's old entry; `None` if it is back already.
fn entry(
    id: &AgentId,
    path: PathBuf,
    dialect: Dialect,
    patch: &Patch,
) -> Result<Option<AgentChange>, Finding> {
    let Some(bytes) = present(&path)? else {
        let message = "the file is gone, so its old tools cannot be put back";
        return Err(Finding::new(codes::change::UNDO_FILE_GONE, message).about(id).in_file(path));
    };
    let patch = patch.reversed();
    if patch.is_applied(&bytes) {
        return Ok(None);
    }
    let changed = |cause: Conflict| {
        let finding = conflict(&path, "its `tools:` entry has changed since").about(id);
        Finding { line: cause.line, ..finding }
    };
    let old = patch.apply(&bytes).map_err(changed)?;
    let tools = |bytes| Header::read(&path, bytes, dialect).map(|header| header.tools().clone());
    let (before, after) = (tools(&bytes)?, tools(&old)?);
    let edit = Some(Edit { seen: Fingerprint::of(&bytes), dialect, patch });
    Ok(Some(AgentChange { id: id.clone(), path, before, after, edit }))
}

/// The change that returns a file's old content, with later edits kept; `None` if it is back already.
fn file(
    repo: &Repo,
    path: PathBuf,
    old: &Content,
    written: &Content,
) -> Result<Option<FileChange>, Finding> {
    let now = present(&path)?;
    if old.is(now.as_deref()) {
        return Ok(None);
    }
    let load = |content: &Content| {
        content
            .load(repo)
            .map_err(|_| conflict(&path, "the store's history no longer has its old content"))
    };
    let mut after = load(old)?;
    if !written.is(now.as_deref()) {
        let merged = merge(load(written)?, now.as_deref(), after);
        after = merged.ok_or_else(|| conflict(&path, "the same lines have changed since"))?;
    }
    Ok((now != after).then_some(FileChange { path, before: now, after }))
}

/// `old` with the edits that lead from `written` to `now`; `None` if they conflict.
fn merge(
    written: Option<Vec<u8>>,
    now: Option<&[u8]>,
    old: Option<Vec<u8>>,
) -> Option<Option<Vec<u8>>> {
    let (mut written, now, mut old) = (written?, now?, old);
    // An editor or a checkout may have converted every line ending.
    if now.contains(&b'\r') && !written.contains(&b'\r') {
        let to_crlf =
            |text: &[u8]| text.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        written = to_crlf(&written);
        old = old.map(|old| if old.contains(&b'\r') { old } else { to_crlf(&old) });
    }
    if written == now { Some(old) } else { git::merge(&written, now, &old?).map(Some) }
}

fn present(path: &Path) -> Result<Option<Vec<u8>>, Finding> {
    Present::read(path).map(|present| present.bytes).map_err(|error| error.finding(path))
}

fn conflict(path: &Path, cause: &str) -> Finding {
    Finding::new(
        codes::change::UNDO_CONFLICT,
        format!("cannot undo the change to this file: {cause}"),
    )
    .in_file(path)
}

fn keep_good<T>(
    outcomes: impl IntoIterator<Item = Result<T, Finding>>,
    findings: &mut Vec<Finding>,
) -> Vec<T> {
    outcomes
        .into_iter()
        .filter_map(|it| it.map_err(|finding| findings.push(finding)).ok())
        .collect()
}

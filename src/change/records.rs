//! The journals of finished writes, by which `undo` takes them back.

use std::cmp::Reverse;

use super::journal::Journal;
use crate::fleet::Context;
use crate::model::Finding;
use crate::model::codes::change::{NOTHING_TO_UNDO, UNKNOWN_REVISION};
use crate::store::git::{self, Commit, Repo};
use crate::store::local::{LocalFiles, UndoFile};

/// The longest time assumed between the start of a write and its commit.
const LONGEST_WRITE_SECONDS: i64 = 60;
/// The length of the short id that a write prints.
const SHORTEST_ID: usize = 7;

pub struct UndoRecord {
    /// The context for the store that keeps the record.
    pub context: Context,
    pub number: u64,
    /// The short commit id, if it is known.
    pub commit: Option<String>,
    pub journal: Journal<'static>,
}

impl UndoRecord {
    /// The record of the change `rev` or, without one, of the last change that is not undone yet.
    pub fn find(context: &Context, rev: Option<&str>) -> Result<Self, Finding> {
        let (mut records, mut absences) = (Vec::new(), Vec::new());
        for layout in context.layouts() {
            match Self::in_store(&context.on(layout), rev) {
                Ok(record) => records.push(record),
                Err(fault) if [NOTHING_TO_UNDO, UNKNOWN_REVISION].contains(&fault.code) => {
                    absences.push(fault)
                }
                Err(fault) if context.chosen().any(|it| it == layout) => return Err(fault),
                Err(_) => {}
            }
        }
        let last = records.into_iter().max_by_key(|record| record.journal.began());
        last.ok_or_else(|| absences.into_iter().next().unwrap_or_else(nothing))
    }

    fn in_store(context: &Context, rev: Option<&str>) -> Result<Self, Finding> {
        let (files, repo) =
            (LocalFiles::of(&context.layout).undo_files(), Repo::open(&context.layout)?);
        if repo.is_none() && files.is_empty() {
            return Err(nothing());
        }
        if let Some(rev) = rev {
            return Self::load(context, repo.as_ref(), named(repo.as_ref(), &files, rev)?);
        }
        for file in &files {
            let record = Self::load(context, repo.as_ref(), file)?;
            if record.is_within_reach() {
                return Ok(record);
            }
        }
        Err(nothing())
    }

    /// In a project, a change of another checkout is taken back only by its id.
    fn is_within_reach(&self) -> bool {
        let context = &self.context;
        match (&self.journal.project, context.project()) {
            (Some(part), Some(here)) => part.layout(context) == *here,
            _ => context.chosen().any(|it| *it == context.layout),
        }
    }

    /// The changes after this one that are not undone, newest first.
    pub fn later(&self) -> Vec<Self> {
        let mut later = Vec::new();
        for layout in self.context.layouts() {
            let (context, repo) = (self.context.on(layout), Repo::open(layout).ok().flatten());
            let (files, is_own) =
                (LocalFiles::of(layout).undo_files(), *layout == self.context.layout);
            let files = files.iter().take_while(|file| !is_own || file.number > self.number);
            let records = files.filter_map(|file| Self::load(&context, repo.as_ref(), file).ok());
            later.extend(
                records.take_while(|it| is_own || it.journal.began() > self.journal.began()),
            );
        }
        if self.context.beside.is_some() {
            later.sort_by_key(|record| Reverse(record.journal.began()));
        }
        later
    }

    /// Takes the project's part out of a change of both stores.
    pub fn split_off(&mut self) -> Option<Self> {
        let (layout, journal) = self.journal.split_off(&self.context)?;
        Some(Self {
            context: self.context.on(&layout),
            number: self.number,
            commit: self.commit.clone(),
            journal,
        })
    }

    fn load(context: &Context, repo: Option<&Repo>, file: &UndoFile) -> Result<Self, Finding> {
        let journal = Journal::load(&file.path)?;
        let search =
            || repo?.log().ok()?.flatten().find(|it| is_made_by(it, &journal)).map(|it| it.id());
        let commit = file.commit.as_ref().and_then(|id| id.parse().ok()).or_else(search);
        Ok(Self {
            context: context.clone(),
            number: file.number,
            commit: commit.map(git::short),
            journal,
        })
    }
}

fn nothing() -> Finding {
    Finding::new(NOTHING_TO_UNDO, "no change made on this machine is left to undo")
}

fn named<'a>(
    repo: Option<&Repo>,
    files: &'a [UndoFile],
    rev: &str,
) -> Result<&'a UndoFile, Finding> {
    let by_id =
        |id: &str| files.iter().find(|it| it.commit.as_ref().is_some_and(|it| it.starts_with(id)));
    let not_found = || {
        let message = format!("`{rev}` is no change of this machine that is left to undo");
        Finding::new(NOTHING_TO_UNDO, message).named(rev)
    };
    let by_prefix = if rev.len() >= SHORTEST_ID { by_id(rev) } else { None };
    let Some(repo) = repo else { return by_prefix.ok_or_else(not_found) };
    let commit = match repo.commit(rev) {
        Ok(commit) => commit,
        // The id that a write printed still serves when a rebase and `git gc` have removed it.
        Err(unknown) => return by_prefix.ok_or(unknown),
    };
    let found = by_id(&commit.id().to_string());
    found
        .or_else(|| files.iter().find(|file| is_record_of(repo, file, &commit)))
        .ok_or_else(not_found)
}

/// For a commit that was rebased since, and for a record of release 0.1.0, which names none.
fn is_record_of(repo: &Repo, file: &UndoFile, commit: &Commit) -> bool {
    if let Some(original) = file.commit.as_ref().and_then(|id| repo.commit(id).ok()) {
        return commit.is_copy_of(&original);
    }
    Journal::load(&file.path).is_ok_and(|journal| is_made_by(commit, &journal))
}

fn is_made_by(commit: &Commit, journal: &Journal) -> bool {
    let began = journal.began().map_or(0, |began| began.as_secs().cast_signed());
    commit.message().lines().next() == Some(&journal.subject)
        && (0..LONGEST_WRITE_SECONDS)
            .contains(&(commit.local_time().timestamp().as_second() - began))
}

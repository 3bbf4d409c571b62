//! The journals of finished writes, by which `undo` takes them back.

use super::journal::Journal;
use crate::fleet::Context;
use crate::model::codes::change::NOTHING_TO_UNDO;
use crate::model::{Failure, Finding};
use crate::store::git::{self, Commit, Repo};
use crate::store::local::{LocalFiles, UndoFile};

/// From the start of a write to its commit.
const LONGEST_WRITE_SECONDS: i64 = 60;

pub struct UndoRecord {
    pub number: u64,
    /// The short id, if it can be told.
    pub commit: Option<String>,
    pub journal: Journal<'static>,
}

impl UndoRecord {
    /// The record of the commit `rev` or, without one, of the last change that is not undone yet.
    pub fn find(context: &Context, rev: Option<&str>) -> Result<(Self, Repo), Failure> {
        let files = LocalFiles::of(&context.layout).undo_files();
        let nothing =
            || Finding::new(NOTHING_TO_UNDO, "no change made on this machine is left to undo");
        let repo = Repo::open(&context.layout)?.ok_or_else(nothing)?;
        let file = match rev {
            Some(rev) => named(&repo, &files, rev)?,
            None => files.first().ok_or_else(nothing)?,
        };
        Ok((Self::load(&repo, file)?, repo))
    }

    /// The changes after this one that are not undone, newest first.
    pub fn later(&self, context: &Context, repo: &Repo) -> Vec<Self> {
        let files = LocalFiles::of(&context.layout).undo_files();
        let later = files.iter().take_while(|file| file.number > self.number);
        later.filter_map(|file| Self::load(repo, file).ok()).collect()
    }

    fn load(repo: &Repo, file: &UndoFile) -> Result<Self, Finding> {
        let journal = Journal::load(&file.path)?;
        let search =
            || repo.log().ok()?.flatten().find(|it| is_made_by(it, &journal)).map(|it| it.id());
        let commit = file.commit.as_ref().and_then(|id| id.parse().ok()).or_else(search);
        Ok(Self { number: file.number, commit: commit.map(git::short), journal })
    }
}

fn named<'a>(repo: &Repo, files: &'a [UndoFile], rev: &str) -> Result<&'a UndoFile, Finding> {
    let by_id =
        |id: &str| files.iter().find(|it| it.commit.as_ref().is_some_and(|it| it.starts_with(id)));
    let commit = match repo.commit(rev) {
        Ok(commit) => commit,
        // The id that a write printed still serves when a rebase and `git gc` have removed it.
        Err(unknown) => return by_id(rev).filter(|_| rev.len() >= 7).ok_or(unknown),
    };
    let found = by_id(&commit.id().to_string());
    found.or_else(|| files.iter().find(|file| led_to(repo, file, &commit))).ok_or_else(|| {
        let message = format!("`{rev}` is no change of this machine that is left to undo");
        Finding::new(NOTHING_TO_UNDO, message).named(rev)
    })
}

/// For a commit that was rebased since, and for a record of release 0.1.0, which names none.
fn led_to(repo: &Repo, file: &UndoFile, commit: &Commit) -> bool {
    if let Some(original) = file.commit.as_ref().and_then(|id| repo.commit(id).ok()) {
        return commit.is_copy_of(&original);
    }
    Journal::load(&file.path).is_ok_and(|journal| is_made_by(commit, &journal))
}

fn is_made_by(commit: &Commit, journal: &Journal) -> bool {
    let began = journal.began().map_or(0, |began| began.as_secs().cast_signed());
    commit.message().lines().next() == Some(&journal.subject)
        && (0..LONGEST_WRITE_SECONDS).contains(&(commit.time().seconds() - began))
}

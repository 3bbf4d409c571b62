//! The store's files as they were at an earlier commit.

use jiff::civil::{DateTime, Time};

use super::log::unknown_revision;
use super::{Repo, TrackedFiles};
use crate::model::Finding;
use crate::store::Layout;

pub struct Revision {
    repo: Repo,
    files: TrackedFiles,
}

impl Revision {
    /// `rev` is a commit as git names it, or a date with or without a time.
    pub fn open(layout: &Layout, rev: &str) -> Result<Self, Finding> {
        let repo = Repo::with_history(layout)?.ok_or_else(|| unknown_revision(layout, rev))?;
        let broken = |error| repo.broken(&error);
        let too_early = || Finding {
            message: format!("the history has no commit up to {rev}"),
            ..unknown_revision(layout, rev)
        };
        let commit = match end_of(rev) {
            Some(end) => repo.commit_until(end).map_err(broken)?.ok_or_else(too_early)?,
            None => repo.commit(rev)?,
        };
        let files = commit.files().map_err(broken)?;
        drop(commit);
        Ok(Self { files, repo })
    }

    /// Whether `rev` means the same moment in every history.
    pub fn is_date(rev: &str) -> bool {
        end_of(rev).is_some()
    }

    pub fn file(&self, tracked_name: &str) -> Result<Option<Vec<u8>>, Finding> {
        let bytes = self.files.get(tracked_name).map(|blob| self.repo.blob(blob.id));
        bytes.transpose().map_err(|error| self.repo.broken(&error))
    }
}

/// The last moment of a day or a minute. Digits alone are the id of a commit.
fn end_of(text: &str) -> Option<DateTime> {
    if !text.contains('-') {
        return None;
    }
    let time: DateTime = text.parse().ok()?;
    match text.matches(':').count() {
        0 => Some(time.date().to_datetime(Time::MAX)),
        1 => time.with().second(59).build().ok(),
        _ => Some(time),
    }
}

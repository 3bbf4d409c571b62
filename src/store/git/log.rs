//! The commits of the current branch, and what each did to the store's own files.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

use git2::{Error, Oid};
use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{Timestamp, ZonedDateTime};

use super::{Repo, TrackedFiles};
use crate::model::{Finding, codes};
use crate::store::Layout;

pub struct Commit<'a> {
    repo: &'a Repo,
    git: git2::Commit<'a>,
}

pub struct ChangedFile {
    pub name: String,
    pub before: Option<Oid>,
    pub after: Option<Oid>,
}

impl Repo {
    /// `rev` is anything that git takes for a commit: an id, a tag, `HEAD~2`.
    pub fn commit(&self, rev: &str) -> Result<Commit<'_>, Finding> {
        let found = self.git.revparse_single(rev).and_then(|object| object.peel_to_commit());
        let git = found.map_err(|_| unknown_revision(&self.layout, rev))?;
        Ok(Commit { repo: self, git })
    }

    /// The last commit of the branch itself that was written by `end`, on its author's clock.
    pub fn commit_until(&self, end: DateTime) -> Result<Option<Commit<'_>>, Error> {
        let line = std::iter::successors(self.head()?, |commit| commit.parent(0).ok());
        let mut commits = line.map(|git| Commit { repo: self, git });
        Ok(commits.find(|commit| commit.local_time().datetime() <= end))
    }

    /// Whether the branch has ever been at `id`, though a rebase may have replaced or dropped it.
    pub fn has_contained(&self, id: Oid) -> Result<bool, Error> {
        let Some(head) = self.head()? else { return Ok(false) };
        // A reflog entry is written before the branch moves, so only its old id proves where the
        // branch was.
        if head.id() == id || self.git.reflog("HEAD")?.iter().any(|entry| entry.id_old() == id) {
            return Ok(true);
        }
        let Ok(git) = self.git.find_commit(id) else { return Ok(false) };
        let (parent, original) = (git.parent_id(0).ok(), Commit { repo: self, git });
        let mut newer = self.log()?.flatten().take_while(|commit| Some(commit.id()) != parent);
        Ok(newer.any(|commit| commit.is_copy_of(&original)))
    }

    /// Newest first, reading no further than it is asked to.
    pub fn log(&self) -> Result<impl Iterator<Item = Result<Commit<'_>, Error>>, Error> {
        // Asking for any order would make libgit2 read the whole history first.
        let mut walk = self.git.revwalk()?;
        if let Some(head) = self.head()? {
            walk.push(head.id())?;
        }
        Ok(walk.map(|id| Ok(Commit { repo: self, git: self.git.find_commit(id?)? })))
    }
}

impl Commit<'_> {
    pub fn id(&self) -> Oid {
        self.git.id()
    }

    pub fn message(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.git.message_bytes())
    }

    pub fn author(&self) -> String {
        String::from_utf8_lossy(self.git.author().name_bytes()).into_owned()
    }

    /// On the author's clock, as git shows it.
    pub fn local_time(&self) -> ZonedDateTime {
        let time = self.git.author().when();
        let offset = Offset::from_seconds(time.offset_minutes().saturating_mul(60));
        let instant = Timestamp::from_second(time.seconds()).unwrap_or_default();
        instant.to_zoned_datetime(offset.unwrap_or(Offset::UTC).to_time_zone())
    }

    /// A rebase keeps the author, the time of writing and the message.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.git.author() == other.git.author() && self.message() == other.message()
    }

    /// The store's own files in this commit.
    pub fn files(&self) -> Result<TrackedFiles, Error> {
        self.repo.list(Some(&self.git), &self.repo.layout.folders())
    }

    /// The blob of one file in this commit, and in its first parent.
    pub fn versions(&self, name: &str) -> ChangedFile {
        let blob = |it: &git2::Commit| Some(it.tree().ok()?.get_path(name.as_ref()).ok()?.id());
        let before = self.git.parents().next().and_then(|parent| blob(&parent));
        ChangedFile { name: name.to_owned(), before, after: blob(&self.git) }
    }

    /// Whether this is a project's commit that does not touch its store.
    fn leaves_store_alone(&self) -> bool {
        let Some(prefix) = self.repo.prefix.to_str().filter(|it| !it.is_empty()) else {
            return false;
        };
        let ChangedFile { before, after, .. } = self.versions(prefix);
        before == after
    }

    /// What changed among the store's single files and those in `folders`. A merge reports nothing,
    /// since the merged commits are listed separately.
    pub fn changes(&self, folders: &[PathBuf]) -> Result<Vec<ChangedFile>, Error> {
        if self.git.parent_count() > 1 || self.leaves_store_alone() {
            return Ok(Vec::new());
        }
        let old = self.repo.list(self.git.parents().next().as_ref(), folders)?;
        let new = self.repo.list(Some(&self.git), folders)?;
        let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
        let changed = names.into_iter().filter_map(|name| {
            let [before, after] = [&old, &new].map(|files| files.get(name).map(|blob| blob.id));
            (before != after).then(|| ChangedFile { name: name.clone(), before, after })
        });
        Ok(changed.collect())
    }
}

pub(super) fn unknown_revision(layout: &Layout, rev: &str) -> Finding {
    let store = if layout.project.is_some() { "project" } else { "store" };
    let message = format!("`{rev}` is not a commit of the {store}");
    Finding::new(codes::change::UNKNOWN_REVISION, message).named(rev).in_file(&layout.dir)
}

//! What a store knows about this machine alone. It lives in the git folder, or for a project's store
//! in the home folder, so it is never pushed.

pub mod announced;
mod approval;
mod approvals;
pub mod callers;
mod lock;
mod obstacles;

use std::path::PathBuf;
use std::time::SystemTime;

pub use approval::{
    Approval, ApprovalKey, Binding, Callers, Install, PolicyTerms, Shipped, Stored, Undone,
};
pub use approvals::Approvals;
pub use lock::Lock;
pub use obstacles::{foreign_locks, interrupted, obstacles};

use super::{Layout, git};
use crate::machine::read;

/// The folder of local state, which need not exist.
pub fn folder(layout: &Layout) -> PathBuf {
    match &layout.project {
        Some(root) => root.local.clone(),
        None => git::git_folder(&layout.dir).join("agent-doctor"),
    }
}

/// The files that writes keep in that folder.
pub struct LocalFiles {
    pub folder: PathBuf,
    pub lock: PathBuf,
    /// Exists from before a write touches its first file until it is settled.
    pub journal: PathBuf,
    /// The id of the journal's commit. Until it exists, no file has been replaced.
    pub prepared: PathBuf,
    /// For a project's store, which has no commit: the id of the last change that is complete.
    pub published: PathBuf,
    /// Exists while git's own lock files may be ours.
    pub committing: PathBuf,
    /// Exists while half-written objects of git's may be ours.
    pub storing: PathBuf,
    /// The journals of finished writes, which `undo` goes by.
    pub undo: PathBuf,
}

/// The journal of a finished write, named `NUMBER-COMMIT.json`.
pub struct UndoFile {
    pub number: u64,
    /// Release 0.1.0 did not note it.
    pub commit: Option<String>,
    pub path: PathBuf,
}

impl LocalFiles {
    pub fn of(layout: &Layout) -> Self {
        let folder = folder(layout);
        Self {
            lock: folder.join("lock"),
            journal: folder.join("journal.json"),
            prepared: folder.join("prepared"),
            published: folder.join("published"),
            committing: folder.join("committing"),
            storing: folder.join("storing"),
            undo: folder.join("undo"),
            folder,
        }
    }

    pub fn committing_since(&self) -> Option<SystemTime> {
        self.committing.metadata().and_then(|metadata| metadata.modified()).ok()
    }

    pub fn undo_path(&self, number: u64, commit: git::Oid) -> PathBuf {
        self.undo.join(format!("{number}-{commit}.json"))
    }

    /// Newest first.
    pub fn undo_files(&self) -> Vec<UndoFile> {
        let parse = |path: PathBuf| {
            let mut parts = path.file_name()?.to_str()?.strip_suffix(".json")?.split('-');
            let (number, commit) = (parts.next()?.parse().ok()?, parts.next().map(str::to_owned));
            Some(UndoFile { number, commit, path })
        };
        let entries = read::entries(&self.undo);
        let mut files: Vec<UndoFile> = entries.filter_map(|entry| parse(entry.path())).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.number));
        files
    }
}

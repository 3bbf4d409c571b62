//! Holds a store's lock.

use std::fs;
use std::path::Path;

use super::failure::{commit_failed, git_failed};
use super::fault::Faults;
use crate::fleet::Context;
use crate::machine::{Progress, durable};
use crate::model::Failure;
use crate::store::git::{self, Repo};
use crate::store::local::{self, LocalFiles, Lock};

pub struct Writer {
    pub context: Context,
    /// `None` for a project's store.
    pub repo: Option<Repo>,
    pub local: LocalFiles,
    pub faults: Faults,
    /// It created the store's repository or local state, so no other writer came before it.
    pub is_first: bool,
    _lock: Lock,
}

impl Writer {
    pub fn lock(context: Context, progress: &dyn Progress) -> Result<Self, Failure> {
        let Context { layout, machine, .. } = &context;
        let (local, faults) = (LocalFiles::of(layout), Faults::new(layout, machine));
        let lock = Lock::acquire(&local, progress)?;
        faults.reach("lock").map_err(commit_failed)?;
        if layout.project.is_some() {
            let is_first = fs::read_dir(&local.folder).is_ok_and(|files| files.count() == 1);
            return Ok(Self { context, repo: None, local, faults, is_first, _lock: lock });
        }
        let existing = Repo::open(layout)?;
        let is_first = existing.is_none();
        let repo = match existing {
            Some(repo) => repo,
            None => with_marker(&local.committing, &faults, "create", || Repo::create(layout))?,
        };
        remove_git_leftovers(&repo, &local).map_err(commit_failed)?;
        let mut obstacles = local::foreign_locks(&repo, &local);
        obstacles.extend(repo.obstacle());
        if !obstacles.is_empty() {
            return Err(obstacles.into());
        }
        Ok(Self { context, repo: Some(repo), local, faults, is_first, _lock: lock })
    }

    /// Runs a step that takes git's locks. After a kill, the next write removes them.
    pub fn with_git_locks(
        &self,
        step: &str,
        action: impl FnOnce() -> Result<(), git::Error>,
    ) -> Result<(), Failure> {
        with_marker(&self.local.committing, &self.faults, step, action)
    }

    /// Runs a step that writes git's objects. After a kill, the next write removes partial ones.
    pub fn with_new_objects<T>(
        &self,
        step: &str,
        action: impl FnOnce() -> Result<T, git::Error>,
    ) -> Result<T, Failure> {
        with_marker(&self.local.storing, &self.faults, step, action)
    }
}

/// The file `marker` exists while `action` runs, and so after a kill.
fn with_marker<T>(
    marker: &Path,
    faults: &Faults,
    step: &str,
    action: impl FnOnce() -> Result<T, git::Error>,
) -> Result<T, Failure> {
    fs::write(marker, "").map_err(commit_failed)?;
    let outcome = faults.reach(step).map_err(commit_failed);
    let outcome = outcome.and_then(|()| action().map_err(git_failed));
    let _ = fs::remove_file(marker);
    outcome
}

/// Without a marker, such files are those of another program that is at work.
fn remove_git_leftovers(repo: &Repo, local: &LocalFiles) -> std::io::Result<()> {
    if local.storing.exists() {
        repo.remove_partial_objects();
        fs::remove_file(&local.storing)?;
    }
    let Some(began) = local.committing_since() else { return Ok(()) };
    for lock in repo.locks_taken_at(began) {
        durable::remove(&lock)?;
    }
    fs::remove_file(&local.committing)
}

//! Holds a store's lock.

use std::fs;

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
            None => Repo::create(layout).map_err(git_failed)?,
        };
        remove_git_leftovers(&repo, &local).map_err(commit_failed)?;
        let mut obstacles = local::foreign_locks(&repo, &local);
        obstacles.extend(repo.obstacle());
        if !obstacles.is_empty() {
            return Err(obstacles.into());
        }
        Ok(Self { context, repo: Some(repo), local, faults, is_first, _lock: lock })
    }

    /// Runs `action` with a marker file, so that after a kill the next write can remove our git
    /// locks.
    pub fn with_git_locks(
        &self,
        step: &str,
        action: impl FnOnce() -> Result<(), git::Error>,
    ) -> Result<(), Failure> {
        fs::write(&self.local.committing, "").map_err(commit_failed)?;
        let outcome = self.faults.reach(step).map_err(commit_failed);
        let outcome = outcome.and_then(|()| action().map_err(git_failed));
        let _ = fs::remove_file(&self.local.committing);
        outcome
    }
}

fn remove_git_leftovers(repo: &Repo, local: &LocalFiles) -> std::io::Result<()> {
    let Some(began) = local.committing_since() else { return Ok(()) };
    for lock in repo.locks_taken_at(began) {
        durable::remove(&lock)?;
    }
    fs::remove_file(&local.committing)
}

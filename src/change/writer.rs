//! Holds a store's lock, and applies plans to it.

use std::fmt::Display;
use std::fs;

use super::fault::Faults;
use super::transaction::Transaction;
use super::{Outcome, Receipt};
use crate::fleet::Context;
use crate::machine::{Progress, durable};
use crate::model::{Failure, FailureKind, Finding, codes};
use crate::plan::{Actor, Plan, Writes};
use crate::store::git::{self, Oid, Repo, TrackedFiles};
use crate::store::local::{self, LocalFiles, Lock};
use crate::store::message;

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

    pub fn apply<T>(&self, plan: &Plan<T>) -> Outcome {
        if plan.is_blocked() {
            return Outcome::Refused;
        }
        self.write(plan.writes(), plan.actor()).map_or_else(Outcome::Failed, Outcome::Applied)
    }

    fn write(&self, writes: &Writes, actor: Actor) -> Result<Receipt, Failure> {
        let Some(repo) = &self.repo else {
            return Transaction::new(self, writes, actor, &TrackedFiles::new())?.run();
        };
        let (mut committed, mut hand_edits) = (repo.committed().map_err(git_failed)?, None);
        // The watcher leaves hand edits alone, since the user may be halfway through them.
        if actor != Actor::Watcher {
            hand_edits = self.commit_hand_edits(repo, &committed)?;
            if hand_edits.is_some() {
                committed = repo.committed().map_err(git_failed)?;
            }
            self.with_git_locks("hand-edits-index", || repo.align_index(&committed, |_| true))?;
        }
        let receipt = Transaction::new(self, writes, actor, &committed)?.run()?;
        Ok(Receipt { hand_edits: hand_edits.map(git::short), ..receipt })
    }

    /// Gives hand edits a commit of their own, which `undo` leaves alone.
    fn commit_hand_edits(
        &self,
        repo: &Repo,
        committed: &TrackedFiles,
    ) -> Result<Option<Oid>, Failure> {
        let edits = repo.hand_edits(committed).map_err(git_failed)?;
        if edits.is_empty() {
            return Ok(None);
        }
        let message = message::for_hand_edits(edits.iter().map(|edit| &*edit.name), committed);
        let commit = repo.prepare(&edits, &message).map_err(git_failed)?;
        self.with_git_locks("hand-edits", || repo.publish(&commit))?;
        Ok(Some(commit.id))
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

pub fn git_failed(error: git::Error) -> Failure {
    commit_failed(error.message())
}

pub fn commit_failed(cause: impl Display) -> Failure {
    let finding = Finding::new(codes::change::COMMIT_FAILED, format!("cannot commit: {cause}"));
    Failure { kind: FailureKind::CommitFailed, findings: vec![finding] }
}

pub fn rolled_back(finding: Finding) -> Failure {
    Failure { kind: FailureKind::WriteFailed, findings: vec![finding] }
}

/// For a write that is neither complete nor rolled back. Its journal stays, for the next one.
pub fn unsettled(findings: Vec<Finding>) -> Failure {
    Failure { kind: FailureKind::RollbackFailed, findings }
}

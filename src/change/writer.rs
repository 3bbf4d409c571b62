//! From a way to plan to a finished write.

use std::fmt::Display;
use std::fs;

use super::fault::Faults;
use super::lock::Lock;
use super::obstacles::foreign_locks;
use super::plan::Cleared;
use super::state::State;
use super::transaction::Transaction;
use super::{Plan, message};
use crate::machine::{Machine, Progress, durable};
use crate::model::{Failure, FailureKind, Finding, codes};
use crate::store::Layout;
use crate::store::git::{self, Listing, Oid, Repo};

#[derive(Debug)]
pub enum Written {
    /// The plan's verdict blocks it.
    Blocked,
    Done(Receipt),
    Failed(Failure),
}

#[derive(Debug, Default)]
pub struct Receipt {
    /// The short id; `None` when nothing changed.
    pub commit: Option<String>,
    /// The commit that recorded hand edits first.
    pub hand_edits: Option<String>,
    pub findings: Vec<Finding>,
}

/// Locks the store, recovers from any interrupted write, calls `plan`, and applies the result.
pub fn write<T: AsRef<Plan>>(
    layout: &Layout,
    machine: &Machine,
    progress: &dyn Progress,
    plan: impl Fn() -> Result<T, Failure>,
) -> Result<(T, Written), Failure> {
    // The lock lives in the git folder, and a plan that is refused must not create that.
    let mut early = None;
    if Repo::open(layout)?.is_none() {
        let planned = plan()?;
        if planned.as_ref().cleared().is_none() {
            return Ok((planned, Written::Blocked));
        }
        early = Some(planned);
    }
    let writer = Writer::lock(layout, machine, progress)?;
    let recovered = writer.recover()?;
    let planned = early.filter(|_| writer.is_first).map_or_else(&plan, Ok);
    let planned = planned.map_err(|mut failure| {
        failure.findings.extend(recovered.clone());
        failure
    })?;
    let mut written = match planned.as_ref().cleared() {
        Some(cleared) => writer.apply(cleared).map_or_else(Written::Failed, Written::Done),
        None => Written::Blocked,
    };
    match &mut written {
        Written::Done(Receipt { findings, .. }) | Written::Failed(Failure { findings, .. }) => {
            findings.extend(recovered);
        }
        Written::Blocked => recovered.iter().for_each(|finding| progress.note(&finding.message)),
    }
    Ok((planned, written))
}

/// The store, while this process alone may write to it.
pub(super) struct Writer<'a> {
    pub layout: &'a Layout,
    pub machine: &'a Machine,
    pub repo: Repo,
    pub state: State,
    pub faults: Faults,
    /// It created the repository, so nobody has written since it last looked.
    is_first: bool,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    fn lock(
        layout: &'a Layout,
        machine: &'a Machine,
        progress: &dyn Progress,
    ) -> Result<Self, Failure> {
        let (state, faults) = (State::of(layout), Faults::new(layout, machine));
        let lock = Lock::acquire(&state, progress)?;
        faults.reach("lock").map_err(commit_failed)?;
        let existing = Repo::open(layout)?;
        let is_first = existing.is_none();
        let repo = existing.map_or_else(|| Repo::create(layout), Ok).map_err(git_failed)?;
        let writer = Self { layout, machine, repo, state, faults, is_first, _lock: lock };
        writer.remove_git_leftovers().map_err(commit_failed)?;

        let mut obstacles = foreign_locks(&writer.repo, &writer.state);
        obstacles.extend(writer.repo.obstacle());
        if obstacles.is_empty() { Ok(writer) } else { Err(obstacles.into()) }
    }

    fn apply(&self, plan: Cleared) -> Result<Receipt, Failure> {
        let mut committed = self.repo.committed().map_err(git_failed)?;
        let hand_edits =
            if plan.draft().unattended { None } else { self.commit_hand_edits(&committed)? };
        if hand_edits.is_some() {
            committed = self.repo.committed().map_err(git_failed)?;
        }
        self.with_git_locks("hand-edits-index", || self.repo.align_index(&committed))?;
        let receipt = Transaction::new(self, plan, &committed)?.run()?;
        Ok(Receipt { hand_edits: hand_edits.map(git::short), ..receipt })
    }

    /// Gives hand edits a commit of their own, which `undo` leaves alone.
    fn commit_hand_edits(&self, committed: &Listing) -> Result<Option<Oid>, Failure> {
        let edits = self.repo.hand_edits(committed).map_err(git_failed)?;
        if edits.is_empty() {
            return Ok(None);
        }
        let message = message::for_hand_edits(edits.iter().map(|edit| &*edit.name), committed);
        let commit = self.repo.prepare(&edits, &message).map_err(git_failed)?;
        self.with_git_locks("hand-edits", || self.repo.publish(&commit))?;
        Ok(Some(commit.id))
    }

    /// Runs `action` so that, after a kill, the next write knows git's lock files for ours.
    pub fn with_git_locks(
        &self,
        step: &str,
        action: impl FnOnce() -> Result<(), git::Error>,
    ) -> Result<(), Failure> {
        fs::write(&self.state.committing, "").map_err(commit_failed)?;
        let outcome = self.faults.reach(step).map_err(commit_failed);
        let outcome = outcome.and_then(|()| action().map_err(git_failed));
        let _ = fs::remove_file(&self.state.committing);
        outcome
    }

    fn remove_git_leftovers(&self) -> std::io::Result<()> {
        let Some(began) = self.state.committing_since() else { return Ok(()) };
        for lock in self.repo.locks_taken_at(began) {
            durable::remove(&lock)?;
        }
        fs::remove_file(&self.state.committing)
    }
}

pub(super) fn git_failed(error: git::Error) -> Failure {
    commit_failed(error.message())
}

pub(super) fn commit_failed(cause: impl Display) -> Failure {
    let finding = Finding::new(codes::change::COMMIT_FAILED, format!("cannot commit: {cause}"));
    Failure { kind: FailureKind::CommitFailed, findings: vec![finding] }
}

pub(super) fn rolled_back(finding: Finding) -> Failure {
    Failure { kind: FailureKind::WriteFailed, findings: vec![finding] }
}

//! Applies a plan to a locked store: hand edits first, and then the transaction.

use super::failure::git_failed;
use super::transaction::Transaction;
use super::writer::Writer;
use super::{Outcome, Receipt};
use crate::model::Failure;
use crate::plan::{Actor, Plan, Writes};
use crate::store::git::{self, Oid, Repo, TrackedFiles};
use crate::store::message;

impl Writer {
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
        let prepare = || {
            let edits = repo.hand_edits(committed)?;
            if edits.is_empty() {
                return Ok(None);
            }
            let message = message::for_hand_edits(edits.iter().map(|edit| &*edit.name), committed);
            repo.prepare(&edits, &message).map(Some)
        };
        let Some(commit) = self.with_new_objects("hand-edits-objects", prepare)? else {
            return Ok(None);
        };
        self.with_git_locks("hand-edits", || repo.publish(&commit))?;
        Ok(Some(commit.id))
    }
}

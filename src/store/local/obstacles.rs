//! Conditions that block the store's next write. Nothing here writes.

use super::LocalFiles;
use super::lock::unless_writing;
use crate::machine::slashed;
use crate::model::words::shell_word;
use crate::model::{Finding, codes};
use crate::store::Layout;
use crate::store::git::Repo;

/// A write that stopped halfway and is not yet recovered.
pub fn interrupted(layout: &Layout) -> Option<Finding> {
    let local = LocalFiles::of(layout);
    let is_abandoned = local.journal.exists() && unless_writing(&local, || local.journal.exists())?;
    is_abandoned.then(|| {
        let message = "a change was interrupted, and may be in some files but not in others";
        Finding::new(codes::change::INTERRUPTED, message).in_file(&layout.dir)
    })
}

/// Why a write would be refused whatever its plan.
pub fn obstacles(layout: &Layout) -> Vec<Finding> {
    let repo = match Repo::open(layout) {
        Ok(Some(repo)) => repo,
        Ok(None) => return layout.links(),
        Err(broken) => return vec![broken],
    };
    let local = LocalFiles::of(layout);
    let locks = unless_writing(&local, || foreign_locks(&repo, &local));
    repo.obstacle().into_iter().chain(locks.into_iter().flatten()).collect()
}

/// Git's lock files, but for those of a killed write, which the next one removes.
pub fn foreign_locks(repo: &Repo, local: &LocalFiles) -> Vec<Finding> {
    let ours = local.committing_since().map(|time| repo.locks_taken_at(time)).unwrap_or_default();
    let locks = repo.persistent_locks().into_iter().filter(|lock| !ours.contains(lock));
    let findings = locks.map(|lock| {
        let command = format!("rm {}", shell_word(&slashed(&lock)));
        Finding::new(codes::change::GIT_LOCKED, "git has locked the store")
            .with_remedy(format!("if git is not running there, run `{command}`"))
            .in_file(lock)
    });
    findings.collect()
}

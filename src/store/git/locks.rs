//! Git's locks and temporary files: waiting for those of a running git, and removing our own.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use git2::{Error, ErrorCode};

use super::Repo;
use crate::machine::read;

/// This is in the name of each temporary file of libgit2's, and of none of git's.
pub(super) const TEMPORARY: &str = "_git2_";
/// Editors run `git status` in the background, which takes the index's lock for a moment.
const PATIENCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

impl Repo {
    /// The lock files that block a commit and still exist after a short wait.
    pub fn persistent_locks(&self) -> Vec<PathBuf> {
        let deadline = Instant::now() + PATIENCE;
        let mut locks = self.lock_files();
        loop {
            locks.retain(|lock| lock.exists());
            if locks.is_empty() || Instant::now() > deadline {
                return locks;
            }
            thread::sleep(POLL);
        }
    }

    /// The lock files of a process that began to commit at `began` and was killed.
    /// Older ones and much later ones are someone else's.
    pub fn locks_taken_at(&self, began: SystemTime) -> Vec<PathBuf> {
        const LONGEST_COMMIT: Duration = Duration::from_secs(5);
        let is_ours = |lock: &Path| {
            let modified = lock.metadata().and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| (began..began + LONGEST_COMMIT).contains(&time))
        };
        self.lock_files().into_iter().filter(|lock| is_ours(lock)).collect()
    }

    /// Removes the objects that libgit2 was still writing when it was killed.
    pub fn remove_partial_objects(&self) {
        for folder in [self.objects(), self.packs()] {
            remove_files(&folder, |name| name.contains(TEMPORARY));
        }
    }

    fn lock_files(&self) -> Vec<PathBuf> {
        let branch = self.branch().map(|name| self.git.commondir().join(name + ".lock"));
        let own = ["index.lock", "HEAD.lock"].map(|name| self.git.path().join(name));
        own.into_iter().chain(branch).collect()
    }
}

/// Removes the file with which libgit2 tries out the file system of a new repository in `dir`.
pub(super) fn remove_trial_file(dir: &Path) {
    // The user's own files are here too, so the name must fit exactly.
    let is_random = |id: &str| id.len() == 16 && id.bytes().all(|it| it.is_ascii_hexdigit());
    remove_files(dir, |name| name.split_once(TEMPORARY).is_some_and(|(_, id)| is_random(id)));
}

fn remove_files(folder: &Path, has_name: impl Fn(&str) -> bool) {
    for entry in read::entries(folder) {
        if entry.file_name().to_str().is_some_and(&has_name) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Retries `action` for a short time while git is locked.
pub(super) fn retry_while_locked<T>(
    mut action: impl FnMut() -> Result<T, Error>,
) -> Result<T, Error> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match action() {
            Err(error) if error.code() == ErrorCode::Locked && Instant::now() < deadline => {
                thread::sleep(POLL);
            }
            outcome => return outcome,
        }
    }
}

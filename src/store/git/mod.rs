//! The store's git repository, through libgit2: no `git` program, no hooks and no network.

mod checkout;
mod clone;
mod commit;
mod filter;
mod listing;
mod locks;
mod log;
mod obstacles;
mod pack;
mod revision;
mod survey;

use std::fs;
use std::path::{Path, PathBuf};

pub use checkout::Checkout;
pub use clone::PluginClone;
pub use commit::{Prepared, Update};
pub use filter::{Filter, FilteredFile};
pub use git2::{Error, Oid};
use git2::{ErrorCode, MergeFileInput, ObjectType, Repository, RepositoryOpenFlags};
pub use listing::Listing;
pub use log::{ChangedFile, Commit};
pub use revision::Revision;

use super::Layout;
use crate::model::words::shell_word;
use crate::model::{Finding, codes};

pub struct Repo {
    git: Repository,
    layout: Layout,
}

impl Repo {
    /// `None` if the store has no repository of its own yet. An enclosing one is never looked for.
    pub fn open(layout: &Layout) -> Result<Option<Self>, Finding> {
        if !is_created(&layout.dir.join(".git")) {
            return Ok(None);
        }
        let git = open_exactly(&layout.dir).map_err(|error| broken(layout, &error))?;
        Ok(Some(Self { git, layout: layout.clone() }))
    }

    /// Why the store's repository, or its current commit, cannot be read.
    pub fn damage(layout: &Layout) -> Option<Finding> {
        match Self::open(layout) {
            Ok(repo) => Some(broken(layout, &repo?.head().err()?)),
            Err(fault) => Some(fault),
        }
    }

    /// Creates the repository, or completes one whose creation was cut short.
    pub fn create(layout: &Layout) -> Result<Self, Error> {
        for leftover in ["config.lock", "HEAD.lock"] {
            let _ = fs::remove_file(folder(layout).join(leftover));
        }
        let mut options = git2::RepositoryInitOptions::new();
        let git = Repository::init_opts(&layout.dir, options.external_template(false))?;
        Ok(Self { git, layout: layout.clone() })
    }

    pub fn blob(&self, id: Oid) -> Result<Vec<u8>, Error> {
        Ok(self.git.find_blob(id)?.content().to_vec())
    }

    /// `error`, met while reading this repository, as a finding.
    pub fn broken(&self, error: &Error) -> Finding {
        broken(&self.layout, error)
    }

    /// `None` before the first commit.
    fn head(&self) -> Result<Option<git2::Commit<'_>>, Error> {
        match self.git.head() {
            Ok(head) => head.peel_to_commit().map(Some),
            Err(error) if error.code() == ErrorCode::UnbornBranch => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The full name of the current branch.
    fn branch(&self) -> Result<String, Error> {
        let head = self.git.find_reference("HEAD")?;
        let name = head.symbolic_target()?.ok_or_else(|| Error::from_str("HEAD is detached"))?;
        Ok(name.to_owned())
    }
}

/// The store's git folder, found without opening it. In a worktree or submodule `.git` names it.
pub fn folder(layout: &Layout) -> PathBuf {
    let dot_git = layout.dir.join(".git");
    let pointer = dot_git.is_file().then(|| fs::read_to_string(&dot_git).ok()).flatten();
    let named = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:"));
    named.map_or(dot_git, |path| layout.dir.join(path.trim()))
}

/// The id that `bytes` have as a file in git.
pub fn blob_id(bytes: &[u8]) -> Result<Oid, Error> {
    Oid::hash_object(ObjectType::Blob, bytes)
}

pub fn short(id: Oid) -> String {
    format!("{:.7}", id.to_string())
}

/// Both sides' changes to `base`, line by line; `None` if they conflict.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let [base, ours, theirs] = [base, ours, theirs].map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let merged = git2::merge_file(&base, &ours, &theirs, None).ok()?;
    merged.is_automergeable().then(|| merged.content().to_vec())
}

fn open_exactly(dir: &Path) -> Result<Repository, Error> {
    Repository::open_ext(dir, RepositoryOpenFlags::NO_SEARCH, [""; 0])
}

/// `HEAD` is written last, so a folder with neither it nor any history is still being created.
fn is_created(dot_git: &Path) -> bool {
    let has_branch =
        || fs::read_dir(dot_git.join("refs/heads")).is_ok_and(|mut d| d.next().is_some());
    dot_git.is_file()
        || ["HEAD", "packed-refs"].iter().any(|name| dot_git.join(name).exists())
        || has_branch()
}

fn broken(layout: &Layout, error: &Error) -> Finding {
    let remedy = match error.code() {
        ErrorCode::Owner => {
            let trust = format!("git config --global --add safe.directory {}", word(&layout.dir));
            format!("if you trust the store's owner, run `{trust}`")
        }
        _ => format!(
            "`git --git-dir {} fsck` shows the damage; to start a new history, move .git away",
            word(&layout.dir.join(".git"))
        ),
    };
    let message = format!("cannot read the store's git repository: {}", error.message());
    Finding::new(codes::change::GIT_BROKEN, message).in_file(&layout.dir).with_remedy(remedy)
}

fn from_io(error: std::io::Error) -> Error {
    Error::from_str(&error.to_string())
}

fn word(path: &Path) -> String {
    shell_word(&path.to_string_lossy()).into_owned()
}

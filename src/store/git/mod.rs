//! The store's git repository, through libgit2: no `git` program, no hooks and no network.

mod checkout;
mod clone;
mod commit;
mod files;
mod filter;
mod formats;
mod listing;
mod locks;
mod log;
mod obstacles;
mod pack;
mod revision;
mod survey;
mod tree;
mod work_tree;

use std::fs;
use std::path::{Path, PathBuf};

pub use checkout::{Checkout, share_history};
pub use clone::PluginClone;
pub use commit::{Prepared, Update};
pub use files::Files;
pub use filter::{Filter, FilteredFile};
pub use formats::unreadable;
pub use git2::{Error, Oid};
use git2::{ErrorCode, MergeFileInput, ObjectType, Repository, RepositoryOpenFlags};
pub use listing::TrackedFiles;
pub use log::{ChangedFile, Commit};
pub use revision::Revision;
pub use work_tree::WorkTree;

use super::Layout;
use crate::machine::slashed;
use crate::model::words::shell_word;
use crate::model::{Finding, codes};

pub struct Repo {
    git: Repository,
    layout: Layout,
    /// The path of the store in a commit. It is empty unless the repository is a project's.
    prefix: PathBuf,
}

impl Repo {
    /// `None` if the store has no repository of its own yet. An enclosing one is never looked for.
    pub fn open(layout: &Layout) -> Result<Option<Self>, Finding> {
        if layout.project.is_some() || !is_created(&layout.dir.join(".git")) {
            return Ok(None);
        }
        let git = open_exactly(&layout.dir).map_err(|error| broken(layout, &error))?;
        Ok(Some(Self { git, layout: layout.clone(), prefix: PathBuf::new() }))
    }

    /// The repository that has the store's history, for reading. That may be a project's.
    pub fn with_history(layout: &Layout) -> Result<Option<Self>, Finding> {
        if layout.project.is_none() {
            return Self::open(layout);
        }
        let Some(top) = top_above(&layout.dir) else { return Ok(None) };
        let git = open_exactly(top).map_err(|error| unreadable(top, &error))?;
        let prefix = layout.dir.strip_prefix(top).unwrap_or(&layout.dir).to_owned();
        Ok(Some(Self { git, layout: layout.clone(), prefix }))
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
            let _ = fs::remove_file(git_folder(&layout.dir).join(leftover));
        }
        locks::remove_trial_file(&layout.dir);
        let mut options = git2::RepositoryInitOptions::new();
        let git = Repository::init_opts(&layout.dir, options.external_template(false))?;
        Ok(Self { git, layout: layout.clone(), prefix: PathBuf::new() })
    }

    pub fn blob(&self, id: Oid) -> Result<Vec<u8>, Error> {
        Ok(self.git.find_blob(id)?.content().to_vec())
    }

    pub fn expect(&self, id: Oid) -> Result<(), Error> {
        self.git.odb()?.read_header(id).map(drop)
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

/// The git folder of the checkout at `dir`, found without opening it. In a worktree or submodule `.git` names it.
pub fn git_folder(dir: &Path) -> PathBuf {
    let dot_git = dir.join(".git");
    let pointer = dot_git.is_file().then(|| fs::read_to_string(&dot_git).ok()).flatten();
    let named = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:"));
    named.map_or(dot_git, |path| dir.join(path.trim()))
}

fn top_above(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(".git").exists())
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
    if layout.project.is_some() {
        return unreadable(top_above(&layout.dir).unwrap_or(&layout.dir), error);
    }
    let mut finding = formats::unreadable_store(&layout.dir, error);
    if finding.code == codes::change::GIT_BROKEN && error.code() != ErrorCode::Owner {
        finding.remedy += "; to start a new history, move .git away";
    }
    finding
}

fn from_io(error: std::io::Error) -> Error {
    Error::from_str(&error.to_string())
}

fn word(path: &Path) -> String {
    shell_word(&slashed(path)).into_owned()
}

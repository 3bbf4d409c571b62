//! The git repository that an agent's file is in. It is only ever read.

use std::path::{Path, PathBuf};

use git2::Repository;

pub struct Checkout {
    git: Repository,
    /// Of the file, from the top of the work tree.
    name: PathBuf,
}

impl Checkout {
    /// Follows links, since that is where the file's bytes are kept.
    pub fn of(file: &Path) -> Option<Self> {
        let real = file.canonicalize().ok()?;
        let git = Repository::discover(real.parent()?).ok()?;
        let name = real.strip_prefix(git.workdir()?.canonicalize().ok()?).ok()?.to_owned();
        Some(Self { git, name })
    }

    pub fn head(&self) -> Option<String> {
        Some(self.git.head().ok()?.target()?.to_string())
    }

    pub fn file_at(&self, commit: &str) -> Option<Vec<u8>> {
        let tree = self.git.revparse_single(commit).ok()?.peel_to_tree().ok()?;
        let blob = self.git.find_blob(tree.get_path(&self.name).ok()?.id()).ok()?;
        Some(blob.content().to_vec())
    }
}

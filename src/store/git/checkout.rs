//! The git repository that an agent's file is in. It is only ever read.

use std::path::{Path, PathBuf};

use git2::{Oid, Repository};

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

    pub fn head(&self) -> Option<Oid> {
        self.git.head().ok()?.target()
    }

    /// The file as it is in the index. During a conflict, that is our side and theirs.
    pub fn staged(&self) -> Vec<Vec<u8>> {
        const MERGED_OURS_THEIRS: [i32; 3] = [0, 2, 3];
        let Ok(index) = self.git.index() else { return Vec::new() };
        let entries =
            MERGED_OURS_THEIRS.into_iter().filter_map(|stage| index.get_path(&self.name, stage));
        entries
            .filter_map(|entry| Some(self.git.find_blob(entry.id).ok()?.content().to_vec()))
            .collect()
    }

    pub fn file_at(&self, commit: &str) -> Option<Vec<u8>> {
        let tree = self.git.revparse_single(commit).ok()?.peel_to_tree().ok()?;
        let blob = self.git.find_blob(tree.get_path(&self.name).ok()?.id()).ok()?;
        Some(blob.content().to_vec())
    }
}

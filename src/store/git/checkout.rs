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

/// Whether the checkouts at these two folders are worktrees or clones of one project.
pub fn share_history(one: &Path, other: &Path) -> bool {
    const MOST_COMMITS: usize = 1000;
    let (Ok(one), Ok(other)) = (super::open_exactly(one), super::open_exactly(other)) else {
        // If either cannot be opened, assuming that they are related is safer.
        return true;
    };
    let head = one.head().and_then(|head| head.peel_to_commit()).ok();
    let mut line = std::iter::successors(head, |commit| commit.parent(0).ok()).take(MOST_COMMITS);
    line.any(|commit| other.find_commit(commit.id()).is_ok())
}

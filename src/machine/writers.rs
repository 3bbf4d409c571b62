//! Which files other programs have open for writing.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::sharing::{self, Sharing};

/// Linux shows the programs of this user, and Windows all. Elsewhere none is seen.
pub struct Writers(HashSet<PathBuf>);

impl Writers {
    pub fn now() -> Self {
        if !cfg!(target_os = "linux") {
            return Self(HashSet::new());
        }
        let list = |folder: PathBuf| super::read::entries(&folder);
        let descriptors = list("/proc".into()).flat_map(|process| list(process.path().join("fd")));
        // The permissions of such a link are those with which the file was opened.
        let writing =
            descriptors.filter(|link| link.metadata().is_ok_and(|it| !it.permissions().readonly()));
        Self(writing.filter_map(|link| fs::read_link(link.path()).ok()).collect())
    }

    pub fn has_open(&self, path: &Path) -> bool {
        sharing::is_held(path, Sharing::ReadAndDelete)
            || path.canonicalize().is_ok_and(|real| self.0.contains(&real))
    }
}

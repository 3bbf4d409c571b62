//! Which files other programs have open for writing.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Linux shows the programs of this user, and Windows all. Elsewhere none is seen.
pub struct Writers(HashSet<PathBuf>);

impl Writers {
    pub fn now() -> Self {
        if !cfg!(target_os = "linux") {
            return Self(HashSet::new());
        }
        let list = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        let descriptors = list("/proc".into()).flat_map(|process| list(process.path().join("fd")));
        // The permissions of such a link are those with which the file was opened.
        let writing =
            descriptors.filter(|link| link.metadata().is_ok_and(|it| !it.permissions().readonly()));
        Self(writing.filter_map(|link| fs::read_link(link.path()).ok()).collect())
    }

    pub fn has_open(&self, path: &Path) -> bool {
        #[cfg(windows)]
        {
            use std::os::windows::fs::OpenOptionsExt;
            const SHARE_READ_AND_DELETE: u32 = 1 | 4;
            const SHARING_VIOLATION: i32 = 32;
            let file = fs::File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path);
            if file.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION)) {
                return true;
            }
        }
        path.canonicalize().is_ok_and(|real| self.0.contains(&real))
    }
}

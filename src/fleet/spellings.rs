//! Paths that differ in letter case and lead to one file, as they do on Windows and macOS.

use std::collections::HashMap;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::hosts::Found;
use crate::machine::slashed;

/// An index of a list of files that only grows. It catches up when it is asked.
#[derive(Default)]
pub(super) struct Spellings {
    positions: HashMap<u64, usize>,
    indexed: usize,
}

impl Spellings {
    /// The position among `files` of another spelling of `path`.
    pub fn other<T>(&mut self, path: &Path, files: &[(Found, T)]) -> Option<usize> {
        for (new, _) in &files[self.indexed..] {
            self.positions.entry(key(&new.path)).or_insert(self.indexed);
            self.indexed += 1;
        }
        let at = *self.positions.get(&key(path))?;
        let other = &files[at].0.path;
        // The comparison opens both, and a pipe would wait for its writer.
        let are_files = path.is_file() && other.is_file();
        (are_files && same_file::is_same_file(path, other).ok()?).then_some(at)
    }
}

fn key(path: &Path) -> u64 {
    xxh3_64(slashed(path).to_lowercase().as_bytes())
}

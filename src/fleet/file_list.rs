//! The files that a snapshot is to read, each once, however its path is spelled.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashMapExt};
use xxhash_rust::xxh3::xxh3_64;

use crate::hosts::{Found, KnownFolders};
use crate::machine::slashed;

/// What first led to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Via {
    AgentsDir,
    /// A host's folder, or one of `discover_dirs`.
    Search,
    /// A folder that only this command searches.
    ExtraDir,
    /// The command line, or a baseline that was saved without a record.
    Name,
    /// A record or its baseline. Without the record it is no agent.
    Record,
}

pub(super) struct FileList {
    pub files: Vec<(Found, Via)>,
    /// The place in `files` of each path that was added.
    pub by_path: HashMap<PathBuf, usize>,
    /// The same by path in lower case, for the first `indexed` files. Most lists never need it.
    by_folded: HashMap<u64, usize>,
    indexed: usize,
}

impl FileList {
    pub fn with_capacity(files: usize) -> Self {
        Self {
            files: Vec::with_capacity(files),
            by_path: HashMap::with_capacity(files),
            by_folded: HashMap::new(),
            indexed: 0,
        }
    }

    /// For a file that a host finds.
    pub fn add_found(&mut self, found: &Found, via: Via) {
        if let Entry::Vacant(place) = self.by_path.entry(found.path.clone()) {
            place.insert(self.files.len());
            self.files.push((found.clone(), via));
        }
    }

    pub fn add_path(&mut self, path: PathBuf, via: Via, known: &KnownFolders) {
        if self.by_path.contains_key(&path) {
            return;
        }
        match self.other_spelling(&path) {
            // Its host and its id go by the spelling under which the host finds it.
            Some(at) => _ = self.by_path.insert(path, at),
            None => self.add_found(&known.at(path), via),
        }
    }

    /// The place of a path that differs in letter case and leads to the same file, as it does on
    /// Windows and macOS.
    fn other_spelling(&mut self, path: &Path) -> Option<usize> {
        for (new, _) in &self.files[self.indexed..] {
            self.by_folded.entry(folded(&new.path)).or_insert(self.indexed);
            self.indexed += 1;
        }
        let at = *self.by_folded.get(&folded(path))?;
        let other = &self.files[at].0.path;
        // The comparison opens both, and a pipe would wait for its writer.
        let are_files = path.is_file() && other.is_file();
        (are_files && same_file::is_same_file(path, other).ok()?).then_some(at)
    }
}

fn folded(path: &Path) -> u64 {
    xxh3_64(slashed(path).to_lowercase().as_bytes())
}

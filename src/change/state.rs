//! The files that writes keep in the store's folder of local state.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::store::{Layout, local};

pub struct State {
    pub folder: PathBuf,
    pub lock: PathBuf,
    /// Exists from before a write touches its first file until it is settled.
    pub journal: PathBuf,
    /// The id of the journal's commit. Until it exists, no file has been replaced.
    pub prepared: PathBuf,
    /// Exists while git's own lock files may be ours.
    pub committing: PathBuf,
    /// The journals of finished writes, numbered.
    pub records: PathBuf,
}

impl State {
    pub fn of(layout: &Layout) -> Self {
        let folder = local::folder(layout);
        let [lock, journal, prepared, committing, records] =
            ["lock", "journal.json", "prepared", "committing", "undo"]
                .map(|name| folder.join(name));
        Self { folder, lock, journal, prepared, committing, records }
    }

    pub fn committing_since(&self) -> Option<SystemTime> {
        self.committing.metadata().and_then(|metadata| metadata.modified()).ok()
    }

    pub fn record(&self, number: u64) -> PathBuf {
        self.records.join(format!("{number}.json"))
    }

    /// Oldest first.
    pub fn record_numbers(&self) -> Vec<u64> {
        let number = |path: &Path| path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok();
        let entries = fs::read_dir(&self.records).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = entries.filter_map(|entry| number(&entry.path())).collect();
        numbers.sort_unstable();
        numbers
    }
}

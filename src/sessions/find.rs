//! Finds the logs that hosts keep on this machine, without opening any.

use std::cmp::Reverse;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Format;
use crate::machine::Machine;
use crate::machine::read::entries;

/// How many folders `newest` searches in each location, per log requested.
const FOLDERS_PER_LOG: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Log {
    pub path: PathBuf,
    /// What the host calls the session, going by the path.
    pub id: String,
    pub modified: SystemTime,
    pub size: u64,
}

/// At most `most` recent logs, newest first.
///
/// Only the most recently changed folders are searched, and the workspace's own. Appending to a
/// log does not change its folder, so an old session that was resumed can be missed.
pub fn newest(machine: &Machine, formats: &[&Format], most: usize) -> Vec<Log> {
    let mut logs = Vec::new();
    for format in formats {
        let mut search = Search { folders: most.saturating_mul(FOLDERS_PER_LOG), logs: Vec::new() };
        (format.search)(&mut search, machine);
        logs.append(&mut search.logs);
    }
    logs.sort_by(|a, b| b.modified.cmp(&a.modified).then_with(|| a.path.cmp(&b.path)));
    logs.dedup_by(|a, b| a.path == b.path);
    logs.truncate(most);
    logs
}

pub struct Search {
    /// How many of a list of folders to look into.
    folders: usize,
    logs: Vec<Log>,
}

impl Search {
    /// The most recently changed entries of `folder`.
    pub fn recent_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.recent(entries(folder).collect())
    }

    /// The most recent of the logs that have been added.
    pub fn newest_so_far(&mut self) -> Vec<PathBuf> {
        self.logs.sort_by_key(|log| Reverse(log.modified));
        self.logs.iter().take(self.folders).map(|log| log.path.clone()).collect()
    }

    /// Adds a log that is named after its session.
    pub fn add_file(&mut self, path: PathBuf) {
        let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.add(path, id);
    }

    /// Adds the files in `folder` that have one of `extensions`, and returns its other entries.
    pub fn files_in(&mut self, folder: &Path, extensions: &[&str]) -> Vec<DirEntry> {
        let (files, others): (Vec<_>, _) = entries(folder).partition(|entry| {
            let name = PathBuf::from(entry.file_name());
            name.extension().is_some_and(|own| extensions.iter().any(|wanted| own == *wanted))
        });
        for path in self.recent(files) {
            self.add_file(path);
        }
        others
    }

    pub fn named_by_folder(&mut self, sessions: Vec<DirEntry>, files: &[&str]) {
        for session in self.recent(sessions) {
            let id = session.file_name().unwrap_or_default().to_string_lossy();
            for file in files {
                self.add(session.join(file), id.to_string());
            }
        }
    }

    /// The most recently changed of `entries`.
    fn recent(&self, mut entries: Vec<DirEntry>) -> Vec<PathBuf> {
        if entries.len() > self.folders {
            entries.sort_by_cached_key(|entry| {
                Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok())
            });
        }
        entries.iter().take(self.folders).map(DirEntry::path).collect()
    }

    /// Skips an empty file, which is a session that has not started.
    fn add(&mut self, path: PathBuf, id: String) {
        if let Some(file) = path.metadata().ok().filter(|file| file.is_file() && file.len() > 0) {
            let modified = file.modified().unwrap_or(SystemTime::UNIX_EPOCH);
            self.logs.push(Log { path, id, modified, size: file.len() });
        }
    }
}

//! File events, boiled down to "something that matters changed, and it is quiet again".

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecursiveMode, Watcher};

use super::interests::Interests;
use crate::model::{Finding, codes};

/// An installer that has been silent for this long is taken to be done.
const QUIET: Duration = Duration::from_millis(400);
/// A file that is never quiet holds the others up for no longer than this.
const LONGEST_BURST: Duration = Duration::from_secs(5);

/// Shorter than [`QUIET`], so that a busy installer is not taken to be done.
const POLL: Duration = Duration::from_millis(300);

/// A watch on Windows holds its folder open, so that no installer could rename a folder above it.
#[cfg(windows)]
type Backend = notify::PollWatcher;
#[cfg(not(windows))]
type Backend = notify::RecommendedWatcher;

pub struct Events {
    sender: Sender<notify::Result<Event>>,
    receiver: Receiver<notify::Result<Event>>,
    watcher: Option<Backend>,
    is_woken: bool,
}

impl Default for Events {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver, watcher: None, is_woken: false }
    }
}

impl Events {
    /// Watches those of `folders` that exist, and tells of those that cannot be watched.
    ///
    /// A watch dies with its folder, so all are made anew. Parents come first: a folder that appears
    /// meanwhile is either watched or announced by its parent.
    pub fn arm(&mut self, folders: &BTreeSet<PathBuf>) -> Result<Vec<Finding>, Finding> {
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL);
        let mut watcher = Backend::new(self.sender.clone(), config).map_err(|error| {
            Finding::new(codes::watch::UNAVAILABLE, format!("cannot watch files: {error}"))
        })?;
        let unwatched = folders.iter().filter(|folder| folder.is_dir()).filter_map(|folder| {
            let error = watcher.watch(folder, RecursiveMode::NonRecursive).err()?;
            folder.is_dir().then(|| unwatched(folder, error))
        });
        let unwatched = unwatched.collect();
        self.watcher = Some(watcher);
        Ok(unwatched)
    }

    /// Makes the next wait end as if something had changed.
    pub fn wake(&mut self) {
        self.is_woken = true;
    }

    /// Sleeps until a change that matters or `deadline`, and then until all is quiet.
    /// Says whether it was a change.
    pub fn wait(&mut self, interests: &Interests, deadline: Option<Instant>) -> bool {
        let has_changed =
            std::mem::take(&mut self.is_woken) || self.sees_change(interests, deadline);
        let latest = Instant::now() + LONGEST_BURST;
        while self.sees_change(interests, Some(latest.min(Instant::now() + QUIET))) {}
        has_changed
    }

    fn sees_change(&self, interests: &Interests, deadline: Option<Instant>) -> bool {
        let next = || match deadline {
            Some(at) => self.receiver.recv_timeout(at.checked_duration_since(Instant::now())?).ok(),
            None => self.receiver.recv().ok(),
        };
        std::iter::from_fn(next).any(|event| matters(event, interests))
    }
}

fn matters(event: notify::Result<Event>, interests: &Interests) -> bool {
    let event = match event {
        Ok(event) => event,
        // An error may hide any change, except in polling, which repeats it for each unreadable entry.
        Err(_) => return !cfg!(windows),
    };
    // To polling, a folder is modified whenever any file comes or goes in it.
    let is_noise = |path: &Path| cfg!(windows) && event.kind.is_modify() && path.is_dir();
    let is_covered = |path: &PathBuf| interests.cover(path) && !is_noise(path);
    event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_covered)
}

fn unwatched(folder: &Path, error: notify::Error) -> Finding {
    let message = format!("cannot watch this folder: {}", error.set_paths(Vec::new()));
    Finding::new(codes::watch::UNAVAILABLE, message).demoted().in_file(folder)
}

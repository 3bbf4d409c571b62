//! File events, boiled down to "something that matters changed, and it is quiet again".

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::interests::Interests;
use crate::model::{Finding, codes};

/// An installer that has been silent for this long is taken to be done.
const QUIET: Duration = Duration::from_millis(400);
/// A file that is never quiet holds the others up for no longer than this.
const LONGEST_BURST: Duration = Duration::from_secs(5);

pub struct Events {
    sender: Sender<notify::Result<Event>>,
    receiver: Receiver<notify::Result<Event>>,
    watcher: Option<RecommendedWatcher>,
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
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher =
            RecommendedWatcher::new(self.sender.clone(), config).map_err(|error| {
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
        // An error or an overflow may hide any change.
        std::iter::from_fn(next).any(|event| {
            event.map_or(true, |event| {
                event.need_rescan()
                    || !event.kind.is_access() && event.paths.iter().any(|it| interests.cover(it))
            })
        })
    }
}

fn unwatched(folder: &Path, error: notify::Error) -> Finding {
    let message = format!("cannot watch this folder: {}", error.set_paths(Vec::new()));
    Finding::new(codes::watch::UNAVAILABLE, message).demoted().in_file(folder)
}

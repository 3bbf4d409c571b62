//! `watch`: a pass of healing whenever something that matters has changed.

mod backoff;
mod events;
mod interests;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::heal::{self, Pass};
use crate::change::Mode;
use crate::fleet::{Context, Fleets};
use crate::machine::Progress;
use crate::model::{Failure, Finding};
use backoff::Backoff;
use events::Events;
use interests::Interests;

/// No event tells that a file has been closed, so a heal that was held back is tried again.
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(30);

pub struct Watch<'a> {
    context: &'a Context,
    mode: Mode,
    interests: Interests,
    events: Events,
    backoff: Backoff,
    retry: Option<Duration>,
    /// The problems of the last pass, which are not reported again.
    reported: HashSet<String>,
}

impl<'a> Watch<'a> {
    pub fn new(context: &'a Context, mode: Mode) -> Self {
        let (interests, events, backoff, reported) = Default::default();
        Self { context, mode, interests, events, backoff, retry: None, reported }
    }

    /// Runs a pass, and gives what is new in it.
    pub fn pass(&mut self, progress: &dyn Progress) -> Result<Pass, Failure> {
        let (fleets, mut notes) = self.load_watched()?;
        let now = Instant::now();
        let mut pass = heal::pass(fleets, self.mode, progress, |agent| {
            self.backoff.admits(agent, now, &mut notes)
        });
        // Watch the files that blocked a heal, such as git's lock, to retry when they change.
        let obstacles = pass.faults.iter().filter_map(|fault| fault.path.as_deref());
        if self.interests.add_files(obstacles) {
            self.events.wake();
        }
        let retry = self.retry.map_or(FIRST_RETRY, |last| LONGEST_RETRY.min(last * 2));
        self.retry = pass.has_held_back.then_some(retry);
        pass.drifted.retain(|(row, _)| !self.backoff.is_backing_off(&row.id));
        pass.faults.extend(notes);
        self.keep_news(&mut pass);
        Ok(pass)
    }

    /// Sleeps until another pass is called for.
    pub fn wait(&mut self) {
        let retry = self.retry.map(|pause| Instant::now() + pause);
        let deadline = self.backoff.take_next_try().into_iter().chain(retry).min();
        if self.events.wait(&self.interests, deadline) {
            self.retry = None;
        }
    }

    /// Reads the fleet after every watch that it calls for is in place, so that no change falls
    /// between the two. Also tells of the folders that cannot be watched.
    fn load_watched(&mut self) -> Result<(Fleets, Vec<Finding>), Failure> {
        loop {
            self.interests.follow_links();
            let unwatched = self.events.arm(&self.interests.folders(&self.context.machine))?;
            let fleets = Fleets::load(self.context, &[]);
            let news = fleets.all().iter().filter(|it| self.interests.add_fleet(it)).count();
            if news == 0 && !self.interests.follow_links() {
                return Ok((fleets, unwatched));
            }
        }
    }

    fn keep_news(&mut self, pass: &mut Pass) {
        let before = std::mem::take(&mut self.reported);
        let mut is_news = |key: String| self.reported.insert(key.clone()) && !before.contains(&key);
        pass.drifted.retain(|(row, why)| is_news(format!("{} {:?}", why.message, row.delta)));
        pass.news.retain(self.context, &mut is_news);
        pass.faults.retain(|fault| is_news(format!("{} {:?}", fault.message, fault.path)));
    }
}

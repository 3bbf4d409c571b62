//! Exponential backoff for a file that another program keeps rewriting.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::fleet::Agent;
use crate::model::{AgentId, Finding, codes};

/// Heals in a row that need no pause.
const FREE_HEALS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_secs(30);
const MOST_DOUBLINGS: u32 = 5;
/// A streak ends when the file needs no heal for this long after a pause.
const RESET_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Backoff {
    streaks: HashMap<AgentId, Streak>,
    next_try: Option<Instant>,
}

struct Streak {
    heals: u32,
    resumes: Instant,
    is_reported: bool,
}

impl Backoff {
    /// Whether `agent` may be healed now. The first refusal of a streak leaves a note.
    pub fn admits(&mut self, agent: &Agent, now: Instant, notes: &mut Vec<Finding>) -> bool {
        let fresh = || Streak { heals: 0, resumes: now, is_reported: false };
        let streak = self.streaks.entry(agent.id.clone()).or_insert_with(fresh);
        if streak.is_over(now) {
            *streak = fresh();
        }
        if now >= streak.resumes {
            streak.heals += 1;
            streak.resumes = now + pause_after(streak.heals);
            return true;
        }
        self.next_try = self.next_try.into_iter().chain([streak.resumes]).min();
        if !std::mem::replace(&mut streak.is_reported, true) {
            let message = format!("`{}` keeps being rewritten; backing off", agent.id);
            notes.push(agent.finding(codes::watch::CONTESTED, message));
        }
        false
    }

    pub fn is_backing_off(&self, id: &AgentId) -> bool {
        self.streaks.get(id).is_some_and(|it| it.is_reported && !it.is_over(Instant::now()))
    }

    /// When the first of the agents that were refused since the last call may be healed.
    pub fn take_next_try(&mut self) -> Option<Instant> {
        self.next_try.take()
    }
}

impl Streak {
    fn is_over(&self, now: Instant) -> bool {
        now > self.resumes + RESET_AFTER
    }
}

fn pause_after(heals: u32) -> Duration {
    match heals.checked_sub(FREE_HEALS) {
        Some(excess) => FIRST_PAUSE * (1 << excess.min(MOST_DOUBLINGS)),
        None => Duration::ZERO,
    }
}

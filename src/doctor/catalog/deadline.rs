//! Gives up on a probe that takes too long. A regex cannot be interrupted, so it gets a thread.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::store::checks::Probe;

const EACH: Duration = Duration::from_secs(2);
const TOGETHER: Duration = Duration::from_secs(10);

/// Probes that timed out and still run, so that a long-lived process does not start them again.
static OVERDUE: Mutex<Vec<(Probe, JoinHandle<()>)>> = Mutex::new(Vec::new());

pub struct Deadline(Instant);

impl Deadline {
    pub fn start() -> Self {
        Self(Instant::now() + TOGETHER)
    }

    /// Runs `work`, and returns `None` on a timeout. `work` is passed its deadline, so it can stop
    /// early.
    pub fn run<T: Send + 'static>(
        &self,
        probe: &Probe,
        work: impl FnOnce(Instant) -> T + Send + 'static,
    ) -> Option<T> {
        let overdue = || OVERDUE.lock().unwrap_or_else(PoisonError::into_inner);
        overdue().retain(|(_, thread)| !thread.is_finished());
        let allowed = self.0.checked_duration_since(Instant::now())?.min(EACH);
        if overdue().iter().any(|(other, _)| other == probe) {
            return None;
        }
        let (sender, receiver) = mpsc::channel();
        let end = Instant::now() + allowed;
        let thread = thread::Builder::new().spawn(move || _ = sender.send(work(end))).ok()?;
        let answer = receiver.recv_timeout(allowed).ok();
        if answer.is_none() {
            overdue().push((probe.clone(), thread));
        }
        answer
    }
}

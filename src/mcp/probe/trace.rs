//! The progress of a probe. It outlives the session, which a timeout drops.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::ProbeStage;
use super::failure::Fault;

/// More than a report shows, so that a secret near the end of what is shown is still whole when
/// it is redacted.
const JUNK_KEPT: usize = 16 << 10;

#[derive(Clone, Default)]
pub struct Trace(Arc<Mutex<Facts>>);

#[derive(Default)]
pub struct Facts {
    pub stage: ProbeStage,
    /// The first output that was no message.
    pub junk: Option<String>,
    /// Why a transport stopped reading, which rmcp has no way to pass on.
    pub broken: Option<Fault>,
}

impl Trace {
    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn reach(&self, stage: ProbeStage) {
        self.facts().stage = stage;
    }

    pub fn junk(&self, bytes: &[u8]) {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
        if !text.is_empty() {
            let kept = text.get(..JUNK_KEPT).unwrap_or(text);
            self.facts().junk.get_or_insert_with(|| String::from_utf8_lossy(kept).into_owned());
        }
    }

    /// Passes on what a transport has read, or records its failure and returns `None`.
    pub fn unless_broken<T>(&self, read: Result<Option<T>, Fault>) -> Option<T> {
        read.unwrap_or_else(|fault| {
            self.facts().broken = Some(fault);
            None
        })
    }
}

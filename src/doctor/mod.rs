//! The stages that look for faults, on request and before every write.

mod agents;
mod capabilities;
mod catalog;
mod checkup;
mod clones;
mod drift;
mod grants;
mod intent;
mod mcp;
mod news;
mod preflight;
pub mod sessions;
mod store;
pub mod triage;
mod write;

pub use checkup::{Checkup, Inventory, StageResult};
pub use clones::blocked as blocked_clones;
pub use drift::{Drift, DriftCause};
pub use intent::absence;
pub use news::{News, UpstreamChange};
pub use preflight::{Verdict, before_write, blockers, faults};
pub use write::{Inputs, Write, WriteTarget};

use crate::model::{Finding, State};

/// What one stage saw.
#[derive(Default)]
struct StageOutcome {
    state: State,
    findings: Vec<Finding>,
    /// Before a write: faults that have nothing to do with it.
    elsewhere: Vec<Finding>,
}

impl StageOutcome {
    /// The outcome of a stage that ran on each store.
    fn of_all(outcomes: impl Iterator<Item = Self>) -> Self {
        let joined = outcomes.reduce(|mut all, mut next| {
            all.findings.append(&mut next.findings);
            Self { state: all.state.with(next.state), ..all }
        });
        joined.unwrap_or_default()
    }

    /// The outcome of a stage that had `subjects` things to look at.
    fn over(subjects: usize, findings: Vec<Finding>) -> Self {
        Self {
            state: if subjects == 0 { State::Unavailable } else { State::Available },
            findings,
            elsewhere: Vec::new(),
        }
    }
}

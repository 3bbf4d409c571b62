//! The stages that look for faults, on request and before every write.

mod agents;
mod checkup;
mod drift;
mod gate;
mod intent;
mod store;
mod verdict;

pub use checkup::Checkup;
pub use drift::Drift;
pub use gate::{Basis, Target, Write, gate, inspect};
pub use verdict::Verdict;

use crate::model::{Finding, State};

/// What one stage saw.
struct Outcome {
    state: State,
    findings: Vec<Finding>,
}

impl Outcome {
    /// The outcome of a stage that had `subjects` things to look at.
    fn over(subjects: usize, findings: Vec<Finding>) -> Self {
        Self { state: if subjects == 0 { State::Unavailable } else { State::Available }, findings }
    }
}

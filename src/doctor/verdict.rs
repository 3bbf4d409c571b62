//! What the stages said about a write.

use crate::model::{Finding, Stage, State};

/// Only this module's parent can make one, so a plan that holds one has been through the stages.
#[derive(Debug)]
pub struct Verdict {
    pub(super) stages: Vec<(Stage, State)>,
    pub(super) findings: Vec<Finding>,
    pub(super) elsewhere: Vec<Finding>,
    pub(super) blocked: bool,
}

impl Verdict {
    pub fn stages(&self) -> &[(Stage, State)] {
        &self.stages
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Faults that the stages came across, and that do not concern the write.
    pub fn elsewhere(&self) -> &[Finding] {
        &self.elsewhere
    }

    pub fn blocks(&self) -> bool {
        self.blocked
    }
}

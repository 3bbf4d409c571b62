//! What became of a plan.

use crate::model::{Failure, Finding};

pub enum Outcome {
    Previewed,
    /// The plan is blocked, so nothing of it was written.
    Refused,
    Applied(Receipt),
    Failed(Failure),
}

#[derive(Debug, Default)]
pub struct Receipt {
    /// The short id by which `undo` knows the change; `None` when nothing changed.
    pub id: Option<String>,
    /// The same, unless only a project's store changed, which gets no commit.
    pub commit: Option<String>,
    /// The commit that recorded hand edits first.
    pub hand_edits: Option<String>,
    pub findings: Vec<Finding>,
}

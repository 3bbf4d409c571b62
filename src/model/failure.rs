//! Why a command could not do its job.

use super::Finding;

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub findings: Vec<Finding>,
}

/// Picks the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// Bad usage or a hard error. Nothing was written.
    Refused,
    /// Like `Refused`, because this store lacks what was named. The other store may have it.
    NotHere,
    /// A write failed and was rolled back.
    WriteFailed,
    /// The commit failed, and the write was rolled back.
    CommitFailed,
    /// A write failed or was interrupted, and could not be rolled back.
    RollbackFailed,
}

impl Failure {
    pub fn not_here(finding: Finding) -> Self {
        Self { kind: FailureKind::NotHere, findings: vec![finding] }
    }
}

impl From<Vec<Finding>> for Failure {
    fn from(findings: Vec<Finding>) -> Self {
        Self { kind: FailureKind::Refused, findings }
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        vec![finding].into()
    }
}

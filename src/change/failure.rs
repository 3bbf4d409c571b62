//! The ways in which a write fails, each with its exit status.

use std::fmt::Display;

use crate::model::{Failure, FailureKind, Finding, codes};
use crate::store::git;

pub fn git_failed(error: git::Error) -> Failure {
    commit_failed(error.message())
}

pub fn commit_failed(cause: impl Display) -> Failure {
    let finding = Finding::new(codes::change::COMMIT_FAILED, format!("cannot commit: {cause}"));
    Failure { kind: FailureKind::CommitFailed, findings: vec![finding] }
}

pub fn rolled_back(finding: Finding) -> Failure {
    Failure { kind: FailureKind::WriteFailed, findings: vec![finding] }
}

/// For a write that is neither complete nor rolled back. Its journal stays, for the next one.
pub fn unsettled(findings: Vec<Finding>) -> Failure {
    Failure { kind: FailureKind::RollbackFailed, findings }
}

//! Faults around an edit of the store. None quotes text that is not on disk.

use crate::fleet::Agent;
use crate::model::{Failure, Finding};
use crate::store::Store;

/// A file that cannot be read for sure cannot be edited.
pub fn expect_sound(store: &Store) -> Result<(), Failure> {
    let findings = store.toolsets.findings.iter().chain(&store.assignments.findings);
    let errors: Vec<_> = findings.filter(|finding| finding.is_error()).cloned().collect();
    if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
}

/// The errors of an agent's intent after an edit. One that it had before points where it did then.
pub fn errors_after(before: &Agent, after: &Agent) -> Vec<Finding> {
    let as_on_disk = |error: &Finding| {
        let old = before.intent_findings.iter().find(|old| old.message == error.message);
        old.cloned().unwrap_or_else(|| unplaced(error.clone()).about(&after.id))
    };
    after.intent_findings.iter().filter(|finding| finding.is_error()).map(as_on_disk).collect()
}

pub fn unplaced(finding: Finding) -> Finding {
    Finding { path: None, line: None, snippet: None, ..finding }
}

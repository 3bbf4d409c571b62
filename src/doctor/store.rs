//! The `store` stage: the store's own files are there and well formed.

use std::collections::HashSet;

use super::{Basis, Outcome};
use crate::fleet::{Context, EntryRules, Fleet};
use crate::model::{Finding, Severity, State, codes};
use crate::store::Store;

pub fn check(context: &Context, fleet: &Fleet, basis: Basis) -> Outcome {
    let store = &fleet.store;
    let concerning = |findings: &[Finding], concerns: bool| -> Vec<Finding> {
        findings
            .iter()
            .cloned()
            .map(|finding| if concerns { finding } else { finding.demoted() })
            .collect()
    };
    let mut findings = concerning(&store.toolsets.findings, basis == Basis::Intent);
    findings.extend(concerning(&store.assignments.findings, basis != Basis::Independent));
    if basis == Basis::Intent {
        findings.extend(absent_file(context, store));
        findings.extend(faults_in_unused_groups(store));
        findings.extend(fleet.findings.iter().cloned());
    }
    let exists = store.has_toolsets || store.has_assignments;
    Outcome {
        state: if exists { State::Available } else { State::Unavailable },
        findings,
        ..Outcome::default()
    }
}

fn absent_file(context: &Context, store: &Store) -> Option<Finding> {
    let layout = &context.layout;
    let (message, path) = match (store.has_toolsets, store.has_assignments) {
        (true, true) => return None,
        (false, false) => ("there is no store here yet", &layout.dir),
        (false, true) => ("the toolsets file does not exist", &layout.toolsets),
        (true, false) => ("the assignments file does not exist", &layout.assignments),
    };
    let (adopt, init) = (context.verb("adopt").write(), context.verb("init"));
    let remedy =
        format!("`{adopt}` creates it from your agents as they are; `{init}` creates an empty one");
    Some(Finding::new(codes::usage::NO_STORE, message).in_file(path).with_remedy(remedy))
}

/// A parked group harms nobody until it is assigned, so its faults are only warnings.
fn faults_in_unused_groups(store: &Store) -> Vec<Finding> {
    let entries = store.assignments.agents.iter().flat_map(|a| a.groups.iter().chain(&a.except));
    let used = store.groups().reached_from(entries.map(|entry| &**entry));
    let used: HashSet<&str> = used.into_iter().map(|group| &*group.name).collect();
    let rules = EntryRules::new(store);
    let unused = store.groups().assignable().filter(|group| !used.contains(&*group.name));
    let faults = unused.flat_map(|group| rules.faults_everywhere(group));
    faults.map(|fault| fault.with_severity(Severity::Warning)).collect()
}

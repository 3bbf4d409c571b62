//! The approvals of policies, without which the watcher applies none to a new agent.

use std::collections::HashSet;

use super::target::Target;
use super::{Action, ApprovalChange, Edit};
use crate::fleet::Policy;
use crate::model::codes::policy::APPLIED;
use crate::model::{Finding, words};

/// A policy is approved when it is applied, and follows an edit of the store if it was approved.
pub fn changes<T>(edit: &Edit<'_, T>, targets: &[Target<'_>]) -> Vec<ApprovalChange> {
    if edit.history.is_undo() {
        return Vec::new();
    }
    let (before, after) = (edit.before, edit.after());
    let assigned = targets.iter().filter(|target| matches!(target.action, Action::Assign));
    let applied = assigned.filter_map(|target| after.policy_of(target.after)).map(|it| it.key());
    let approved = before.policies().filter(Policy::is_approved).map(|it| it.key());
    let due: HashSet<_> = applied.chain(approved).chain(edit.policies.iter().cloned()).collect();

    let mut changes = Vec::new();
    for policy in after.policies().filter(|it| due.contains(&it.key()) && !it.is_approved()) {
        let (key, before, after) = (policy.key(), policy.approval(), policy.approved());
        let differs = before != after || policy.has_damaged_approval();
        changes.extend(differs.then_some(ApprovalChange { key, before, after }));
    }
    for policy in before.policies().filter(|old| after.policies().all(|it| it.key() != old.key())) {
        let (key, before) = (policy.key(), policy.approval());
        let has_entry = before.is_some() || policy.has_damaged_approval();
        changes.extend(has_entry.then_some(ApprovalChange { key, before, after: None }));
    }
    changes
}

/// A preview must show what a write approves, though no agent may be under the policy yet.
pub fn notes<T>(edit: &Edit<'_, T>, changes: &[ApprovalChange]) -> Vec<Finding> {
    let note = |policy: Policy<'_>| {
        let change = changes.iter().find(|change| change.key == policy.key())?;
        let terms = change.after.as_ref()?.policy.as_ref()?;
        let record = policy.record;
        let effect = match terms.max_tier {
            Some(tier) if terms.as_shipped => format!("keep only their tools up to tier {tier}"),
            _ if record.groups.is_empty() && record.keep.is_empty() => "get no tools".to_owned(),
            _ => format!("get {}", words::some_of(record.groups.iter().chain(&record.keep), 8)),
        };
        let message = format!("future agents of `{}` {effect}", policy.plugin);
        Some(Finding::new(APPLIED, message).named(policy.pattern()))
    };
    edit.after().policies().filter_map(note).collect()
}

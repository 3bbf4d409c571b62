//! The `store` stage: the store's own files are there and well formed.

use std::collections::HashSet;

use super::{Inputs, StageOutcome};
use crate::fleet::{Context, EntryRules, Fleet};
use crate::model::codes::deploy::STALE;
use crate::model::{Finding, Severity, State, codes};
use crate::store::git::Repo;
use crate::store::{Store, deployed};

pub fn check(context: &Context, fleet: &Fleet, inputs: Inputs) -> StageOutcome {
    let mut outcome = contents(fleet, inputs);
    if inputs == Inputs::Intent {
        outcome.findings.extend(absent_file(context, &fleet.store));
    }
    outcome.findings.extend(fleet.snapshot.unchecked.iter().cloned().map(Finding::demoted));
    outcome
}

/// For `doctor`, which needs no store. Half a store is a fault; none is not.
pub fn examine(context: &Context, fleet: &Fleet) -> StageOutcome {
    let (store, mut outcome) = (&fleet.store, contents(fleet, Inputs::Intent));
    // A missing `--store` may be a typo, so it gets a warning that `--strict` fails on.
    let is_named = context.scope_flags.iter().any(|(flag, _)| *flag == "--store");
    match absent_file(context, store) {
        Some(absent) if store.exists() => outcome.findings.push(absent),
        Some(absent) if is_named => outcome.findings.push(absent.demoted()),
        _ => {}
    }
    // Unreadable plugin registries are reported by the `capabilities` stage.
    let mut unchecked = fleet.all_unchecked();
    unchecked.retain(|finding| !fleet.snapshot.installed.unread.contains(finding));
    outcome.findings.extend(unchecked);
    if let Ok(Some(repo)) = Repo::open(&context.layout) {
        outcome.findings.extend(repo.needs_gc());
    }
    let refresh = format!("run `{}`", context.verb("deploy").write());
    for copy in deployed::outdated(&context.machine, &context.layout, store) {
        let stale = Finding::new(STALE, "VS Code's copy of the toolsets is out of date");
        let stale = copy.map(|copy| stale.in_file(copy.path).with_remedy(&refresh));
        outcome.findings.push(stale.unwrap_or_else(|unreadable| unreadable));
    }
    outcome
}

fn contents(fleet: &Fleet, inputs: Inputs) -> StageOutcome {
    let (store, mut findings) = (&fleet.store, Vec::new());
    for (faults, is_input) in [
        (&store.toolsets.findings, inputs == Inputs::Intent),
        (&store.assignments.findings, inputs != Inputs::Nothing),
    ] {
        findings.extend(faults.iter().cloned().map(|it| if is_input { it } else { it.demoted() }));
    }
    if inputs == Inputs::Intent {
        findings.extend(faults_in_unused_groups(store));
        findings.extend(fleet.notes());
    }
    let state = if store.exists() { State::Available } else { State::Unavailable };
    StageOutcome { state, findings, ..StageOutcome::default() }
}

fn absent_file(context: &Context, store: &Store) -> Option<Finding> {
    let layout = &context.layout;
    let (message, path) = match (store.has_toolsets, store.has_assignments) {
        (true, true) => return None,
        // With a project's store, nobody needs one of their own.
        (false, false) if layout.project.is_none() && context.beside.is_some() => return None,
        (false, false) => ("there is no store here yet", &layout.dir),
        (false, true) => ("the toolsets file does not exist", &layout.toolsets),
        (true, false) => ("the assignments file does not exist", &layout.assignments),
    };
    let (adopt, init) = (context.verb("adopt").write(), context.verb("init"));
    let remedy =
        format!("`{adopt}` creates it from your agents as they are; `{init}` creates an empty one");
    Some(Finding::new(codes::usage::NO_STORE, message).in_file(path).with_remedy(remedy))
}

/// An unused group affects no agent, so its faults are only warnings.
fn faults_in_unused_groups(store: &Store) -> Vec<Finding> {
    let entries = store.assignments.agents.iter().flat_map(|a| a.groups.iter().chain(&a.except));
    let used = store.groups().reached_from(entries.map(|entry| &**entry));
    let used: HashSet<&str> = used.into_iter().map(|group| &*group.name).collect();
    let rules = EntryRules::new(store);
    let unused = store.groups().assignable().filter(|group| !used.contains(&*group.name));
    let faults = unused.flat_map(|group| rules.faults_everywhere(group));
    faults.map(|fault| fault.with_severity(Severity::Warning)).collect()
}

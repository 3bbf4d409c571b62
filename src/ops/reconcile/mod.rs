//! `reconcile`: the tools that the store names against the tools that exist.

mod evidence;
mod findings;
mod references;
mod report;
mod review;

pub use evidence::{Evidence, Source};
use references::References;
use report::{Altered, Hold};
pub use report::{ServerReport, Succession};

use super::amend::faults;
use super::proposal::Builder;
use super::rename::{Rename, Renaming, Scope};
use super::saved::saved_files;
use super::{Change, Mode, Proposal, edit};
use crate::doctor::{self, Basis, Write};
use crate::fleet::{Context, Fleet};
use crate::machine::Progress;
use crate::model::{Failure, Finding, codes, words};

pub struct Reconciliation {
    pub source: Source,
    pub servers: Vec<ServerReport>,
    /// Configured servers that were not started, since the store knows nothing of them.
    pub left_out: Vec<String>,
    /// What is wrong with the store or with the evidence.
    pub faults: Vec<Finding>,
    pub differences: Vec<Finding>,
}

/// `evidence` is gathered beforehand, so that no slow server keeps the store locked.
pub fn run(
    context: &Context,
    mode: Mode,
    progress: &dyn Progress,
    evidence: &Evidence,
) -> Result<Change<Reconciliation>, Failure> {
    // A comparison is never refused for a warning: there `--strict` only sets the exit status.
    let context = &Context { strict: context.strict && mode == Mode::Write, ..context.clone() };
    super::run(context, mode, progress, || propose(context, mode, evidence))
}

fn propose(
    context: &Context,
    mode: Mode,
    evidence: &Evidence,
) -> Result<Proposal<Reconciliation>, Failure> {
    let names = saved_files(context);
    let fleet = Fleet::load_with(context, &names);
    let mut faults = expect_comparable(context, &fleet)?;
    faults.extend_from_slice(&evidence.notes);
    let references = References::of(&fleet);
    let servers = review::servers(&fleet, &references, evidence);

    let followed = servers.iter().flat_map(|it| &it.renames).filter(|it| it.hold.is_none());
    let renames: Vec<_> = followed
        .map(|it| Rename::Tool { old: it.from.clone(), new: vec![it.to.clone()] })
        .collect();
    let renaming = Renaming { fleet: &fleet, renames: &renames, scope: Scope::All };
    let mut store = fleet.store.clone();
    if !renames.is_empty() {
        store = renaming.store(store)?;
    }
    let mut files = edit::file_changes(&fleet.store, &store);
    for roster in servers.iter().filter_map(|server| server.to_record.as_ref()) {
        files.extend(edit::roster_change(context, &roster.server, Some(roster))?);
        store.rosters.set(roster.clone());
    }
    let edited = Fleet::resolve(context, store, &names);
    if context.prober.is_none() {
        let then = if mode == Mode::Write { &edited } else { &fleet };
        faults.extend(
            servers.iter().filter_map(|it| findings::unrecorded(then, it, evidence.source)),
        );
    }
    let mut builder = Builder::new(context, &edited, Basis::Snapshot);
    builder.draft.files = files;
    if !renames.is_empty() {
        renaming.fill(context, &edited, &mut builder);
    }

    let seen = servers.iter().filter(|server| server.was_listed());
    let subject = format!("reconcile: {}", words::some_of(seen.map(|it| &it.name), 3));
    let (source, left_out) = (evidence.source, evidence.left_out.clone());
    let mut report = Reconciliation { source, servers, left_out, faults, differences: Vec::new() };
    report.differences = findings::of(context, &report, &references);
    Ok(builder.finish_as(subject).with_detail(report))
}

/// The store's warnings, unless it is too broken to be compared with anything.
fn expect_comparable(context: &Context, fleet: &Fleet) -> Result<Vec<Finding>, Failure> {
    faults::expect_sound(&fleet.store)?;
    let write = Write { fleet, basis: Basis::Intent, targets: Vec::new(), findings: Vec::new() };
    let mut faults = doctor::inspect(context, write);
    // The toolsets alone are enough to compare.
    faults.retain(|fault| !(fault.code == codes::usage::NO_STORE && fleet.store.has_toolsets));
    if faults.iter().any(Finding::is_error) { Err(faults.into()) } else { Ok(faults) }
}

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

use super::Names;
use super::rename::{Rename, Renaming, Scope};
use crate::change::{self, Change, Mode};
use crate::doctor::{self, Inputs};
use crate::fleet::{Context, Fleet};
use crate::machine::Progress;
use crate::model::{Failure, Finding, words};
use crate::plan::{Actor, Edit, Join};
use crate::store::Store;

pub struct Reconciliation {
    pub source: Source,
    pub servers: Vec<ServerReport>,
    /// Configured servers that were not started, since the store knows nothing of them.
    pub left_out: Vec<String>,
    /// What is wrong with the store or with the evidence.
    pub faults: Vec<Finding>,
    pub differences: Vec<Finding>,
}

impl Join for Reconciliation {
    fn join(mut self, project: Self) -> Self {
        for server in project.servers {
            match self.servers.iter_mut().find(|it| it.name == server.name) {
                Some(same) => same.absorb(server),
                None => self.servers.push(server),
            }
        }
        let mut faults = self.faults.join(project.faults);
        let mut differences = self.differences.join(project.differences);
        Finding::sort(&mut faults);
        Finding::sort(&mut differences);
        Self { faults, differences, ..self }
    }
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
    let plan = || {
        super::plan(context, Actor::Person, Names::default(), |fleet| edit(fleet, mode, evidence))
    };
    change::run(context, mode, progress, plan)
}

fn edit<'a>(
    fleet: &'a Fleet,
    mode: Mode,
    evidence: &Evidence,
) -> Result<Edit<'a, Reconciliation>, Failure> {
    let context = fleet.context();
    let mut faults = expect_comparable(fleet)?;
    faults.extend_from_slice(&evidence.notes);
    let references = References::of(fleet);
    let servers = review::servers(fleet, &references, evidence);

    let followed = servers.iter().flat_map(|it| &it.renames).filter(|it| it.hold.is_none());
    let renames: Vec<_> = followed
        .map(|it| Rename::Tool { old: it.from.verbatim(), new: vec![it.to.verbatim()] })
        .collect();
    let renaming = (!renames.is_empty()).then(|| Renaming::new(fleet, &renames, Scope::All));
    let mut store =
        renaming.as_ref().map_or_else(|| Ok(Store::clone(&fleet.store)), Renaming::store)?;
    for roster in servers.iter().filter_map(|server| server.to_record.clone()) {
        store.rosters.set(roster);
    }
    let mut edit = Edit::new(fleet, "reconcile", Inputs::Records).with_store(store)?;
    if let Some(renaming) = renaming {
        renaming.carry(&mut edit);
    }
    if context.prober.is_none() {
        let then = if mode == Mode::Write { edit.after() } else { fleet };
        faults.extend(
            servers.iter().filter_map(|it| findings::unrecorded(then, it, evidence.source)),
        );
    }

    let seen = servers.iter().filter(|server| server.was_listed());
    let edit = edit.titled(words::some_of(seen.map(|it| &it.name), 3));
    let (source, left_out) = (evidence.source, evidence.left_out.clone());
    let mut report = Reconciliation { source, servers, left_out, faults, differences: Vec::new() };
    report.differences = findings::of(context, &report, &references);
    Ok(edit.with_detail(report))
}

/// The store's warnings, unless it is too broken to be compared with anything.
fn expect_comparable(fleet: &Fleet) -> Result<Vec<Finding>, Failure> {
    fleet.store.expect_sound()?;
    // The toolsets alone are enough to compare.
    let completed = fleet.completed().filter(|_| fleet.store.has_toolsets);
    let faults = doctor::faults(fleet.context(), completed.as_ref().unwrap_or(fleet), []);
    if faults.iter().any(Finding::is_error) { Err(faults.into()) } else { Ok(faults) }
}

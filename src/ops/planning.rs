//! Reads the disk, has an operation describe its edit, and takes that through the gate.

use crate::fleet::{Context, Fleet, Fleets};
use crate::model::{Failure, FailureKind};
use crate::plan::{Actor, Edit, Join, Plan, validate};

/// The agents of the command line. They choose the stores, and any of them may be a path.
#[derive(Clone, Copy, Default)]
pub struct Names<'a> {
    pub wanted: &'a [String],
    pub skipped: &'a [String],
}

impl<'a> From<&'a [String]> for Names<'a> {
    fn from(wanted: &'a [String]) -> Self {
        Self { wanted, skipped: &[] }
    }
}

/// Edits each store that `names` lead to, or without any, each that exists.
pub fn plan<T: Sync + Join>(
    context: &Context,
    actor: Actor,
    names: Names<'_>,
    edit: impl Fn(&Fleet) -> Result<Edit<'_, T>, Failure>,
) -> Result<Plan<T>, Failure> {
    let mut fleets = Fleets::load(context, names.wanted);
    fleets.route(names.skipped);
    fleets.share(names.wanted);
    let plan = |fleet: &Fleet| Ok::<_, Failure>(validate(fleet.context(), edit(fleet)?, actor));
    let stored = fleets.stored(names.wanted);
    let [personal, project] = stored[..] else { return plan(stored[0]) };
    match (plan(personal), plan(project)) {
        (Ok(personal), Ok(project)) => Ok(personal.joined(project, T::join)),
        (other, Err(Failure { kind: FailureKind::NotHere, .. }))
        | (Err(Failure { kind: FailureKind::NotHere, .. }), other) => other,
        (Err(one), Err(other)) => {
            let mut findings = [one.findings, other.findings].concat();
            findings.dedup();
            Err(findings.into())
        }
        (Err(failure), _) | (_, Err(failure)) => Err(failure),
    }
}

/// Edits only the store of `context.layout`.
pub fn plan_alone<T: Sync>(
    context: &Context,
    actor: Actor,
    edit: impl FnOnce(&Fleet) -> Result<Edit<'_, T>, Failure>,
) -> Result<Plan<T>, Failure> {
    Ok(validate(context, edit(&Fleet::load(context))?, actor))
}

//! `assign`: write intent into the files.

use super::Proposal;
use super::proposal::Builder;
use crate::doctor::Basis;
use crate::fleet::{Context, Fleet, Selection};
use crate::model::{Failure, codes};

pub fn propose(context: &Context, names: &[String]) -> Result<Proposal, Failure> {
    let fleet = Fleet::load_with(context, names);
    let selection = fleet.select(context, names, |agent| agent.assignment.is_some());
    Ok(propose_for(context, &fleet, selection))
}

pub(super) fn propose_for<'a>(
    context: &'a Context,
    fleet: &'a Fleet,
    selection: Selection<'a>,
) -> Proposal {
    let mut builder = Builder::new(context, fleet, Basis::Intent);
    let unassigned = selection.agents.iter().filter(|agent| agent.assignment.is_none());
    builder.report(unassigned.map(|agent| {
        agent.finding(
            codes::intent::UNASSIGNED,
            format!("`{}` has no assignment to write", agent.id),
        )
    }));
    builder.set_tools(selection, |agent| agent.intent.clone());
    builder.finish("assign")
}

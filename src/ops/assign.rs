//! `assign`: write intent into the files.

use crate::doctor::Inputs;
use crate::fleet::{Fleet, Selection};
use crate::model::codes;
use crate::plan::{Action, Edit};

pub fn edit<'a>(fleet: &'a Fleet, names: &[String], skip: &[String]) -> Edit<'a> {
    let selection = fleet.select(names, |agent| agent.assignment.is_some());
    let mut edit = edit_of(fleet, selection.without(fleet, skip));
    edit.apply_policies(|policy| names.is_empty() || names.contains(&policy.pattern()));
    edit.rerun = Some(fleet.context().command("assign", names).options("--skip", skip));
    edit
}

pub(super) fn edit_of<'a>(fleet: &'a Fleet, selection: Selection<'_>) -> Edit<'a> {
    let mut edit = Edit::new(fleet, "assign", Inputs::Intent);
    for agent in selection.agents.iter().filter(|agent| agent.assignment.is_none()) {
        let message = format!("`{}` has no assignment to write", agent.id);
        edit.report([agent.finding(codes::intent::UNASSIGNED, message)]);
    }
    edit.select(selection, |_| Action::Assign);
    edit
}

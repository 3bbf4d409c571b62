//! Edits of the assignments, in whichever of the two forms the file has.

use std::collections::HashMap;

use crate::fleet::{Agent, BaselineState, Fleet};
use crate::model::Finding;
use crate::model::codes::store::{ASSIGNMENTS_NOT_EDITABLE, BECOMES_RECORDS};
use crate::store::Store;
use crate::store::assignments::{
    Address, Assignments, EVERY_AGENT, Form, Lists, Record, RecordEdit, Target,
};

/// The fleet's store after `edits`. A flat file stays flat where the edits allow; otherwise it
/// becomes records, and the finding says so.
pub fn edited(fleet: &Fleet, edits: &[RecordEdit]) -> Result<(Store, Option<Finding>), Finding> {
    let file = &fleet.store.assignments;
    let with = |assignments| with_assignments(fleet, assignments);
    if file.form == Form::Records {
        return Ok((with(file.edited(edits)?), None));
    }
    if let Some(flat) = still_flat(fleet, edits) {
        return Ok((with(flat?), None));
    }
    let records = file.as_records(&heads(fleet)?)?;
    let note = Finding::new(BECOMES_RECORDS, "this change turns the flat entries into records");
    Ok((with(records.edited(edits)?), Some(note.in_file(&file.source.path))))
}

/// Adds a record. A project's records are sorted by path, so that branches seldom conflict.
pub fn addition(fleet: &Fleet, record: Record) -> RecordEdit {
    let (Address::File(path), Some(_)) = (&record.address, &fleet.context().layout.project) else {
        return RecordEdit::Add(record);
    };
    let mut old = fleet.store.assignments.agents.iter();
    match old.find(|it| matches!(&it.target, Target::File(other) if **other > **path)) {
        Some(next) => RecordEdit::Insert(next.position, record),
        None => RecordEdit::Add(record),
    }
}

fn with_assignments(fleet: &Fleet, assignments: Assignments) -> Store {
    Store { assignments, ..Store::clone(&fleet.store) }
}

/// Applies `edits` in the flat form. `None` if that form cannot express them.
fn still_flat(fleet: &Fleet, edits: &[RecordEdit]) -> Option<Result<Assignments, Finding>> {
    let mut added = Vec::new();
    let flatten = |edit: &RecordEdit| match edit {
        RecordEdit::Add(Record { address: Address::Plugin { name, .. }, .. })
            if name == EVERY_AGENT =>
        {
            None
        }
        RecordEdit::Add(record @ Record { lists, .. }) => {
            added.push(Record { lists: Lists::default(), ..record.clone() });
            let flat = || RecordEdit::AddFlat(record.agent_id().to_string(), lists.groups.clone());
            lists.is_flat().then(flat)
        }
        RecordEdit::Set(_, lists) if !lists.is_flat() => None,
        _ => Some(edit.clone()),
    };
    let edits: Vec<RecordEdit> = edits.iter().map(flatten).collect::<Option<_>>()?;
    let edited = fleet.store.assignments.edited(&edits);
    if added.is_empty() {
        return Some(edited);
    }
    let flat = fleet.with_store(with_assignments(fleet, edited.ok()?));
    let first = flat.store.assignments.agents.len() - added.len();
    let reached =
        flat.agents.iter().filter(|it| position(it) >= Some(first) && flat.is_found_by_name(it));
    let reached = reached.map(|agent| flat.record_for(agent, Lists::default()));
    reached.eq(added).then(|| Ok(flat.store.assignments.clone()))
}

/// The record that each flat entry becomes, lists aside.
fn heads(fleet: &Fleet) -> Result<Vec<Record>, Finding> {
    let file = &fleet.store.assignments;
    let located = fleet.agents.iter().filter(|agent| agent.path.is_some());
    let located: HashMap<_, _> = located.filter_map(|it| Some((position(it)?, it))).collect();
    let heads = file.agents.iter().map(|entry| {
        let Some(agent) = located.get(&entry.position) else {
            let message = "this change needs records, and no file was found for this flat entry";
            let remedy = "pass the `--agents-dir` that holds it, or `forget` the agent";
            let finding = Finding::new(ASSIGNMENTS_NOT_EDITABLE, message);
            return Err(finding.at(&file.source, entry.target.span()).with_remedy(remedy));
        };
        // From another project, a flat name may lead to a namesake.
        if let BaselineState::Foreign(fault) = &agent.baseline {
            let message = format!("this change needs records, and {}", fault.message);
            let remedy = "run it in the folder of that agent, or `forget` the agent";
            let finding = Finding::new(ASSIGNMENTS_NOT_EDITABLE, message);
            return Err(finding.at(&file.source, entry.target.span()).with_remedy(remedy));
        }
        Ok(fleet.record_for(agent, Lists::default()))
    });
    heads.collect()
}

/// The position of the agent's own record. A plugin's policy does not count.
pub fn position(agent: &Agent) -> Option<usize> {
    agent.assignment.as_ref().filter(|record| !record.is_policy()).map(|record| record.position)
}

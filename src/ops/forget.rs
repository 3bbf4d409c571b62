//! `forget`: drop an agent's intent and baseline, and leave its file.

use super::records;
use crate::doctor::Inputs;
use crate::fleet::{Agent, BaselineState, Fleet, NotFound, Status};
use crate::model::{AgentId, Failure, Finding, codes};
use crate::plan::{Action, Asked, Edit, FileChange, Row};
use crate::store::assignments::RecordEdit;

pub struct Forgetting {
    pub row: Row,
    pub has_file: bool,
    pub had_record: bool,
    pub had_baseline: bool,
}

pub fn edit<'a>(fleet: &'a Fleet, name: &str) -> Result<Edit<'a, Forgetting>, Failure> {
    let id = AgentId::from(name);
    // A record that `--agents-dir` leaves out still has its baseline.
    let is_orphan = fleet.snapshot.baselines.get(&id).is_some()
        && !fleet.agents.iter().any(|agent| agent.id == id && agent.is_managed());
    match fleet.find(name) {
        Ok(agent) => of_agent(fleet, agent),
        Err(NotFound::Unknown(_)) if is_orphan => of_orphan(fleet, id),
        Err(cause) => Err(cause.into()),
    }
}

fn of_agent<'a>(fleet: &'a Fleet, agent: &Agent) -> Result<Edit<'a, Forgetting>, Failure> {
    let mut edit = Edit::new(fleet, "forget", Inputs::Records).titled(&agent.id);
    if let Some(at) = records::position(agent) {
        edit = edit.with_store(records::edited(fleet, &[RecordEdit::Remove(at)])?.0)?;
    }
    edit.push(agent, Action::Forget, Asked::default());
    let had_record = agent.assignment.is_some();
    let had_baseline =
        !matches!(agent.baseline, BaselineState::Absent) && fleet.owns_baseline(agent);
    if !had_record && !had_baseline {
        let message = format!("`{}` has no record and no baseline", agent.id);
        edit.report([Finding::new(codes::adopt::NOT_MANAGED, message).about(&agent.id)]);
    }
    let (row, has_file) = (Row::bare(agent, Status::Unassigned), !agent.file.is_missing());
    Ok(edit.with_detail(Forgetting { row, has_file, had_record, had_baseline }))
}

/// A baseline that outlived both its record and its file.
fn of_orphan(fleet: &Fleet, id: AgentId) -> Result<Edit<'_, Forgetting>, Failure> {
    let removal = FileChange::of_path(fleet.context().layout.baseline(&id), None)?;
    let edit =
        Edit::new(fleet, "forget", Inputs::Records).titled(&id).with_files(Vec::from_iter(removal));
    let row = Row::of_id(id, None, Status::Unassigned);
    Ok(edit.with_detail(Forgetting { row, has_file: false, had_record: false, had_baseline: true }))
}

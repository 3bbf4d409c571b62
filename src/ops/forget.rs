//! `forget`: drop an agent's intent and baseline, and leave its file.

use super::records;
use crate::doctor::Inputs;
use crate::fleet::{Agent, BaselineState, Fleet, NotFound, Selection, Status, fits_id};
use crate::model::{AgentId, Failure, Finding, codes};
use crate::plan::{Action, Asked, Edit, FileChange, Row};
use crate::store::assignments::RecordEdit;

pub struct Forgotten {
    pub row: Row,
    pub has_file: bool,
    pub had_record: bool,
    pub had_baseline: bool,
}

/// `PLUGIN:*` also drops the policy of that plugin.
pub fn edit<'a>(fleet: &'a Fleet, name: &str) -> Result<Edit<'a, Vec<Forgotten>>, Failure> {
    let id = AgentId::from(name);
    // A record that `--agents-dir` leaves out still has its baseline.
    let is_orphan = fleet.snapshot.baselines.get(&id).is_some()
        && !fleet.agents.iter().any(|agent| agent.id == id && agent.is_managed());
    if is_orphan && matches!(fleet.find(name), Err(NotFound::Unknown(_))) {
        return of_orphan(fleet, id);
    }
    let policies =
        fleet.policies().filter(|policy| fits_id(name, &policy.pattern().as_str().into()));
    let policies: Vec<usize> = policies.map(|policy| policy.record.position).collect();
    let Selection { agents, named, findings } = fleet.select(&[name.to_owned()], Agent::is_managed);
    if !findings.is_empty() && policies.is_empty() {
        return Err(findings.into());
    }
    let stays_covered = |agent: &&&Agent| {
        fleet.policy_of(agent).is_some_and(|policy| !policies.contains(&policy.record.position))
    };
    if let Some(agent) = agents.iter().find(stays_covered) {
        let message =
            format!("`{}` has no record of its own, and is under its plugin's policy", agent.id);
        return Err(Finding::new(codes::policy::COVERED, message).about(&agent.id).into());
    }

    let title = if let ([only], true) = (&agents[..], named) { &only.id } else { &id };
    let mut edit = Edit::new(fleet, "forget", Inputs::Records).titled(title);
    let positions = agents.iter().filter_map(|agent| records::position(agent)).chain(policies);
    let removals: Vec<_> = positions.map(RecordEdit::Remove).collect();
    if !removals.is_empty() {
        edit = edit.with_store(records::edited(fleet, &removals)?.0)?;
    }
    let forgotten = agents.iter().map(|agent| forget(&mut edit, fleet, agent)).collect();
    Ok(edit.with_detail(forgotten))
}

fn forget(edit: &mut Edit<'_>, fleet: &Fleet, agent: &Agent) -> Forgotten {
    edit.push(agent, Action::Forget, Asked::default());
    let had_record = agent.assignment.is_some();
    let had_baseline =
        !matches!(agent.baseline, BaselineState::Absent) && fleet.owns_baseline(agent);
    if !had_record && !had_baseline {
        let message = format!("`{}` has no record and no baseline", agent.id);
        edit.report([Finding::new(codes::adopt::NOT_MANAGED, message).about(&agent.id)]);
    }
    let (row, has_file) = (Row::bare(agent, Status::Unassigned), !agent.file.is_missing());
    Forgotten { row, has_file, had_record, had_baseline }
}

/// A baseline that outlived both its record and its file.
fn of_orphan(fleet: &Fleet, id: AgentId) -> Result<Edit<'_, Vec<Forgotten>>, Failure> {
    let removal = FileChange::of_path(fleet.context().layout.baseline(&id), None)?;
    let edit =
        Edit::new(fleet, "forget", Inputs::Records).titled(&id).with_files(Vec::from_iter(removal));
    let row = Row::of_id(id, None, Status::Unassigned);
    Ok(edit.with_detail(vec![Forgotten {
        row,
        has_file: false,
        had_record: false,
        had_baseline: true,
    }]))
}

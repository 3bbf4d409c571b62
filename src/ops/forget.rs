//! `forget`: drop an agent's intent and baseline, and leave its file.

use std::path::PathBuf;

use super::proposal::Builder;
use super::{Proposal, Row, edit};
use crate::change::FileChange;
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, Fleet, Status};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{AgentId, Failure, Finding, codes};
use crate::store::Store;
use crate::store::assignments::Edit;
use crate::store::baseline::Baseline;

pub struct Forgetting {
    pub id: AgentId,
    /// Its file, if that exists.
    pub file: Option<PathBuf>,
    pub had_record: bool,
    pub had_baseline: bool,
}

pub fn propose(context: &Context, name: &str) -> Result<Proposal<Forgetting>, Failure> {
    let fleet = Fleet::load_with(context, &[name.to_owned()]);
    let (id, agent) = match fleet.find(context, name) {
        Ok(agent) => (agent.id.clone(), Some(agent)),
        Err(unknown) => (orphan(context, &fleet, name, &unknown).ok_or(unknown)?, None),
    };
    let mut builder = Builder::new(context, &fleet, Basis::Snapshot);
    let record = agent.and_then(|agent| agent.record);
    if let Some(at) = record {
        let (assignments, _) = edit::assignments(context, &fleet, vec![Edit::Remove(at)])?;
        builder.draft.files =
            edit::file_changes(&fleet.store, &Store { assignments, ..fleet.store.clone() });
    }
    let mut had_baseline = false;
    if agent.is_none_or(|agent| !is_anothers(&fleet, agent)) {
        let baseline = removal(context.layout.baseline(&id))?;
        had_baseline = baseline.is_some();
        builder.draft.files.extend(baseline);
        builder
            .draft
            .applied
            .extend((had_baseline || record.is_some()).then(|| (id.clone(), None)));
    }
    if record.is_none() && !had_baseline {
        let message = format!("`{id}` has no record and no baseline");
        builder.report([Finding::new(codes::adopt::NOT_MANAGED, message).about(&id)]);
    }
    let path = agent.and_then(|agent| agent.path.clone());
    builder.rows.push(Row::of(id.clone(), path.clone(), Status::Unassigned, None));
    let proposal = builder.finish_as(format!("forget: {id}"));
    let file = path.filter(|path| path.exists());
    Ok(proposal.with_detail(Forgetting { id, file, had_record: record.is_some(), had_baseline }))
}

/// The id of a baseline that outlived both its record and its file.
fn orphan(context: &Context, fleet: &Fleet, name: &str, unknown: &Finding) -> Option<AgentId> {
    // `--agents-dir` may hide the record that the baseline belongs to.
    let shown = fleet.agents.iter().filter(|agent| agent.record.is_some()).count();
    if unknown.code != codes::usage::UNKNOWN_AGENT || shown < fleet.store.assignments.agents.len() {
        return None;
    }
    let id = AgentId::from(name);
    (Baseline::load(&context.layout, &id) != Ok(None)).then_some(id)
}

/// Whether the baseline under the agent's id is a namesake's.
fn is_anothers(fleet: &Fleet, agent: &Agent) -> bool {
    let is_foreign = agent.baseline.as_ref().is_err_and(|it| it.code == codes::baseline::FOREIGN);
    let mut namesakes =
        fleet.agents.iter().filter(|other| other.id == agent.id && !std::ptr::eq(*other, agent));
    is_foreign || namesakes.any(|other| other.record.is_some() && other.own_baseline().is_some())
}

fn removal(path: PathBuf) -> Result<Option<FileChange>, Finding> {
    match read::bytes(&path, Limit::DOCUMENT) {
        Ok(bytes) => Ok(Some(FileChange { path, before: Some(bytes), after: None })),
        Err(ReadError::Missing) => Ok(None),
        Err(error) => Err(error.finding(&path)),
    }
}

//! `adopt`: record the agents' present tools as intent and baseline.

mod cover;
mod names;
mod share;

use std::collections::HashMap;

pub use share::SharedGroup;

use super::proposal::Builder;
use super::{Proposal, edit};
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, FileState, Fleet, Selection, Status};
use crate::hosts::HostId;
use crate::model::codes::adopt::NOT_ADOPTED;
use crate::model::{AgentId, Failure, Finding, Tools};
use crate::store::Store;
use crate::store::assignments::{Edit, Lists, Record};
use cover::Cover;

pub struct Adoption {
    pub agents: Vec<Adoptee>,
    pub groups: Vec<SharedGroup>,
    /// How many agents could not be adopted.
    pub skipped: usize,
    /// How many had a record before.
    pub assigned_before: usize,
    pub creates_store: bool,
}

pub struct Adoptee {
    pub id: AgentId,
    pub host: HostId,
    pub lists: Lists,
    pub tools: Tools,
    pub is_new: bool,
    pub former_intent: Option<Tools>,
}

/// Adopts the named agents or, without names, all that are unassigned.
pub fn propose(context: &Context, names: &[String]) -> Result<Proposal<Adoption>, Failure> {
    let on_disk = Store::load(&context.layout);
    let fleet = Fleet::resolve(context, edit::completed(context, on_disk.clone()), names);
    let Selection { mut agents, named, mut findings } =
        fleet.select(context, names, |agent| agent.assignment.is_none());
    let faults = fleet.store.toolsets.findings.iter().chain(&fleet.store.assignments.findings);
    findings.extend(faults.filter(|finding| finding.is_error()).cloned());
    if findings.iter().any(Finding::is_error) {
        return Err(findings.into());
    }

    let mut refusals = Vec::new();
    agents.retain(|agent| present_tools(agent).map_err(|refusal| refusals.push(refusal)).is_ok());
    let attempt = loop {
        let attempt = Attempt::new(context, &fleet, &agents, names)?;
        let verdicts = attempt.verify(&agents);
        if verdicts.iter().all(Result::is_ok) {
            break attempt;
        }
        // The rest are tried again, since their ids and groups may have depended on these.
        let sort_out = |(agent, verdict): (_, Result<_, _>)| {
            verdict.map(|_| agent).map_err(|refusal| refusals.push(refusal)).ok()
        };
        agents = agents.into_iter().zip(verdicts).filter_map(sort_out).collect();
    };

    let (skipped, assigned_before) = (refusals.len(), fleet.store.assignments.agents.len());
    let others_go_on = !named && (!agents.is_empty() || assigned_before > 0);
    let mut builder = Builder::new(context, &attempt.fleet, Basis::Snapshot);
    builder.report(refusals.into_iter().map(|it| if others_go_on { it.demoted() } else { it }));
    builder.report(fleet.findings.iter().cloned().map(Finding::demoted));
    builder.report(findings.into_iter().chain(attempt.note.clone()));
    builder.draft.files = edit::file_changes(&on_disk, &attempt.fleet.store);
    builder.record_files(Selection::of(attempt.verify(&agents).into_iter().flatten().collect()));
    let proposal = if agents.is_empty() {
        builder.finish_as("adopt: create the store")
    } else {
        builder.finish("adopt")
    };
    let Attempt { adoptees: agents, groups, .. } = attempt;
    let creates_store = !on_disk.has_assignments;
    Ok(proposal.with_detail(Adoption { agents, groups, skipped, assigned_before, creates_store }))
}

/// The lists that give `agent` just the tools that its file has now.
pub(super) fn lists_for(fleet: &Fleet, agent: &Agent) -> Result<Lists, Finding> {
    Ok(Cover::new(fleet).lists(agent, present_tools(agent)?))
}

/// The record that adopts the unassigned `agent`, under an id that no other has.
pub(super) fn record(context: &Context, fleet: &Fleet, agent: &Agent) -> Result<Record, Finding> {
    let id = names::ids(context, fleet, &[agent]).pop().flatten();
    Ok(with_id(fleet.record_for(context, agent, lists_for(fleet, agent)?), id))
}

fn with_id(record: Record, id: Option<String>) -> Record {
    Record { id: id.or(record.id), ..record }
}

/// The tools in the agent's file, if a record can hold them and lead to that file.
fn present_tools(agent: &Agent) -> Result<&Tools, Finding> {
    let header = match &agent.file {
        FileState::Read(file) => &file.header,
        FileState::Missing => {
            return Err(refusal(agent, "its file is missing")
                .with_remedy("bring it back, or `forget` the agent"));
        }
        FileState::Faulty(fault) => return Err(because_of(agent, fault)),
    };
    let path = agent.path.as_deref().and_then(|path| path.to_str());
    if path.is_none_or(|path| path.contains(char::is_control)) || agent.id.trim().is_empty() {
        let finding = refusal(agent, "its path is not printable UTF-8 text");
        return Err(Finding { line: None, ..finding }.with_remedy("rename the file or its folder"));
    }
    if header.is_blank() {
        let remedy = "write `tools: []` for no tools, or remove the line for all of them";
        return Err(refusal(agent, "`tools:` has no value, which hosts read differently")
            .with_remedy(remedy));
    }
    if header.tools().listed().is_some_and(|ids| ids.iter().any(|id| id.trim().is_empty())) {
        return Err(refusal(agent, "`tools:` has a blank item").with_remedy("remove the item"));
    }
    Ok(header.tools())
}

fn refusal(agent: &Agent, reason: &str) -> Finding {
    agent.finding(NOT_ADOPTED, format!("`{}` cannot be adopted: {reason}", agent.id))
}

/// A refusal with the code, place and remedy of `fault`.
fn because_of(agent: &Agent, fault: &Finding) -> Finding {
    Finding { message: refusal(agent, &fault.message).message, ..fault.clone() }.about(&agent.id)
}

/// The fleet as it would be with some agents adopted.
struct Attempt {
    fleet: Fleet,
    adoptees: Vec<Adoptee>,
    groups: Vec<SharedGroup>,
    note: Option<Finding>,
}

impl Attempt {
    fn new(
        context: &Context,
        fleet: &Fleet,
        agents: &[&Agent],
        names: &[String],
    ) -> Result<Self, Finding> {
        let new: Vec<&Agent> =
            agents.iter().copied().filter(|agent| agent.record.is_none()).collect();
        let mut ids = names::ids(context, fleet, &new).into_iter();
        let mut cover = Cover::new(fleet);
        let mut adoptees = Vec::with_capacity(agents.len());
        for agent in agents {
            let (tools, is_new) = (present_tools(agent)?, agent.record.is_none());
            let id = if is_new { ids.next().flatten() } else { None };
            adoptees.push(Adoptee {
                id: id.as_deref().map_or_else(|| agent.id.clone(), AgentId::from),
                host: agent.host.id(),
                lists: cover.lists(agent, tools),
                tools: tools.clone(),
                is_new,
                former_intent: agent.intent.clone(),
            });
        }
        let groups = share::share(fleet.store.groups(), &mut adoptees);

        let edits = agents.iter().zip(&adoptees).map(|(agent, Adoptee { id, lists, .. })| {
            match agent.record {
                Some(at) => Edit::Set(at, lists.clone()),
                None => {
                    let id = (*id != agent.id).then(|| id.to_string());
                    Edit::Add(with_id(fleet.record_for(context, agent, lists.clone()), id))
                }
            }
        });
        let (assignments, note) = edit::assignments(context, fleet, edits.collect())?;
        let additions: Vec<_> = groups.iter().map(SharedGroup::edit).collect();
        let toolsets = fleet.store.toolsets.edited(&additions)?;
        let store = Store { toolsets, assignments, ..fleet.store.clone() };
        Ok(Self { fleet: Fleet::resolve(context, store, names), adoptees, groups, note })
    }

    /// What each of `agents` has become, if its record leads to its file and gives just its tools.
    fn verify(&self, agents: &[&Agent]) -> Vec<Result<&Agent, Finding>> {
        let assigned = self.fleet.agents.iter().filter(|agent| agent.assignment.is_some());
        let by_id: HashMap<_, _> = assigned.map(|agent| (&agent.id, agent)).collect();
        let verify = |(agent, adoptee): (&&Agent, &Adoptee)| {
            let found = by_id.get(&adoptee.id);
            if let Some(fault) =
                found.and_then(|it| it.intent_findings.iter().find(|it| it.is_error()))
            {
                return Err(because_of(agent, fault));
            }
            match found.filter(|found| found.path == agent.path) {
                Some(found) if found.status() == Status::InSync => Ok(*found),
                Some(_) => Err(refusal(agent, "its record would not give the same tools back")),
                None => Err(refusal(agent, "its record would not lead back to this file")
                    .with_remedy("write a record with its `filepath:` by hand")),
            }
        };
        agents.iter().zip(&self.adoptees).map(verify).collect()
    }
}

//! `adopt`: record the agents' present tools as intent and baseline.

mod cover;
mod group_name;
mod names;
mod project;
mod share;

pub(super) use cover::Cover;
pub use share::SharedGroup;

use super::copy_groups::Copier;
use super::records;
use crate::doctor::Inputs;
use crate::fleet::{Agent, AgentKey, Context, FileState, Fleet, Selection};
use crate::hosts::HostId;
use crate::model::codes::adopt::NOT_ADOPTED;
use crate::model::{AgentId, Failure, Finding, Tools};
use crate::plan::{Action, Actor, Edit, Join, Plan};
use crate::store::Store;
use crate::store::assignments::{Lists, Record, RecordEdit};
use project::PersonalRecord;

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
    /// Its key in the personal store, if its record comes from there.
    pub moved: Option<AgentKey>,
}

impl Join for Adoption {
    fn join(self, project: Self) -> Self {
        Self {
            agents: self.agents.join(project.agents),
            groups: self.groups.join(project.groups),
            skipped: self.skipped + project.skipped,
            ..self
        }
    }
}

/// An agent that the project's store does not list goes to the personal one, unless that is left out.
pub fn plan(context: &Context, names: &[String]) -> Result<Plan<Adoption>, Failure> {
    if context.layout.project.is_some() {
        project::plan(context, names)
    } else if names.is_empty() {
        // The agents of a store that cannot be read would all look unassigned.
        context.beside.iter().try_for_each(|project| Store::load(project).expect_sound())?;
        super::plan_alone(context, Actor::Person, |fleet| edit(fleet, names, None))
    } else {
        super::plan(context, Actor::Person, names.into(), |fleet| edit(fleet, names, None))
    }
}

/// Adopts the named agents or, without names, all that are unassigned. `personal` is for a project's store.
fn edit<'a>(
    on_disk: &'a Fleet,
    names: &[String],
    personal: Option<&Fleet>,
) -> Result<Edit<'a, Adoption>, Failure> {
    let completed = on_disk.completed();
    let fleet = completed.as_ref().unwrap_or(on_disk);
    let Selection { mut agents, named, mut findings } =
        fleet.select(names, |agent| agent.assignment.is_none() && !agent.is_inline());
    findings.extend(fleet.store.errors().cloned());
    if findings.iter().any(Finding::is_error) {
        return Err(findings.into());
    }

    let mut refusals = Vec::new();
    agents.retain(|agent| {
        wanted_tools(agent, personal).map_err(|refusal| refusals.push(refusal)).is_ok()
    });
    let attempt = loop {
        let attempt = Attempt::new(fleet, &agents, personal)?;
        let verdicts = attempt.verify(&agents);
        if verdicts.iter().all(Result::is_ok) {
            break attempt;
        }
        // The rest are tried again, since their ids and groups may have depended on these.
        let sort_out = |(agent, verdict): (_, Result<(), _>)| {
            verdict.map(|()| agent).map_err(|refusal| refusals.push(refusal)).ok()
        };
        agents = agents.into_iter().zip(verdicts).filter_map(sort_out).collect();
    };

    let (skipped, assigned_before) = (refusals.len(), fleet.store.assignments.agents.len());
    let others_go_on = !named && (!agents.is_empty() || assigned_before > 0);
    let Attempt { fleet: adopted, adoptees, groups, note } = attempt;
    let mut edit = Edit::new(on_disk, "adopt", Inputs::Records).with_fleet(adopted)?;
    edit.report(refusals.into_iter().map(|it| if others_go_on { it.demoted() } else { it }));
    edit.report(fleet.notes().into_iter().map(Finding::demoted).chain(note));
    edit.report(project::ignored(fleet.context()));
    if agents.is_empty() {
        edit = edit.titled("create the store");
    }
    edit.select(Selection { agents, named: true, findings }, |agent| {
        PersonalRecord::of(personal, agent).map_or(Action::Save, PersonalRecord::action)
    });
    let creates_store = !on_disk.store.has_assignments;
    Ok(edit.with_detail(Adoption {
        agents: adoptees,
        groups,
        skipped,
        assigned_before,
        creates_store,
    }))
}

/// For each of the unassigned `agents`, the record that adopts it under an id that no other has.
pub(super) fn records<'a>(fleet: &'a Fleet, agents: &[&'a Agent]) -> Vec<Result<Record, Finding>> {
    let mut cover = Cover::new(fleet);
    let record = |(agent, id): (&&'a Agent, _)| {
        let lists = cover.lists(agent, present_tools(agent)?);
        Ok(with_id(fleet.record_for(agent, lists), id))
    };
    agents.iter().zip(names::ids(fleet, agents)).map(record).collect()
}

fn with_id(record: Record, id: Option<String>) -> Record {
    Record { id: id.or(record.id), ..record }
}

/// What its record is to give: its intent in the personal store, or else the tools in its file.
fn wanted_tools<'a>(agent: &'a Agent, personal: Option<&'a Fleet>) -> Result<&'a Tools, Finding> {
    let present = present_tools(agent)?;
    let Some(PersonalRecord { agent: former, .. }) = PersonalRecord::of(personal, agent) else {
        return Ok(present);
    };
    match former.intent_errors().next() {
        Some(fault) => Err(because_of(agent, fault)),
        None => Ok(former.intent().unwrap_or(present)),
    }
}

/// The tools in the agent's file, if a record can hold them and lead to that file.
fn present_tools(agent: &Agent) -> Result<&Tools, Finding> {
    let header = match &*agent.file {
        FileState::Read(file) => &file.header,
        FileState::Missing => {
            return Err(refusal(agent, "its file is missing")
                .with_remedy("bring it back, or `forget` the agent"));
        }
        FileState::Faulty(fault, _) => return Err(because_of(agent, fault)),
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
    let Finding { message, severity, .. } = refusal(agent, &fault.message);
    Finding { message, severity, ..fault.clone() }.about(&agent.id)
}

/// The fleet as it would be with some agents adopted.
struct Attempt {
    fleet: Fleet,
    adoptees: Vec<Adoptee>,
    groups: Vec<SharedGroup>,
    note: Option<Finding>,
}

impl Attempt {
    fn new(fleet: &Fleet, agents: &[&Agent], personal: Option<&Fleet>) -> Result<Self, Finding> {
        let new: Vec<&Agent> =
            agents.iter().copied().filter(|agent| agent.assignment.is_none()).collect();
        let mut ids = names::ids(fleet, &new).into_iter();
        let mut cover = Cover::new(fleet);
        let mut adoptees = Vec::with_capacity(agents.len());
        for agent in agents {
            let (tools, is_new) = (wanted_tools(agent, personal)?, agent.assignment.is_none());
            let former = PersonalRecord::of(personal, agent).map(|former| former.agent);
            let id = if is_new { ids.next().flatten() } else { None };
            adoptees.push(Adoptee {
                id: id.as_deref().map_or_else(|| agent.id.clone(), AgentId::from),
                host: former.unwrap_or(agent).host.id(),
                lists: cover.lists(agent, tools),
                tools: tools.clone(),
                is_new,
                former_intent: agent.intent().cloned(),
                moved: former.map(Agent::key),
            });
        }
        let mut toolsets = fleet.store.toolsets.clone();
        if fleet.context().layout.project.is_some() {
            toolsets = toolsets.with_sections(adoptees.iter().map(|it| &it.id));
        }
        if let Some(source) = personal.map(|it| it.store.groups()) {
            let mut copier = Copier::new(source, toolsets);
            for (agent, adoptee) in agents.iter().zip(&mut adoptees) {
                if let Some(former) = PersonalRecord::of(personal, agent) {
                    adoptee.lists = former.lists(&mut copier, &adoptee.id)?;
                }
            }
            toolsets = copier.toolsets;
        }
        let groups = share::share(fleet, &toolsets.groups, &mut adoptees);

        let edits = agents.iter().zip(&adoptees).map(|(agent, Adoptee { id, host, lists, .. })| {
            match records::position(agent) {
                Some(at) => RecordEdit::Set(at, lists.clone()),
                None => {
                    let id = (*id != agent.id).then(|| id.to_string());
                    let host = (*host != agent.host.id()).then(|| host.to_string());
                    let record = with_id(fleet.record_for(agent, lists.clone()), id);
                    records::addition(fleet, Record { host: host.or(record.host), ..record })
                }
            }
        });
        let (mut store, note) = records::edited(fleet, &edits.collect::<Vec<_>>())?;
        let additions: Vec<_> = groups.iter().map(SharedGroup::edit).collect();
        store.toolsets = toolsets.edited(&additions)?;
        Ok(Self { fleet: fleet.with_store(store), adoptees, groups, note })
    }

    /// For each of `agents`, whether its record leads to its file and gives just its tools.
    fn verify(&self, agents: &[&Agent]) -> Vec<Result<(), Finding>> {
        let verify = |(agent, adoptee): (&&Agent, &Adoptee)| {
            let found = self.fleet.get(&agent.key());
            let Some(found) = found.filter(|it| it.assignment.is_some() && it.id == adoptee.id)
            else {
                let remedy = "write a record with its `filepath:` by hand";
                return Err(refusal(agent, "its record would not lead back to this file")
                    .with_remedy(remedy));
            };
            match found.intent_errors().next() {
                Some(fault) => Err(because_of(agent, fault)),
                None if found.intent() == Some(&adoptee.tools) => Ok(()),
                None => Err(refusal(agent, "its record would not give the same tools back")),
            }
        };
        agents.iter().zip(&self.adoptees).map(verify).collect()
    }
}

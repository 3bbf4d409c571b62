//! `adopt --project`: an agent that the personal store has brings its record along.

use super::{Adoption, edit};
use crate::doctor::Inputs;
use crate::fleet::{Agent, Context, Fleet, Snapshot, Stores};
use crate::hosts::Scope;
use crate::model::codes::project::IGNORED;
use crate::model::{Failure, Finding, words};
use crate::ops::copy_groups::Copier;
use crate::ops::records;
use crate::plan::{Action, Actor, Asked, Edit, Plan, validate};
use crate::store::Layout;
use crate::store::assignments::{Lists, RecordEdit, Target};
use crate::store::git::WorkTree;

pub fn plan(context: &Context, names: &[String]) -> Result<Plan<Adoption>, Failure> {
    let alone = |layout| Context { stores: Stores::Named, ..context.on(layout) };
    let personal = context.personal().map(|layout| Fleet::load(&alone(layout)));
    let Some(personal) = personal.filter(|it| it.store.exists()) else {
        return Ok(validate(
            context,
            edit(&Fleet::load_with(context, names), names, None)?,
            Actor::Person,
        ));
    };
    personal.store.expect_sound()?;

    // A record may lead to a file that no search finds.
    let recorded =
        personal.agents.iter().filter(|it| it.assignment.is_some() && it.scope == Scope::Elsewhere);
    let mut files = crate::fleet::files_among(context, names);
    files.extend(recorded.filter_map(|agent| agent.path.clone()));
    let project = Fleet::of(Snapshot::read(context, files));
    let adoption = validate(context, edit(&project, names, Some(&personal))?, Actor::Person);

    let moved = adoption.detail.agents.iter().filter_map(|it| personal.get(it.moved.as_ref()?));
    let leaving: Vec<&Agent> = moved.filter(|agent| !serves_other_projects(agent)).collect();
    if leaving.is_empty() {
        return Ok(adoption);
    }
    let removal = validate(personal.context(), removal(&personal, &leaving)?, Actor::Person);
    Ok(removal.joined(adoption, |(), adoption| adoption))
}

pub fn ignored(context: &Context) -> Option<Finding> {
    let Layout { dir, assignments, project, .. } = &context.layout;
    let is_ignored = WorkTree::above(&project.as_ref()?.path).ok()?.ignores(assignments);
    is_ignored.then(|| Finding::new(IGNORED, "git ignores the project's store").in_file(dir))
}

fn serves_other_projects(agent: &Agent) -> bool {
    let target = agent.assignment.as_ref().map(|record| &record.target);
    matches!(target, Some(Target::File(text)) if text.starts_with("{root}"))
}

fn removal<'a>(personal: &'a Fleet, agents: &[&Agent]) -> Result<Edit<'a>, Finding> {
    let positions = agents.iter().filter_map(|agent| records::position(agent));
    let (store, _) =
        records::edited(personal, &positions.map(RecordEdit::Remove).collect::<Vec<_>>())?;
    let mut edit = Edit::new(personal, "move to the project", Inputs::Records).with_store(store)?;
    agents.iter().for_each(|agent| edit.push(agent, Action::Forget, Asked::default()));
    Ok(edit.titled(words::some_of(agents.iter().map(|agent| &agent.id), 3)))
}

/// An agent that is new to the project's store, as the personal store has it.
#[derive(Clone, Copy)]
pub struct PersonalRecord<'a> {
    fleet: &'a Fleet,
    pub agent: &'a Agent,
}

impl<'a> PersonalRecord<'a> {
    pub fn of(personal: Option<&'a Fleet>, agent: &Agent) -> Option<Self> {
        let fleet = personal.filter(|_| agent.assignment.is_none())?;
        Some(Self { fleet, agent: fleet.get(&agent.key()).filter(|it| it.assignment.is_some())? })
    }

    /// The lists of its record, with the groups that they name copied into the project's store.
    pub fn lists(
        self,
        copier: &mut Copier<'_>,
        id: &crate::model::AgentId,
    ) -> Result<Lists, Finding> {
        let lists = self.agent.assignment.as_deref().map(Lists::of).unwrap_or_default();
        let groups = copier.copy(Some(id), &lists.groups)?;
        if lists.max_tier.is_some() {
            copier.copy_tiers(id, &lists.groups)?;
        }
        Ok(Lists { groups, except: copier.copy(Some(id), &lists.except)?, ..lists })
    }

    /// A file that has drifted must not become its baseline or its approval.
    pub fn action(self) -> Action {
        let Self { fleet, agent } = self;
        if agent.intent() == agent.tools() {
            return Action::Save;
        }
        let approval = fleet.snapshot.approval(agent).map(|approval| approval.tools);
        Action::Inherit { baseline: agent.saved().cloned(), approval }
    }
}

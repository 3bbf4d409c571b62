//! One agent of an edit, with the lists that result from its action.

use super::edit::AgentEdit;
use super::edit::NewTools;
use super::row::StepsUp;
use super::{Action, Asked, Edit, Row};
use crate::doctor;
use crate::fleet::{Agent, Fleet, Status};
use crate::hosts::spelling::Viewpoint;
use crate::model::{Memo, ToolId, ToolSet, Tools};

/// By all that they depend on: how ids are read, the old and the new list, and the renamed ids.
pub type KnownSteps = Memo<([Viewpoint; 2], Option<(Tools, Tools)>, ToolSet), StepsUp>;

pub struct Target<'a> {
    pub before: &'a Agent,
    /// The same as `before` if the edit leaves no such agent.
    pub after: &'a Agent,
    pub action: &'a Action,
    pub asked: &'a Asked,
    pub named: bool,
    pub new: NewTools,
}

impl<'a> Target<'a> {
    pub fn of<T>(edit: &'a Edit<'_, T>, of_agent: &'a AgentEdit) -> Option<Self> {
        let AgentEdit { key, action, asked, named } = of_agent;
        let before = edit.before.get(key).or_else(|| edit.after().get(key))?;
        let after = edit.after().get(key).unwrap_or(before);
        let only_file = |file| NewTools { file, ..NewTools::default() };
        let new = match action {
            Action::Show | Action::Forget => NewTools::default(),
            Action::Assign => NewTools::all(after.intent()),
            Action::Save => NewTools { file: None, ..NewTools::all(after.tools()) },
            Action::Heal => only_file(edit.before.snapshot.approval(before).map(|it| it.tools)),
            Action::Restore(tools) => NewTools::all(Some(tools)),
            Action::Revert(_, tools) => only_file(Some(tools.clone())),
            Action::Inherit { baseline, approval } => {
                NewTools { file: None, baseline: baseline.clone(), approval: approval.clone() }
            }
            Action::Carry(new) => new.clone(),
        };
        Some(Self { before, after, action, asked, named: *named, new })
    }

    /// Each list that changes, as it was and as it will be. The intent comes first.
    pub fn changes(&self, fleet: &Fleet) -> Vec<(Option<Tools>, &Tools)> {
        let Self { before, after, new, .. } = self;
        let lists = [
            after.intent().map(|new| (self.old_intent().cloned(), new)),
            new.file.as_ref().map(|new| (before.tools().cloned(), new)),
            new.baseline.as_ref().map(|new| (before.saved().cloned(), new)),
            new.approval
                .as_ref()
                .map(|new| (fleet.snapshot.approval(before).map(|it| it.tools), new)),
        ];
        lists.into_iter().flatten().filter(|(old, new)| old.as_ref() != Some(new)).collect()
    }

    /// The new names of those of `ids` that are renamed. They are no gain, unless their tier rises.
    pub fn new_names(&self, before: &Fleet, after: &Fleet, ids: &ToolSet) -> ToolSet {
        let keeps_tier =
            |from, to| match (before.tier_of(self.before, from), after.tier_of(self.after, to)) {
                (Some(was), Some(is)) => is <= was,
                (was, is) => was == is,
            };
        let renamed = self
            .asked
            .renamed
            .iter()
            .filter(|(from, to)| ids.contains(from) && keeps_tier(from, to));
        renamed.map(|(_, to)| to.clone()).collect()
    }

    /// The intent before the edit. For an agent that is being adopted, that is its file's list.
    pub fn old_intent(&self) -> Option<&'a Tools> {
        if self.before.assignment.is_some() { self.before.intent() } else { self.before.tools() }
    }

    /// Whether it goes back to a list that the user had, which the later stages never block.
    pub fn goes_back(&self) -> bool {
        matches!(self.action, Action::Heal | Action::Restore(_) | Action::Revert(..))
    }

    /// The agent as the doctor's stages check it. `None` if its file is neither written nor asked about.
    pub fn for_stages(&self) -> Option<doctor::WriteTarget<'a>> {
        match self.action {
            Action::Show | Action::Forget => None,
            Action::Carry(_) if self.new.file.is_none() && !self.named => None,
            action => Some(doctor::WriteTarget {
                agent: self.after,
                after: self.new.file.clone(),
                named: self.named,
                uses_intent: matches!(action, Action::Assign),
            }),
        }
    }

    pub fn row(&self, before: &Fleet, after: &Fleet, known: &KnownSteps) -> Option<Row> {
        let (agent, file) = (self.after, self.new.file.as_ref());
        let row = match self.action {
            Action::Forget => return None,
            Action::Carry(_) if file.is_none() && !self.named => return None,
            Action::Carry(_) | Action::Save | Action::Inherit { .. } => {
                Row::new(agent, file.or(agent.tools()))
            }
            Action::Revert(..) => Row { status: Status::OutOfSync, ..Row::new(agent, file) },
            _ => Row::new(agent, file),
        };
        if row.delta.added.is_empty() {
            return Some(row);
        }
        let listed = agent.tools().and_then(Tools::listed);
        let renamed = listed.map(|ids| self.new_names(before, after, ids)).unwrap_or_default();
        // After a rename, only the old store knows the tier of an old name.
        let tier_of =
            |id: &ToolId| after.tier_of(agent, id).or_else(|| before.tier_of(self.before, id));
        let viewpoints = [self.before, agent].map(|it| it.speller().viewpoint());
        let steps_up = known.get_or((viewpoints, row.tools.clone(), renamed.clone()), || {
            row.find_steps_up(agent, |id| tier_of(id).filter(|_| !renamed.contains(id)))
        });
        Some(Row { steps_up, ..row })
    }
}

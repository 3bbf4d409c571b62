//! The agents that an edit of a group reaches.

use crate::fleet::{Agent, Fleet};
use crate::model::{AgentId, Delta, Groups, LeafSet, ToolSet, Tools};
use crate::plan::{Asked, Edit, Mapping};

/// The agents that gain what joins the group `name`, which need not exist yet.
pub fn of(fleet: &Fleet, name: &str) -> Vec<AgentId> {
    let groups = fleet.store.groups();
    let holds = |agent: &&Agent| {
        let by_intent = agent.assignment.as_ref().is_some_and(|record| {
            !record.unrestricted
                && reaches(groups, record.groups.iter().map(|it| &**it), name)
                && !reaches(groups, record.except.iter().map(|it| &**it), name)
        });
        // With deployed toolsets, VS Code expands a group that a file names.
        let written = [agent.tools(), agent.intent()].into_iter().flatten();
        by_intent
            || reaches(groups, written.filter_map(Tools::listed).flatten().map(|it| &**it), name)
    };
    fleet.agents.iter().filter(holds).map(|agent| agent.id.clone()).collect()
}

fn reaches<'a>(
    groups: &Groups,
    entries: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> bool {
    let mut members = groups.reached_from(entries.clone()).into_iter().flat_map(|it| &it.members);
    entries.into_iter().any(|entry| entry == name) || members.any(|member| **member == *name)
}

/// Applies each agent's change of intent to its other lists. Only `placed` may be gained.
pub fn carry(edit: &mut Edit<'_>, placed: &LeafSet) {
    edit.carry(|before, after| mapping(before, after, placed));
}

pub fn mapping(
    before: &Agent,
    after: &Agent,
    placed: &LeafSet,
) -> Option<Mapping<impl Fn(&ToolSet) -> ToolSet + use<>>> {
    let intent = after.intent().filter(|&intent| Some(intent) != before.intent())?;
    let granted = after.speller().translate(placed).tools;
    let Delta { added, removed, .. } = match before.intent() {
        Some(old) => Delta::between(old, intent),
        // Its intent named a group that exists only now.
        None => Delta {
            added: intent.listed()?.iter().filter(|id| granted.contains(id)).cloned().collect(),
            ..Delta::default()
        },
    };
    let map = move |ids: &ToolSet| ids.without(&removed).with(&added);
    Some(Mapping { asked: Asked { granted, ..Asked::default() }, map })
}

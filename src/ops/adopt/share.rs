//! New groups for the leaves that several agents have in common.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Adoptee;
use super::group_name::name_for;
use super::names::Taken;
use crate::fleet::Fleet;
use crate::model::{AgentId, Groups, LeafSet, ServerTool, words};
use crate::store::toolsets::GroupEdit;

/// Fewer leaves read better in the record itself.
const FEWEST_LEAVES: usize = 3;
/// Two agents may be alike by chance, and a group would tie them together.
const FEWEST_USERS: usize = 3;

pub struct SharedGroup {
    pub name: String,
    pub leaves: LeafSet,
    pub users: Vec<AgentId>,
}

/// Moves a set of single leaves into a group, where it is at least half the record of several new agents.
pub fn share(fleet: &Fleet, groups: &Groups, adoptees: &mut [Adoptee]) -> Vec<SharedGroup> {
    let is_single = |entry: &str| groups.get(entry).is_none() && ServerTool::parse(entry).is_some();
    let mut sharers: HashMap<LeafSet, Vec<usize>> = HashMap::new();
    for (at, Adoptee { lists, .. }) in
        adoptees.iter().enumerate().filter(|(_, it)| it.is_new && it.moved.is_none())
    {
        let leaves: LeafSet =
            lists.groups.iter().map(String::as_str).filter(|it| is_single(it)).collect();
        if leaves.len() >= FEWEST_LEAVES
            && 2 * leaves.len() >= lists.groups.len() + lists.keep.len()
        {
            sharers.entry(leaves).or_default().push(at);
        }
    }
    let mut sets: Vec<_> =
        sharers.into_iter().filter(|(_, users)| users.len() >= FEWEST_USERS).collect();
    sets.sort_by_key(|(_, users)| (Reverse(users.len()), users[0]));

    // A group would also win over a bare name that is spelled like it.
    let mut taken = Taken::default();
    let words = groups.iter().flat_map(|group| group.members.iter().chain([&group.name]));
    words.for_each(|word| _ = taken.take(word));
    let entries = adoptees.iter().flat_map(|it| it.lists.groups.iter().chain(&it.lists.keep));
    entries.for_each(|entry| _ = taken.take(entry));
    let mut shared = Vec::new();
    for (leaves, positions) in sets {
        let users: Vec<_> = positions.iter().map(|&at| adoptees[at].id.clone()).collect();
        let name = name_for(fleet, &leaves, &users, &mut taken);
        for at in positions {
            let entries = &mut adoptees[at].lists.groups;
            entries.retain(|entry| !is_single(entry));
            entries
                .insert(entries.partition_point(|entry| groups.get(entry).is_some()), name.clone());
        }
        shared.push(SharedGroup { name, leaves, users });
    }
    shared
}

impl SharedGroup {
    pub(super) fn edit(&self) -> GroupEdit {
        GroupEdit::Add {
            name: self.name.clone(),
            description: Some(format!("Adopted from {}", words::some_of(&self.users, 3))),
            members: self.leaves.iter().map(ToString::to_string).collect(),
        }
    }
}

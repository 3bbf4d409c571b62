//! New groups for the leaves that several agents have in common.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::Adoptee;
use super::names::{Taken, slug};
use crate::model::{AgentId, Groups, LeafSet, ServerTool, words};
use crate::store::toolsets::GroupEdit;

/// Fewer leaves read better in the record itself.
const FEWEST_LEAVES: usize = 3;

pub struct SharedGroup {
    pub name: String,
    pub leaves: LeafSet,
    pub users: Vec<AgentId>,
}

/// Moves each set of single leaves that several new agents have into a group.
pub fn share(groups: &Groups, adoptees: &mut [Adoptee]) -> Vec<SharedGroup> {
    let is_single = |entry: &str| groups.get(entry).is_none() && ServerTool::parse(entry).is_some();
    let mut sharers: HashMap<LeafSet, Vec<usize>> = HashMap::new();
    for (at, adoptee) in
        adoptees.iter().enumerate().filter(|(_, it)| it.is_new && it.moved.is_none())
    {
        let entries = adoptee.lists.groups.iter().map(String::as_str);
        sharers.entry(entries.filter(|entry| is_single(entry)).collect()).or_default().push(at);
    }
    let mut sets: Vec<_> = (sharers.into_iter())
        .filter(|(leaves, users)| leaves.len() >= FEWEST_LEAVES && users.len() > 1)
        .collect();
    sets.sort_by_key(|(_, users)| (Reverse(users.len()), users[0]));

    // A group would also win over a bare name that is spelled like it.
    let mut taken = Taken::default();
    let words = groups.iter().flat_map(|group| group.members.iter().chain([&group.name]));
    words.for_each(|word| _ = taken.take(word));
    let mut shared = Vec::new();
    for (leaves, users) in sets {
        let stem = name_for(&leaves);
        let name = if taken.take(&stem) { stem } else { taken.numbered(&format!("{stem}_")) };
        for &at in &users {
            let entries = &mut adoptees[at].lists.groups;
            entries.retain(|entry| !is_single(entry));
            entries
                .insert(entries.partition_point(|entry| groups.get(entry).is_some()), name.clone());
        }
        let users = users.iter().map(|&at| adoptees[at].id.clone()).collect();
        shared.push(SharedGroup { name, leaves, users });
    }
    shared
}

/// After the servers that give most of the leaves. The prefix claims no tier, since nobody has judged one.
fn name_for(leaves: &LeafSet) -> String {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for leaf in leaves.iter().filter_map(|id| id.server_tool()) {
        let server = leaf.server.rsplit(['/', '.']).next().unwrap_or(leaf.server);
        *counts.entry(slug(server, '-')).or_default() += 1;
    }
    let mut servers: Vec<_> = counts.into_iter().filter(|(name, _)| !name.is_empty()).collect();
    servers.sort_by_key(|(_, count)| Reverse(*count));
    servers.iter().take(4).fold("shared".to_owned(), |name, (server, _)| format!("{name}_{server}"))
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

//! What an agent can really use: its `tools:`, less its `disallowedTools`.

use std::sync::OnceLock;

use super::{Speller, ToolIndex};
use crate::model::{Leaf, ToolId, Tools};

/// A shorter list is quicker to search than to index.
const SHORTEST_INDEXED: usize = 64;

pub struct Access<'a> {
    speller: Speller<'a>,
    tools: Tools,
    disallowed: Vec<ToolId>,
    index: OnceLock<ToolIndex<ToolId>>,
}

impl<'a> Access<'a> {
    pub fn new(speller: Speller<'a>, tools: &Tools, disallowed: &[ToolId]) -> Self {
        let (tools, disallowed) = (tools.clone(), disallowed.to_vec());
        Self { speller, tools, disallowed, index: OnceLock::new() }
    }

    pub fn allows(&self, leaf: &Leaf) -> bool {
        let is_given = self.tools == Tools::All || !self.via(leaf).is_empty();
        is_given && self.denied_by(leaf).is_none()
    }

    /// Whether the list gives everything that `id` does.
    pub fn covers(&self, id: &ToolId) -> bool {
        if self.tools.listed().is_none_or(|ids| ids.contains(id)) {
            return true;
        }
        let speller = self.speller;
        let is_given = |leaf: &Leaf| {
            self.allows(leaf) || self.candidates(leaf).any(|id| speller.unfolds_to(id, leaf))
        };
        match speller.unfold(id) {
            Some(leaves) => leaves.iter().all(is_given),
            None => is_given(&speller.leaf_or_same(id)),
        }
    }

    /// The entries of `tools:` that give `leaf`, even if it is then denied. There are none if they
    /// give only a part of it, or if there is no key.
    pub fn via(&self, leaf: &Leaf) -> Vec<&ToolId> {
        let speller = self.speller;
        let via: Vec<_> = self.candidates(leaf).filter(|id| speller.grants(id, leaf)).collect();
        let is_given = |part| via.iter().any(|id| speller.host.interpret(speller, id).gives(part));
        if speller.parts_of(leaf).into_iter().all(is_given) { via } else { Vec::new() }
    }

    /// The entry of `disallowedTools` that takes `leaf` away, on a host that honours the key.
    pub fn denied_by(&self, leaf: &Leaf) -> Option<&ToolId> {
        self.disallowed.iter().find(|id| self.speller.host.denies(self.speller, id, leaf))
    }

    /// The entries of `tools:` that may have to do with `leaf`.
    pub fn candidates(&self, leaf: &Leaf) -> impl Iterator<Item = &ToolId> + use<'_> {
        let ids = self.tools.listed().map_or(&[][..], |ids| ids);
        let found = if ids.len() < SHORTEST_INDEXED {
            ids.iter().collect()
        } else {
            self.index.get_or_init(|| ToolIndex::of_ids(self.speller, ids)).for_leaf(leaf)
        };
        found.into_iter()
    }
}

//! Which leaves a list of ids covers, judged by the list alone.
//!
//! What a host really offers an agent is decided in [`crate::hosts::access`].

use std::sync::OnceLock;

use super::{Speller, ToolIndex};
use crate::model::{Leaf, ToolId, ToolSet, Tools};

/// A shorter list is quicker to search than to index.
const SHORTEST_INDEXED: usize = 64;

pub struct Coverage<'a> {
    speller: Speller<'a>,
    tools: Tools,
    index: OnceLock<ToolIndex<ToolId>>,
}

impl Speller<'_> {
    /// The ids of `new` that give something which `old` does not.
    pub fn beyond(self, old: &ToolSet, new: &ToolSet) -> ToolSet {
        let coverage = self.coverage(old);
        new.without(old).iter().filter(|id| !coverage.covers(id)).cloned().collect()
    }
}

impl<'a> Coverage<'a> {
    pub fn new(speller: Speller<'a>, tools: &Tools) -> Self {
        Self { speller, tools: tools.clone(), index: OnceLock::new() }
    }

    pub fn allows(&self, leaf: &Leaf) -> bool {
        self.tools == Tools::All || !self.via(leaf).is_empty()
    }

    /// Whether the list gives everything that `id` does.
    pub fn covers(&self, id: &ToolId) -> bool {
        if self.tools.listed().is_none_or(|ids| ids.contains(id)) {
            return true;
        }
        let speller = self.speller;
        if let Some((maps, ids)) = speller.host.rule_maps().zip(self.tools.listed()) {
            return maps.is_within(id, ids);
        }
        let is_given = |leaf: &Leaf| {
            self.allows(leaf) || self.candidates(leaf).any(|id| speller.unfolds_to(id, leaf))
        };
        match speller.unfold(id) {
            Some(leaves) => leaves.iter().all(is_given),
            None => is_given(&speller.leaf_or_same(id)),
        }
    }

    /// The entries of `tools:` that give `leaf`. There are none if they give only a part of it, or
    /// if there is no key.
    pub fn via(&self, leaf: &Leaf) -> Vec<&ToolId> {
        let speller = self.speller;
        let via: Vec<_> = self.candidates(leaf).filter(|id| speller.grants(id, leaf)).collect();
        let is_given = |part| via.iter().any(|id| speller.host.interpret(speller, id).gives(part));
        if speller.parts_of(leaf).into_iter().all(is_given) { via } else { Vec::new() }
    }

    /// The entries of `tools:` that might give `leaf`; a superset of [`Self::via`].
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

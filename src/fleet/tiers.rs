//! The tier of a tool.

use super::{Agent, Fleet, Held};
use crate::hosts;
use crate::hosts::runtime::KnownServer;
use crate::hosts::spelling::{Meaning, ToolIndex, store_catalogue};
use crate::mcp::classify::classify;
use crate::model::{Leaf, ServerTool, Tier, ToolId, ToolSet};
use crate::store::Store;

#[derive(Clone, Copy)]
pub(super) struct IdTier {
    tier: Option<Tier>,
    /// Several known tools have this spelling.
    is_shared: bool,
}

/// From the tiered groups that hold it, else from its roster or the catalogue of built-ins.
pub fn tier_in(store: &Store, leaf: &Leaf) -> Option<Tier> {
    store
        .groups()
        .tier_of(leaf)
        .or_else(|| tier_by_roster(store, leaf))
        .or_else(|| store_catalogue().get(leaf)?.tier())
}

fn tier_by_roster(store: &Store, leaf: &Leaf) -> Option<Tier> {
    let ServerTool { server, tool } = ServerTool::parse(leaf)?;
    let listed = store.rosters.get(server)?.tool(tool)?;
    Some(listed.tier.unwrap_or_else(|| classify(server, listed).tier))
}

impl Fleet {
    /// The tier by its roster alone, ignoring groups.
    pub fn tier_by_roster(&self, leaf: &Leaf) -> Option<Tier> {
        tier_by_roster(&self.store, leaf)
    }

    pub fn tier_of_leaf(&self, leaf: &Leaf) -> Option<Tier> {
        tier_in(&self.store, leaf)
    }

    /// Also for a built-in that only one host has.
    pub fn tier_in_any_host(&self, leaf: &Leaf) -> Option<Tier> {
        let builtin = || hosts::ALL.iter().filter_map(|it| it.catalogue().get(leaf)?.tier()).max();
        self.tier_of_leaf(leaf).or_else(builtin)
    }

    /// The tier of a tool as `agent`'s file spells it, if anything says. Of several tools that the
    /// host spells alike, the highest counts.
    pub fn tier_of(&self, agent: &Agent, id: &ToolId) -> Option<Tier> {
        self.id_tier(agent, id).tier
    }

    /// `agent` must belong to this fleet, since the cache key holds addresses from its speller.
    fn id_tier(&self, agent: &Agent, id: &ToolId) -> IdTier {
        let speller = agent.speller();
        self.id_tiers.get_or((speller.viewpoint(), id.clone()), || {
            let by_leaf = || self.tier_of_leaf(&speller.to_leaf(id)?);
            let own = self
                .store
                .groups()
                .tier_of(&id.verbatim())
                .or_else(by_leaf)
                .or_else(|| speller.tier(id));
            let known: Vec<_> = self.known_through(speller, id).map(|held| held.tier).collect();
            let is_one_tool = matches!(agent.host.interpret(speller, id), Meaning::McpTool { .. });
            IdTier {
                is_shared: is_one_tool && known.len() > 1,
                tier: known.into_iter().fold(own, Option::max),
            }
        })
    }

    /// The tools outside the intent of `agent` that come with one of `ids`, because its host spells
    /// them alike.
    pub fn spelled_alike(&self, agent: &Agent, ids: &ToolSet) -> Vec<(ToolId, Vec<Held>)> {
        let speller = agent.speller();
        let shared = self.shared_ids.get_or((speller.viewpoint(), ids.clone()), || {
            ids.iter().filter(|id| self.id_tier(agent, id).is_shared).cloned().collect()
        });
        let is_intended = |held: &Held| agent.leaves().is_some_and(|it| it.contains(&held.tool));
        let with_others = |id: &ToolId| {
            let (intended, others): (Vec<_>, _) =
                self.known_through(speller, id).partition(is_intended);
            (!intended.is_empty() && !others.is_empty()).then(|| (id.clone(), others))
        };
        shared.iter().filter_map(with_others).collect()
    }

    pub(super) fn known_leaves(&self) -> &ToolIndex<Leaf> {
        self.known_leaves.get_or_init(|| {
            let known = self.known_servers(None);
            ToolIndex::of_leaves(
                known.iter().flat_map(KnownServer::leaves).map(ServerTool::leaf).collect(),
            )
        })
    }
}

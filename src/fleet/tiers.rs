//! The tier of a tool, and every tool that an entry of `tools:` covers.

use super::{Agent, Fleet};
use crate::hosts::runtime::Known;
use crate::hosts::spelling::{Meaning, Speller, ToolIndex, Void, store_catalogue};
use crate::mcp::classify::classify;
use crate::model::{Leaf, ServerTool, Tier, ToolId, Tools};

/// One tool that an agent has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Held {
    /// `None` for a built-in, or where nothing tells.
    pub server: Option<String>,
    /// In the store's spelling. A wildcard stands for those of its tools that nobody has listed.
    pub tool: Leaf,
    pub tier: Option<Tier>,
}

#[derive(Clone, Copy)]
pub(super) struct IdTier {
    tier: Option<Tier>,
    /// Several known tools are spelled so.
    is_shared: bool,
}

impl Fleet {
    /// From the tiered groups that hold it, else from its roster or the catalogue of built-ins.
    pub fn tier_of_leaf(&self, leaf: &Leaf) -> Option<Tier> {
        let by_roster = || {
            let ServerTool { server, tool } = ServerTool::parse(leaf)?;
            let listed = self.store.rosters.get(server)?.tool(tool)?;
            Some(listed.tier.unwrap_or_else(|| classify(server, listed).tier))
        };
        self.store
            .groups()
            .tier_of(leaf)
            .or_else(by_roster)
            .or_else(|| store_catalogue().get(leaf)?.tier())
    }

    /// The tier of a tool as `agent`'s file spells it, if anything says. Of several tools that the
    /// host spells alike, the highest counts.
    pub fn tier_of(&self, agent: &Agent, id: &ToolId) -> Option<Tier> {
        self.id_tier(agent, id).tier
    }

    /// `agent` must be one of this fleet, whose addresses outlive the cache.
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

    /// The tools outside the intent of `agent` that come with `id` because its host spells them alike.
    pub fn spelled_alike(&self, agent: &Agent, id: &ToolId) -> Vec<Held> {
        if !self.id_tier(agent, id).is_shared {
            return Vec::new();
        }
        let (intended, others): (Vec<Held>, _) = (self.known_through(agent.speller(), id))
            .partition(|held| agent.leaves().is_some_and(|leaves| leaves.contains(&held.tool)));
        if intended.is_empty() { Vec::new() } else { others }
    }

    /// The MCP tools that groups name or rosters list, and that `id` gives.
    fn known_through(&self, speller: Speller<'_>, id: &ToolId) -> impl Iterator<Item = Held> {
        let is_builtin = speller.host.interpret(speller, id).name().is_some();
        let leaves = if is_builtin { &[] } else { self.known_leaves().for_id(speller, id) };
        leaves.iter().filter(move |leaf| speller.grants(id, leaf)).map(|leaf| self.hold(leaf))
    }

    /// Everything that `tools` gives an agent, before any `disallowedTools`.
    pub fn held(&self, speller: Speller<'_>, tools: &Tools) -> Vec<Held> {
        let mut held: Vec<Held> = match tools {
            Tools::All => self.everything(speller),
            Tools::Only(ids) => ids.iter().flat_map(|id| self.covered_by(speller, id)).collect(),
        };
        held.sort();
        held.dedup();
        held
    }

    /// The tools that one entry gives, as far as the store and the catalogues know them.
    pub fn covered_by(&self, speller: Speller<'_>, id: &ToolId) -> Vec<Held> {
        let known = || self.known_through(speller, id);
        let meaning = speller.host.interpret(speller, id);
        if let Some(entries) = speller.unfold(id) {
            return entries.iter().map(|entry| self.hold_builtin(speller, entry)).collect();
        }
        match meaning {
            Meaning::Builtin(name) | Meaning::Legacy(name) | Meaning::Pattern(name) => {
                name.tools().map(|tool| self.hold_builtin(speller, &tool.leaf())).collect()
            }
            Meaning::Everything => self.everything(speller),
            // It is nothing to VS Code, but every tool to Copilot CLI, which reads the same folders.
            _ if id.as_str() == "*" => self.everything(speller),
            Meaning::Server(server) => {
                let rest = self.unlisted_rest(server.key().unwrap_or(server.written));
                known().chain(rest).collect()
            }
            Meaning::McpTool { .. } | Meaning::Bare | Meaning::Extension => {
                let known: Vec<Held> = known().collect();
                if known.is_empty() { vec![self.hold(&speller.leaf_or_same(id))] } else { known }
            }
            // A name that no catalogue has may be newer than ours.
            Meaning::Nothing(Void::Unknown | Void::ForAnotherReader) => {
                vec![self.hold(&id.verbatim())]
            }
            Meaning::Nothing(_) => Vec::new(),
        }
    }

    fn everything(&self, speller: Speller<'_>) -> Vec<Held> {
        let builtins = speller.host.catalogue().names().flat_map(|name| name.tools());
        let is_configured = |leaf: &&Leaf| {
            leaf.server_tool()
                .is_some_and(|leaf| speller.servers.iter().any(|server| server.key == leaf.server))
        };
        (builtins.map(|tool| self.hold_builtin(speller, &tool.leaf())))
            .chain(
                self.known_leaves()
                    .leaves()
                    .iter()
                    .filter(is_configured)
                    .map(|leaf| self.hold(leaf)),
            )
            .chain(speller.servers.iter().filter_map(|server| self.unlisted_rest(&server.key)))
            .collect()
    }

    /// Without a roster, a server may have any tool besides those that groups name.
    fn unlisted_rest(&self, server: &str) -> Option<Held> {
        let rest = || Held {
            server: Some(server.to_owned()),
            tool: format!("{server}/*").into(),
            tier: None,
        };
        self.store.rosters.get(server).is_none().then(rest)
    }

    pub fn hold(&self, leaf: &Leaf) -> Held {
        let server = leaf
            .server_tool()
            .filter(|_| store_catalogue().get(leaf).is_none())
            .map(|leaf| leaf.server.to_owned());
        Held { server, tool: leaf.clone(), tier: self.tier_of_leaf(leaf) }
    }

    fn hold_builtin(&self, speller: Speller<'_>, leaf: &Leaf) -> Held {
        Held {
            server: None,
            tool: leaf.clone(),
            tier: self.tier_of_leaf(leaf).or_else(|| speller.tier(leaf)),
        }
    }

    fn known_leaves(&self) -> &ToolIndex<Leaf> {
        self.known_leaves.get_or_init(|| {
            let known = self.known_servers(None);
            ToolIndex::of_leaves(
                known.iter().flat_map(Known::leaves).map(ServerTool::leaf).collect(),
            )
        })
    }
}

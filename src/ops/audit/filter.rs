//! Who has this tool, and who has one of this tier.

use std::collections::HashMap;

use rayon::prelude::*;

use super::holdings::Holdings;
use crate::fleet::{Agent, Fleet, Held};
use crate::hosts::runtime::ToolName;
use crate::model::codes::why::UNKNOWN_TOOL;
use crate::model::{Finding, Leaf, LeafSet, ServerTool, Tier, ToolId, Tools};

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// In any spelling, or a group, or `server/*`.
    pub tool: Option<String>,
    /// This tier or a higher one.
    pub tier: Option<Tier>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.tool.is_none() && self.tier.is_none()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Yes,
    /// It depends on a tier that is unknown, or on a file that cannot be read.
    Perhaps,
    No,
}

pub struct Sieve<'a> {
    fleet: &'a Fleet,
    filter: &'a Filter,
    /// What the tool's name means to an agent that does not know it.
    leaves: LeafSet,
}

impl<'a> Sieve<'a> {
    /// One for each of `fleets`. It is enough that one of them knows the tool.
    pub fn all(fleets: &'a [Fleet], filter: &'a Filter) -> Result<Vec<Self>, Finding> {
        let sieves: Vec<_> = fleets.iter().map(|fleet| Self::new(fleet, filter)).collect();
        let any: LeafSet = sieves.iter().flat_map(|it| &it.leaves).cloned().collect();
        if let Some(name) = filter.tool.as_ref().filter(|_| any.is_empty()) {
            let finding = Finding::new(UNKNOWN_TOOL, format!("no known tool is called `{name}`"));
            return Err(finding.named(name).with_remedy("write it as `server/tool`"));
        }
        let informed =
            |it: Self| if it.leaves.is_empty() { Self { leaves: any.clone(), ..it } } else { it };
        Ok(sieves.into_iter().map(informed).collect())
    }

    fn new(fleet: &'a Fleet, filter: &'a Filter) -> Self {
        let Some(name) = filter.tool.as_deref() else {
            return Self { fleet, filter, leaves: LeafSet::default() };
        };
        let mut leaves = fleet.leaves_named(None, name);
        if leaves.is_empty() {
            leaves = fleet.store.groups().tools_of(name).map(|it| it.to_vec()).unwrap_or_default();
        }
        if leaves.is_empty() {
            let in_file = |agent: &Agent| {
                let listed = agent.tools().and_then(Tools::listed).into_iter().flatten();
                let own = listed.filter(|id| id.as_str() == name).map(ToolId::verbatim);
                [fleet.leaves_named(Some(agent), name), own.collect()].concat()
            };
            leaves = fleet.agents.par_iter().flat_map_iter(in_file).collect();
        }
        Self { fleet, filter, leaves: leaves.into_iter().collect() }
    }

    /// Whether `agent` passes, and the tools on which that rests.
    pub fn judge(&self, agent: &Agent, holdings: &Holdings) -> (Match, Vec<Held>) {
        if self.filter.is_empty() {
            return (Match::Yes, Vec::new());
        }
        if holdings.accesses.is_empty() {
            return (Match::Perhaps, Vec::new());
        }
        let asked = match &self.filter.tool {
            Some(name) => self.named(agent, holdings, name),
            None => [&holdings.held[..], &holdings.held_elsewhere].concat(),
        };
        let (sure, mut others): (Vec<_>, Vec<_>) =
            asked.into_iter().partition(|held| held.tier >= self.filter.tier);
        others.retain(|held| held.tier.is_none());
        if !sure.is_empty() || (holdings.is_unrestricted && self.filter.tool.is_none()) {
            (Match::Yes, sure)
        } else {
            (if others.is_empty() { Match::No } else { Match::Perhaps }, others)
        }
    }

    /// The tools of `agent` that `name` stands for.
    fn named(&self, agent: &Agent, holdings: &Holdings, name: &str) -> Vec<Held> {
        if let Some(ServerTool { server, tool: "*" }) = ServerTool::parse(name) {
            let of_server = |held: &&Held| held.tool.server_and_name().0 == Some(server);
            return holdings.held.iter().filter(of_server).cloned().collect();
        }
        let (own, speller) = (self.fleet.leaves_named(Some(agent), name), agent.speller());
        let leaves: &[Leaf] = if own.is_empty() { &self.leaves } else { &own };
        let by_leaf: HashMap<&Leaf, &Held> =
            holdings.held.iter().chain(&holdings.held_elsewhere).map(|it| (&it.tool, it)).collect();
        let find = |leaf: &Leaf| {
            if let Some(&held) = by_leaf.get(leaf) {
                return Some(held.clone());
            }
            holdings.accesses.iter().any(|access| self.fleet.holds(access, leaf)).then(|| {
                let held = self.fleet.hold(leaf);
                Held { tier: held.tier.or_else(|| speller.tier(leaf)), ..held }
            })
        };
        leaves.iter().filter_map(find).collect()
    }
}

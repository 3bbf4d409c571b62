//! What an agent holds now, in the hosts that count for it.

use std::collections::HashMap;

use super::Reach;
use crate::fleet::{Agent, Fleet, Held};
use crate::hosts::access::{Access, Tool};
use crate::hosts::{self, Host};
use crate::model::codes::file::ENCODING;
use crate::model::codes::header::TOOLS_LOST;
use crate::model::{Finding, Leaf, ServerTool, Tier};

/// Stands in for a tool or a server that nothing names. No host respells it.
pub const UNNAMED: &str = "unnamedtool";

#[derive(Default)]
pub struct Holdings<'a> {
    /// Empty when nothing tells what the file lists.
    pub accesses: Vec<Access<'a>>,
    pub held: Vec<Held>,
    pub is_unrestricted: bool,
    /// The other hosts that load the file and give a higher tier.
    pub elsewhere: Vec<(&'static dyn Host, Tier)>,
    /// The tools behind that, unless the host gives all.
    pub held_elsewhere: Vec<Held>,
    /// Why the file cannot be read, or does not mean what it says.
    pub fault: Option<Finding>,
}

impl<'a> Holdings<'a> {
    pub fn of(fleet: &'a Fleet, agent: &'a Agent) -> Self {
        let mut holdings = Self {
            fault: agent.file.fault().filter(|_| !agent.is_inline()).cloned(),
            ..Self::default()
        };
        let is_loaded = |text| agent.reading(agent.host, text).is_loaded();
        let is_text = agent.file.fault().is_none_or(|fault| fault.code != ENCODING);
        if agent.readable().is_none() && !(is_text && agent.file.text().is_some_and(is_loaded)) {
            return holdings;
        }
        let Some(text) = agent.file.text() else { return holdings };
        holdings.count(fleet, agent, fleet.counted_accesses(agent, text, agent.host));
        let (has_list, is_absent) = (!holdings.is_unrestricted, agent.place(agent.host).is_none());
        // With no list, another key may still withhold tools, which a guest may not read.
        let withholds = !has_list && !holdings.accesses.iter().any(Access::has_every_tool);
        let mut guests: Vec<_> = agent.guests().collect();
        if guests.is_empty() && is_absent && agent.host.shares_files() {
            guests.push(hosts::DEFAULT);
        }
        let (mut opened, mut others) = (Vec::new(), Vec::new());
        for guest in guests {
            let accesses = fleet.counted_accesses(agent, text, guest);
            let is_spelled_for = agent.host.shares_files() && guest == hosts::DEFAULT;
            let opens_all = (has_list && accesses.iter().any(|it| it.list().is_none()))
                || (withholds && accesses.iter().any(Access::has_every_tool));
            opened.extend(opens_all.then_some((guest, Tier::Delete)));
            if is_spelled_for || opens_all || is_absent {
                holdings.count(fleet, agent, accesses);
            } else if has_list {
                others.push((guest, fleet.held_in_any(agent, &accesses)));
            }
        }
        holdings.held.sort();
        holdings.held.dedup();
        let highest = holdings.reach().highest;
        holdings.elsewhere = opened;
        for (guest, mut held) in others {
            held.retain(|it| it.tier > highest);
            holdings.elsewhere.extend(Reach::of(&held).highest.map(|tier| (guest, tier)));
            holdings.held_elsewhere.append(&mut held);
        }
        holdings
    }

    fn count(&mut self, fleet: &'a Fleet, agent: &'a Agent, accesses: Vec<Access<'a>>) {
        for access in accesses {
            let mut held = fleet.held(agent, &access);
            // A bare word that means nothing to a guest is its owner's name for something.
            held.retain(|it| {
                access.host == agent.host || it.tier.is_some() || it.tool.contains('/')
            });
            self.held.append(&mut held);
            self.is_unrestricted |= access.list().is_none();
            let loss =
                access.loss.as_ref().map(|loss| loss.finding(TOOLS_LOST, "").about(&agent.id));
            self.fault = self.fault.take().or(loss);
            self.accesses.push(access);
        }
    }

    /// Those of `leaves` that it has. Beyond [`Self::held`], a wildcard or a missing list also gives
    /// tools that the store does not know.
    pub fn among<'l>(
        &self,
        fleet: &Fleet,
        agent: &Agent,
        leaves: impl IntoIterator<Item = &'l Leaf>,
    ) -> Vec<Held> {
        let by_leaf: HashMap<&Leaf, &Held> =
            self.held.iter().chain(&self.held_elsewhere).map(|it| (&it.tool, it)).collect();
        let find = |leaf: &Leaf| {
            if let Some(&held) = by_leaf.get(leaf) {
                return Some(held.clone());
            }
            if let Some(server) = leaf.strip_suffix("/*") {
                let has_more = fleet.store.rosters.get(server).is_none();
                return (has_more && self.permits(fleet, &unnamed_of(server))).then(|| Held {
                    server: Some(server.into()),
                    tool: leaf.clone(),
                    tier: None,
                });
            }
            self.permits(fleet, leaf).then(|| {
                let held = fleet.hold(leaf);
                Held { tier: held.tier.or_else(|| agent.speller().tier(leaf)), ..held }
            })
        };
        leaves.into_iter().filter_map(find).collect()
    }

    pub fn permits(&self, fleet: &Fleet, leaf: &Leaf) -> bool {
        // Even with no list, a host does not give the built-in of another.
        let is_foreign = |access: &Access<'_>| {
            is_builtin(leaf) && matches!(access.tools(leaf)[..], [Tool::Other(_)])
        };
        self.accesses.iter().any(|access| !is_foreign(access) && fleet.holds(access, leaf))
    }

    pub fn reach(&self) -> Reach {
        if self.accesses.is_empty() {
            Reach::UNTOLD
        } else if self.is_unrestricted {
            // It also gets whatever is installed next.
            Reach { highest: Some(Tier::Delete), ..Reach::of(&self.held) }
        } else {
            Reach::of(&self.held)
        }
    }
}

pub fn is_builtin(leaf: &Leaf) -> bool {
    hosts::ALL.iter().any(|host| host.catalogue().working(leaf).is_some())
}

/// A tool of `server` that nothing names.
pub fn unnamed_of(server: &str) -> Leaf {
    ServerTool { server, tool: UNNAMED }.leaf()
}

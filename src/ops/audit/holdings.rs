//! What an agent holds now, in the hosts that count for it.

use super::Reach;
use crate::fleet::{Agent, Fleet, Held};
use crate::hosts::access::{Access, Role, Usable};
use crate::hosts::{self, Host};
use crate::model::codes::file::ENCODING;
use crate::model::codes::header::TOOLS_LOST;
use crate::model::{Finding, Tier};

#[derive(Default)]
pub struct Holdings<'a> {
    /// Empty when nothing tells what the file lists.
    pub accesses: Vec<Access<'a>>,
    pub held: Vec<Held>,
    pub is_unrestricted: bool,
    /// The other hosts that load the file and give a higher tier.
    pub elsewhere: Vec<(&'static dyn Host, Tier)>,
    /// Why the file cannot be read, or does not mean what it says.
    pub fault: Option<Finding>,
}

impl<'a> Holdings<'a> {
    pub fn of(fleet: &'a Fleet, agent: &'a Agent) -> Self {
        let mut holdings = Self { fault: agent.file.fault().cloned(), ..Self::default() };
        let is_loaded = |text| agent.reading(agent.host, text).is_loaded();
        let is_text = agent.file.fault().is_none_or(|fault| fault.code != ENCODING);
        if agent.readable().is_none() && !(is_text && agent.file.text().is_some_and(is_loaded)) {
            return holdings;
        }
        holdings.count(fleet, agent, agent.host);
        let (has_list, is_absent) = (!holdings.is_unrestricted, agent.place(agent.host).is_none());
        let mut guests: Vec<_> = agent.guests().collect();
        if guests.is_empty() && is_absent && agent.host.shares_files() {
            guests.push(hosts::DEFAULT);
        }
        let mut others = Vec::new();
        for guest in guests {
            let access = fleet.access(agent, guest, Role::Main);
            let is_spelled_for = agent.host.shares_files() && guest.id() == hosts::DEFAULT.id();
            let opens_all = has_list && access.list().is_none() && access.runs != Usable::No;
            if is_spelled_for || opens_all || is_absent {
                holdings.count(fleet, agent, guest);
            } else if access.runs != Usable::No && has_list {
                others.extend(
                    fleet
                        .held(agent, &access)
                        .iter()
                        .filter_map(|it| it.tier)
                        .max()
                        .map(|it| (guest, it)),
                );
            }
        }
        holdings.held.sort();
        holdings.held.dedup();
        let highest = holdings.reach().highest;
        others.retain(|(_, tier)| Some(*tier) > highest);
        Self { elsewhere: others, ..holdings }
    }

    /// Takes in what `host` gives in each role in which it would run the agent.
    fn count(&mut self, fleet: &'a Fleet, agent: &'a Agent, host: &'static dyn Host) {
        let mut accesses = Vec::from(Role::ALL.map(|role| fleet.access(agent, host, role)));
        let best = accesses.iter().map(|access| access.runs).max();
        accesses.retain(|access| Some(access.runs) == best);
        for access in accesses {
            let mut held = fleet.held(agent, &access);
            // A bare word that means nothing to a guest is its owner's name for something.
            held.retain(|it| {
                host.id() == agent.host.id() || it.tier.is_some() || it.tool.contains('/')
            });
            self.held.append(&mut held);
            self.is_unrestricted |= access.list().is_none();
            let loss =
                access.loss.as_ref().map(|loss| loss.finding(TOOLS_LOST, "").about(&agent.id));
            self.fault = self.fault.take().or(loss);
            self.accesses.push(access);
        }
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

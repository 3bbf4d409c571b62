//! Who has this tool, and who has one of this tier.

use std::cell::LazyCell;
use std::collections::HashMap;

use rayon::prelude::*;

use super::glossary::Glossary;
use super::holdings::Holdings;
use crate::fleet::{Agent, Fleet, Held};
use crate::hosts::{self, HostId};
use crate::model::codes::why::UNKNOWN_TOOL;
use crate::model::{Finding, LeafSet, Tier};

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
    /// What the tool's name stands for to the agents of each host.
    leaves: HashMap<HostId, LeafSet>,
}

impl<'a> Sieve<'a> {
    /// One for each of `fleets`. It is enough that one of them knows the tool.
    pub fn all(fleets: &'a [Fleet], filter: &'a Filter) -> Result<Vec<Self>, Finding> {
        let mut sieves: Vec<_> =
            fleets.iter().map(|fleet| Self { fleet, filter, leaves: HashMap::new() }).collect();
        let Some(name) = &filter.tool else { return Ok(sieves) };
        let glossary = Glossary::of(fleets);
        let guessed = LazyCell::new(|| guess(fleets, &glossary, name));
        for sieve in &mut sieves {
            for &host in hosts::ALL {
                let leaves =
                    glossary.leaves(sieve.fleet, host, name).or_else(|| (*guessed).clone());
                sieve.leaves.insert(host.id(), leaves.ok_or_else(|| unknown(&glossary, name))?);
            }
        }
        Ok(sieves)
    }

    /// Whether `agent` passes, and the tools on which that rests. The page's `search.js`
    /// ends in the same steps.
    pub fn judge(&self, agent: &Agent, holdings: &Holdings) -> (Match, Vec<Held>) {
        if self.filter.is_empty() {
            return (Match::Yes, Vec::new());
        }
        if holdings.accesses.is_empty() {
            return (Match::Perhaps, Vec::new());
        }
        let asked = match self.leaves.get(&agent.host.id()) {
            Some(leaves) => holdings.among(self.fleet, agent, leaves),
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
}

/// For a name that the glossary lacks: one from a log, one in other letter case, or a new tool.
fn guess(fleets: &[Fleet], glossary: &Glossary, name: &str) -> Option<LeafSet> {
    let leaves: LeafSet = fleets.iter().flat_map(|fleet| fleet.leaves_named(None, name)).collect();
    if leaves.iter().any(|leaf| glossary.has_tool(leaf)) {
        return Some(leaves);
    }
    let by_files = || {
        let of = |fleet: &Fleet| -> Vec<_> {
            fleet.agents.par_iter().flat_map_iter(|it| fleet.leaves_named(Some(it), name)).collect()
        };
        fleets.iter().flat_map(of).collect()
    };
    let leaves = glossary.by_prefix(name).unwrap_or(leaves);
    Some(if leaves.is_empty() { by_files() } else { leaves }).filter(|it| !it.is_empty())
}

fn unknown(glossary: &Glossary, name: &str) -> Finding {
    let finding = Finding::new(UNKNOWN_TOOL, format!("no known tool is called `{name}`"));
    finding.named(name).with_remedy("write it as `server/tool`").suggesting(name, glossary.names())
}

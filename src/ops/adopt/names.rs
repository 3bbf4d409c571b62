//! Names that nothing else has: ids for namesakes, and names for new groups.

use std::collections::{HashMap, HashSet};

use crate::fleet::{Agent, Fleet};
use crate::hosts::Scope;

/// Names in use, whatever their case.
#[derive(Default)]
pub struct Taken {
    names: HashSet<String>,
    /// The last number tried after each stem.
    numbers: HashMap<String, usize>,
}

impl Taken {
    /// Whether `name` was still free.
    pub fn take(&mut self, name: &str) -> bool {
        self.names.insert(name.to_lowercase())
    }

    /// `stem` followed by the next free number, from 2.
    pub fn numbered(&mut self, stem: &str) -> String {
        loop {
            let number = self.numbers.entry(stem.to_lowercase()).or_insert(1);
            *number += 1;
            let name = format!("{stem}{number}");
            if self.take(&name) {
                return name;
            }
        }
    }
}

/// The `id:` of each new agent, or `None` where it can keep the id that it has.
pub fn ids(fleet: &Fleet, new: &[&Agent]) -> Vec<Option<String>> {
    let mut taken = Taken::default();
    let assigned = fleet.agents.iter().filter(|agent| agent.assignment.is_some());
    let mut holders: HashMap<String, &Agent> = assigned.map(|it| (it.id.folded(), it)).collect();
    holders.keys().for_each(|id| _ = taken.take(id));

    // A baseline of the Python tool goes by id alone, so several namesakes may claim it.
    let mut owners: Vec<usize> =
        (0..new.len()).filter(|&at| new[at].baseline.own().is_some()).collect();
    owners.sort_by_key(|&at| new[at].saved() != new[at].tools());
    let mut keeps = vec![false; new.len()];
    for at in owners {
        keeps[at] = taken.take(&new[at].id);
    }
    fleet.snapshot.baselines.iter().for_each(|baseline| _ = taken.take(&baseline.name));
    // Among namesakes none gets the bare id, which would then quietly mean only that one.
    let mut namesakes: HashMap<String, Vec<&Agent>> = HashMap::new();
    new.iter().for_each(|agent| namesakes.entry(agent.id.folded()).or_default().push(agent));
    for (agent, keeps) in new.iter().zip(&mut keeps) {
        *keeps = *keeps || (namesakes[&agent.id.folded()].len() == 1 && taken.take(&agent.id));
        if *keeps {
            holders.insert(agent.id.folded(), agent);
        }
    }

    fleet.agents.iter().for_each(|agent| _ = taken.take(&agent.id));
    let other_id = |agent: &Agent, taken: &mut Taken| {
        let id = agent.id.folded();
        let namesake = || namesakes[&id].iter().find(|other| other.path != agent.path);
        let marks = marks(agent, holders.get(&id).or_else(namesake).copied());
        let marked =
            marks.iter().map(|mark| format!("{}-{mark}", agent.id)).find(|id| taken.take(id));
        marked.unwrap_or_else(|| taken.numbered(&format!("{}-", agent.id)))
    };
    new.iter()
        .zip(keeps)
        .map(|(agent, keeps)| (!keeps).then(|| other_id(agent, &mut taken)))
        .collect()
}

/// Suffixes that distinguish `agent` from a namesake, best first.
fn marks(agent: &Agent, holder: Option<&Agent>) -> Vec<String> {
    let traits = |agent: &Agent| {
        let marketplace = agent.plugin.as_ref().and_then(|plugin| plugin.marketplace.as_deref());
        let is_user = agent.scope == Scope::User;
        [Some(agent.host.id().name()), marketplace, is_user.then_some("user"), project(agent)]
            .map(|mark| mark.map(|mark| slug(mark, '-')))
    };
    let theirs = holder.map(traits).unwrap_or_default();
    let own = traits(agent).into_iter().zip(theirs).filter(|(own, theirs)| own != theirs);
    own.filter_map(|(mark, _)| mark).filter(|mark| !mark.is_empty()).collect()
}

/// The nearest folder above the agent's file that is not one of a host's.
fn project(agent: &Agent) -> Option<&str> {
    let folders = agent.path.as_deref()?.ancestors().skip(1);
    let mut names = folders.filter_map(|folder| folder.file_name()?.to_str());
    names.find(|name| !name.starts_with('.') && !["agents", "prompts", "chatmodes"].contains(name))
}

/// The words of `text` in lower case, with `joint` between them.
pub fn slug(text: &str, joint: char) -> String {
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join(&joint.to_string()).to_lowercase()
}

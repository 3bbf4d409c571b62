//! Finds the groups and leaves that give exactly the tools in a file.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::fleet::{Agent, EntryRules, Fleet};
use crate::hosts::spelling::{Speller, Viewpoint};
use crate::model::{Group, Leaf, LeafSet, ToolId, ToolSet, Tools, Word};
use crate::ops::edit_intent::Expander;
use crate::store::assignments::{Assignment, Lists};

pub struct Cover<'a> {
    fleet: &'a Fleet,
    rules: EntryRules<'a>,
    candidates: HashMap<Viewpoint, Vec<Candidate<'a>>>,
}

/// A group, and its tools as a file would spell them.
struct Candidate<'a> {
    group: &'a Group,
    ids: ToolSet,
}

impl<'a> Cover<'a> {
    pub fn new(fleet: &'a Fleet) -> Self {
        Self { fleet, rules: EntryRules::new(&fleet.store), candidates: HashMap::new() }
    }

    /// Lists that resolve to `tools`, with as much of the agent's record as still fits.
    pub fn lists(&mut self, agent: &'a Agent, tools: &Tools) -> Lists {
        Lists { max_tier: agent.max_tier(), ..self.entries(agent, tools) }
    }

    fn entries(&mut self, agent: &'a Agent, tools: &Tools) -> Lists {
        if let Some(record) = &agent.assignment
            && agent.intent() == Some(tools)
        {
            return Lists::of(record);
        }
        let Tools::Only(ids) = tools else {
            return Lists { unrestricted: true, ..Lists::default() };
        };
        let speller = agent.speller();
        // A rule map is kept as it is: a group that it matches today would grant more once it
        // grows.
        if ids.iter().any(ToolId::is_rules) {
            return Lists { keep: ids.iter().map(ToolId::to_string).collect(), ..Lists::default() };
        }
        let salvaged = agent.assignment.as_ref().map(|record| self.salvage(speller, record, ids));
        for start in salvaged.into_iter().chain([Lists::default()]) {
            let lists = self.complete(speller, start, ids);
            if self.expander(speller).written(&lists) == *ids {
                return lists;
            }
        }
        Lists { keep: ids.iter().map(ToolId::to_string).collect(), ..Lists::default() }
    }

    /// The entries of `record` that give nothing beyond `ids`, and take none of them away.
    fn salvage(&self, speller: Speller, record: &Assignment, ids: &ToolSet) -> Lists {
        let groups = self.fleet.store.groups();
        let spelled = |leaves: &LeafSet| speller.translate(leaves).tools;
        let valid = |entries: &[Word]| -> Vec<String> {
            entries
                .iter()
                .filter(|entry| self.is_valid(speller, entry))
                .map(Word::to_string)
                .collect()
        };
        let mut lists = Lists {
            groups: valid(&record.groups),
            except: valid(&record.except),
            ..Lists::default()
        };
        lists
            .except
            .retain(|entry| !spelled(&groups.expand([&**entry])).iter().any(|id| ids.contains(id)));
        let excepted = self.expander(speller).expand(&lists.except);
        lists.groups.retain(|entry| {
            spelled(&groups.expand([&**entry]).without(&excepted)).iter().all(|id| ids.contains(id))
        });
        let granted = self.expander(speller).expand(&lists.groups);
        lists
            .except
            .retain(|entry| groups.expand([&**entry]).iter().any(|leaf| granted.contains(leaf)));
        lists.keep =
            record.keep.iter().filter(|id| ids.contains_word(id)).map(Word::to_string).collect();
        lists
    }

    /// Adds what `lists` lacks of `ids`: groups first, then single leaves, and the rest to `keep`.
    fn complete(&mut self, speller: Speller<'a>, mut lists: Lists, ids: &ToolSet) -> Lists {
        let lacking = ids.without(&self.expander(speller).written(&lists));
        let mut lacking: HashSet<&ToolId> = lacking.iter().collect();
        let key = speller.viewpoint();
        if !self.candidates.contains_key(&key) {
            self.candidates.insert(key, self.candidates_for(speller));
        }
        let fitting: Vec<&Candidate> = self.candidates[&key]
            .iter()
            .filter(|candidate| candidate.ids.iter().all(|id| ids.contains(id)))
            .collect();
        while let Some(candidate) = best(&fitting, &lacking) {
            lists.groups.push(candidate.group.name.to_string());
            candidate.ids.iter().for_each(|id| _ = lacking.remove(id));
        }
        let first_leaf = lists.groups.len();
        for id in ids.iter().filter(|id| lacking.contains(id)) {
            match self.leaf_for(speller, id) {
                Some(leaf) => lists.groups.push(leaf.to_string()),
                None => lists.keep.push(id.to_string()),
            }
        }
        lists.groups[first_leaf..].sort();
        lists
    }

    /// The entry of `groups` that gives just `id`. Without one, it belongs under `keep`.
    pub fn leaf_for(&self, speller: Speller, id: &ToolId) -> Option<Leaf> {
        let is_usable = |leaf: &Leaf| {
            self.fleet.store.groups().get(leaf).is_none()
                && self.is_valid(speller, &Word::new(leaf.as_str(), 0..0))
        };
        speller.to_leaf(id).filter(|leaf| is_usable(leaf) && !is_borrowed(speller, id, leaf))
    }

    /// The groups that a host can be given whole.
    fn candidates_for(&self, speller: Speller) -> Vec<Candidate<'a>> {
        let groups = self.fleet.store.groups();
        let candidate = |group: &'a Group| {
            let leaves = groups.tools_of(&group.name)?;
            let translation = speller.translate(leaves);
            // Where many leaves fold into one native tool, the group says more than the file does.
            let is_exact = translation.notes.is_empty() && leaves.len() <= translation.tools.len();
            (is_exact && self.is_valid(speller, &group.name))
                .then_some(Candidate { group, ids: translation.tools })
        };
        groups.assignable().filter_map(candidate).collect()
    }

    fn is_valid(&self, speller: Speller, entry: &Word) -> bool {
        self.rules.judge(entry, &self.fleet.store.assignments.source, speller.host).is_ok()
            && self.rules.faults_behind(std::iter::once(&**entry), speller.host).is_empty()
    }

    fn expander<'s>(&'s self, speller: Speller<'s>) -> Expander<'s> {
        Expander { groups: self.fleet.store.groups(), speller }
    }
}

/// The group that gives most of what is lacking; of equals, a tiered one, then the first.
fn best<'o, 'a>(
    candidates: &[&'o Candidate<'a>],
    lacking: &HashSet<&ToolId>,
) -> Option<&'o Candidate<'a>> {
    let ranked = candidates.iter().filter_map(|&candidate| {
        let gain = candidate.ids.iter().filter(|id| lacking.contains(id)).count();
        let is_tiered = candidate.group.tier().is_some();
        // One tool reads better as itself, unless a group of just that tool states its tier.
        let is_worthwhile = gain > 1 || (gain == 1 && candidate.ids.len() == 1 && is_tiered);
        is_worthwhile.then_some((Reverse((gain, is_tiered)), candidate))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, candidate)| candidate)
}

/// Whether `id` names the server of a plugin other than the agent's own. As a plain leaf it would
/// pass to any server of that name that is configured later.
fn is_borrowed(speller: Speller, id: &ToolId, leaf: &Leaf) -> bool {
    let own = speller
        .servers
        .iter()
        .filter(|it| it.plugin.is_none() || it.plugin.as_deref() == speller.own_plugin);
    let own: Vec<_> = own.cloned().collect();
    let alone = Speller { servers: &own, ..speller };
    !alone.spell(leaf).contains(id)
}

//! Named lists of tools, and their expansion to leaves.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::{Leaf, LeafSet, Tier, Word};

#[derive(Clone, Debug)]
pub struct Group {
    pub name: Word,
    /// Leaves, bare built-ins and the names of other groups.
    pub members: Vec<Word>,
    pub description: Option<String>,
    pub icon: Option<String>,
}

impl Group {
    /// A `_` group only declares bare names valid; it cannot be assigned or referenced.
    pub fn is_allow_list(&self) -> bool {
        self.name.starts_with('_')
    }

    pub fn is_preset(&self) -> bool {
        self.name.starts_with('~')
    }

    pub fn tier(&self) -> Option<Tier> {
        Tier::of_group(&self.name)
    }
}

/// All the groups of a store, in the file's order.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    groups: Vec<Group>,
    index: HashMap<SmolStr, usize>,
    allowed: HashSet<SmolStr>,
    members: OnceLock<HashSet<SmolStr>>,
    expansions: Vec<OnceLock<LeafSet>>,
    tiers: OnceLock<HashMap<Leaf, Tier>>,
}

impl Groups {
    pub fn new(groups: Vec<Group>) -> Self {
        let names = groups.iter().map(|group| group.name.text.clone());
        let allow_lists = groups.iter().filter(|group| group.is_allow_list());
        Self {
            index: names.zip(0..).collect(),
            allowed: allow_lists
                .flat_map(|list| &list.members)
                .map(|word| word.text.clone())
                .collect(),
            expansions: vec![OnceLock::new(); groups.len()],
            members: OnceLock::new(),
            tiers: OnceLock::new(),
            groups,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Group> {
        self.index.get(name).map(|&at| &self.groups[at])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter()
    }

    /// The groups that can be assigned: all but the allow-lists.
    pub fn assignable(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| !group.is_allow_list())
    }

    /// Whether an allow-list contains this name.
    pub fn allows(&self, name: &str) -> bool {
        self.allowed.contains(name)
    }

    /// Whether any group lists this name.
    pub fn mentions(&self, name: &str) -> bool {
        let members =
            || self.groups.iter().flat_map(|group| &group.members).map(|it| it.text.clone());
        self.members.get_or_init(|| members().collect()).contains(name)
    }

    /// The tools that `entries` stand for. An entry that is no group stands for itself.
    pub fn expand<'a>(&self, entries: impl IntoIterator<Item = &'a str>) -> LeafSet {
        let mut tools = Vec::new();
        for entry in entries {
            match self.tools_of(entry) {
                Some(expanded) => tools.extend_from_slice(expanded),
                None => tools.push(entry.into()),
            }
        }
        tools.into_iter().collect()
    }

    /// The tools of the assignable group `name`, through any depth of groups.
    pub fn tools_of(&self, name: &str) -> Option<&LeafSet> {
        let at = self.position(name)?;
        Some(self.expansions[at].get_or_init(|| {
            let members = self.reached_from([name]).into_iter().flat_map(|group| &group.members);
            members.map(|word| &**word).filter(|word| self.position(word).is_none()).collect()
        }))
    }

    /// Every assignable group that `entries` name, directly or through others, once each.
    pub fn reached_from<'a>(&self, entries: impl IntoIterator<Item = &'a str>) -> Vec<&Group> {
        let mut pending: Vec<usize> =
            entries.into_iter().filter_map(|e| self.position(e)).collect();
        let mut seen = HashSet::default();
        let mut reached = Vec::new();
        while let Some(at) = pending.pop() {
            if seen.insert(at) {
                let group = &self.groups[at];
                pending.extend(group.members.iter().filter_map(|member| self.position(member)));
                reached.push(group);
            }
        }
        reached
    }

    /// The highest tier among the tiered groups that hold `tool`.
    ///
    /// A nested tiered group keeps its own tier: `write_db` may include `read_db` without making a
    /// query a write.
    pub fn tier_of(&self, tool: &Leaf) -> Option<Tier> {
        self.tiers.get_or_init(|| self.index_tiers()).get(tool).copied()
    }

    fn index_tiers(&self) -> HashMap<Leaf, Tier> {
        let mut tiers = HashMap::default();
        let mut seen = HashSet::default();
        for tier in Tier::ALL.into_iter().rev() {
            let mut pending: Vec<&Group> =
                self.assignable().filter(|g| g.tier() == Some(tier)).collect();
            while let Some(group) = pending.pop() {
                for member in &group.members {
                    match self.position(member) {
                        None => _ = tiers.entry(Leaf::from(&**member)).or_insert(tier),
                        Some(at) if self.groups[at].tier().is_none() && seen.insert(at) => {
                            pending.push(&self.groups[at]);
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        tiers
    }

    /// Each member that closes a cycle, with the group that lists it.
    pub fn cycles(&self) -> Vec<(&Group, &Word)> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            Open,
            Done,
        }
        let mut visits = vec![Visit::NotYet; self.groups.len()];
        let mut cycles = Vec::new();
        for (start, group) in self.groups.iter().enumerate() {
            if visits[start] != Visit::NotYet || group.is_allow_list() {
                continue;
            }
            // An explicit stack, because presets nest to any depth.
            let mut path = vec![(start, group.members.iter())];
            while let Some((at, members)) = path.last_mut() {
                visits[*at] = Visit::Open;
                let Some(member) = members.next() else {
                    visits[*at] = Visit::Done;
                    path.pop();
                    continue;
                };
                match self.position(member).map(|next| (next, visits[next])) {
                    Some((_, Visit::Open)) => cycles.push((&self.groups[*at], member)),
                    Some((next, Visit::NotYet)) => {
                        path.push((next, self.groups[next].members.iter()))
                    }
                    Some((_, Visit::Done)) | None => {}
                }
            }
        }
        cycles
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied().filter(|&at| !self.groups[at].is_allow_list())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(name: &str, members: &[&str]) -> Group {
        Group {
            name: Word::new(name, 0..0),
            members: members.iter().map(|member| Word::new(*member, 0..0)).collect(),
            description: None,
            icon: None,
        }
    }

    #[test]
    fn presets_nest_to_any_depth() {
        let mut chain: Vec<_> =
            (0..50_000).map(|n| group(&format!("~{n}"), &[&format!("~{}", n + 1)])).collect();
        chain.push(group("~50000", &["db/query"]));
        let groups = Groups::new(chain);
        assert_eq!(groups.expand(["~0"]), LeafSet::from_iter(["db/query"]));
        assert!(groups.cycles().is_empty());
    }

    #[test]
    fn a_cycle_expands_once_and_is_reported() {
        let groups = Groups::new(vec![group("a", &["b", "s/a"]), group("b", &["a", "s/b"])]);
        assert_eq!(groups.expand(["b"]), LeafSet::from_iter(["s/a", "s/b"]));
        let cycles: Vec<_> =
            groups.cycles().iter().map(|(g, m)| format!("{} -> {m}", g.name)).collect();
        assert_eq!(cycles, ["b -> a"]);
    }

    #[test]
    fn a_tool_takes_the_highest_tier_that_claims_it() {
        let groups = Groups::new(vec![
            group("read_db", &["db/query", "db/drop"]),
            group("write_db", &["read_db", "plain"]),
            group("plain", &["db/insert"]),
            group("write_db_delete", &["db/drop"]),
        ]);
        let tiers = ["db/query", "db/insert", "db/drop", "db/other"]
            .map(|tool| groups.tier_of(&tool.into()));
        assert_eq!(tiers, [Some(Tier::Read), Some(Tier::Write), Some(Tier::Delete), None]);
    }
}

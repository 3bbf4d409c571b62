//! The page names each tool once, and each distinct list of tools once. All else refers to them by number.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::fleet::Held;
use crate::machine::Redactor;
use crate::model::Leaf;
use crate::ops::audit::column_of;

pub struct Tables<'a> {
    tools: Vec<&'a Held>,
    /// One leaf is several tools where stores or hosts give it different tiers.
    by_leaf: HashMap<&'a Leaf, Vec<usize>>,
    lists: HashMap<Vec<usize>, usize>,
}

impl<'a> Tables<'a> {
    pub fn of(tools: impl Iterator<Item = &'a Held>) -> Self {
        let tools = Vec::from_iter(tools.collect::<BTreeSet<_>>());
        let mut by_leaf: HashMap<_, Vec<_>> = HashMap::new();
        for (at, held) in tools.iter().enumerate() {
            by_leaf.entry(&held.tool).or_default().push(at);
        }
        Self { tools, by_leaf, lists: HashMap::new() }
    }

    /// The number of the list of these tools.
    pub fn list(&mut self, held: &[Held]) -> usize {
        self.number(held.iter().filter_map(|it| self.tools.binary_search(&it).ok()).collect())
    }

    /// The number of the list of all tools that are one of `leaves`.
    pub fn list_of_leaves(&mut self, leaves: &[Leaf]) -> usize {
        let tools = leaves.iter().filter_map(|leaf| self.by_leaf.get(leaf)).flatten();
        self.number(tools.copied().collect())
    }

    fn number(&mut self, mut list: Vec<usize>) -> usize {
        list.sort_unstable();
        list.dedup();
        let next = self.lists.len();
        *self.lists.entry(list).or_insert(next)
    }

    pub fn tools(&self, redactor: &Redactor) -> Value {
        let row =
            |it: &&Held| json!([redactor.text(&it.tool), redactor.text(column_of(it)), it.tier]);
        self.tools.iter().map(row).collect()
    }

    /// A run of numbers is written as the pair of its first and its last.
    pub fn lists(&self) -> Value {
        let mut lists = Vec::from_iter(&self.lists);
        lists.sort_by_key(|(_, number)| **number);
        let run = |run: &[usize]| match run {
            [first, .., last] => json!([first, last]),
            _ => json!(run.first()),
        };
        let runs = |list: &[usize]| list.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Value>();
        lists.into_iter().map(|(list, _)| runs(list)).collect()
    }
}

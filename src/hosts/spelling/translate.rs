//! Translates an intent into one host's ids, never granting more.

use std::collections::{BTreeMap, BTreeSet};

use super::{Builtin, Name, Power, Speller};
use crate::model::{Finding, Leaf, LeafSet, ToolId, ToolSet, codes, words};

/// The most leaves that one finding names.
const NAMED: usize = 12;

pub struct Translation {
    pub tools: ToolSet,
    /// At most one of each kind, with no name or path.
    pub notes: Vec<Finding>,
}

/// What a host wants written for one entry of an intent.
pub enum Spelled {
    Same,
    /// Unchanged. This host ignores it, but another that reads the file needs it.
    Idle,
    /// Unchanged if this wider tool, which the host gives for it, is granted anyway. Otherwise left
    /// out.
    Widened(&'static Builtin),
    /// Unchanged, though the host gives this built-in instead while no server offers the tool.
    Ambiguous(&'static Name),
    As(ToolId),
    /// The host's equivalents of the tools behind this name of the store's catalogue.
    Equivalents(&'static Name),
    LeftOut,
}

impl Speller<'_> {
    pub fn translate(&self, leaves: &LeafSet) -> Translation {
        self.translate_with(leaves, &LeafSet::default())
    }

    /// Makes no note of leaving out any of the `optional` leaves.
    pub fn translate_with(&self, leaves: &LeafSet, optional: &LeafSet) -> Translation {
        let mut differences = Differences::default();
        for leaf in leaves {
            let noted = differences.left_out.len();
            differences.take(*self, leaf);
            if optional.contains(leaf) {
                differences.left_out.truncate(noted);
            }
        }
        differences.settle_widened(*self, leaves);
        differences.left_out.retain(|(leaf, _)| !optional.contains_word(leaf));
        let tools = differences.tools(leaves);
        let notes = [
            differences.left_out(*self, &tools),
            differences.idle(*self),
            differences.ambiguous(*self, &tools),
            differences.merged(*self, leaves),
        ];
        Translation { tools, notes: notes.into_iter().flatten().collect() }
    }

    fn any_gives<'i>(&self, mut ids: impl Iterator<Item = &'i str>, tool: &Builtin) -> bool {
        ids.any(|id| self.host.catalogue().get(id).is_some_and(|name| name.gives(tool)))
    }
}

/// Only the differences from the intent, so that an unchanged id costs nothing.
#[derive(Default)]
struct Differences<'a> {
    /// In the order of the intent.
    dropped: Vec<&'a Leaf>,
    builtins: Vec<&'static Builtin>,
    respelled: Vec<(ToolId, &'a Leaf)>,
    widened: Vec<(&'a Leaf, &'static Builtin)>,
    /// Each with the wider tool that would do its work, if there is one.
    left_out: Vec<(&'a str, Option<&'static Builtin>)>,
    idle: Vec<&'a Leaf>,
    ambiguous: Vec<(&'a Leaf, &'static Name)>,
}

impl<'a> Differences<'a> {
    fn take(&mut self, speller: Speller, leaf: &'a Leaf) {
        match speller.host.spell(speller, leaf) {
            Spelled::Same => return,
            Spelled::Idle => return self.idle.push(leaf),
            Spelled::Widened(tool) => return self.widened.push((leaf, tool)),
            Spelled::Ambiguous(name) => return self.ambiguous.push((leaf, name)),
            Spelled::As(id) => self.respelled.push((id, leaf)),
            Spelled::LeftOut => self.left_out.push((leaf, None)),
            Spelled::Equivalents(name) => {
                let catalogue = speller.host.catalogue();
                for member in name.members() {
                    match catalogue.equivalents(&member.name) {
                        [] => self.left_out.push((&member.name, catalogue.wider(&member.name))),
                        tools => self.builtins.extend(tools),
                    }
                }
            }
        }
        self.dropped.push(leaf);
    }

    fn settle_widened(&mut self, speller: Speller, leaves: &LeafSet) {
        for &(leaf, tool) in &self.widened {
            let others = leaves.iter().filter(|id| self.widened.iter().all(|(it, _)| it != id));
            if !speller.any_gives(others.map(Leaf::as_str), tool) {
                self.left_out.push((leaf, Some(tool)));
                self.dropped.insert(self.dropped.partition_point(|id| *id < leaf), leaf);
            }
        }
    }

    fn tools(&self, leaves: &LeafSet) -> ToolSet {
        let mut dropped = self.dropped.iter().peekable();
        let kept = leaves.iter().filter(|leaf| dropped.next_if(|id| **id == *leaf).is_none());
        let builtins = self.builtins.iter().map(|tool| ToolId::from(tool.name.as_str()));
        let respelled = self.respelled.iter().map(|(id, _)| id.clone());
        kept.map(Leaf::verbatim).chain(respelled).chain(builtins).collect()
    }

    fn left_out(&self, speller: Speller, tools: &ToolSet) -> Option<Finding> {
        let mut lost = BTreeSet::new();
        let mut offers: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for &(leaf, wider) in &self.left_out {
            match wider {
                Some(tool) if tools.contains_word(&tool.name) => continue,
                // A shell grants too much to be suggested.
                Some(tool) if tool.powers.contains(&Power::Shell) => {}
                Some(tool) => _ = offers.entry(&tool.name).or_default().insert(leaf),
                None => {}
            }
            lost.insert(leaf);
        }
        if lost.is_empty() {
            return None;
        }
        let (host, lost) = (speller.host.title(), words::some_of(lost, NAMED));
        let message = format!("left out, since {host} has no exact equivalent: {lost}");
        let finding = Finding::new(codes::spelling::LEFT_OUT, message);
        if offers.is_empty() {
            return Some(finding);
        }
        let offers = offers
            .iter()
            .map(|(tool, leaves)| format!("`{tool}` (for {})", words::some_of(leaves, 2)));
        let offers = words::join(offers);
        Some(finding.with_remedy(format!(
            "if the agent may do more, grant {offers} on purpose; \
             otherwise `revoke` what is left out"
        )))
    }

    fn idle(&self, speller: Speller) -> Option<Finding> {
        (!self.idle.is_empty()).then(|| {
            let (host, idle) = (speller.host.title(), words::some_of(&self.idle, NAMED));
            let message = format!("written for VS Code, and ignored by {host}: {idle}");
            Finding::new(codes::spelling::IGNORED, message)
        })
    }

    fn ambiguous(&self, speller: Speller, tools: &ToolSet) -> Option<Finding> {
        let is_new = |name: &Name| {
            !name.tools().all(|tool| speller.any_gives(tools.iter().map(ToolId::as_str), tool))
        };
        let widening: Vec<_> = (self.ambiguous.iter().filter(|(_, name)| is_new(name)))
            .map(|(leaf, name)| format!("`{}` for {leaf}", name.text))
            .collect();
        (!widening.is_empty()).then(|| {
            let (host, widening) = (speller.host.title(), words::some_of(widening, NAMED));
            let message =
                format!("while the server is not running, {host} gives its own {widening}");
            Finding::new(codes::spelling::AMBIGUOUS, message)
        })
    }

    fn merged(&mut self, speller: Speller, leaves: &LeafSet) -> Option<Finding> {
        self.respelled.sort();
        let merges: Vec<_> = (self.respelled.chunk_by(|a, b| a.0 == b.0))
            .filter_map(|same| {
                let (id, _) = same.first()?;
                let as_written = Some(id.verbatim()).filter(|leaf| leaves.contains(leaf));
                let sources = same.iter().map(|&(_, leaf)| leaf).chain(&as_written);
                (same.len() > 1 || as_written.is_some())
                    .then(|| format!("`{id}` ({})", words::join(sources)))
            })
            .collect();
        (!merges.is_empty()).then(|| {
            let (host, merges) = (speller.host.title(), words::some_of(merges, NAMED));
            let message = format!("{host} has one name for several leaves: {merges}");
            Finding::new(codes::spelling::MERGED, message)
        })
    }
}

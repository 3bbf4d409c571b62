//! Which tools of an old roster live on under another name.
//!
//! A wrong match moves a permission to a tool that nobody approved, and a missed one costs a
//! command, so every rule here gives up when in doubt.

mod candidates;
mod index;
mod likeness;
mod merge;
mod profile;
mod spelling;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::HashSet;

use serde::Serialize;

pub use self::candidates::candidates;
use self::profile::Profile;
use crate::model::{Roster, RosterTool};

/// At most one match for each tool that `new` lacks, sorted. Old tools may have only a name.
pub fn find(old: &Roster, new: &Roster) -> Vec<Match> {
    let (old, new) = profile::of_both(old, new);
    matches(&old, &new)
}

fn matches(old: &[Profile], new: &[Profile]) -> Vec<Match> {
    let mut open = Open::between(old, new);
    let mut found = open.settle(spelling::respelled(&open));
    found.extend(open.settle(spelling::reprefixed(&open)));
    let (sure, likely) = likeness::renames(&open).into_iter().partition(|found| found.sure);
    found.extend(open.settle(sure));
    found.extend(open.settle(merge::by_operation(&open)));
    found.extend(open.settle(merge::of_variants(&open)));
    found.extend(open.settle(likely));
    found.sort_by(|a, b| a.from.cmp(&b.from));
    found
}

/// Names of tools, without their server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub from: String,
    pub to: String,
    pub kind: RenameKind,
    /// Whether it may be followed without asking. A merge never may.
    pub sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RenameKind {
    /// The same tool under another name.
    Rename,
    /// The tool is now part of a wider one.
    Merge,
    /// The names differ only in letter case.
    Case,
}

/// What differs between two versions of a tool. The order of a schema's keys does not count.
pub fn changes(old: &RosterTool, new: &RosterTool) -> Vec<Changed> {
    let is_reworded = !old.description.split_whitespace().eq(new.description.split_whitespace());
    let parts = [
        (Changed::Annotations, old.annotations != new.annotations),
        (Changed::Description, is_reworded),
        (Changed::Schema, old.input_schema != new.input_schema),
    ];
    parts.into_iter().filter_map(|(part, differs)| differs.then_some(part)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Changed {
    Annotations,
    Description,
    Schema,
}

/// Both rosters, and the tools of each that nothing accounts for yet.
struct Open<'a> {
    old: &'a [Profile<'a>],
    new: &'a [Profile<'a>],
    gone: HashSet<&'a str>,
    added: HashSet<&'a str>,
}

impl<'a> Open<'a> {
    fn between(old: &'a [Profile], new: &'a [Profile]) -> Self {
        let [before, after] =
            [old, new].map(|tools| tools.iter().map(|tool| tool.name).collect::<HashSet<_>>());
        Self { old, new, gone: &before - &after, added: &after - &before }
    }

    fn gone(&self) -> impl Iterator<Item = &'a Profile<'a>> {
        self.old.iter().filter(|tool| self.gone.contains(tool.name))
    }

    fn added(&self) -> impl Iterator<Item = &'a Profile<'a>> {
        self.new.iter().filter(|tool| self.added.contains(tool.name))
    }

    /// Takes those of `matches` whose tools are still free.
    fn settle(&mut self, mut matches: Vec<Match>) -> Vec<Match> {
        matches.retain(|found| {
            let is_free = found.kind != RenameKind::Rename || self.added.contains(&*found.to);
            let is_taken = is_free && self.gone.remove(&*found.from);
            if is_taken {
                self.added.remove(&*found.to);
            }
            is_taken
        });
        matches
    }
}

impl Match {
    fn rename(from: &Profile, to: &Profile, sure: bool) -> Self {
        let is_case = from.name.to_lowercase() == to.name.to_lowercase();
        let kind = if is_case { RenameKind::Case } else { RenameKind::Rename };
        Self { from: from.name.to_owned(), to: to.name.to_owned(), kind, sure }
    }

    fn merge(from: &Profile, to: &Profile) -> Self {
        Self { kind: RenameKind::Merge, ..Self::rename(from, to, false) }
    }
}

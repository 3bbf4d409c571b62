//! Detects which tools of an old roster were renamed or merged in a new one.
//!
//! A wrong match moves a permission to a tool that nobody approved, and a missed one costs a
//! command, so every rule here gives up when in doubt.

mod bag;
mod candidates;
mod coverage;
mod family;
mod growth;
mod index;
mod likeness;
mod matching;
mod notice;
mod operation;
mod phrase;
mod profile;
mod schema;
mod spelling;
mod successor;
#[cfg(test)]
mod tests;
mod twins;
mod vocabulary;
mod words;

use foldhash::HashMap;
use serde::Serialize;

pub use self::candidates::candidates;
use self::matching::Matching;
use self::profile::Profile;
use crate::model::{Roster, RosterTool};

/// At most one match for each tool that `new` lacks, sorted. Old tools may have only a name.
pub fn find(old: &Roster, new: &Roster) -> Vec<Match> {
    if old.tools.iter().all(|tool| new.tool(&tool.name).is_some()) {
        return Vec::new();
    }
    let (old, new) = profile::of_both(old, new);
    matches(&mut Matching::between(&old, &new))
}

fn matches(matching: &mut Matching) -> Vec<Match> {
    let mut respelled = matching.settle(spelling::respelled(matching));
    respelled.extend(matching.settle(spelling::reprefixed(matching)));
    let (sure, likely) = likeness::renames(matching).into_iter().partition(|found| found.sure);
    let mut found = matching.settle(sure);
    for rule in [twins::renames, notice::matches, operation::merges, family::renames] {
        found.extend(matching.settle(rule(matching)));
    }
    found.extend(matching.settle(likely));
    let covered = successor::matches(matching, &found);
    found.extend(matching.settle(covered));
    mark_merges(&mut found);
    found.extend(respelled);
    found.sort_by(|a, b| a.from.cmp(&b.from));
    found
}

/// Marks matches that share a successor as merges, since it does more than any one of the old
/// tools.
fn mark_merges(matches: &mut [Match]) {
    let mut sources = HashMap::<String, usize>::default();
    for found in matches.iter() {
        *sources.entry(found.to.clone()).or_default() += 1;
    }
    for found in matches.iter_mut().filter(|found| sources[&found.to] > 1) {
        found.kind = RenameKind::Merge;
        found.sure = false;
    }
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

impl Changed {
    pub fn name(self) -> &'static str {
        match self {
            Self::Annotations => "annotations",
            Self::Description => "description",
            Self::Schema => "schema",
        }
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

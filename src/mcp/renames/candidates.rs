//! Ranks the tools that a gone one may have become, for the user to pick from.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::coverage::ToolCoverage;
use super::growth::Growth;
use super::profile::{self, Profile};
use super::{Matching, likeness, matches};
use crate::model::Roster;

const MOST: usize = 3;
/// The least score of a plausible successor.
const PLAUSIBLE: f64 = 0.24;
const OTHER_VERB: f64 = 0.6;

/// Up to three tools of `new` for each tool that it lacks, likeliest first. A tool with no
/// plausible successor has no entry.
pub fn candidates(old: &Roster, new: &Roster) -> BTreeMap<String, Vec<String>> {
    let (old, new) = profile::of_both(old, new);
    let mut matching = Matching::between(&old, &new);
    let gone: Vec<_> = matching.gone().collect();
    let mut matched: HashMap<_, _> =
        matches(&mut matching).into_iter().map(|found| (found.from, found.to)).collect();
    let mut all = BTreeMap::new();
    for from in gone {
        let mut ranked: Vec<_> = matching
            .near(from)
            .iter()
            .map(|to| (plausibility(&matching, from, to), to.name))
            .collect();
        ranked.retain(|(score, _)| *score >= PLAUSIBLE);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut names = Vec::from_iter(matched.remove(from.name));
        for (_, name) in ranked {
            if names.len() < MOST && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        if !names.is_empty() {
            all.insert(from.name.to_owned(), names);
        }
    }
    all
}

fn plausibility(matching: &Matching, from: &Profile, to: &Profile) -> f64 {
    let coverage = ToolCoverage::of(from, to);
    let overlap = 0.7 * coverage.overlap() + 0.3 * likeness::score(from, to);
    overlap * coverage.verb.max(OTHER_VERB) * Growth::of(matching, from, to).weight()
}

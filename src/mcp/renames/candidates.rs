//! Ranks the tools that a gone one may have become, for the user to pick from.

use std::collections::{BTreeMap, HashMap};

use super::index::Index;
use super::likeness::{can_do_the_same, score};
use super::profile::{self, Profile};
use super::{Open, matches};
use crate::model::Roster;

const MOST: usize = 3;
/// The least score of a plausible successor.
const PLAUSIBLE: f64 = 0.25;
/// A tool that stayed had a job of its own already.
const STAYED: f64 = 0.7;
const OTHER_VERB: f64 = 0.6;

/// Up to three tools of `new` for each tool that it lacks, likeliest first. A tool with no
/// plausible successor has no entry.
pub fn candidates(old: &Roster, new: &Roster) -> BTreeMap<String, Vec<String>> {
    let (old, new) = profile::of_both(old, new);
    let open = Open::between(&old, &new);
    let index = Index::new(&new, |tool| &tool.text);
    let mut matched: HashMap<_, _> =
        matches(&old, &new).into_iter().map(|found| (found.from, found.to)).collect();
    let mut all = BTreeMap::new();
    for from in open.gone() {
        let mut ranked: Vec<_> =
            index.near(&from.text).map(|to| (plausibility(&open, from, to), to.name)).collect();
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

fn plausibility(open: &Open, from: &Profile, to: &Profile) -> f64 {
    let mut score = score(from, to);
    if !open.added.contains(to.name) {
        score *= STAYED;
    }
    if !can_do_the_same(from, to) {
        score *= OTHER_VERB;
    }
    score
}

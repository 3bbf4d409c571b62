//! The few tools worth comparing with a given one, so that time grows with a roster and not with
//! its square.

use std::collections::{BTreeMap, HashMap};

use super::profile::Profile;
use super::vocabulary::Words;

/// A word that more tools have than this leads to none of them.
const COMMON: usize = 100;
const SHORTLIST: usize = 24;

pub struct Index<'a> {
    tools: &'a [Profile<'a>],
    by_word: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new<I>(tools: &'a [Profile<'a>], words: impl Fn(&'a Profile) -> I) -> Self
    where
        I: IntoIterator<Item = &'a String>,
    {
        let mut by_word = HashMap::<_, Vec<_>>::new();
        for (at, tool) in tools.iter().enumerate() {
            for word in words(tool) {
                by_word.entry(word.as_str()).or_default().push(at);
            }
        }
        by_word.values_mut().for_each(Vec::dedup);
        by_word.retain(|_, holders| holders.len() <= COMMON);
        Self { tools, by_word }
    }

    /// The tools that share the most, and the rarest, of `words`.
    pub fn near(&self, words: &Words) -> impl Iterator<Item = &'a Profile<'a>> {
        let mut votes = BTreeMap::<usize, f64>::new();
        for holders in words.iter().filter_map(|word| self.by_word.get(word.as_str())) {
            for &at in holders {
                *votes.entry(at).or_default() += 1.0 / holders.len() as f64;
            }
        }
        let mut ranked = Vec::from_iter(votes);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.into_iter().take(SHORTLIST).map(|(at, _)| &self.tools[at])
    }
}

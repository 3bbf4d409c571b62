//! An inverted index that shortlists similar tools, so that matching is not quadratic.

use foldhash::HashMap;

use super::profile::Profile;
use super::words::Key;

/// How many index entries one look-up may visit. The rarest words go first.
const MOST_VOTES: usize = 600;
const SHORTLIST: usize = 16;
/// A shared word of the name counts as this many of the description.
const NAME_WEIGHT: f64 = 4.0;

type Holders = HashMap<Key, Vec<usize>>;

pub struct Index<'a> {
    tools: &'a [Profile<'a>],
    by_name: Holders,
    by_choice: Holders,
    by_text: Holders,
}

impl<'a> Index<'a> {
    pub fn new(tools: &'a [Profile<'a>]) -> Self {
        let [mut by_name, mut by_choice, mut by_text] = [(); 3].map(|()| Holders::default());
        for (at, tool) in tools.iter().enumerate() {
            for (holders, words) in [
                (&mut by_name, &tool.name_words),
                (&mut by_choice, &tool.options),
                (&mut by_text, &tool.text),
            ] {
                for word in words.keys() {
                    holders.entry(word).or_default().push(at);
                }
            }
        }
        Self { tools, by_name, by_choice, by_text }
    }

    /// The tools that share the most, and the rarest, of the words of `tool`.
    pub fn near(&self, tool: &Profile) -> Vec<&'a Profile<'a>> {
        let mut votes = HashMap::<usize, f64>::default();
        for (holders, words, weight) in [
            (&self.by_name, &tool.name_words, NAME_WEIGHT),
            (&self.by_choice, &tool.name_words, NAME_WEIGHT / 2.0),
            (&self.by_text, &tool.text, 1.0),
        ] {
            let mut lists: Vec<_> = words.keys().filter_map(|word| holders.get(&word)).collect();
            lists.sort_by_key(|list| list.len());
            let mut counted = 0;
            for list in lists {
                counted += list.len();
                if counted > MOST_VOTES {
                    break;
                }
                let vote = weight / (list.len() as f64).sqrt();
                for &at in list {
                    *votes.entry(at).or_default() += vote;
                }
            }
        }
        let mut ranked = Vec::from_iter(votes);
        let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if ranked.len() > SHORTLIST {
            ranked.select_nth_unstable_by(SHORTLIST, order);
            ranked.truncate(SHORTLIST);
        }
        ranked.sort_by(order);
        ranked.into_iter().map(|(at, _)| &self.tools[at]).collect()
    }
}

//! Whether a candidate successor is new, has gained something of the gone tool, or is unchanged.

use super::Matching;
use super::bag::Bag;
use super::profile::Profile;
use super::words::Key;

/// The factor on the score of an unchanged tool, which is less likely to be a successor.
const UNCHANGED: f64 = 0.8;
/// The share of a gone tool's parameters that another must have gained.
const GAINED: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    New,
    /// It gained a parameter, a value or a word of the gone tool.
    Grown,
    Unchanged,
}

impl Growth {
    pub fn of(matching: &Matching, from: &Profile, to: &Profile) -> Self {
        match matching.before(to) {
            None => Self::New,
            Some(before) if has_grown(from, before, to) => Self::Grown,
            Some(_) => Self::Unchanged,
        }
    }

    pub fn weight(self) -> f64 {
        if self == Self::Unchanged { UNCHANGED } else { 1.0 }
    }
}

fn has_grown(from: &Profile, before: &Profile, after: &Profile) -> bool {
    if before.is_bare() {
        return false;
    }
    let is_gained = |word: Key| {
        let is_in = |part: for<'p> fn(&'p Profile) -> &'p Bag| {
            part(after).has(word) && !part(before).has(word)
        };
        is_in(|tool| &tool.options)
            || is_in(|tool| &tool.parameter_words)
            || is_in(|tool| &tool.full_text)
    };
    let mut own_words = from.name_words.keys().filter(|word| !after.name_words.has(*word));
    let gained_parameters =
        from.parameters.share_in(&after.parameters) - from.parameters.share_in(&before.parameters);
    // `print` gains `wait` as `print_async` goes.
    let gained_a_flag = !from.says_more_than(after)
        && from.phrase.words.len() > after.phrase.words.len()
        && after.parameters.keys().any(|name| !before.parameters.has(name));
    own_words.any(is_gained) || gained_parameters >= GAINED || gained_a_flag
}

//! Names that are the same but for case, separators or a prefix of the whole server.

use std::collections::HashMap;

use super::profile::Profile;
use super::{Match, Matching};
use crate::model::words::squeeze;

/// Fewer equal names than this can be chance.
const PATTERN: usize = 3;

/// `getTinyImage` and `get-tiny-image`.
pub fn respelled(matching: &Matching) -> Vec<Match> {
    let pairs = namesakes(matching, |tool| squeeze(tool.name));
    pairs.into_iter().map(|(from, to)| Match::rename(from, to, true)).collect()
}

/// `get_page` and `wiki_get_page`, where most of the roster changed in that way.
pub fn reprefixed(matching: &Matching) -> Vec<Match> {
    let pairs = namesakes(matching, |tool| tool.phrase.squeezed.clone());
    if pairs.len() < PATTERN || pairs.len() * 2 <= matching.old.len() {
        return Vec::new();
    }
    let rename = |(from, to): (&Profile, &Profile)| {
        let agrees = from.description.likeness(&to.description).is_some_and(|alike| alike >= 0.5);
        Match::rename(from, to, agrees)
    };
    pairs.into_iter().map(rename).collect()
}

/// The gone and added tools that have a key to themselves.
fn namesakes<'a>(
    matching: &Matching<'a>,
    key: impl Fn(&Profile) -> String,
) -> Vec<(&'a Profile<'a>, &'a Profile<'a>)> {
    let mut by_key = HashMap::<_, (Vec<_>, Vec<_>)>::new();
    matching.gone().for_each(|tool| by_key.entry(key(tool)).or_default().0.push(tool));
    matching.added().for_each(|tool| by_key.entry(key(tool)).or_default().1.push(tool));
    by_key.remove("");
    let pairs = by_key.into_values().filter_map(|(gone, added)| match (&*gone, &*added) {
        (&[from], &[to]) => Some((from, to)),
        _ => None,
    });
    pairs.collect()
}

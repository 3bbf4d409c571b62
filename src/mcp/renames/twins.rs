//! A new name, however unlike the old, on the very same description and parameters.

use foldhash::HashMap;

use super::likeness::TELLING_WORDS;
use super::profile::Profile;
use super::vocabulary::{Verbs, opposed};
use super::words::Key;
use super::{Match, Matching};

/// These are never sure: `likeness` runs first, and has already taken the sure matches.
pub fn renames(matching: &Matching) -> Vec<Match> {
    let mut by_text = HashMap::<_, (Vec<_>, Vec<_>)>::default();
    for tool in matching.old {
        by_text.entry(fingerprint(tool)).or_default().0.push(tool);
    }
    for tool in matching.new {
        by_text.entry(fingerprint(tool)).or_default().1.push(tool);
    }
    let mut found = Vec::new();
    for (old, new) in by_text.values() {
        if let (&[from], &[to]) = (&old[..], &new[..])
            && matching.added.contains(to.name)
            && from.description.keys().len() >= TELLING_WORDS
            && !contradict(from, to)
        {
            found.push(Match::rename(from, to, false));
        }
    }
    found
}

fn fingerprint(tool: &Profile) -> (Vec<Key>, Vec<Key>) {
    (tool.description.keys().collect(), tool.parameters.keys().collect())
}

fn contradict(a: &Profile, b: &Profile) -> bool {
    let deletes = |tool: &Profile| tool.verb == Some(Verbs::DELETE);
    deletes(a) != deletes(b) || opposed(&a.phrase.words, &b.phrase.words).is_some()
}

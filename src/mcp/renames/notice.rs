//! Successors that the authors name: "Replaces `old_tool`", or "Deprecated: use `new_tool`".

use foldhash::HashMap;

use super::profile::Profile;
use super::words::sentences;
use super::{Match, Matching};

/// Cues for a successor. Without one in its sentence, an old name may be only a stale reference.
const REPLACES: &[&str] = &[
    "replaces",
    "replacing",
    "replacement for",
    "supersedes",
    "successor",
    "formerly",
    "previously called",
    "previously named",
    "renamed from",
    "consolidat",
    "combines",
    "unifies",
];
const IS_REPLACED: &[&str] =
    &["deprecated", "superseded", "replaced by", "renamed to", "alias for", "alias of"];

pub fn matches(matching: &Matching) -> Vec<Match> {
    let mut successors = HashMap::<&str, Vec<&Profile>>::default();
    for to in matching.new {
        for sentence in sentences(&to.tool.description).filter(|text| says(text, REPLACES)) {
            for name in names(sentence).filter(|name| matching.gone.contains(name)) {
                successors.entry(name).or_default().push(to);
            }
        }
    }
    let listed: HashMap<_, _> = matching.new.iter().map(|tool| (tool.name, tool)).collect();
    let mut found = Vec::new();
    for from in matching.gone() {
        let mut named = successors.remove(from.name).unwrap_or_default();
        // "Deprecated. Use `new_tool` instead." is two sentences.
        let notice = sentences(&from.tool.description).skip_while(|text| !says(text, IS_REPLACED));
        for (at, sentence) in notice.take(2).enumerate() {
            if at == 0 || says(sentence, &["instead"]) {
                named.extend(names(sentence).filter_map(|name| listed.get(name)));
            }
        }
        named.dedup_by_key(|tool| tool.name);
        if let [to] = named[..] {
            found.push(matching.proposal(from, to));
        }
    }
    found
}

fn says(sentence: &str, cues: &[&str]) -> bool {
    let sentence = sentence.to_ascii_lowercase();
    cues.iter().any(|cue| sentence.contains(cue))
}

/// The words that cannot be prose: those in quotes, and those of several parts.
fn names(sentence: &str) -> impl Iterator<Item = &str> {
    sentence.split([' ', ',', '/', '(', ')']).filter_map(|word| {
        let name = word.trim_matches(|c: char| !c.is_alphanumeric());
        let has_parts = name.chars().skip(1).any(|c| !c.is_lowercase());
        (has_parts || word.starts_with(['`', '"', '\''])).then_some(name)
    })
}

//! Tools that became one value of a wider tool's `action` or `method` parameter.

use std::cmp::Reverse;

use super::phrase::Phrase;
use super::profile::Profile;
use super::vocabulary::Verbs;
use super::words::Key;
use super::{Match, Matching};

/// The share of a tool's parameters that the wider one must take, where names leave a doubt.
const KEPT_PARAMETERS: f64 = 0.6;

/// `get_issue_comments` into `issue_read`, whose `method` may be `get_comments`.
pub fn merges(matching: &Matching) -> Vec<Match> {
    let merge = |from: &Profile| {
        let fits = matching.near(from).iter().filter_map(|&to| {
            let fit =
                to.operations.iter().filter_map(|operation| fit(from, to, operation)).max()?;
            (fit == Fit::Exact || matching.before(to).is_none()).then_some((fit, to))
        });
        Some(Match::merge(from, sole_best(fits)?))
    };
    // No single operation stands for a tool that had several itself.
    matching.gone().filter(|from| from.operations.len() < 2).filter_map(merge).collect()
}

/// How well an operation of a wide tool spells the name of an old one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// With this many words left over, which the wide tool has elsewhere.
    Loose(Reverse<usize>),
    /// With `get` for `list`, or the reverse.
    Close,
    Exact,
}

fn fit(from: &Profile, to: &Profile, operation: &Phrase) -> Option<Fit> {
    let name = &from.phrase;
    if operation.squeezed == name.squeezed && name.words.len() > 1 {
        return Some(Fit::Exact);
    }
    let verb = operation.verb.or(name.verb.and(to.phrase.verb));
    let both_fetch =
        [verb, name.verb].iter().all(|verb| verb.is_some_and(|verb| verb.has_any(Verbs::FETCH)));
    let is_about_it = to.phrase.subject.is_subset(&name.subject);
    if !(verb == name.verb || both_fetch)
        || !is_about_it
        || !operation.subject.is_subset(&name.subject)
    {
        return None;
    }
    let rest = &(&name.subject - &operation.subject) - &to.phrase.words;
    let takes_its_input = from.parameters.share_in(&to.parameters) >= KEPT_PARAMETERS;
    let is_offered = |word: &String| to.text.has(Key::of(word)) || to.options.has(Key::of(word));
    match (rest.len(), verb == name.verb) {
        (0, true) => Some(Fit::Exact),
        (0, false) => takes_its_input.then_some(Fit::Close),
        (left, true) if takes_its_input && !from.is_bare() && !to.phrase.subject.is_empty() => {
            rest.iter().all(is_offered).then_some(Fit::Loose(Reverse(left)))
        }
        _ => None,
    }
}

/// The tool of the highest rank, unless two share it.
fn sole_best<R: Ord, T>(ranked: impl Iterator<Item = (R, T)>) -> Option<T> {
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    let (rank, best) = ranked.pop()?;
    ranked.last().is_none_or(|(next, _)| *next < rank).then_some(best)
}

//! A noun or prefix that changed across several tools: `get_board` and `delete_board` to
//! `get_canvas` and `delete_canvas`.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::likeness::can_do_the_same;
use super::profile::Profile;
use super::words::{Key, Words};
use super::{Match, Matching};

/// How alike the tools of a family must be, on average and each, apart from the changed words.
const FAMILY: f64 = 0.6;
const MEMBER: f64 = 0.35;
/// How far a claim on a tool must be ahead of the next.
const MARGIN: f64 = 0.05;
/// A parameter or two are alike in any pair of `get` tools.
const TELLING_PARAMETERS: usize = 3;

/// How many tools with the old word are looked at for each that is known to have swapped it.
const MOST_IRREGULAR: usize = 8;

/// The words that a name lost, and those that it gained.
type Swap<'a> = (Vec<&'a String>, Vec<&'a String>);

#[derive(Clone, Copy)]
struct Pair<'a> {
    from: &'a Profile<'a>,
    to: &'a Profile<'a>,
}

pub fn renames(matching: &Matching) -> Vec<Match> {
    let mut by_swap = BTreeMap::<Swap, Vec<Pair>>::new();
    let mut by_word = HashMap::<&String, Vec<&Profile>>::default();
    for from in matching.gone() {
        for word in &from.phrase.subject {
            by_word.entry(word).or_default().push(from);
        }
        for &to in matching.near(from).iter().filter(|to| matching.added.contains(to.name)) {
            if !matching.keeps_apart(from, to)
                && let Some(swap) = swap(from, to)
            {
                by_swap.entry(swap).or_default().push(Pair { from, to });
            }
        }
    }
    let mut claims = Vec::new();
    for (swap, pairs) in by_swap.iter().filter(|(_, pairs)| pairs.len() > 1) {
        let members = family(swap, pairs);
        if !members.is_empty()
            && let Some(holders) =
                swap.0.iter().map(|word| &by_word[word]).min_by_key(|it| it.len())
            && holders.len() <= pairs.len() * MOST_IRREGULAR
        {
            claims.extend(irregular_members(matching, swap, pairs, holders));
        }
        claims.extend(members);
    }
    undisputed(&claims).map(|pair| matching.proposal(pair.from, pair.to)).collect()
}

fn swap<'a>(from: &'a Profile, to: &'a Profile) -> Option<Swap<'a>> {
    let (a, b) = (&from.phrase, &to.phrase);
    if a.verb != b.verb || (a.verb.is_none() && a.subject.is_disjoint(&b.subject)) {
        return None;
    }
    let only = |own: &'a Words, other: &'a Words| Vec::from_iter(own.difference(other));
    let (lost, gained) = (only(&a.subject, &b.subject), only(&b.subject, &a.subject));
    let is_small = lost.len() <= 2 && gained.len() <= 2 && lost.len() + gained.len() > 0;
    (is_small && can_do_the_same(from, to)).then_some((lost, gained))
}

/// The pairs that the swap explains, each with its likeness. None if they may be two families.
fn family<'a>(swap: &Swap, pairs: &[Pair<'a>]) -> Vec<(f64, Pair<'a>)> {
    let mut members: Vec<_> = pairs.iter().map(|&pair| (likeness(pair, swap), pair)).collect();
    let mean = members.iter().map(|(score, _)| score).sum::<f64>() / members.len() as f64;
    members.retain(|(score, _)| *score >= MEMBER);
    if mean < FAMILY || members.len() < 2 || !pairs.iter().any(|pair| is_telling(pair, swap)) {
        return Vec::new();
    }
    members
}

/// Members whose names changed in other ways too, and that are known by their parameters.
fn irregular_members<'a>(
    matching: &Matching<'a>,
    swap: &Swap,
    pairs: &[Pair],
    gone: &[&'a Profile<'a>],
) -> Vec<(f64, Pair<'a>)> {
    let paired: HashSet<_> = pairs.iter().map(|pair| pair.from.name).collect();
    let mut found = Vec::new();
    for &from in gone.iter().filter(|from| !paired.contains(from.name) && has_all(from, &swap.0)) {
        for &to in matching.near(from).iter().filter(|to| matching.added.contains(to.name)) {
            let mut kept = to.phrase.words.iter().filter(|word| !swap.1.contains(word));
            if has_all(to, &swap.1)
                && kept.all(|word| from.phrase.words.contains(word))
                && has_same_parameters(from, to)
            {
                let pair = Pair { from, to };
                found.push((likeness(pair, swap), pair));
            }
        }
    }
    found
}

fn has_all(tool: &Profile, words: &[&String]) -> bool {
    words.iter().all(|word| tool.phrase.words.contains(*word))
}

fn likeness(Pair { from, to }: Pair, (lost, gained): &Swap) -> f64 {
    let changed = &Vec::from_iter(lost.iter().chain(gained).map(|word| Key::of(word)));
    let described = from.summary.without(changed).likeness(&to.summary.without(changed));
    let taken =
        from.parameter_words.without(changed).likeness(&to.parameter_words.without(changed));
    match (described, taken) {
        (Some(described), Some(taken)) => 0.4 * described + 0.6 * taken,
        _ => described.or(taken).unwrap_or(0.0),
    }
}

/// Whether the pair has more in common than generic verbs such as `get` and `delete`.
fn is_telling(Pair { from, to }: &Pair, (lost, gained): &Swap) -> bool {
    let are_in = |words: &[&String], tool: &Profile| {
        words.iter().all(|word| tool.full_text.has(Key::of(word)))
    };
    are_in(lost, to) || are_in(gained, from) || has_same_parameters(from, to)
}

fn has_same_parameters(from: &Profile, to: &Profile) -> bool {
    from.parameters.keys().len() >= TELLING_PARAMETERS
        && from.parameters.likeness(&to.parameters).is_some_and(|alike| alike >= 0.7)
}

/// The claims that are better than every other on either of their tools.
fn undisputed<'c, 'a>(claims: &'c [(f64, Pair<'a>)]) -> impl Iterator<Item = &'c Pair<'a>> {
    // The best score on each tool, and the next.
    let mut best = HashMap::<&str, (f64, f64)>::default();
    for (score, pair) in claims {
        for name in [pair.from.name, pair.to.name] {
            let (first, second) = best.entry(name).or_default();
            *second = second.max(first.min(*score));
            *first = first.max(*score);
        }
    }
    let wins = move |(score, pair): &&(f64, Pair)| {
        [pair.from.name, pair.to.name].iter().all(|name| *score > best[name].1 + MARGIN)
    };
    claims.iter().filter(wins).map(|(_, pair)| pair)
}

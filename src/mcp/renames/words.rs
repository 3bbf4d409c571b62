//! Splits text into words, and reduces a word to what is compared.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::HashSet;
use foldhash::quality::FixedState;

pub type Words = BTreeSet<String>;

/// What a text says beyond this many words is not compared.
const MOST_WORDS: usize = 160;

const FILLERS: &str = "a an and api are as at be by can for from is it its mcp of or that the this \
    to tool use using with you your";

/// A hash of a word without its ending: `create`, `creates` and `creating` have one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(word: &str) -> Self {
        Self(FixedState::default().hash_one(root(word)))
    }
}

fn root(word: &str) -> &str {
    let mut root = word;
    if root.len() > 2 && !root.ends_with("ss") && !root.ends_with("us") {
        root = root.strip_suffix('s').unwrap_or(root);
    }
    for ending in ["ie", "ing", "ion", "ed", "ee", "e", "y"] {
        if let Some(shorter) = root.strip_suffix(ending)
            && shorter.len() > 3
        {
            root = shorter;
            break;
        }
    }
    // "formatting"
    match root.as_bytes() {
        [_, _, _, .., a, b] if a == b && b.is_ascii_alphabetic() => &root[..root.len() - 1],
        _ => root,
    }
}

/// The lower-case words of `getHTTPHeaders`, `get-http-headers` or a sentence.
pub fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| words.push(word.to_owned()));
    words
}

/// The keys of the words that carry meaning, in order.
pub fn keys(text: &str) -> Vec<Key> {
    let mut keys = Vec::with_capacity(MOST_WORDS.min(text.len() / 4));
    each_word(text, |word| {
        if !is_filler(word) {
            keys.push(Key::of(word));
        }
    });
    keys
}

fn each_word(text: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    for run in runs.take(MOST_WORDS) {
        if run.bytes().all(|byte| byte.is_ascii_lowercase()) {
            visit(run);
            continue;
        }
        let mut follows_upper = false;
        for (at, letter) in run.char_indices() {
            let rest = &run[at + letter.len_utf8()..];
            // The end of "URLs" starts no word.
            let starts_word = rest != "s" && rest.starts_with(char::is_lowercase);
            if at > 0 && letter.is_uppercase() && (!follows_upper || starts_word) {
                visit(&word);
                word.clear();
            }
            word.extend(letter.to_lowercase());
            follows_upper = letter.is_uppercase();
        }
        visit(&word);
        word.clear();
    }
}

fn is_filler(word: &str) -> bool {
    static SKIPPED: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());
    SKIPPED.contains(word)
}

/// The words that carry meaning, in the singular.
pub fn stems(words: &[String]) -> impl Iterator<Item = String> {
    words.iter().filter(|word| !is_filler(word)).map(|word| singular(word))
}

pub fn singular(word: &str) -> String {
    let endings = [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("xes", "x"), ("ss", "ss")];
    let cut = |(plural, single)| Some([word.strip_suffix(plural)?, single].concat());
    let stem = endings.into_iter().chain([("us", "us"), ("s", "")]).find_map(cut);
    stem.filter(|stem| stem.len() > 1).unwrap_or_else(|| word.to_owned())
}

/// Whether `words` has `word`, or a shorter or longer form: `sim` and `simulator`, `sheet` and
/// `worksheet`.
pub fn mentions(words: &Words, word: &str) -> bool {
    let shortens = |short: &str, long: &str| {
        // `item1` is no short form of `item12`, nor `lock` of `unlock`.
        let starts = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_digit());
        (short.len() >= 3 && long.strip_prefix(short).is_some_and(starts))
            || (short.len() >= 4 && long.strip_suffix(short).is_some_and(|rest| rest.len() > 3))
    };
    words.iter().any(|other| other == word || shortens(word, other) || shortens(other, word))
}

/// The sentences and lines of `text` that are not blank.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(". ")).filter(|part| !part.trim().is_empty())
}

//! The words of names and descriptions, and what the verbs among them mean.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use crate::mcp::classify::words::of_identifier;

pub type Words = BTreeSet<String>;

/// What a text says beyond this many words is not compared.
const MOST_WORDS: usize = 120;

/// Synonyms, one family a line, named by its first word.
const VERBS: &[&str] = &[
    "get read fetch retrieve show view describe print return display inspect",
    "list enumerate",
    "search find query lookup",
    "create add new insert make",
    "update edit modify change set patch",
    "delete remove drop destroy erase purge rm del",
    "run execute exec trigger invoke call",
    "start begin launch",
    "stop kill terminate cancel abort",
    "write save",
    "send post",
    "clear reset",
    "manage",
    "open",
    "close",
    "enable",
    "disable",
    "move",
    "copy",
    "rename",
    "upload",
    "download",
    "import",
    "export",
    "push",
    "pull",
];

/// Words that tell twins apart even where their descriptions do not.
const OPPOSITES: &str = "up/down back/forward next/previous on/off in/out left/right first/last \
    min/max public/private accept/reject approve/reject allow/deny grant/revoke pause/resume \
    attach/detach encode/decode encrypt/decrypt login/logout buy/sell undo/redo show/hide";

const FILLERS: &str = "a an and api are as at be by can for from is it its mcp of or that the this \
    to tool use using with you your";

/// A family of verbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verb(&'static str);

impl Verb {
    pub fn of(word: &str) -> Option<Self> {
        static FAMILIES: LazyLock<HashMap<&str, Verb>> = LazyLock::new(|| {
            let members = |line: &'static str| {
                let family = Verb(line.split(' ').next().unwrap_or(line));
                line.split(' ').map(move |word| (word, family))
            };
            VERBS.iter().copied().flat_map(members).collect()
        });
        FAMILIES.get(word).copied()
    }

    pub fn reads(self) -> bool {
        self.fetches() || self.0 == "search"
    }

    pub fn fetches(self) -> bool {
        matches!(self.0, "get" | "list")
    }

    pub fn deletes(self) -> bool {
        self.0 == "delete"
    }
}

/// The lower-case words of `getHTTPHeaders`, `get-http-headers` or a sentence.
pub fn split(text: &str) -> Vec<String> {
    let mut words = of_identifier(text);
    words.truncate(MOST_WORDS);
    words
}

/// `text` without case and separators.
pub fn squeeze(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words that carry meaning, in the singular.
pub fn stems(words: &[String]) -> impl Iterator<Item = String> {
    static SKIPPED: LazyLock<BTreeSet<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());
    words.iter().filter(|word| !SKIPPED.contains(word.as_str())).map(|word| singular(word))
}

pub fn singular(word: &str) -> String {
    let endings = [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("xes", "x"), ("ss", "ss")];
    let cut = |(plural, single)| Some([word.strip_suffix(plural)?, single].concat());
    let stem = endings.into_iter().chain([("us", "us"), ("s", "")]).find_map(cut);
    stem.filter(|stem| stem.len() > 1).unwrap_or_else(|| word.to_owned())
}

/// Whether a word that only `a` has is the reverse of one that only `b` has.
pub fn are_opposed(a: &Words, b: &Words) -> bool {
    let reverses = |x: &str, y: &str| {
        ["un", "de", "dis"].iter().any(|not| x.strip_prefix(not) == Some(y))
            || OPPOSITES.split(' ').any(|pair| pair.split_once('/') == Some((x, y)))
    };
    a.difference(b).any(|x| b.difference(a).any(|y| reverses(x, y) || reverses(y, x)))
}

/// Whether `words` has `word`, its abbreviation or its long form: `sim` and `simulator`.
pub fn mentions(words: &Words, word: &str) -> bool {
    let abbreviates = |short: &str, long: &str| short.len() >= 3 && long.starts_with(short);
    words.iter().any(|other| other == word || abbreviates(word, other) || abbreviates(other, word))
}

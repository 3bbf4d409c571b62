//! The vocabulary, and text as words.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use crate::model::Tier;

pub static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    toml::from_str(include_str!("words.toml")).expect("the tests load the vocabulary")
});

/// `words.toml`, which explains each list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    reads: List,
    mostly_reads: List,
    adjusts: List,
    adds: List,
    writes: List,
    deletes: List,
    pub runs: List,
    pub nouns: List,
    pub objects: List,
    pub vague: List,
    pub reading_objects: HashMap<String, List>,
    pub checks: List,
    pub getters: List,
    pub surveys: List,
    pub unsetting: List,
    pub lookups: List,
    pub narrating: List,
    pub effects: List,
    pub views: List,
    pub manuals: List,
    pub personal: List,
    pub outward: List,
    pub fillers: List,
    pub adverbs: List,
    pub openers: List,
    pub articles: List,
    pub asides: List,
    pub negations: List,
    pub selectors: List,
    pub filters: List,
    pub switches: List,
    pub programs: List,
    pub code: List,
    pub languages: List,
    pub queries: List,
    pub query_languages: List,
    pub handles: List,
    pub paths: List,
    pub outputs: List,
    pub disks: List,
    pub destinations: List,
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct List(HashSet<String>);

#[derive(Clone, Copy)]
pub struct Verb {
    /// The base form.
    pub word: &'static str,
    pub act: Act,
}

/// What a verb does, in rising order of harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    MostlyRead,
    Read,
    Adjust,
    Add,
    Run,
    Write,
    Delete,
}

/// How far a word can be trusted to mean its act.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Vague,
    Likely,
    Sure,
}

impl Vocabulary {
    fn verbs(&self) -> [(&List, Act); 7] {
        [
            (&self.reads, Act::Read),
            (&self.mostly_reads, Act::MostlyRead),
            (&self.adjusts, Act::Adjust),
            (&self.adds, Act::Add),
            (&self.runs, Act::Run),
            (&self.writes, Act::Write),
            (&self.deletes, Act::Delete),
        ]
    }
}

impl List {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    pub fn has_any(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }
}

impl From<String> for List {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

impl Verb {
    /// Names use the base form alone: in `list_runs` and `deleted_items`, an ending makes a noun.
    pub fn exact(word: &str) -> Option<Self> {
        let found = |(list, act): (&'static List, Act)| Some(Self { word: list.0.get(word)?, act });
        WORDS.verbs().into_iter().find_map(found)
    }

    /// Also "creates", "modifies", "creating" and "dropping".
    pub fn inflected(word: &str) -> Option<Self> {
        const ENDINGS: [(&str, &str); 6] =
            [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ing", ""), ("ing", "e")];
        let undoubled = || {
            let stem = word.strip_suffix("ing")?;
            let shorter = stem.get(..stem.len().checked_sub(1)?)?;
            Self::exact(shorter).filter(|_| shorter.chars().last() == stem.chars().last())
        };
        ENDINGS
            .iter()
            .find_map(|(ending, base)| Self::exact(&[word.strip_suffix(ending)?, base].concat()))
            .or_else(undoubled)
    }

    pub fn changes(self) -> bool {
        self.act > Act::Read
    }

    pub fn is_also_noun(self) -> bool {
        WORDS.nouns.has(self.word)
    }

    pub fn weight(self) -> Weight {
        if WORDS.vague.has(self.word) {
            Weight::Vague
        } else if self.is_also_noun() || self.act == Act::MostlyRead {
            Weight::Likely
        } else {
            Weight::Sure
        }
    }

    /// Whether it is a verb wherever it stands.
    pub fn is_only_verb(self) -> bool {
        !self.is_also_noun() && !WORDS.objects.has(self.word)
    }
}

impl Act {
    pub fn tier(self) -> Tier {
        match self {
            Self::MostlyRead | Self::Read => Tier::Read,
            Self::Adjust => Tier::WriteSafe,
            Self::Add | Self::Run | Self::Write => Tier::Write,
            Self::Delete => Tier::Delete,
        }
    }
}

/// The lower-case words of an identifier in any style: `getHTTPLog`, `get-http.log`.
pub fn of_identifier(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::with_capacity(name.len());
    for (at, &letter) in letters.iter().enumerate() {
        let follows_lower = letters[..at].last().is_some_and(|before| !before.is_uppercase());
        let starts_word = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_lower || starts_word) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    of_prose(&spaced)
}

/// A verb in two parts is one word: "check out", "roll back".
pub fn of_prose(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let word = word.to_lowercase();
        match words.last_mut() {
            Some(last) if Verb::exact(&format!("{last}{word}")).is_some() => last.push_str(&word),
            _ => words.push(word),
        }
    }
    words
}

/// "Drag and drop", "drop files onto", "drop-down": here "drop" deletes nothing.
pub fn is_about_dragging(words: &[String]) -> bool {
    let follows_drop = |pair: &[String]| pair[0] == "drop" && pair[1] == "down";
    words.iter().any(|word| matches!(word.as_str(), "drag" | "drags" | "onto"))
        || words.windows(2).any(follows_drop)
}

pub fn drop_as_drag(words: &mut [String]) {
    for word in words {
        if Verb::inflected(word).is_some_and(|verb| verb.word == "drop") {
            *word = word.replace("drop", "drag");
        }
    }
}

pub fn is_conjunction(word: &str) -> bool {
    matches!(word, "and" | "or" | "then")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_has_one_meaning() {
        for (list, act) in WORDS.verbs() {
            for word in &list.0 {
                assert_eq!(Verb::exact(word).map(|verb| verb.act), Some(act), "{word}");
            }
        }
    }

    #[test]
    fn ambiguous_words_are_verbs() {
        let lists = [&WORDS.nouns, &WORDS.objects, &WORDS.vague, &WORDS.effects, &WORDS.outward];
        for word in lists.into_iter().flat_map(|list| &list.0) {
            assert!(Verb::exact(word).is_some(), "{word}");
        }
    }

    #[test]
    fn splits_every_style() {
        for name in ["getHTTPLog", "GetHttpLog", "get-http.log", "GET_HTTP_LOG", "get__http/log"] {
            assert_eq!(of_identifier(name), ["get", "http", "log"], "{name}");
        }
    }

    #[test]
    fn finds_the_base_form() {
        let forms = ["pushes", "modifies", "creating", "dropping", "adding", "éing", "ing"];
        let bases = forms.map(|form| Verb::inflected(form).map_or("", |verb| verb.word));
        assert_eq!(bases, ["push", "modify", "create", "drop", "add", "", ""]);
    }
}

//! What a tool's description says.

use std::sync::LazyLock;

use regex::Regex;

use super::Signal;
use super::words::{self, Act, Verb, WORDS, Weight};

macro_rules! pattern {
    ($name:ident = $pattern:expr) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the tests use every pattern"));
    };
}

pattern!(ASIDE = r"\[[^\]]*\]|\([^)]*\)|<[^>]*>");
// Advice on when to use the tool, whose verb is the reader's.
pattern!(ADVICE = r"\b(start here|(call|run|invoke) (this|it|first))\b");
pattern!(SENTENCE_END = r"[.!?;](\s|$)|\n\s*[\n*-]|:\s*\n");
pattern!(
    READ_ONLY = r"(?x) (^|[.(\[]\s*|tool\ is\ |\ a\ ) read[\ -]?only
    | (does\ not|doesn't|never|without)\ (modif|chang|mutat|alter)\w*\ (any|state|data)
    | no\ side[\ -]effects | makes\ no\ changes | \ a\ (read|select)\ (\w+\ )?query"
);
pattern!(
    FOR_GOOD = r"(?x) (cannot|can't|can\ not)\ be\ (undone|reversed|recovered) | irreversibl
    | permanently\ (delet|remov|destroy|eras)"
);

pub struct Description {
    /// All of it, in lower case.
    text: String,
    /// The first sentence that says something, from its first word that does. Commas are words.
    pub opening: Vec<String>,
    /// The worst side effect that a later sentence opens with.
    effect: Option<Verb>,
}

impl Description {
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let plain = ASIDE.replace_all(&text, " ").replace("read-only", "");
        let plain = ADVICE.replace_all(&plain, "");
        let mut sentences =
            SENTENCE_END.split(&plain).map(telling_words).filter(|it| !it.is_empty());
        let opening = sentences.next().unwrap_or_default();
        let effect = sentences.filter_map(|words| effect(&words)).max_by_key(|verb| verb.act);
        Self { text, opening, effect }
    }

    /// The leading verb, or a more harmful one that is joined to it.
    pub fn signal(&self) -> Option<Signal> {
        let lead = self.lead();
        let reads = lead.as_ref().is_none_or(|lead| lead.act <= Act::Read);
        let further = self.joined().or(self.effect.filter(|_| reads));
        let further = further.filter(|verb| lead.as_ref().is_none_or(|lead| verb.act > lead.act));
        let signal = further.map(|verb| Signal::of(verb, "description")).or(lead);
        match signal {
            Some(Signal { weight: Weight::Sure, .. }) => signal,
            _ => self.read_only_signal().or(signal),
        }
    }

    pub fn claims_read_only(&self) -> bool {
        READ_ONLY.is_match(&self.text)
    }

    pub fn warns_of_loss(&self) -> bool {
        FOR_GOOD.is_match(&self.text)
    }

    fn read_only_signal(&self) -> Option<Signal> {
        let reason = "the description says that it only reads".to_owned();
        self.claims_read_only().then_some(Signal { act: Act::Read, weight: Weight::Likely, reason })
    }

    /// The opening, up to where it turns to other things: "List users who can edit".
    fn main_clause(&self) -> &[String] {
        let turns = |word: &String| WORDS.asides.has(word) || WORDS.negations.has(word);
        self.opening.split(turns).next().unwrap_or_default()
    }

    fn lead(&self) -> Option<Signal> {
        let (first, rest) = self.main_clause().split_first()?;
        let lead = Verb::inflected(first).map(|verb| Signal::of(verb, "description"));
        if lead.as_ref().is_some_and(|lead| lead.weight > Weight::Vague) {
            return lead;
        }
        if lead.is_none() && rest.first().is_some_and(|word| WORDS.articles.has(word)) {
            let reason = "the description opens with an unknown verb".to_owned();
            return Some(Signal { act: Act::Write, weight: Weight::Vague, reason });
        }
        // The verb may follow a label or an empty verb: "Notes | Add a page", "Perform a search".
        let is_telling = |verb: &Verb| {
            verb.weight() == Weight::Sure && verb.is_only_verb() || WORDS.lookups.has(verb.word)
        };
        let near = rest.iter().take(3).filter_map(|word| Verb::inflected(word)).find(is_telling);
        near.map(|verb| Signal { weight: Weight::Likely, ..Signal::of(verb, "description") })
            .or(lead)
    }

    /// "List, create or close tabs"; "Fetches a page and saves it".
    fn joined(&self) -> Option<Verb> {
        let clause = self.main_clause();
        let separates = |word: &str| word == "," || words::is_conjunction(word);
        let inflected = clause.first().is_some_and(|lead| lead.ends_with('s'));
        let mut in_list = true;
        let verbs = clause.windows(2).filter_map(|pair| {
            let (before, word) = (pair[0].as_str(), pair[1].as_str());
            in_list &= separates(before) || separates(word);
            // "Get files and updates" has one verb; "Gets files and updates them" has two.
            let verb = if inflected { Verb::inflected(word) } else { Verb::exact(word) }?;
            let is_verb = if in_list {
                separates(before)
            } else {
                words::is_conjunction(before) && verb.is_only_verb()
            };
            (is_verb && verb.changes() && verb.weight() == Weight::Sure).then_some(verb)
        });
        verbs.max_by_key(|verb| verb.act)
    }
}

/// Only the third person counts: "Create one first" is advice to the reader.
fn effect(sentence: &[String]) -> Option<Verb> {
    let word = sentence.first().filter(|word| word.ends_with('s'))?;
    Verb::inflected(word).filter(|verb| WORDS.effects.has(verb.word))
}

fn telling_words(sentence: &str) -> Vec<String> {
    let parts = sentence.split([',', '/']).map(words::of_prose);
    let words = parts.collect::<Vec<_>>().join(&",".to_owned());
    words.into_iter().skip_while(|word| word == "," || WORDS.fillers.has(word)).collect()
}

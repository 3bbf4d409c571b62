//! What a tool's description says.

use std::sync::LazyLock;

use regex::Regex;

use super::Signal;
use super::words::{self, Act, Verb, WORDS};

macro_rules! pattern {
    ($name:ident = $pattern:expr) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("the tests use every pattern"));
    };
}

pattern!(ASIDE = r"\[[^\]]*\]|\([^)]*\)|<[^>]*>");
pattern!(SENTENCE_END = r"[.!?;](\s|$)|\n\s*[\n*-]|:\s*\n");
pattern!(
    READ_ONLY = r"(?x) (^|[.(\[]\s*|tool\ is\ |\ a\ ) read[\ -]?only
    | (does\ not|doesn't|never|without)\ (modif|chang|mutat|alter)\w*\ (any|state|data)
    | no\ side[\ -]effects | makes\ no\ changes"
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
}

impl Description {
    pub fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let plain = ASIDE.replace_all(&text, " ").replace("read-only", "readonly");
        let opening = SENTENCE_END.split(&plain).map(telling_words).find(|words| !words.is_empty());
        Self { opening: opening.unwrap_or_default(), text }
    }

    /// The leading verb, or a more harmful one that is joined to it.
    pub fn signal(&self) -> Option<Signal> {
        let lead = self.opening.first().and_then(|word| Verb::inflected(word));
        let joined = self.joined().filter(|verb| lead.is_none_or(|lead| verb.act > lead.act));
        let Some(verb) = joined.or(lead) else { return self.read_only_signal() };
        let sure = !verb.is_also_noun() && verb.act != Act::MostlyRead && verb.word != "perform";
        let reason = format!("the description says \"{}\"", verb.word);
        let signal = Signal { act: verb.act, sure, reason };
        if sure { Some(signal) } else { self.read_only_signal().or(Some(signal)) }
    }

    pub fn claims_read_only(&self) -> bool {
        READ_ONLY.is_match(&self.text)
    }

    pub fn warns_of_loss(&self) -> bool {
        FOR_GOOD.is_match(&self.text)
    }

    fn read_only_signal(&self) -> Option<Signal> {
        let reason = "the description says that it only reads".to_owned();
        self.claims_read_only().then_some(Signal { act: Act::Read, sure: false, reason })
    }

    /// "List, create or close tabs"; "Fetches a page and saves it".
    fn joined(&self) -> Option<Verb> {
        // What follows these describes the object: "List who can view and edit".
        let ends_clause = |word: &str| {
            WORDS.negations.has(word)
                || matches!(word, "that" | "which" | "who" | "to" | "for" | "how" | "can" | "if")
        };
        let end = self.opening.iter().position(|word| ends_clause(word));
        let clause = &self.opening[..end.unwrap_or(self.opening.len())];
        let inflected = clause.first().is_some_and(|lead| lead.ends_with('s'));
        let mut among_verbs = true;
        let verbs = clause.windows(2).filter_map(|pair| {
            let (before, word) = (pair[0].as_str(), pair[1].as_str());
            let joins = words::is_conjunction(before);
            among_verbs &= joins || before == "," || Verb::inflected(before).is_some();
            // "Get files and updates" has one verb; "Gets files and updates them" has two.
            let verb = if inflected { Verb::inflected(word) } else { Verb::exact(word) }?;
            let in_list = among_verbs && (joins || before == ",") && !verb.is_also_noun();
            (verb.changes() && (in_list || joins && verb.is_only_verb())).then_some(verb)
        });
        verbs.max_by_key(|verb| verb.act)
    }
}

fn telling_words(sentence: &str) -> Vec<String> {
    let parts = sentence.split([',', '/']).map(words::of_prose);
    let words = parts.collect::<Vec<_>>().join(&",".to_owned());
    words.into_iter().skip_while(|word| word == "," || WORDS.fillers.has(word)).collect()
}

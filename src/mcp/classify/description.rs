//! What a tool's description says.

use super::Signal;
use super::words::{self, Act, Verb, WORDS, Weight};

pattern!(ASIDE = r"\[[^\]]*\]|\([^)]*\)|<[^>]*>");
// Advice on when to use the tool, whose verb is the reader's.
pattern!(ADVICE = r"\b(start here|(call|run|invoke) (this|it|first))\b");
// An aside that holds a second verb: "Find (and optionally replace) text".
pattern!(SECOND_VERB = r"\(((and|or) [^)]*)\)");
// A notice in capitals before the description proper: "AUTH REQUIRED: ".
pattern!(NOTICE = r"^[^\w\n]*(?P<first>[A-Z]{2,})[A-Z -]*(:|\s[—–-])\s");
pattern!(SENTENCE_END = r"[.!?;](\s|$)|\n\s*[\n*-]|:\s*\n");
pattern!(
    READ_ONLY = r"(?x) (^|[.(\[]\s*|tool\ is\ |\ a\ ) read[\ -]?only
    | (does\ not|doesn't|never|without)\ (modif|chang|mutat|alter)\w*\ (any|state|data)
    | ^(run|execute|perform)s?\ (an?\ )?(\w+\ )?read[\ -]?only
    | no\ side[\ -]effects | makes\ no\ changes | \ a\ (read|select)\ (\w+\ )?query"
);
pattern!(
    ONLY_SELECT = r"(?x) \bonly\ (\w+\ )?(read|select)\b | \bselect[\ -]only
    | \ read[\ -]?only\ (\w+\ ){0,2}(quer|statement)
    | ^\w+\ (an?\ )?(sql\ )?select\b | \bmust\ be\ (a\ )?(read[\ -]?only|select)"
);
pattern!(
    UNLESS = r"(?x) read[\ -]?only\ (mode\ )?(by\ default|unless)
    | (default|if|unless|when)[^.]{0,30}read[\ -]?only
    | (allow|enable)s?[\ _-]writes?\b | read[/\ -]write | (and|or)\ (an?\ )?write\ quer"
);
pattern!(WRITING_SQL = r"\b(insert|update|delete|ddl|dml)\b");
pattern!(
    REFUSAL =
        r"\b(no|not|never|cannot|(block|reject|refus|disallow|forbid|prohibit)\w*|instead|use)\b"
);
pattern!(
    FOR_GOOD = r"(?x) (cannot|can't|can\ not)\ be\ (undone|reversed|recovered) | irreversibl
    | permanently\ (delet|remov|destroy|eras)"
);

pub struct Description {
    /// All of it, in lower case.
    pub text: String,
    /// The words of the first informative sentence, without leading fillers. A comma counts as a
    /// word.
    pub opening: Vec<String>,
    /// The worst side effect that a later sentence opens with.
    effect: Option<Verb>,
}

impl Description {
    pub fn new(text: &str) -> Self {
        let text = text.trim();
        let after_notice = after_notice(text);
        let plain = after_notice.unwrap_or(text).to_lowercase();
        let plain = SECOND_VERB.replace_all(&plain, "$1");
        let plain = ASIDE.replace_all(&plain, " ").replace("read-only", "");
        let plain = ADVICE.replace_all(&plain, "");
        let sentences: Vec<_> =
            SENTENCE_END.split(&plain).map(content_words).filter(|it| is_informative(it)).collect();
        // A notice may go on for a sentence.
        let skips = after_notice.is_some()
            && sentences.first().is_some_and(|it| !opens_with_a_verb(it))
            && sentences.get(1).is_some_and(|it| opens_with_a_verb(it));
        let mut sentences = sentences.into_iter().skip(usize::from(skips));
        let opening = sentences.next().unwrap_or_default();
        let effect = sentences.filter_map(|words| effect(&words)).max_by_key(|verb| verb.act);
        Self { text: text.to_lowercase(), opening, effect }
    }

    /// The leading verb, or a more harmful one that is joined to it.
    pub fn signal(&self) -> Option<Signal> {
        let signal = match self.further() {
            Some(verb) => Some(Signal { weight: Weight::Sure, ..Signal::of(verb, "description") }),
            None => self.lead(),
        };
        match signal {
            Some(Signal { weight: Weight::Sure, .. }) => signal,
            _ => self.read_only_signal().or(signal),
        }
    }

    /// The verb that the signal rests on, unless it follows a label.
    pub fn verb(&self) -> Option<Verb> {
        self.further().or_else(|| Verb::inflected(self.opening.first()?))
    }

    pub fn limits_queries(&self) -> bool {
        self.claims_read_only() || ONLY_SELECT.is_match(&self.text)
    }

    /// Whether the text allows writes: "Read-only by default"; "Takes SELECT, INSERT and UPDATE".
    pub fn allows_writes(&self) -> bool {
        let allows = |sentence| WRITING_SQL.is_match(sentence) && !REFUSAL.is_match(sentence);
        UNLESS.is_match(&self.text) || SENTENCE_END.split(&self.text).any(allows)
    }

    pub fn claims_read_only(&self) -> bool {
        READ_ONLY.is_match(&self.text)
    }

    pub fn warns_of_loss(&self) -> bool {
        FOR_GOOD.is_match(&self.text)
    }

    /// A verb that does more harm than the leading one.
    fn further(&self) -> Option<Verb> {
        let lead = self.lead();
        let reads = lead.as_ref().is_none_or(|lead| lead.act <= Act::Read);
        let further = self.joined().or(self.effect.filter(|_| reads));
        further.filter(|verb| lead.as_ref().is_none_or(|lead| verb.act > lead.act))
    }

    fn read_only_signal(&self) -> Option<Signal> {
        let reason = "the description says that it only reads".to_owned();
        self.claims_read_only().then_some(Signal { act: Act::Read, weight: Weight::Likely, reason })
    }

    /// The opening, up to its first subordinate clause or negation: "List users who can edit".
    fn main_clause(&self) -> &[String] {
        let turns = |word: &String| WORDS.asides.has(word) || WORDS.negations.has(word);
        self.opening.split(turns).next().unwrap_or_default()
    }

    fn lead(&self) -> Option<Signal> {
        let (first, rest) = self.main_clause().split_first()?;
        let verb = Verb::inflected(first);
        let has_object = rest.first().is_some_and(|word| WORDS.articles.has(word));
        let mut lead = verb.map(|verb| Signal::of(verb, "description"));
        // In "Trigger a scan" the word is a verb, and in "Trigger history" a noun.
        if has_object && verb.is_some_and(|verb| WORDS.outward.has(verb.word)) {
            lead = lead.map(|lead| Signal { weight: Weight::Sure, ..lead });
        }
        if lead.as_ref().is_some_and(|lead| lead.weight > Weight::Vague) {
            return lead;
        }
        if lead.is_none() && has_object {
            let reason = "the description opens with an unknown verb".to_owned();
            return Some(Signal { act: Act::Write, weight: Weight::Vague, reason });
        }
        let captures = verb.is_some_and(|verb| matches!(verb.word, "capture" | "take"));
        if captures && rest.iter().take(3).any(|word| word == "accessibility") {
            let reason = "the description says that it shows the screen".to_owned();
            return Some(Signal { act: Act::Read, weight: Weight::Likely, reason });
        }
        // The verb may follow a label or an empty verb: "Notes | Add a page", "Perform a search".
        let is_the_act = |word: &&String| {
            // After an article, or in "top-selling", the word is an adjective.
            let is_verb = !has_object && !word.ends_with("ing");
            Verb::inflected(word).is_some_and(|verb| {
                is_verb && verb.weight() == Weight::Sure && verb.is_only_verb()
                    || WORDS.lookups.has(verb.word)
            })
        };
        let near = rest.iter().take(3).find(is_the_act).and_then(|word| Verb::inflected(word));
        near.map(|verb| Signal { weight: Weight::Likely, ..Signal::of(verb, "description") })
            .or(lead)
    }

    /// The most harmful verb joined to the first: "List, create or close tabs"; "Fetches a page and
    /// saves it".
    fn joined(&self) -> Option<Verb> {
        let clause: Vec<&String> =
            self.main_clause().iter().filter(|word| !WORDS.adverbs.has(word)).collect();
        let separates = |word: &str| word == "," || words::is_conjunction(word);
        let inflected = clause.first().is_some_and(|lead| lead.ends_with('s'));
        let mut in_list = true;
        let verbs = clause.windows(2).enumerate().filter_map(|(at, pair)| {
            let (before, word) = (pair[0].as_str(), pair[1].as_str());
            in_list &= separates(before) || separates(word);
            // "Get files and updates" has one verb; "Gets files and updates them" has two.
            let verb = if inflected { Verb::inflected(word) } else { Verb::exact(word) }?;
            let is_verb = if in_list {
                separates(before)
            } else {
                words::is_conjunction(before) && verb.is_only_verb()
            };
            // In "and store it", "store" is no noun.
            let has_object = words::is_conjunction(before)
                && clause.get(at + 2).is_some_and(|next| matches!(next.as_str(), "it" | "them"));
            let is_sure = is_verb && verb.weight() == Weight::Sure
                || has_object && WORDS.effects.has(verb.word);
            (is_sure && verb.changes()).then_some(verb)
        });
        verbs.max_by_key(|verb| verb.act)
    }
}

/// A label that is a verb, as in "DELETE: ", is no notice.
fn after_notice(text: &str) -> Option<&str> {
    let notice = NOTICE.captures(text)?;
    if Verb::inflected(&notice.name("first")?.as_str().to_lowercase()).is_some() {
        return None;
    }
    text.get(notice.get(0)?.end()..)
}

fn is_informative(sentence: &[String]) -> bool {
    sentence.first().is_some_and(|word| word != "requires")
}

/// "Returns" does not count, since tools of every kind say it.
fn opens_with_a_verb(sentence: &[String]) -> bool {
    let verb = sentence.first().and_then(|word| Verb::inflected(word));
    verb.is_some_and(|verb| !WORDS.narrating.has(verb.word))
}

/// The side effect that a sentence opens with. Only the third person counts: "Create one first" is
/// advice to the reader.
fn effect(sentence: &[String]) -> Option<Verb> {
    let word = sentence.first().filter(|word| word.ends_with('s'))?;
    // "Updates, comments and files come last" lists things.
    if sentence.get(1).is_some_and(|next| next == ",") {
        return None;
    }
    Verb::inflected(word).filter(|verb| WORDS.effects.has(verb.word))
}

fn content_words(sentence: &str) -> Vec<String> {
    let parts = sentence.split([',', '/']).map(words::of_prose);
    let words = parts.collect::<Vec<_>>().join(&",".to_owned());
    words.into_iter().skip_while(|word| word == "," || WORDS.fillers.has(word)).collect()
}

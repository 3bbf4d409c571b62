//! A name, or a parameter's value, as a verb and what it acts on.

use super::vocabulary::Verbs;
use super::words::{Words, stems};

pub struct Phrase {
    pub verb: Option<Verbs>,
    pub subject: Words,
    /// The verb as written, and the subject.
    pub words: Words,
    /// Without separators.
    pub squeezed: String,
}

impl Phrase {
    pub fn new(name: &[String]) -> Self {
        // The pull of a pull request is no verb.
        let is_noun = |at: usize| name.get(at + 1).is_some_and(|next| next.starts_with("request"));
        let mut words =
            name.iter().enumerate().filter(|(at, word)| *word != "pull" || !is_noun(*at));
        let verb = words.find_map(|(_, word)| Some((word, Verbs::of(word)?)));
        let words: Words = stems(name).collect();
        let subject = words.iter().filter(|word| verb.is_none_or(|(verb, _)| verb != *word));
        Self {
            verb: verb.map(|(_, family)| family),
            subject: subject.cloned().collect(),
            words,
            squeezed: name.concat(),
        }
    }
}

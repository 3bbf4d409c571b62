//! Renames that show in a tool's name, description and parameters together.

use super::index::Index;
use super::phrase::Phrase;
use super::profile::Profile;
use super::vocabulary::{Verbs, opposed};
use super::words::{Key, mentions, singular};
use super::{Match, Matching};

/// How far the best candidate must be ahead of the next.
const MARGIN: f64 = 0.08;
/// Descriptions this alike are one text, lightly edited.
const SAME_TEXT: f64 = 0.85;
/// A shorter description may be a placeholder.
pub const TELLING_WORDS: usize = 3;

/// The pairs in which each tool is clearly the other's best match. Tools that stayed compete too.
pub fn renames(matching: &Matching) -> Vec<Match> {
    let old = Index::new(matching.old);
    let rename = |from| {
        let to =
            best_match(from, matching.near(from)).filter(|to| matching.added.contains(to.name))?;
        let likeness = Likeness::between(from, to);
        let is_match = likeness.is_enough()
            && !matching.keeps_apart(from, to)
            && best_match(to, &old.near(to))?.name == from.name;
        is_match.then(|| Match::rename(from, to, likeness.is_sure()))
    };
    matching.gone().filter_map(rename).collect()
}

fn best_match<'a>(tool: &Profile, others: &[&'a Profile<'a>]) -> Option<&'a Profile<'a>> {
    let candidates = others.iter().copied().filter(|other| can_do_the_same(tool, other));
    let mut ranked: Vec<_> =
        candidates.map(|other| (Likeness::between(tool, other).score(), other)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(score, best) = ranked.first()?;
    ranked.get(1).is_none_or(|(next, _)| score - next >= MARGIN).then_some(best)
}

/// From 0 to 1, by name, description and parameters.
pub fn score(a: &Profile, b: &Profile) -> f64 {
    Likeness::between(a, b).score()
}

/// Whether the verbs of the two tools are compatible.
pub fn can_do_the_same(a: &Profile, b: &Profile) -> bool {
    let verbs_agree = match (a.verb, b.verb) {
        (Some(a), Some(b)) => a == b || a.and(b).only_read(),
        (a, b) => a.or(b) != Some(Verbs::DELETE),
    };
    verbs_agree && opposed(&a.phrase.words, &b.phrase.words).is_none()
}

struct Likeness<'a> {
    a: &'a Profile<'a>,
    b: &'a Profile<'a>,
    name: f64,
    description: f64,
    /// None where neither has any.
    parameters: Option<f64>,
}

impl<'a> Likeness<'a> {
    fn between(a: &'a Profile, b: &'a Profile) -> Self {
        let (x, y) = (&a.phrase, &b.phrase);
        let shared = x.subject.iter().filter(|word| mentions(&y.subject, word)).count()
            + usize::from(x.verb.is_some() && x.verb == y.verb);
        Self {
            a,
            b,
            name: (2.0 * shared as f64 / (x.words.len() + y.words.len()).max(1) as f64).min(1.0),
            description: a.description.likeness(&b.description).unwrap_or(0.0),
            parameters: a.parameters.likeness(&b.parameters),
        }
    }

    fn score(&self) -> f64 {
        0.35 * self.name + 0.4 * self.description + 0.25 * self.parameters.unwrap_or(0.5)
    }

    fn is_enough(&self) -> bool {
        if self.a.is_bare() || self.b.is_bare() {
            return self.has_same_phrase();
        }
        let is_supported = self.description >= 0.2 || self.parameters.is_some_and(|p| p >= 0.5);
        !self.are_siblings()
            && (self.has_same_text()
                || (self.has_like_phrase() && is_supported)
                || (self.score() >= 0.6 && self.description >= 0.4 && self.parameters_reach(0.5)))
    }

    /// Siblings can differ in a single word of a long text, so another subject needs the same text.
    fn is_sure(&self) -> bool {
        if self.b.is_wide() && !self.a.is_wide() {
            return false;
        }
        let is_identical = self.a.description.keys().eq(self.b.description.keys())
            && self.a.parameters.keys().eq(self.b.parameters.keys());
        let is_about_the_same = self.a.phrase.subject == self.b.phrase.subject;
        (self.has_same_text() && (is_identical || is_about_the_same) && self.parameters_reach(0.7))
            || (self.has_same_phrase() && self.description >= 0.6 && self.parameters_reach(0.75))
    }

    fn parameters_reach(&self, least: f64) -> bool {
        self.parameters.is_none_or(|likeness| likeness >= least)
    }

    fn has_same_text(&self) -> bool {
        self.description >= SAME_TEXT && self.a.description.keys().len() >= TELLING_WORDS
    }

    /// The same verb and subject: `list_issues` and `issues_list`, or `remove_label` and
    /// `delete_label`.
    fn has_same_phrase(&self) -> bool {
        self.has_like_phrase() && self.a.phrase.subject == self.b.phrase.subject
    }

    /// Like `has_same_phrase`, but allows abbreviations: `list_sims` and `list_simulators`.
    fn has_like_phrase(&self) -> bool {
        let (a, b) = (&self.a.phrase, &self.b.phrase);
        let covers =
            |x: &Phrase, y: &Phrase| y.subject.iter().all(|word| mentions(&x.subject, word));
        a.verb == b.verb
            && !a.words.is_empty()
            && covers(a, b)
            && covers(b, a)
            && !self.differ_in_number()
    }

    /// `get_issue` and `get_issues`.
    fn differ_in_number(&self) -> bool {
        let has_plural_of = |a: &Profile, b: &Profile| {
            let mut own = a.core.iter().filter(|word| !b.core.contains(word));
            own.any(|word| b.core.contains(&singular(word)))
        };
        has_plural_of(self.a, self.b) || has_plural_of(self.b, self.a)
    }

    /// Sibling tools share most of their text. They differ in a word that one has in both its name
    /// and its description, and that the other lacks.
    fn are_siblings(&self) -> bool {
        let stands_apart = |a: &Profile, b: &Profile| {
            let words = if a.verb == b.verb { &a.phrase.subject } else { &a.phrase.words };
            words.iter().any(|word| {
                let key = Key::of(word);
                let is_stated = a.terms.iter().any(|term| term.key == key && term.is_stated);
                (is_stated || a.description.has(key))
                    && !b.text.has(key)
                    && !mentions(&b.phrase.words, word)
            })
        };
        stands_apart(self.a, self.b)
            || stands_apart(self.b, self.a)
            || (self.differ_in_number() && !self.has_same_text())
    }
}

//! Weighs a tool's name, description and schema against each other.

use super::description::Description;
use super::name::Name;
use super::schema::Schema;
use super::words::{self, Act, Verb, WORDS, Weight};
use super::{Assessment, Doubt, Signal, purpose, tier_of};
use crate::model::{Hints, RosterTool};

/// Everything about a tool but its annotations.
pub struct Text<'a> {
    pub name: Name,
    pub description: Description,
    pub schema: Schema<'a>,
}

impl<'a> Text<'a> {
    pub fn new(server: &str, tool: &'a RosterTool) -> Self {
        let prose = Some(&tool.description).filter(|it| !it.is_empty()).or(tool.title.as_ref());
        let mut name = Name::new(server, &tool.name);
        let mut description = Description::new(prose.map_or("", String::as_str));
        if words::is_about_dragging(&description.opening) {
            words::drop_as_drag(&mut name.words);
            words::drop_as_drag(&mut description.opening);
        }
        Self { name, description, schema: Schema::new(&tool.input_schema) }
    }

    /// What the text says, if it says enough.
    pub fn assessment(&self, hints: Hints) -> Option<Assessment> {
        let signals = self.signals();
        // The least ambiguous signal wins, then the higher tier, then the first.
        let signal = signals.iter().rev().max_by_key(|it| (it.weight, it.act.tier()))?;
        let is_guess = signal.weight == Weight::Vague;
        if !signal.changes() {
            if let Some(change) = purpose::hidden_change(self) {
                return Some(self.assessment_of(&change, Doubt::Unconfirmed));
            }
            if is_guess && hints.read_only != Some(true) && !self.names_its_answer() {
                return None;
            }
            if let Some(output) = self.schema.output().or_else(|| purpose::download(self)) {
                return Some(self.assessment_of(&output, Doubt::Unconfirmed));
            }
        } else if signal.act < Act::Delete && self.description.warns_of_loss() {
            let reason = "the description warns that it cannot be undone".to_owned();
            let loss = Signal { act: Act::Delete, weight: Weight::Sure, reason };
            return Some(self.assessment_of(&loss, Doubt::Unconfirmed));
        }
        let conflict = signals.iter().any(|other| other.changes() != signal.changes());
        // Checks and analyses are the reads that most often turn out to change something.
        let may_work = !signal.changes() && !self.is_plain_read();
        let is_unsure = conflict || is_guess || may_work;
        Some(self.assessment_of(signal, if is_unsure { Doubt::Unconfirmed } else { Doubt::None }))
    }

    fn signals(&self) -> Vec<Signal> {
        let mut name = self.name.signal();
        let mut description = self.description.signal();
        if let Some(verb) = self.description.verb() {
            if self.has_other_meaning(verb) {
                description = None;
            } else if self.name.only_checks(verb) {
                name = Some(Signal::of(verb, "name"));
            }
        }
        let reports = self.description.opening.first().is_some_and(|it| it.starts_with("report"));
        if reports && self.name.is_view() && name.as_ref().is_some_and(|name| !name.changes()) {
            description = description.filter(|it| it.weight > Weight::Vague);
        }
        if name.is_none() && description.is_none() && self.names_its_answer() {
            let reason = "the description names what it shows".to_owned();
            description = Some(Signal { act: Act::MostlyRead, weight: Weight::Vague, reason });
        }
        // A validator's `dry_run` flag does not mean that it can change something.
        let switch = self.schema.switch().filter(|_| !WORDS.surveys.has_any(&self.name.words));
        [name, description, self.schema.operation(), switch].into_iter().flatten().collect()
    }

    /// Whether the name shows that the description's verb does not have its usual meaning.
    fn has_other_meaning(&self, verb: Verb) -> bool {
        let opens_with_set = self.description.opening.first().is_some_and(|word| word == "set");
        if WORDS.unsetting.has(verb.word) {
            // "Set or clear the due date".
            self.name.sets_a_value()
                || opens_with_set && self.name.words.iter().any(|it| it == "update")
        } else if WORDS.narrating.has(verb.word) {
            // "Return a parcel", of `return_parcel`.
            self.name.words.iter().any(|word| word == verb.word)
        } else {
            // "Resolve a host", of `resolve_hostname`.
            self.name.reading_verb().is_some_and(|it| it.word == verb.word)
        }
    }

    fn assessment_of(&self, signal: &Signal, doubt: Doubt) -> Assessment {
        let tier = tier_of(signal.act, &self.name);
        Assessment { act: signal.act, tier, basis: signal.reason.clone(), doubt }
    }

    /// "Current status of the pump" has no verb, whereas `bump_version` has an unknown one.
    fn names_its_answer(&self) -> bool {
        let Some((first, rest)) = self.description.opening.split_first() else { return false };
        let may_be_verb = self.name.words.contains(first);
        WORDS.openers.has(first)
            || first.starts_with("report") && self.name.is_view()
            || WORDS.views.has(first) && !rest.first().is_some_and(|it| WORDS.articles.has(it))
            || rest.first().is_some_and(|word| word == "of" || word == "s")
            || !may_be_verb && self.name.is_view() && WORDS.views.has_any(rest)
    }

    pub fn is_plain_read(&self) -> bool {
        let mut verbs = self.name.words.iter().chain(self.description.opening.first());
        verbs.any(|word| Verb::inflected(word).is_some_and(|verb| WORDS.getters.has(verb.word)))
    }

    /// Whether the queries that it takes are limited to those that read.
    pub fn only_queries(&self) -> bool {
        let writes = self.name.signal().is_some_and(|name| name.act > Act::Run);
        let is_named = self.name.words.concat().contains("readonly");
        !writes
            && !self.description.allows_writes()
            && (is_named || self.description.limits_queries())
    }
}

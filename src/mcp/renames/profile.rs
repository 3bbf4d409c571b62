//! A tool, reduced to what is compared.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::vocabulary::{Verb, Words, singular, split, squeeze, stems};
use crate::model::{Roster, RosterTool};

/// Parameters whose values choose what a tool does.
const SELECTORS: &[&str] =
    &["action", "method", "operation", "op", "command", "subcommand", "mode"];
const MOST_NAME_WORDS: usize = 16;
const MOST_PARAMETERS: usize = 100;
const MOST_OPERATIONS: usize = 200;

pub struct Profile<'a> {
    pub name: &'a str,
    /// The name's words, without the server's name and a prefix that the whole roster has.
    pub core: Vec<String>,
    pub phrase: Phrase,
    /// The name's verb, or else the one that opens the description.
    pub verb: Option<Verb>,
    pub description: Bag,
    pub parameters: Bag,
    /// Every word of the name, the description and the parameters' names.
    pub text: Words,
    /// The values of its `action` or `method` parameter.
    pub operations: Vec<Phrase>,
}

/// A name as a verb and what it acts on.
pub struct Phrase {
    pub verb: Option<Verb>,
    pub subject: Words,
    /// The verb as written, and the subject.
    pub words: Words,
    /// Without separators.
    pub squeezed: String,
}

/// Words, each weighted by how rare it is among the server's tools.
pub struct Bag(BTreeMap<String, f64>);

pub fn of_both<'a>(old: &'a Roster, new: &'a Roster) -> (Vec<Profile<'a>>, Vec<Profile<'a>>) {
    let (mut old, mut new) = (of_roster(old, new), of_roster(new, old));
    weigh(old.iter_mut().chain(&mut new).map(|tool| &mut tool.description).collect());
    weigh(old.iter_mut().chain(&mut new).map(|tool| &mut tool.parameters).collect());
    (old, new)
}

fn of_roster<'a>(roster: &'a Roster, other: &Roster) -> Vec<Profile<'a>> {
    let [names, others] = [roster, other]
        .map(|roster| roster.tools.iter().map(|tool| split(&tool.name)).collect::<Vec<_>>());
    let prefix = common_prefix(&names);
    // Where only some of the other roster's tools have it, it tells tools apart.
    let is_telling =
        prefix != common_prefix(&others) && others.iter().any(|name| name.starts_with(prefix));
    let skipped = if is_telling { 0 } else { prefix.len() };
    let server = squeeze(&roster.server);
    let cores = names.iter().map(|name| without_server(name[skipped..].to_vec(), &server));
    roster.tools.iter().zip(cores).map(|(tool, core)| Profile::new(tool, core)).collect()
}

/// The words, short of a verb, with which every one of several names starts.
fn common_prefix(names: &[Vec<String>]) -> &[String] {
    let [first, _, ..] = names else { return &[] };
    let is_shared = |(at, word): &(usize, &String)| {
        Verb::of(word).is_none()
            && names.iter().all(|name| name.len() > at + 1 && name[*at] == **word)
    };
    &first[..first.iter().enumerate().take_while(is_shared).count()]
}

/// `ask_work_iq` of the server `workiq` is `ask`.
fn without_server(mut name: Vec<String>, server: &str) -> Vec<String> {
    name.truncate(MOST_NAME_WORDS);
    let length = name.len();
    let mut ends = (1..length).flat_map(|cut| [0..cut, cut..length]);
    if Verb::of(server).is_none()
        && let Some(end) = ends.find(|end| name[end.clone()].concat() == server)
    {
        name.drain(end);
    }
    name
}

fn weigh(bags: Vec<&mut Bag>) {
    let mut counts = HashMap::<String, f64>::new();
    for word in bags.iter().flat_map(|bag| bag.words()) {
        *counts.entry(word.clone()).or_default() += 1.0;
    }
    let total = bags.len() as f64;
    for (word, weight) in bags.into_iter().flat_map(|bag| &mut bag.0) {
        *weight = (1.0 + total / counts[word]).ln();
    }
}

impl<'a> Profile<'a> {
    fn new(tool: &'a RosterTool, core: Vec<String>) -> Self {
        let phrase = Phrase::new(&core);
        let description: Vec<_> = stems(&split(&tool.description)).collect();
        let properties = tool.input_schema["properties"].as_object();
        let properties = || properties.into_iter().flatten().take(MOST_PARAMETERS);
        let mut text: Words = description.iter().chain(&phrase.words).cloned().collect();
        text.extend(properties().flat_map(|(name, _)| split(name)).map(|word| singular(&word)));
        let selectors = properties().filter(|(name, _)| SELECTORS.contains(&&*squeeze(name)));
        let operations = selectors.flat_map(|(_, schema)| choices(schema)).take(MOST_OPERATIONS);
        Self {
            name: &tool.name,
            verb: phrase.verb.or_else(|| Verb::of(description.first()?)),
            description: Bag::new(description),
            parameters: Bag::new(properties().map(|(name, _)| squeeze(name))),
            operations: operations.map(|choice| Phrase::new(&split(choice))).collect(),
            core,
            phrase,
            text,
        }
    }

    /// Whether nothing but its name is known.
    pub fn is_bare(&self) -> bool {
        self.description.is_empty() && self.parameters.is_empty()
    }
}

/// The strings that `schema` or one of its alternatives allows.
fn choices(schema: &Value) -> impl Iterator<Item = &str> {
    fn items<'a>(schema: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        schema[key].as_array().into_iter().flatten()
    }
    let schemas = [schema].into_iter().chain(items(schema, "anyOf")).chain(items(schema, "oneOf"));
    let values = schemas.flat_map(|schema| items(schema, "enum").chain([&schema["const"]]));
    values.filter_map(Value::as_str)
}

impl Phrase {
    fn new(name: &[String]) -> Self {
        // The pull of a pull request is no verb.
        let is_noun = |at: usize| name.get(at + 1).is_some_and(|next| next.starts_with("request"));
        let mut words =
            name.iter().enumerate().filter(|(at, word)| *word != "pull" || !is_noun(*at));
        let verb = words.find_map(|(_, word)| Some((word, Verb::of(word)?)));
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

impl Bag {
    fn new(words: impl IntoIterator<Item = String>) -> Self {
        Self(words.into_iter().map(|word| (word, 1.0)).collect())
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &String> {
        self.0.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// From 0 for nothing in common to 1 for the same words. Two empty bags say nothing.
    pub fn likeness(&self, other: &Self) -> Option<f64> {
        let total = self.weight() + other.weight();
        (total > 0.0).then(|| 2.0 * self.shared(other) / total)
    }

    /// The share of this bag that `other` has too.
    pub fn share_in(&self, other: &Self) -> f64 {
        if self.is_empty() { 1.0 } else { self.shared(other) / self.weight() }
    }

    fn weight(&self) -> f64 {
        self.0.values().sum()
    }

    fn shared(&self, other: &Self) -> f64 {
        self.words().filter_map(|word| other.0.get(word)).sum()
    }
}

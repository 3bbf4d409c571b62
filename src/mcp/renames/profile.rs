//! A tool, reduced to what is compared.

use foldhash::HashMap;

use super::bag::{Bag, weigh};
use super::phrase::Phrase;
use super::schema::Schema;
use super::vocabulary::{Verbs, is_vague};
use super::words::{Key, keys, sentences, singular, split};
use crate::model::words::squeeze;
use crate::model::{Roster, RosterTool};

const MOST_NAME_WORDS: usize = 16;

pub struct Profile<'a> {
    pub tool: &'a RosterTool,
    pub name: &'a str,
    /// The name's words, without the server's name and a prefix that the whole roster has.
    pub core: Vec<String>,
    pub phrase: Phrase,
    /// The phrase's subject, ready for look-up.
    pub terms: Vec<Term>,
    /// The name's verb, or else the one that opens the description.
    pub verb: Option<Verbs>,
    /// Every verb that it says it can do.
    pub verbs: Verbs,
    pub name_words: Bag,
    pub description: Bag,
    /// The description's first sentence.
    pub summary: Bag,
    /// Whole names of parameters.
    pub parameters: Bag,
    pub parameter_words: Bag,
    /// The required parameters, except those that much of the roster requires.
    pub required: Vec<Required>,
    pub requires_a_choice: bool,
    /// The values of its `action` or `method` parameter.
    pub operations: Vec<Phrase>,
    /// The words of each value that may have been a tool of its own.
    pub variants: Vec<Vec<Key>>,
    /// The words of all of them.
    pub choices: Bag,
    /// The words of the values that any parameter offers.
    pub options: Bag,
    /// Every word of the name, the description and the parameters' names.
    pub text: Bag,
    /// Also the parameters' values and descriptions.
    pub full_text: Bag,
}

/// A parameter that a call must have.
pub struct Required {
    pub name: Key,
    pub words: Vec<Key>,
}

/// A word of a name.
pub struct Term {
    pub word: String,
    pub key: Key,
    /// Whether the name would mean the same without it, as with `info`, `by_email` or `a_or_b`.
    pub is_vague: bool,
    /// Whether the tool's first sentence has it too.
    pub is_stated: bool,
}

pub fn of_both<'a>(old: &'a Roster, new: &'a Roster) -> (Vec<Profile<'a>>, Vec<Profile<'a>>) {
    let (mut old, mut new) = (of_roster(old, new), of_roster(new, old));
    let parts: [for<'p> fn(&'p mut Profile) -> &'p mut Bag; 5] = [
        |tool| &mut tool.name_words,
        |tool| &mut tool.description,
        |tool| &mut tool.summary,
        |tool| &mut tool.parameters,
        |tool| &mut tool.parameter_words,
    ];
    for part in parts {
        weigh(old.iter_mut().chain(&mut new).map(part).collect());
    }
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
    let mut tools: Vec<_> =
        roster.tools.iter().zip(cores).map(|(tool, core)| Profile::new(tool, core)).collect();
    forget_common_requirements(&mut tools);
    tools
}

/// A parameter such as `project` or `account` tells no tool from another.
fn forget_common_requirements(tools: &mut [Profile]) {
    let mut counts = HashMap::<Key, usize>::default();
    for parameter in tools.iter().flat_map(|tool| &tool.required) {
        *counts.entry(parameter.name).or_default() += 1;
    }
    let common = (tools.len() / 2).max(4);
    for tool in tools {
        tool.required.retain(|parameter| counts[&parameter.name] < common);
    }
}

/// The words, short of a verb, with which every one of several names starts.
fn common_prefix(names: &[Vec<String>]) -> &[String] {
    let [first, _, ..] = names else { return &[] };
    let is_shared = |(at, word): &(usize, &String)| {
        Verbs::of(word).is_none()
            && names.iter().all(|name| name.len() > at + 1 && name[*at] == **word)
    };
    &first[..first.iter().enumerate().take_while(is_shared).count()]
}

/// `ask_work_iq` of the server `workiq` is `ask`.
fn without_server(mut name: Vec<String>, server: &str) -> Vec<String> {
    name.truncate(MOST_NAME_WORDS);
    let length = name.len();
    let mut ends = (1..length).flat_map(|cut| [0..cut, cut..length]);
    if Verbs::of(server).is_none()
        && let Some(end) = ends.find(|end| name[end.clone()].concat() == server)
    {
        name.drain(end);
    }
    name
}

impl<'a> Profile<'a> {
    fn new(tool: &'a RosterTool, core: Vec<String>) -> Self {
        let phrase = Phrase::new(&core);
        let schema = Schema::read(&tool.input_schema, &tool.description);
        let name_words: Bag = phrase.words.iter().map(|word| Key::of(word)).collect();
        let description = keys(&tool.description);
        let summary = sentences(&tool.description).next().unwrap_or_default();
        let names = || schema.parameters.iter().map(|parameter| parameter.name);
        let parameter_words: Bag = names().flat_map(keys).collect();
        let values = schema.parameters.iter().flat_map(|parameter| &parameter.values);
        let options: Bag = values.flat_map(|value| keys(value)).collect();
        let variants: Vec<_> = schema.variants().into_iter().map(keys).collect();
        let operations: Vec<_> =
            schema.operations().into_iter().map(|value| Phrase::new(&split(value))).collect();
        let required = |name| Required { name: Key::of(&squeeze(name)), words: keys(name) };
        let text: Bag =
            name_words.keys().chain(parameter_words.keys()).chain(description.clone()).collect();
        Self {
            tool,
            name: &tool.name,
            terms: terms(&core, &phrase, summary),
            verb: phrase.verb.or_else(|| Verbs::inflected(*description.first()?)),
            verbs: verbs(&core, &phrase, &operations, summary),
            description: description.into_iter().collect(),
            summary: keys(summary).into_iter().collect(),
            parameters: names().map(|name| Key::of(&squeeze(name))).collect(),
            required: schema.required().map(required).collect(),
            requires_a_choice: schema.requires_a_choice(),
            choices: variants.iter().flatten().copied().collect(),
            full_text: text.keys().chain(options.keys()).chain(schema.notes).collect(),
            core,
            phrase,
            name_words,
            parameter_words,
            operations,
            variants,
            options,
            text,
        }
    }

    /// `get_issue`, and not `get_issues` or `list_issue`.
    pub fn gets_one(&self) -> bool {
        let is_plural = |word: &String| singular(word) != *word && !is_vague(&singular(word));
        self.verb == Some(Verbs::GET) && !self.core.iter().any(is_plural)
    }

    /// Whether a caller chooses what it does.
    pub fn is_wide(&self) -> bool {
        self.operations.len() > 1 || self.verbs.has_any(Verbs::MANAGE)
    }

    /// Whether its name has a word, not a vague one, that the other's lacks.
    pub fn says_more_than(&self, other: &Self) -> bool {
        self.terms.iter().any(|term| !term.is_vague && !other.name_words.has(term.key))
    }

    /// Whether nothing but its name is known.
    pub fn is_bare(&self) -> bool {
        self.description.is_empty() && self.parameters.is_empty()
    }
}

fn terms(core: &[String], phrase: &Phrase, summary: &str) -> Vec<Term> {
    let (stated, joined) = (keys(summary), summary.to_lowercase());
    let mut after_by = core.iter().skip_while(|word| *word != "by");
    let means = after_by.nth(1);
    let is_alternative = |word: &String| {
        let mut joined = core.windows(3).filter(|three| three[1] == "or");
        joined.any(|three| singular(&three[0]) == *word || singular(&three[2]) == *word)
    };
    let term = |word: &String| Term {
        word: word.clone(),
        key: Key::of(word),
        is_stated: stated.contains(&Key::of(word)) || (word.len() > 3 && joined.contains(word)),
        is_vague: is_vague(word) || means == Some(word) || is_alternative(word),
    };
    phrase.subject.iter().map(term).collect()
}

fn verbs(core: &[String], phrase: &Phrase, operations: &[Phrase], summary: &str) -> Verbs {
    let joined = core.windows(2).filter(|pair| pair[0] == "or" || pair[0] == "and");
    let named = phrase.verb.into_iter().chain(joined.filter_map(|pair| Verbs::of(&pair[1])));
    let offered = operations.iter().filter_map(|operation| operation.verb);
    let described = if phrase.verb == Some(Verbs::MANAGE) && operations.is_empty() {
        keys(summary).into_iter().filter_map(Verbs::inflected).collect()
    } else {
        opening_verbs(summary)
    };
    // `copy_file` "creates a copy", and is no way to create a file.
    let restates =
        phrase.verb.is_some_and(|verb| verb != Verbs::MANAGE && !described.has_any(verb));
    named.chain(offered).chain((!restates).then_some(described)).collect()
}

/// The verbs that open a summary, such as all three of "Creates, updates or deletes a list".
fn opening_verbs(summary: &str) -> Verbs {
    let mut verbs = Verbs::default();
    let mut is_expected = true;
    for word in summary.split_inclusive([' ', '/']).take(MOST_NAME_WORDS).map(str::trim) {
        if word == "or" || word == "and" {
            is_expected = true;
        } else if is_expected && let [key] = keys(word)[..] {
            verbs = verbs.and(Verbs::inflected(key).unwrap_or_default());
            is_expected = word.ends_with([',', '/']);
        } else {
            break;
        }
    }
    verbs
}

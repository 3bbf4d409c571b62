//! `assignments.yaml`: which groups each agent gets.

mod edit;
#[cfg(test)]
mod edit_tests;
mod meaning;
mod record;
mod rewrite;
#[cfg(test)]
mod tests;

pub use edit::RecordEdit;
pub use meaning::{Address, Lists, Record};

use std::sync::Arc;

use super::document;
use super::shape::{Field, Shape};
use crate::model::codes::store::{BAD_VALUE, MIXED_FORMS};
use crate::model::{Finding, Source, Span, Tier, Word, words};
use crate::syntax::{Encoding, Node};

/// The `name:` of a policy.
pub const EVERY_AGENT: &str = "*";

const AGENTS: &str = "agents";
const DISCOVER_DIRS: &str = "discover_dirs";
const KEYS: [&str; 2] = [AGENTS, DISCOVER_DIRS];

#[derive(Clone, Default)]
pub struct Assignments {
    pub source: Source,
    pub encoding: Encoding,
    pub form: Form,
    pub discover_dirs: Vec<Word>,
    pub agents: Vec<Arc<Assignment>>,
    /// The problems that belong to no one agent.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// `name: [groups]`, an agent a line.
    Flat,
    /// A list of records under `agents:`. A file with nothing in it has this form.
    #[default]
    Records,
}

/// One agent's record or flat entry. With an error among its findings, the lists may be incomplete.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// Its place among the records, from 0.
    pub position: usize,
    pub target: Target,
    pub id: Option<Word>,
    pub host: Option<Word>,
    pub groups: Vec<Word>,
    pub except: Vec<Word>,
    pub keep: Vec<Word>,
    pub unrestricted: bool,
    pub max_tier: Option<(Tier, Span)>,
    /// A policy with a ceiling and no lists: each agent keeps what it came with, up to the ceiling.
    pub as_shipped: bool,
    pub findings: Vec<Finding>,
}

/// How an assignment says which agent it is for.
#[derive(Clone, Debug)]
pub enum Target {
    /// By its id alone, in the flat form.
    Named(Word),
    File(Word),
    Plugin {
        plugin: Word,
        name: Word,
        marketplace: Option<Word>,
    },
}

impl Assignments {
    /// Reads what can be read, and notes every fault of shape.
    pub fn parse(source: Source, encoding: Encoding) -> Self {
        let mut file = Self { encoding, ..Self::default() };
        match document::yaml(&source) {
            Ok(root) => file.read(&source, &root),
            Err(finding) => file.findings.push(finding),
        }
        Self { source, ..file }
    }

    fn read(&mut self, source: &Source, root: &Node) {
        let mut shape = Shape::new(source);
        if root.as_map().is_none() && !root.is_null() {
            let message = format!("the file must be a map, not {}", root.kind());
            let remedy = "put records under `agents:`, or write `name: [groups]` for each agent";
            shape.report(BAD_VALUE, &root.span, message, remedy);
        }
        let fields = root.as_map().unwrap_or_default();
        self.form = Form::of(fields);
        for field @ (key, value) in shape.distinct(fields) {
            match (self.form, &**key) {
                (Form::Flat, _) => self.read_flat(source, field),
                (_, AGENTS | DISCOVER_DIRS) if value.is_null() => {}
                (_, AGENTS) => self.read_records(source, &mut shape, field),
                (_, DISCOVER_DIRS) => self.discover_dirs = record::paths(&mut shape, field),
                _ => report_unknown_key(&mut shape, field),
            }
        }
        self.findings.append(&mut shape.findings);
    }

    fn read_flat(&mut self, source: &Source, field @ (name, _): &Field) {
        let mut shape = Shape::new(source);
        if name.trim().is_empty() {
            let finding = shape.finding(BAD_VALUE, &name.span, "an agent has no name");
            return self.findings.push(finding.with_remedy("write `name: [groups]`"));
        }
        let groups = shape.names(field, Node::word);
        let agent = Assignment::new(Target::Named(name.clone()));
        self.push(Assignment { groups, findings: shape.findings, ..agent });
    }

    fn push(&mut self, agent: Assignment) {
        self.agents.push(Arc::new(Assignment { position: self.agents.len(), ..agent }));
    }

    fn read_records(&mut self, source: &Source, shape: &mut Shape<'_>, field: &Field) {
        let Some(records) = field.1.as_list() else {
            let remedy = "start each record with a dash, as in `- filepath: PATH`";
            return shape.mismatch(field, "a list of records", remedy);
        };
        for node in records {
            match record::read(source, node) {
                Ok(agent) => self.push(agent),
                Err(findings) => shape.findings.extend(findings),
            }
        }
    }
}

/// Reports a top-level key that a file of records cannot have.
fn report_unknown_key(shape: &mut Shape<'_>, (key, value): &Field) {
    if record::KEYS.contains(&&**key) {
        let message = format!("`{key}` is outside any record");
        shape.report(BAD_VALUE, &key.span, message, "indent it under a record of `agents:`");
    } else if value.as_list().is_some()
        && !holds_records(value)
        && words::closest(key, KEYS).is_none()
    {
        let message = format!("`{key}` is a flat entry, but this file holds records");
        shape.findings.push(shape.finding(MIXED_FORMS, &key.span, message));
    } else {
        shape.unknown_key(key, &KEYS);
    }
}

fn holds_records(value: &Node) -> bool {
    let is_record = |item: &Node| record::KEYS.iter().any(|key| item.get(key).is_some());
    value.as_list().is_some_and(|items| items.iter().any(is_record))
}

impl Form {
    /// Goes by values as well as keys: an agent may be called `agents`, and that key may be misspelt.
    fn of(fields: &[Field]) -> Self {
        let lists_names = |value: &Node| match value.as_list() {
            Some(items) => !items.is_empty() && items.iter().all(|item| item.as_map().is_none()),
            None => value.word().is_some(),
        };
        let shows_records = |(key, value): &Field| match &**key {
            AGENTS => !lists_names(value),
            DISCOVER_DIRS => true,
            _ => holds_records(value),
        };
        if fields.is_empty() || fields.iter().any(shows_records) {
            Self::Records
        } else {
            Self::Flat
        }
    }
}

impl Assignment {
    fn new(target: Target) -> Self {
        Self {
            position: 0,
            target,
            id: None,
            host: None,
            groups: Vec::new(),
            except: Vec::new(),
            keep: Vec::new(),
            unrestricted: false,
            max_tier: None,
            as_shipped: false,
            findings: Vec::new(),
        }
    }

    /// Whether it is for every agent of a plugin that has no record of its own.
    pub fn is_policy(&self) -> bool {
        self.target.is_policy()
    }
}

impl Target {
    fn is_policy(&self) -> bool {
        matches!(self, Self::Plugin { name, .. } if name.text == EVERY_AGENT)
    }

    /// Where the agent is named.
    pub fn span(&self) -> &Span {
        let (Self::Named(word) | Self::File(word) | Self::Plugin { name: word, .. }) = self;
        &word.span
    }
}

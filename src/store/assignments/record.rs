//! One record under `agents:`.

use super::{Assignment, Target};
use crate::model::codes::store::{BAD_RECORD, BAD_VALUE};
use crate::model::{Finding, Source, Span, Tier, Word, words};
use crate::store::shape::{Field, Shape};
use crate::syntax::Node;

pub const KEYS: [&str; 11] = [
    "filepath",
    "plugin",
    "name",
    "marketplace",
    "id",
    "host",
    "groups",
    "except",
    "keep",
    "unrestricted",
    "max_tier",
];

/// The record with its own findings, or only the findings if it names no agent.
pub fn read(source: &Source, node: &Node) -> Result<Assignment, Vec<Finding>> {
    let mut shape = Shape::new(source);
    let Some(fields @ [(first_key, _), ..]) = node.as_map() else {
        let message = "an item of `agents` must be a record, with keys of its own";
        let remedy = "write `- filepath: PATH`, and `groups: [...]` below it";
        shape.report(BAD_RECORD, &node.span, message, remedy);
        return Err(shape.findings);
    };
    let fields = shape.distinct(fields);
    let mut record = RecordReader { shape, fields, start: &first_key.span };
    record.check_keys();
    let target = record.target();
    let (id, host) = (record.name("id"), record.name("host"));
    let [groups, except, keep] = ["groups", "except", "keep"].map(|key| record.names(key));
    let (unrestricted, max_tier) = (record.unrestricted(), record.max_tier());
    let is_policy = target.as_ref().is_some_and(Target::is_policy);
    let as_shipped = is_policy
        && max_tier.is_some()
        && ["groups", "except", "keep", "unrestricted"].iter().all(|it| record.field(it).is_none());
    if !as_shipped {
        record.check_grant(unrestricted);
    }
    if let Some(id) = id.as_ref().filter(|_| is_policy) {
        let message = "`name: '*'` stands for several agents, so it cannot have an `id`";
        record.shape.report(BAD_RECORD, &id.span, message, "remove `id`");
    }
    let findings = record.shape.findings;
    let Some(target) = target else { return Err(findings) };
    let unrestricted = unrestricted == Some(true);
    let blank = Assignment { as_shipped, ..Assignment::new(target) };
    Ok(Assignment { id, host, groups, except, keep, unrestricted, max_tier, findings, ..blank })
}

/// A list of paths.
pub fn paths(shape: &mut Shape<'_>, field: &Field) -> Vec<Word> {
    let paths = shape.names(field, Node::word);
    paths.into_iter().filter_map(|path| printable(shape, path)).collect()
}

/// `"C:\new\agents"` is valid YAML, but holds a line break and a bell.
fn printable(shape: &mut Shape<'_>, word: Word) -> Option<Word> {
    if !word.contains(char::is_control) {
        return Some(word);
    }
    let remedy = "write it on one line in single quotes: in double quotes a backslash is an escape";
    shape.report(BAD_VALUE, &word.span, "the value holds a control character", remedy);
    None
}

struct RecordReader<'a> {
    shape: Shape<'a>,
    fields: Vec<&'a Field>,
    start: &'a Span,
}

impl<'a> RecordReader<'a> {
    fn field(&self, key: &str) -> Option<&'a Field> {
        self.fields.iter().copied().find(|(name, _)| name.text == key)
    }

    fn check_keys(&mut self) {
        for (key, _) in self.fields.iter().filter(|(key, _)| !KEYS.contains(&&**key)) {
            self.shape.unknown_key(key, &KEYS);
        }
    }

    /// Reports that one of `keys` is needed, unless a typo of it has been reported already.
    fn lacks(&mut self, keys: &[&str], message: &str, remedy: &str) {
        let is_typo = |(key, _): &&Field| {
            !KEYS.contains(&&**key) && words::closest(key, keys.iter().copied()).is_some()
        };
        if !self.fields.iter().any(is_typo) {
            self.shape.report(BAD_RECORD, self.start, message, remedy);
        }
    }

    fn target(&mut self) -> Option<Target> {
        let [filepath, plugin, name, marketplace] =
            ["filepath", "plugin", "name", "marketplace"].map(|key| self.name(key));
        if self.field("filepath").is_some() {
            self.refuse_plugin_keys();
            return filepath.map(Target::File);
        }
        if self.field("plugin").is_none() {
            self.lacks(&["filepath", "plugin"], "the record names no agent", BAD_RECORD.remedy);
        } else if self.field("name").is_none() {
            let remedy = "add `name:` with the agent's file name, as in `name: eng`";
            self.lacks(&["name"], "`plugin` needs the `name` of one of its agents", remedy);
        }
        Some(Target::Plugin { plugin: plugin?, name: name?, marketplace })
    }

    fn refuse_plugin_keys(&mut self) {
        let found = ["plugin", "name", "marketplace"].into_iter().find_map(|key| self.field(key));
        let Some((key, _)) = found else { return };
        let remedy = match &**key {
            "name" => "remove `name`, or write `id:` to give the agent another id",
            _ => "keep either `filepath:`, or `plugin:` and `name:`",
        };
        let message =
            format!("`{key}` is for an agent of a plugin, but the record has a `filepath`");
        self.shape.report(BAD_RECORD, &key.span, message, remedy);
    }

    fn name(&mut self, key: &str) -> Option<Word> {
        let field @ (_, value) = self.field(key)?;
        let remedy = || format!("write one value in single quotes, as in `{key}: '...'`");
        match value.word() {
            Some(word) if !word.trim().is_empty() => return printable(&mut self.shape, word),
            Some(_) => {
                self.shape.report(BAD_VALUE, &value.span, format!("`{key}` is empty"), remedy())
            }
            None => self.shape.mismatch(field, "a string", remedy()),
        }
        None
    }

    fn names(&mut self, key: &str) -> Vec<Word> {
        self.field(key).map(|field| self.shape.names(field, Node::word)).unwrap_or_default()
    }

    /// `None` if the value is neither true nor false.
    fn unrestricted(&mut self) -> Option<bool> {
        let Some(field @ (_, value)) = self.field("unrestricted") else { return Some(false) };
        // The spellings of YAML 1.1, which the Python tool read.
        let flag = match value.as_str() {
            Some("yes" | "Yes" | "YES" | "on" | "On" | "ON") => Some(true),
            Some("no" | "No" | "NO" | "off" | "Off" | "OFF") => Some(false),
            _ => value.as_bool(),
        };
        if flag.is_none() {
            let remedy = "write `unrestricted: true` without quotes, or remove the key";
            self.shape.mismatch(field, "true or false", remedy);
        }
        flag
    }

    fn max_tier(&mut self) -> Option<(Tier, Span)> {
        let field @ (_, value) = self.field("max_tier")?;
        if let Some(tier) = value.as_str().and_then(Tier::from_name) {
            return Some((tier, value.span.clone()));
        }
        let remedy = format!("write one of {}", words::join(Tier::ALL));
        match value.word() {
            Some(word) => {
                let finding =
                    self.shape.finding(BAD_VALUE, &word.span, format!("`{word}` is not a tier"));
                let finding =
                    finding.with_remedy(remedy).suggesting(&word, Tier::ALL.map(Tier::name));
                self.shape.findings.push(finding);
            }
            None => self.shape.mismatch(field, "a tier", remedy),
        }
        None
    }

    /// Requires either lists or `unrestricted: true`, and not both.
    fn check_grant(&mut self, unrestricted: Option<bool>) {
        let lists = ["groups", "keep", "except"].map(|key| self.field(key));
        match (unrestricted, lists) {
            (Some(true), _) => {
                let has_items = |(_, list): &&Field| list.as_list().is_some_and(|l| !l.is_empty());
                for (key, _) in lists.into_iter().flatten().filter(has_items) {
                    let message = format!(
                        "`unrestricted: true` gives every tool, so `{key}` would have no effect"
                    );
                    let remedy = format!("remove either `{key}` or `unrestricted: true`");
                    self.shape.report(BAD_RECORD, &key.span, message, remedy);
                }
            }
            (Some(false), [None, None, _]) => self.lacks(
                &["groups", "keep", "unrestricted"],
                "the record does not say which tools the agent gets",
                "add `groups: [...]`; `groups: []` is no tools, and `unrestricted: true` is all",
            ),
            _ => {}
        }
    }
}

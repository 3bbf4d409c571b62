//! Reads the parameters of an input schema, and the values that they offer, at any depth.

use serde_json::Value;

use super::words::{Key, keys, split};

/// Parameters whose values choose what a tool does.
const SELECTORS: &[&str] =
    &["action", "method", "operation", "op", "command", "subcommand", "mode"];
/// The last words of parameters whose values choose what it acts on.
const KINDS: &[&str] = &["type", "kind", "resource", "entity", "target", "view", "category"];
/// With more parameters that offer values than this, most of them are mere options.
const FEW: usize = 2;
const MOST_DEPTH: usize = 8;
const MOST_PARAMETERS: usize = 150;
const MOST_VALUES: usize = 200;
const MOST_WORDS: usize = 400;
const LONGEST_VALUE: usize = 48;

#[derive(Default)]
pub struct Schema<'a> {
    pub parameters: Vec<Parameter<'a>>,
    /// The words of the parameters' descriptions.
    pub notes: Vec<Key>,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    /// From its `enum`, or else from its description.
    pub values: Vec<&'a str>,
    is_required: bool,
    is_selector: bool,
    is_at_top: bool,
    is_structure: bool,
}

impl<'a> Schema<'a> {
    pub fn read(root: &'a Value, description: &'a str) -> Self {
        let mut schema = Self::default();
        schema.visit(root, root, 0);
        for parameter in &mut schema.parameters {
            if parameter.is_selector && parameter.values.is_empty() {
                parameter.values.extend(quoted(description).chain(bulleted(description)));
            }
            parameter.values.retain(|value| value.len() <= LONGEST_VALUE);
            parameter.values.truncate(MOST_VALUES);
        }
        schema
    }

    /// The values of an `action` or `method` parameter.
    pub fn operations(&self) -> Vec<&'a str> {
        values(self.parameters.iter().filter(|parameter| parameter.is_selector))
    }

    /// The values that may each have been a tool, the operations included.
    pub fn variants(&self) -> Vec<&'a str> {
        let offering = || self.parameters.iter().filter(|parameter| !parameter.values.is_empty());
        let are_few = offering().count() <= FEW;
        values(offering().filter(|parameter| {
            let is_kind = split(parameter.name).last().is_some_and(|last| KINDS.contains(&&**last));
            parameter.is_selector
                || are_few
                || (parameter.is_at_top && (is_kind || parameter.is_required))
        }))
    }

    /// Whether a call must pick one of several values.
    pub fn requires_a_choice(&self) -> bool {
        self.parameters.iter().any(|it| it.is_at_top && it.is_required && it.values.len() > 1)
    }

    /// The parameters that a call must have, but for choices and structures.
    pub fn required(&self) -> impl Iterator<Item = &'a str> {
        let is_plain = |it: &&Parameter| it.is_at_top && !it.is_structure && it.values.is_empty();
        self.parameters.iter().filter(is_plain).filter(|it| it.is_required).map(|it| it.name)
    }

    fn visit(&mut self, root: &'a Value, schema: &'a Value, depth: usize) {
        let Some(fields) = schema.as_object().filter(|_| depth < MOST_DEPTH) else { return };
        for (field, value) in fields {
            match (field.as_str(), value) {
                ("properties", Value::Object(properties)) => {
                    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
                    for (name, schema) in properties {
                        if self.parameters.len() >= MOST_PARAMETERS {
                            return;
                        }
                        let is_required = required.iter().any(|other| other == name);
                        self.parameters.push(Parameter::new(
                            root,
                            name,
                            schema,
                            is_required,
                            depth,
                        ));
                        self.visit(root, schema, depth + 1);
                    }
                }
                // Reading every definition once spares following references, which may loop.
                ("$defs" | "definitions", Value::Object(definitions)) => {
                    definitions.values().for_each(|schema| self.visit(root, schema, depth + 1));
                }
                ("anyOf" | "oneOf" | "allOf", Value::Array(schemas)) => {
                    schemas.iter().for_each(|schema| self.visit(root, schema, depth + 1));
                }
                ("items", _) => self.visit(root, value, depth + 1),
                ("description", Value::String(note)) if self.notes.len() < MOST_WORDS => {
                    self.notes.extend(keys(note));
                }
                _ => {}
            }
        }
    }
}

impl<'a> Parameter<'a> {
    fn new(
        root: &'a Value,
        name: &'a str,
        schema: &'a Value,
        is_required: bool,
        depth: usize,
    ) -> Self {
        let mut values = allowed(root, schema);
        if values.is_empty()
            && let Some(note) = schema["description"].as_str()
        {
            values.extend(quoted(note).chain(bulleted(note)));
            if values.is_empty() {
                values.extend(listed(note));
            }
            // One value is an example.
            if values.len() < 2 {
                values.clear();
            }
        }
        let parts = ["properties", "$ref", "oneOf", "anyOf", "items"];
        let mut fields = schema.as_object().into_iter().flat_map(|fields| fields.keys());
        Self {
            name,
            values,
            is_required,
            is_selector: selects(name),
            is_at_top: depth == 0,
            is_structure: fields.any(|field| parts.contains(&field.as_str())),
        }
    }
}

fn values<'s, 'a: 's>(parameters: impl Iterator<Item = &'s Parameter<'a>>) -> Vec<&'a str> {
    let all = parameters.flat_map(|parameter| parameter.values.iter().copied());
    let mut values = Vec::from_iter(all.take(MOST_VALUES));
    values.sort_unstable();
    values.dedup();
    values
}

/// The strings that `schema` allows, itself or through its alternatives, items and references.
fn allowed<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a str> {
    let mut values = Vec::new();
    let mut schemas = vec![schema];
    for at in 0..MOST_VALUES {
        let Some(fields) = schemas.get(at).map(|&schema| schema.as_object()) else { break };
        for (field, value) in fields.into_iter().flatten() {
            match (field.as_str(), value) {
                ("enum", Value::Array(items)) => {
                    values.extend(items.iter().filter_map(Value::as_str).take(MOST_VALUES));
                }
                ("const", Value::String(value)) => values.push(value),
                ("anyOf" | "oneOf" | "allOf", Value::Array(items)) => {
                    schemas.extend(items.iter().take(MOST_VALUES));
                }
                ("items", _) => schemas.push(value),
                ("$ref", Value::String(target)) => {
                    schemas.extend(root.pointer(target.trim_start_matches('#')));
                }
                _ => {}
            }
        }
    }
    values
}

/// `action`, and also `file_action`.
fn selects(name: &str) -> bool {
    match split(name).as_slice() {
        [only] => SELECTORS.contains(&only.as_str()),
        [.., last] => last == "action" || last == "operation",
        [] => false,
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

/// `One of "open" or "shut".`
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'', '`']).skip(1).filter(|part| is_identifier(part))
}

/// `- open: Opens it.`
fn bulleted(text: &str) -> impl Iterator<Item = &str> {
    let items = text.lines().filter_map(|line| line.trim_start().strip_prefix(['-', '*', '•']));
    let heads = items.filter_map(|item| item.split_whitespace().next());
    heads.map(|head| head.trim_matches(['*', ':'])).filter(|head| is_identifier(head))
}

/// `What to do: open, shut or lock.`
fn listed(text: &str) -> impl Iterator<Item = &str> {
    let list = text.split_once([':', '(']).or(text.split_once("ne of ")).unwrap_or_default().1;
    let items = list.split([',', '|', ';']).flat_map(|item| item.split(" or "));
    let heads = items.filter_map(|item| item.split(['(', ')', '.', ':']).next());
    heads.map(str::trim).filter(|head| is_identifier(head))
}

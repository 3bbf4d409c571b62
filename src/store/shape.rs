//! Reads the values of a hand-edited file, reporting each of the wrong type and continuing.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use crate::model::codes::store::{BAD_VALUE, DUPLICATE_KEY, UNKNOWN_KEY};
use crate::model::{Code, Finding, Source, Span, Word, words};
use crate::syntax::Node;

/// A key and its value.
pub type Field = (Word, Node);

pub struct Shape<'a> {
    source: &'a Source,
    pub findings: Vec<Finding>,
}

impl<'a> Shape<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, findings: Vec::new() }
    }

    pub fn finding(&self, code: &'static Code, span: &Span, message: impl Into<String>) -> Finding {
        Finding::new(code, message).at(self.source, span)
    }

    pub fn report(
        &mut self,
        code: &'static Code,
        span: &Span,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.findings.push(self.finding(code, span, message).with_remedy(remedy));
    }

    /// The findings, as being about the agent or group `name`.
    pub fn about(self, name: &str) -> Vec<Finding> {
        self.findings.into_iter().map(|finding| finding.named(name)).collect()
    }

    /// The first field of each key. Repeats are reported.
    pub fn distinct<'n>(&mut self, fields: impl IntoIterator<Item = &'n Field>) -> Vec<&'n Field> {
        let mut seen = HashMap::default();
        let is_first = |(key, _): &&'n Field| match seen.entry(&key.text) {
            Entry::Vacant(slot) => {
                slot.insert(key.span.start);
                true
            }
            Entry::Occupied(first) => {
                let (line, _) = self.source.line_at(*first.get());
                let message = format!("`{key}` is already defined on line {line}");
                self.findings.push(self.finding(DUPLICATE_KEY, &key.span, message));
                false
            }
        };
        fields.into_iter().filter(is_first).collect()
    }

    pub fn unknown_key(&mut self, key: &Word, known: &[&str]) {
        let finding = self
            .finding(UNKNOWN_KEY, &key.span, format!("unknown key `{key}`"))
            .with_remedy(format!("remove it; the keys here are {}", words::join(known)));
        self.findings.push(finding.suggesting(key, known.iter().copied()));
    }

    /// Reports that a field's value is not `expected`.
    pub fn mismatch(&mut self, (key, value): &Field, expected: &str, remedy: impl Into<String>) {
        // A blank value has no text of its own to point at.
        let (span, message) = if value.is_null() {
            (&key.span, format!("`{key}` has no value; it must be {expected}"))
        } else {
            (&value.span, format!("`{key}` must be {expected}, not {}", value.kind()))
        };
        self.report(BAD_VALUE, span, message, remedy);
    }

    /// The names in a list. `name_of` says which values count as one.
    pub fn names(&mut self, field: &Field, name_of: fn(&Node) -> Option<Word>) -> Vec<Word> {
        let (key, value) = field;
        let Some(items) = value.as_list() else {
            self.mismatch(field, "a list", self.respell_as_list(field));
            return Vec::new();
        };
        let mut names = Vec::with_capacity(items.len());
        for item in items {
            let kind = match name_of(item) {
                Some(name) if !name.trim().is_empty() => {
                    names.push(name);
                    continue;
                }
                Some(_) => "an empty string",
                None => item.kind(),
            };
            let message = format!("an item of `{key}` is {kind}, not a name");
            self.report(
                BAD_VALUE,
                &item.span,
                message,
                "write one name in quotes, or remove the item",
            );
        }
        names
    }

    fn respell_as_list(&self, (key, value): &Field) -> String {
        let key = self.written(&key.span);
        if value.is_null() {
            format!("list the names, or write `{key}: []` for none")
        } else if value.as_str().is_some_and(|text| !text.trim().is_empty()) {
            format!("write `{key}: [{}]`", self.written(&value.span))
        } else {
            format!("write `{key}: [...]` with the names between the brackets")
        }
    }

    /// The file's own text, quotes included, where it is short enough to repeat in a remedy.
    pub fn written(&self, span: &Span) -> &'a str {
        let text = self.source.text().get(span.clone());
        text.filter(|text| text.len() <= 200 && !text.contains('\n')).unwrap_or("...")
    }
}

/// Checks each case's findings against their expected `line code: message | remedy` fragments.
#[cfg(test)]
pub fn assert_findings(read: impl Fn(&str) -> Vec<Finding>, cases: &[(&str, &[&str])]) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        let tell = |Finding { line, code, message, remedy, .. }| {
            format!("{} {}: {message} | {remedy}", line.unwrap(), code.id)
        };
        let told: Vec<_> = read(text).into_iter().map(tell).collect();
        let fits = |(told, parts): (&String, &&str)| parts.split(" … ").all(|p| told.contains(p));
        if told.len() != expected.len() || !told.iter().zip(*expected).all(fits) {
            wrong.push((text, expected, told));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

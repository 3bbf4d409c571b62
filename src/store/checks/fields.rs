//! Reads typed values from a map by key, and reports the keys that were never read as unknown.

use crate::model::codes::catalog::INVALID_RULE;
use crate::model::{Code, Severity, words};
use crate::store::shape::{Field, Shape};
use crate::syntax::Node;

pub struct Fields<'f, 's, 'n> {
    shape: &'f mut Shape<'s>,
    node: &'n Node,
    fields: Vec<&'n Field>,
    known: Vec<&'static str>,
}

impl<'f, 's, 'n> Fields<'f, 's, 'n> {
    pub fn of(shape: &'f mut Shape<'s>, node: &'n Node, what: &str) -> Option<Self> {
        let Some(fields) = node.as_map() else {
            let message = format!("{what} must be a map, not {}", node.kind());
            shape.report(INVALID_RULE, &node.span, message, "write its fields between `{` and `}`");
            return None;
        };
        Some(Self { fields: shape.distinct(fields), shape, node, known: Vec::new() })
    }

    /// Keys that are there for people and other programs.
    pub fn allow(&mut self, keys: &[&'static str]) {
        self.known.extend(keys);
    }

    pub fn required<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self, &'static str) -> Option<T>,
    ) -> Option<T> {
        if self.node.get(key).is_none_or(|value| value.is_null() || value.as_str() == Some("")) {
            self.known.push(key);
            self.reject(key, format!("`{key}` is missing"), format!("give `{key}` a value"));
            return None;
        }
        read(self, key)
    }

    pub fn text(&mut self, key: &'static str) -> Option<&'n str> {
        self.typed(key, "a string", Node::as_str)
    }

    pub fn flag(&mut self, key: &'static str) -> Option<bool> {
        self.typed(key, "true or false", Node::as_bool)
    }

    pub fn number(&mut self, key: &'static str) -> Option<u64> {
        self.typed(key, "a whole number from 0 up", |node| node.word()?.parse().ok())
    }

    pub fn list(&mut self, key: &'static str) -> Option<&'n [Node]> {
        self.typed(key, "a list", Node::as_list)
    }

    pub fn map(&mut self, key: &'static str) -> Option<Fields<'_, 's, 'n>> {
        let node = self.typed(key, "a map", Some)?;
        Fields::of(self.shape, node, &format!("`{key}`"))
    }

    pub fn choice(
        &mut self,
        key: &'static str,
        options: &[&str],
        code: &'static Code,
    ) -> Option<&'n str> {
        let node = self.typed(key, "a string", Some)?;
        self.among(key, node, options, code)
    }

    pub fn choices(&mut self, key: &'static str, options: &[&str]) -> Vec<&'n str> {
        let items = self.list(key).into_iter().flatten();
        items.filter_map(|item| self.among(key, item, options, INVALID_RULE)).collect()
    }

    /// Reports the value of `key`, or the map if it has none.
    pub fn reject(&mut self, key: &str, message: impl Into<String>, remedy: impl Into<String>) {
        let span = &self.node.get(key).unwrap_or(self.node).span;
        self.shape.report(INVALID_RULE, span, message, remedy);
    }

    /// Reports the unknown keys.
    pub fn finish(self, severity: Severity) {
        for (key, _) in self.fields.iter().filter(|(key, _)| !self.known.contains(&&*key.text)) {
            self.shape.unknown_key(key, &self.known);
            if let Some(finding) = self.shape.findings.last_mut() {
                finding.severity = severity;
            }
        }
    }

    /// Null stands for a value that was left out.
    fn typed<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        read: impl FnOnce(&'n Node) -> Option<T>,
    ) -> Option<T> {
        self.known.push(key);
        let value = read(self.node.get(key).filter(|node| !node.is_null())?);
        if value.is_none() {
            self.reject(key, format!("`{key}` must be {expected}"), format!("write {expected}"));
        }
        value
    }

    fn among(
        &mut self,
        key: &str,
        node: &'n Node,
        options: &[&str],
        code: &'static Code,
    ) -> Option<&'n str> {
        let chosen = node.as_str().filter(|text| options.contains(text));
        if chosen.is_none() {
            let message = format!("{} is not a known `{key}`", self.shape.written(&node.span));
            let finding = (self.shape.finding(code, &node.span, message))
                .with_remedy(format!("write one of {}", words::join(options)))
                .suggesting(node.as_str().unwrap_or_default(), options.iter().copied());
            self.shape.findings.push(finding);
        }
        chosen
    }
}

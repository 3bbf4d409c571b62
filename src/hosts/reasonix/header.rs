//! How Reasonix reads a header: as YAML, flattened to one string a key.

use std::borrow::Cow;

use crate::frontmatter::{AgentText, Dialect, Keys, scan};
use crate::hosts::access::Flaw;
use crate::model::{Source, Span};
use crate::syntax::{Node, Value, yaml};

/// In the file's order, with keys in lower case, and without those that have no text.
#[derive(Default)]
pub struct Fields(Vec<(String, String, Span)>);

/// After any fault it goes on as if there were no header.
pub fn parse(text: AgentText<'_>) -> Result<Keys<'_>, Flaw> {
    let source = text.source;
    let mut lines = scan::lines(source.text(), 0);
    let is_fence = |line: &scan::Line<'_>| line.content == "---";
    let opening = lines.next().filter(is_fence).ok_or_else(Flaw::no_header)?;
    let closing = lines.find(is_fence).ok_or_else(Flaw::no_header)?;
    Keys::parse(Cow::Borrowed(source), closing.start, |text| {
        let text = " ".repeat(opening.end - 1) + &text[opening.end - 1..];
        yaml::parse_unmerged(&text)
            .map_err(|error| Flaw::yaml(&Source::new(&source.path, &text), &error))
    })
}

impl Fields {
    pub fn of(keys: &Keys<'_>) -> Self {
        let mut fields = Self::default();
        fields.take(keys, keys.root());
        fields
    }

    /// Flattens nested maps: their keys count as top-level ones, and the parent key is dropped.
    fn take(&mut self, keys: &Keys<'_>, map: &Node) {
        for (key, value) in map.as_map().unwrap_or_default() {
            let is_list = keys.get("tools").is_some_and(|it| std::ptr::eq(it, value));
            let value = keys.tools().filter(|_| is_list).unwrap_or(Cow::Borrowed(value));
            self.take(keys, &value);
            let items = value.one_or_many();
            let texts: Vec<_> =
                items.iter().filter_map(|item| scalar(keys.source(), item)).collect();
            if !texts.is_empty() {
                self.0.push((key.trim().to_lowercase(), texts.join(", "), key.span.clone()));
            }
        }
    }

    /// Of a key that is there twice, the last counts.
    fn field(&self, key: &str) -> Option<(&str, &Span)> {
        self.0.iter().rfind(|(own, ..)| own == key).map(|(_, text, span)| (&**text, span))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        Some(self.field(key)?.0)
    }

    pub fn is_subagent(&self) -> bool {
        self.get("runas") == Some("subagent")
            || self.get("context").is_some_and(|it| it.eq_ignore_ascii_case("fork"))
            || self.get("agent").is_some()
    }

    /// The span of `read-only`, if it is true.
    pub fn read_only(&self) -> Option<&Span> {
        let (text, span) = self.field("read-only")?;
        ["true", "yes", "1", "on"].contains(&&*text.to_lowercase()).then_some(span)
    }

    /// The names of the list, and the place of its key. `None` where there are none, which is every tool.
    pub fn tools(&self) -> Option<(Vec<&str>, &Span)> {
        self.list(Dialect::Skill.keys().iter().find(|key| self.field(key).is_some())?)
    }

    /// The names under `key`, if there are any, and its place.
    pub fn list(&self, key: &str) -> Option<(Vec<&str>, &Span)> {
        let (text, span) = self.field(key)?;
        let names: Vec<_> = Dialect::Skill.split(text).collect();
        (!names.is_empty()).then_some((names, span))
    }
}

/// A scalar's text as written, so that `null` is an ordinary word.
fn scalar(source: &Source, node: &Node) -> Option<String> {
    let text = match &node.value {
        Value::String(text) | Value::Number(text) => text.trim(),
        Value::Bool(flag) => {
            if *flag {
                "true"
            } else {
                "false"
            }
        }
        Value::Null => source
            .text()
            .get(node.span.clone())
            .filter(|it| *it == "~" || it.eq_ignore_ascii_case("null"))?,
        Value::List(_) | Value::Map(_) => return None,
    };
    (!text.is_empty()).then(|| text.to_owned())
}

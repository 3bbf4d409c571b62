//! A parsed document, with the source position of every node.

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::model::{Span, Word};

/// How deep lists and maps may nest, so that code which walks a tree can recurse.
pub const MAX_DEPTH: usize = 64;
/// How many keys and values a document may hold. Each takes far more memory than its text.
pub(super) const MAX_VALUES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    /// All of a scalar; at least the opening of a list or map.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written, so that `1.10` stays `1.10`.
    Number(SmolStr),
    String(SmolStr),
    List(Vec<Node>),
    /// In the file's order. A repeated key is there twice, for the reader to judge.
    Map(Vec<(Word, Node)>),
}

impl From<Value> for Node {
    /// A node with no position in a file.
    fn from(value: Value) -> Self {
        Self { value, span: 0..0 }
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Value::String(text.into()).into()
    }
}

impl Node {
    /// A key that one map has twice, at any depth.
    pub fn repeated_key(&self) -> Option<&Word> {
        let (entries, mut seen) = (self.as_map().unwrap_or_default(), HashSet::default());
        let own = entries.iter().map(|(key, _)| key).find(|key| !seen.insert(&key.text));
        let mut inner =
            entries.iter().map(|(_, value)| value).chain(self.as_list().unwrap_or_default());
        own.or_else(|| inner.find_map(Self::repeated_key))
    }

    /// Moves the spans to where they are once text is inserted at `span`.
    pub fn make_room_for(&mut self, span: &Span) {
        let shift = |own: &mut Span| {
            own.start += if own.start > span.start { span.len() } else { 0 };
            own.end += if own.end > span.start { span.len() } else { 0 };
        };
        shift(&mut self.span);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.make_room_for(span)),
            Value::Map(entries) => {
                for (key, value) in entries {
                    shift(&mut key.span);
                    value.make_room_for(span);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
        }
    }

    /// The value of `key` in a map. Of a repeated key the last one counts, as it does for hosts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.iter().rfind(|(name, _)| name.text == key).map(|(_, value)| value)
    }

    /// The string under `key` in a map, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    /// The items of a list, or else the value itself.
    pub fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn as_map(&self) -> Option<&[(Word, Self)]> {
        if let Value::Map(entries) = &self.value { Some(entries) } else { None }
    }

    pub fn is_string_list(&self) -> bool {
        self.as_list().is_some_and(|items| items.iter().all(|item| item.as_str().is_some()))
    }

    /// Whether it is a map whose values are all strings.
    pub fn is_string_map(&self) -> bool {
        self.as_map().is_some_and(|map| map.iter().all(|(_, value)| value.as_str().is_some()))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::String(_))
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.value, Value::Bool(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.value, Value::Number(_))
    }

    /// Whether it is a whole number above 0.
    pub fn is_count(&self) -> bool {
        let Value::Number(text) = &self.value else { return false };
        text.parse::<f64>().is_ok_and(|number| number > 0.0 && number.fract() == 0.0)
    }

    /// A string, or a number as it was written: `1.10` is a fine name.
    pub fn word(&self) -> Option<Word> {
        let (Value::String(text) | Value::Number(text)) = &self.value else { return None };
        Some(Word::new(text.clone(), self.span.clone()))
    }

    /// What this is, to follow "is" or "not" in a message.
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}

impl SyntaxError {
    pub(super) fn new(message: impl Into<String>, span: Span) -> Self {
        Self { message: message.into(), span }
    }

    pub(super) fn too_deep(span: Span) -> Self {
        Self::new(format!("lists and maps are nested more than {MAX_DEPTH} deep"), span)
    }

    pub(super) fn too_many(span: Span) -> Self {
        Self::new(format!("the file holds more than the limit of {MAX_VALUES} values"), span)
    }
}

#[cfg(test)]
impl Node {
    /// The tree on one line, with strings in quotes.
    pub(super) fn outline(&self) -> String {
        use crate::model::words::join;
        match &self.value {
            Value::Null => "null".into(),
            Value::Bool(flag) => flag.to_string(),
            Value::Number(text) => text.to_string(),
            Value::String(text) => format!("'{text}'"),
            Value::List(items) => format!("[{}]", join(items.iter().map(Self::outline))),
            Value::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, node)| format!("{key}: {}", node.outline()));
                format!("{{{}}}", join(entries))
            }
        }
    }
}

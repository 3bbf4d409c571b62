//! New YAML to insert into a file, in flow or block style.

use crate::syntax::{Value, yaml};

/// A list that is longer than this on one line is written an item a line.
const WIDEST_LIST: usize = 88;

#[derive(Clone)]
pub enum Fragment {
    /// Quoted already, where it must be.
    Scalar(String),
    List(Vec<Fragment>),
    /// Its items are `Entry` values.
    Map(Vec<Fragment>),
    Entry(String, Box<Fragment>),
}

impl Fragment {
    pub fn text(text: &str) -> Self {
        Self::Scalar(quoted(text, None))
    }

    pub fn flag(flag: bool) -> Self {
        Self::Scalar(flag.to_string())
    }

    pub fn names(names: &[String]) -> Self {
        Self::List(names.iter().map(|name| Self::text(name)).collect())
    }

    pub fn entry(key: &str, value: Self) -> Self {
        Self::Entry(quoted(key, None), Box::new(value))
    }

    /// In flow style, on one line.
    pub(super) fn flow(&self) -> String {
        let join = |members: &[Self]| members.iter().map(Self::flow).collect::<Vec<_>>().join(", ");
        match self {
            Self::Scalar(text) => text.clone(),
            Self::List(items) => format!("[{}]", join(items)),
            Self::Map(entries) => format!("{{{}}}", join(entries)),
            Self::Entry(key, value) => format!("{key}: {}", value.flow()),
        }
    }

    /// In block style. `next_line` is a line ending, and the indentation of the first character.
    pub(super) fn block(&self, next_line: &str) -> String {
        match self {
            Self::Map(entries) => entries
                .iter()
                .map(|entry| entry.block(next_line))
                .collect::<Vec<_>>()
                .join(next_line),
            Self::Entry(key, value) => match value.lines_below(next_line) {
                Some(lines) => format!("{key}:{lines}"),
                None => self.flow(),
            },
            Self::Scalar(_) | Self::List(_) => self.flow(),
        }
    }

    /// The items of a list as lines below its key, if it is too much for the key's own line.
    pub(super) fn lines_below(&self, next_line: &str) -> Option<String> {
        let Self::List(items) = self else { return None };
        let inner = format!("{next_line}    ");
        let line = |item: &Self| format!("{next_line}  - {}", item.block(&inner));
        (matches!(items.first(), Some(Self::Map(_))) || self.flow().len() > WIDEST_LIST)
            .then(|| items.iter().map(line).collect())
    }
}

/// `text` as a scalar that is safe in any context. It uses `quote`, if given, where it can.
pub(super) fn quoted(text: &str, quote: Option<char>) -> String {
    if quote.is_none() && is_plain(text) {
        return text.to_owned();
    }
    if quote != Some('"') && !text.contains(yaml::needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    yaml::double_quoted(text)
}

fn is_plain(text: &str) -> bool {
    // Readers of YAML 1.1 take these for booleans and numbers.
    const OLD_WORDS: [&str; 6] = ["yes", "no", "on", "off", ".inf", ".nan"];
    text.starts_with(|c: char| c.is_alphabetic() || "~_/.".contains(c))
        && text.chars().all(|c| c.is_alphanumeric() || "~_/.-@+".contains(c))
        && !text.starts_with("...")
        && !OLD_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
        && matches!(yaml::plain(text), Value::String(_))
}

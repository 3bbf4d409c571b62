//! How each family of hosts separates the names in a string, and how the entry is written for it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::fields::Field;
use super::rules::{PERMISSION, PERMISSIONS, TOOLS};
use super::scan::is_plain;
use crate::model::{ToolId, ToolSet, Tools};
use crate::syntax::yaml::{double_quoted, needs_escape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// `tools: [a, b]`. The serde names are kept for stored undo records.
    #[serde(rename = "copilot")]
    List,
    /// `tools: A, B`, where a blank separates too.
    #[serde(rename = "claude")]
    Words,
    /// `allowed-tools: [a, b]`, where an empty list is every tool.
    Skill,
    /// `permission:` with `"*": deny` first, or any other [`super::Rules`].
    Rules,
}

/// The placeholder for "no tools" in a skill, where an empty list means all. A subagent always has
/// this tool.
pub const NO_TOOLS: &str = "complete_subtask";

impl Dialect {
    /// The key under which a new entry is written.
    pub fn key(self) -> &'static str {
        self.keys()[0]
    }

    /// Every key that may hold the entry. Rules count under all of them, a list under the first that is there.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::List | Self::Words => &[TOOLS],
            Self::Skill => &["allowed-tools", TOOLS],
            Self::Rules => &[PERMISSION, TOOLS, PERMISSIONS],
        }
    }

    /// Whether `field` has the key `name`.
    pub(super) fn is_key(self, field: &Field, name: &str, text: &str) -> bool {
        field.is(name, text)
            || (self == Self::Skill
                && field.name(text).is_some_and(|it| it.eq_ignore_ascii_case(name)))
    }

    /// The tools that a file listing `ids` grants.
    pub(super) fn meaning(self, ids: ToolSet) -> Tools {
        match (self, &ids[..]) {
            (Self::Skill, []) => Tools::All,
            (Self::Skill, [only]) if only == NO_TOOLS => Tools::Only(ToolSet::default()),
            _ => Tools::Only(ids),
        }
    }

    /// The names in a value that is one string.
    pub fn split(self, names: &str) -> impl Iterator<Item = &str> {
        let bracketed = names.trim().strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let names = bracketed.filter(|_| self == Self::Skill).unwrap_or(names);
        let quotes: &[char] = if self == Self::Skill { &['"', '\''] } else { &[] };
        let mut depth = 0_usize;
        let separates = move |character: char| match (self, character) {
            (Self::List | Self::Skill | Self::Rules, _) => character == ',',
            (Self::Words, '(' | ')') => {
                depth = if character == '(' { depth + 1 } else { depth.saturating_sub(1) };
                false
            }
            (Self::Words, _) => depth == 0 && (character == ',' || character.is_whitespace()),
        };
        names
            .split(separates)
            .map(move |name| name.trim().trim_matches(quotes))
            .filter(|name| !name.is_empty())
    }

    /// The list that grants `tools`, on one line and without its ending.
    pub(super) fn entry(self, key: &str, tools: &ToolSet) -> String {
        if self == Self::Skill && tools.is_empty() {
            return format!("{key}: [{NO_TOOLS}]");
        }
        let ids = || tools.iter().map(ToolId::as_str);
        if self == Self::Words {
            let names = ids().collect::<Vec<_>>().join(", ");
            let has_indicator = names.contains(": ") || names.ends_with(':');
            if is_plain(&names, ",:") && !has_indicator && self.split(&names).eq(ids()) {
                return format!("{key}: {names}");
            }
        }
        format!(
            "{key}: [{}]",
            ids().map(|id| Quotes::None.write(id)).collect::<Vec<_>>().join(", ")
        )
    }
}

/// How an item of a list is quoted, where its text allows that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    None,
    Single,
    Double,
}

impl Quotes {
    pub fn of(written: &str) -> Self {
        match written.as_bytes().first() {
            Some(b'\'') => Self::Single,
            Some(b'"') => Self::Double,
            _ => Self::None,
        }
    }

    pub fn write(self, id: &str) -> Cow<'_, str> {
        if self == Self::None && is_plain(id, "") {
            id.into()
        } else if self != Self::Double && !id.contains(|c| c == '\'' || needs_escape(c)) {
            format!("'{id}'").into()
        } else {
            double_quoted(id).into()
        }
    }
}

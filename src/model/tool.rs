//! The two spellings of a tool, sets of each, and the three things a `tools:` entry can mean.
//!
//! Only a host's `Speller` turns a [`Leaf`] into a [`ToolId`] or back, so that one is never taken
//! for the other by accident, even where they look alike.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::set::Set;

macro_rules! tool_name {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(SmolStr);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }

            pub fn server_tool(&self) -> Option<ServerTool<'_>> {
                ServerTool::parse(self)
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, text: &str) -> bool {
                self.0 == text
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

tool_name! {
    /// One tool as the store spells it, for every host: `db/query`, `read/readFile`, `todo`.
    Leaf
}

tool_name! {
    /// One item of `tools:`, as its host spells it: `mcp__db__query`, `Read`, `db/*`.
    ToolId
}

pub type LeafSet = Set<Leaf>;
pub type ToolSet = Set<ToolId>;

impl Leaf {
    /// The id with the same text, for where a host is known to keep the store's spelling.
    pub fn verbatim(&self) -> ToolId {
        ToolId(self.0.clone())
    }
}

impl ToolId {
    /// The leaf with the same text, for an id that the store has no other name for.
    pub fn verbatim(&self) -> Leaf {
        Leaf(self.0.clone())
    }

    /// Whether it is a whole map of rules.
    pub fn is_rules(&self) -> bool {
        super::words::is_rules(self)
    }

    /// Whether it holds free text, as `Bash(git commit:*)` does.
    pub fn has_pattern(&self) -> bool {
        super::words::has_pattern(self)
    }
}

/// The two halves of `server/tool`, where the server may also be a set of built-ins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ServerTool<'a> {
    pub server: &'a str,
    pub tool: &'a str,
}

impl<'a> ServerTool<'a> {
    /// Splits at the last slash, since a server's name may hold slashes. A wildcard is no leaf.
    pub fn parse(text: &'a str) -> Option<Self> {
        let slash = text.bytes().rposition(|byte| byte == b'/')?;
        let (server, tool) = (&text[..slash], &text[slash + 1..]);
        let is_name = |part: &str| {
            !part.is_empty()
                && !part.starts_with(char::is_whitespace)
                && !part.ends_with(char::is_whitespace)
        };
        let is_odd = text.bytes().any(|byte| byte == b'*' || byte.is_ascii_control());
        (is_name(server) && is_name(tool) && !is_odd).then_some(Self { server, tool })
    }

    pub fn leaf(self) -> Leaf {
        Leaf(SmolStr::from_iter([self.server, "/", self.tool]))
    }
}

/// What an agent is given. In JSON it is a list, or `null` for [`Tools::All`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Option<ToolSet>", into = "Option<ToolSet>")]
pub enum Tools {
    /// No `tools:` key, which hosts read as every tool.
    All,
    /// Only these; an empty set is no tools at all.
    Only(ToolSet),
}

impl Tools {
    /// The list, unless it gives every tool, as one with `*` does in every host.
    pub fn restriction(&self) -> Option<&ToolSet> {
        self.listed().filter(|ids| !ids.contains_word("*"))
    }

    pub fn listed(&self) -> Option<&ToolSet> {
        match self {
            Self::All => None,
            Self::Only(tools) => Some(tools),
        }
    }
}

impl From<Option<ToolSet>> for Tools {
    fn from(listed: Option<ToolSet>) -> Self {
        listed.map_or(Self::All, Self::Only)
    }
}

impl From<Tools> for Option<ToolSet> {
    fn from(tools: Tools) -> Self {
        tools.listed().cloned()
    }
}

impl fmt::Display for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all tools"),
            Self::Only(tools) if tools.is_empty() => f.write_str("no tools"),
            Self::Only(tools) if tools.iter().any(ToolId::is_rules) => {
                f.write_str("a map of rules")
            }
            Self::Only(tools) => f.write_str(&super::words::count(tools.len(), "tool")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leaf_splits_at_the_last_slash() {
        let leaf = ServerTool::parse("io.github.x/y/tool").unwrap();
        assert_eq!((leaf.server, leaf.tool), ("io.github.x/y", "tool"));
    }

    #[test]
    fn wildcards_and_halves_are_not_leaves() {
        for text in ["db/*", "db/get_*", "*/query", "db/", "/query", "todo", "db/ query", "a\n/b"] {
            assert_eq!(ServerTool::parse(text), None, "{text:?}");
        }
    }

    #[test]
    fn json_keeps_no_key_apart_from_an_empty_list() {
        for (json, tools) in [("null", Tools::All), ("[]", Tools::Only(ToolSet::default()))] {
            assert_eq!(serde_json::to_string(&tools).unwrap(), json);
            assert_eq!(serde_json::from_str::<Tools>(json).unwrap(), tools);
        }
    }
}

//! Tool ids, sets of them, and the three things a `tools:` entry can mean.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

/// One tool as a store or an agent file spells it. Ordered by bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ToolId(SmolStr);

impl ToolId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// For showing tools by server, in any host's spelling. A bare built-in has no server.
    pub fn server_and_name(&self) -> (Option<&str>, &str) {
        let claude = || self.strip_prefix("mcp__")?.split_once("__");
        match self.rsplit_once('/').or_else(claude) {
            Some((server, name)) if !server.is_empty() && !name.is_empty() => (Some(server), name),
            _ => (None, self),
        }
    }

    /// Whether it holds free text, as `Bash(git commit:*)` does.
    pub fn has_pattern(&self) -> bool {
        super::words::has_pattern(self)
    }

    pub fn leaf(&self) -> Option<Leaf<'_>> {
        Leaf::parse(self)
    }
}

impl Deref for ToolId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ToolId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<&str> for ToolId {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for ToolId {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for ToolId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Exactly one tool of one server or built-in set: `server/tool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf<'a> {
    pub server: &'a str,
    pub tool: &'a str,
}

impl<'a> Leaf<'a> {
    /// Splits at the last slash, since a server's name may hold slashes. A wildcard is no leaf.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (server, tool) = text.rsplit_once('/')?;
        let is_name = |part: &str| !part.is_empty() && part.trim().len() == part.len();
        let is_odd = text.bytes().any(|byte| byte == b'*' || byte.is_ascii_control());
        (is_name(server) && is_name(tool) && !is_odd).then_some(Self { server, tool })
    }

    pub fn id(self) -> ToolId {
        ToolId(SmolStr::from_iter([self.server, "/", self.tool]))
    }
}

/// Distinct tool ids, sorted by bytes. Cloning shares the storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ToolSet(Arc<[ToolId]>);

impl ToolSet {
    pub fn contains(&self, tool: &str) -> bool {
        self.0.binary_search_by(|id| id.as_str().cmp(tool)).is_ok()
    }

    pub fn with(&self, other: &Self) -> Self {
        self.iter().chain(other).cloned().collect()
    }

    pub fn without(&self, other: &Self) -> Self {
        // Both are sorted, so one pass over each is enough.
        let mut others = other.iter().peekable();
        let is_absent = |id: &&ToolId| {
            while others.next_if(|other| other < id).is_some() {}
            others.peek() != Some(id)
        };
        Self(self.iter().filter(is_absent).cloned().collect())
    }
}

impl Deref for ToolSet {
    type Target = [ToolId];

    fn deref(&self) -> &[ToolId] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a ToolSet {
    type Item = &'a ToolId;
    type IntoIter = std::slice::Iter<'a, ToolId>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: Into<ToolId>> FromIterator<T> for ToolSet {
    fn from_iter<I: IntoIterator<Item = T>>(tools: I) -> Self {
        let mut tools: Vec<ToolId> = tools.into_iter().map(Into::into).collect();
        // The stable sort merges runs, and nearly every input is a few sorted runs.
        tools.sort();
        tools.dedup();
        Self(tools.into())
    }
}

impl Serialize for ToolSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de> Deserialize<'de> for ToolSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<ToolId>::deserialize(deserializer).map(Self::from_iter)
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
            Self::Only(tools) => f.write_str(&super::words::count(tools.len(), "tool")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leaf_splits_at_the_last_slash() {
        let leaf = Leaf::parse("io.github.x/y/tool").unwrap();
        assert_eq!((leaf.server, leaf.tool), ("io.github.x/y", "tool"));
    }

    #[test]
    fn wildcards_and_halves_are_not_leaves() {
        for text in ["db/*", "db/get_*", "*/query", "db/", "/query", "todo", "db/ query", "a\n/b"] {
            assert_eq!(Leaf::parse(text), None, "{text:?}");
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

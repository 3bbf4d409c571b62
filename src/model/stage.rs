//! The doctor's stages, and the state that each reports.

use std::fmt;

use serde::Serialize;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Store,
    Intent,
    Agents,
    Capabilities,
    Mcp,
    Sessions,
    Catalog,
}

/// Whether something could be observed. Only `Available` means that it was checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Available,
    /// This source never shows it.
    Unsupported,
    /// There was nothing to look at.
    Unavailable,
    /// It is there, and is withheld for privacy.
    Redacted,
    /// Reading it failed.
    CollectionFailed,
    /// It was not checked.
    #[default]
    Unknown,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl State {
    /// Combines the states of a stage that ran on two stores. `Unavailable` gives way to the other.
    pub fn with(self, other: Self) -> Self {
        if other == Self::CollectionFailed || self == Self::Unavailable { other } else { self }
    }
}

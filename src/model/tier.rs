//! How much harm a tool can do.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// Changes nothing.
    Read,
    /// Personal and reversible.
    WriteSafe,
    /// Others see it.
    Write,
    /// Cannot be undone.
    Delete,
}

impl Tier {
    pub const ALL: [Self; 4] = [Self::Read, Self::WriteSafe, Self::Write, Self::Delete];

    /// The tier that a group's name claims: `read_*`, `write_*_safe`, `write_*`, `write_*_delete`.
    pub fn of_group(name: &str) -> Option<Self> {
        if name.starts_with("read_") {
            Some(Self::Read)
        } else if !name.starts_with("write_") {
            None
        } else if name.ends_with("_safe") {
            Some(Self::WriteSafe)
        } else if name.ends_with("_delete") {
            Some(Self::Delete)
        } else {
            Some(Self::Write)
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tier| tier.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::WriteSafe => "write_safe",
            Self::Write => "write",
            Self::Delete => "delete",
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

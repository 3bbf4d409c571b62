//! The stages of a checkup, and how far each could see.

use serde::Serialize;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Store,
    Intent,
    Agents,
    Mcp,
}

/// Whether something could be observed. Only `Available` means that it was checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Available,
    /// There was nothing to look at.
    Unavailable,
    /// Looking was tried and failed.
    CollectionFailed,
    /// Nobody looked.
    #[default]
    Unknown,
}

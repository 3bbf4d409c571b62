//! The summary of one log: names, counts and line numbers, and none of its text.

use std::path::PathBuf;

use serde::Serialize;

use super::{Format, Signal};
use crate::model::Finding;

#[derive(Clone, Debug)]
pub struct Digest {
    pub path: PathBuf,
    pub format: &'static Format,
    pub id: Option<String>,
    pub cwd: Option<PathBuf>,
    /// The agents that ran, as the log names them.
    pub agents: Vec<String>,
    /// In the order of their first use.
    pub calls: Vec<Calls>,
    /// One signal for each [`super::Class`].
    pub signals: Vec<Signal>,
    /// About the log's integrity, one for each kind of fault.
    pub findings: Vec<Finding>,
    /// Tools that were on offer when the log ends. No log lists them all.
    pub offered: Vec<String>,
    /// The last status of each MCP server that the log mentions.
    pub servers: Vec<(String, ServerStatus)>,
}

/// One agent's calls of one tool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Calls {
    /// None for the host's own agent, and where the log does not say.
    pub agent: Option<String>,
    /// As the log spells it.
    pub tool: String,
    /// The server and its name for the tool, where the log says.
    pub mcp: Option<(String, String)>,
    pub count: u64,
    /// The calls that did not succeed, including unavailable and denied ones.
    pub failed: u64,
    /// Refused because the tool was not offered.
    pub unavailable: u64,
    /// Stopped by the user or by a rule.
    pub denied: u64,
    /// The line of the first refusal, else of the first failure, else of the first call. Lines in
    /// the tail of a bounded read have no number.
    pub line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerStatus {
    Connected,
    Pending,
    NeedsAuth,
    Failed,
}

//! The tool lists that a host has kept from its own sessions.

use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::Value;

pub struct CachedList {
    /// The name that the server's tools are granted under.
    pub server: String,
    /// What the server calls itself.
    pub title: Option<String>,
    /// The entries of a `tools/list` result.
    pub tools: Vec<Value>,
    pub path: PathBuf,
    /// When the file was last written. The list may be older.
    pub written: SystemTime,
}

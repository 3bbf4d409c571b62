//! OpenCode, versions 1 and 2. An agent's entry is an ordered map of rules.

mod access;
mod assets;
mod client;
mod config;
mod definitions;
mod edits;
mod header;
mod locations;
mod pitfalls;
mod rules;
mod schema;
mod servers;
mod spelling;
mod strength;
mod tools;

use super::{Host, HostId, Quirks};
use crate::sessions::Format;

pub struct OpenCode;

/// OpenCode's major version. Both have the same command and folders.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    One,
    Two,
}

impl Host for OpenCode {
    fn id(&self) -> HostId {
        HostId("opencode")
    }

    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn logs(&self) -> Option<&'static Format> {
        None
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            has_generic_tool_names: true,
            marks_mcp_tools: false,
            has_patterns: true,
            merges_namesakes: true,
            answers_to_file_name: false,
            ..Quirks::NONE
        }
    }
}

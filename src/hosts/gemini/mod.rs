//! Google's Gemini CLI.

mod acceptance;
mod access;
mod assets;
mod client;
mod dirs;
mod extensions;
mod header;
mod hooks;
mod locations;
mod logs;
mod policies;
mod policy_files;
mod selectors;
mod servers;
mod settings;
mod spelling;
mod switches;

use super::access::Role;
use super::{BrokenManifest, Host, HostId, Quirks};
use crate::sessions::Format;

pub struct Gemini;

impl Host for Gemini {
    fn id(&self) -> HostId {
        HostId("gemini")
    }

    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&logs::FORMAT)
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            roles: &[Role::Subagent],
            is_strict: true,
            asks_after_edits: true,
            has_generic_tool_names: true,
            servers_key: Some(header::SERVERS),
            broken_manifest: BrokenManifest::FailsPlugin,
            answers_to_file_name: false,
            ..Quirks::NONE
        }
    }
}

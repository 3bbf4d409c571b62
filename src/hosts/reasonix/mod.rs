//! Reasonix, whose subagents are skills with `allowed-tools`.

mod access;
mod assets;
mod client;
mod compatibility;
mod config;
mod header;
mod hooks;
mod instructions;
mod locations;
mod manifest;
mod names;
mod permissions;
mod plugins;
mod scan;
mod servers;
mod skill;
mod spelling;
mod switches;

use super::access::Role;
use super::{BrokenManifest, Host, HostId, Quirks};
use crate::sessions::Format;

pub struct Reasonix;

impl Host for Reasonix {
    fn id(&self) -> HostId {
        HostId("reasonix")
    }

    fn title(&self) -> &'static str {
        "Reasonix"
    }

    fn logs(&self) -> Option<&'static Format> {
        None
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            roles: &[Role::Subagent],
            has_generic_tool_names: true,
            has_patterns: true,
            file_of_folder: Some(scan::SKILL_FILE),
            broken_manifest: BrokenManifest::FailsPlugin,
            answers_to_file_name: false,
            ..Quirks::NONE
        }
    }
}

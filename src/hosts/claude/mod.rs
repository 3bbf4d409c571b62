//! Anthropic's Claude Code.

mod access;
mod assets;
mod client;
mod dirs;
mod guard;
mod header;
pub(super) mod hooks;
mod locations;
mod logs;
mod permissions;
mod plugins;
mod provided;
mod runtime;
mod servers;
mod settings;
mod spelling;
mod tools;

use super::guard::Guard;
use super::{BrokenManifest, Host, HostId, Quirks};
use crate::sessions::Format;

pub struct Claude;

impl Host for Claude {
    fn id(&self) -> HostId {
        HostId("claude")
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&logs::FORMAT)
    }

    fn guard(&self) -> Option<&'static dyn Guard> {
        Some(&Claude)
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            may_skip_bom_files: true,
            denial_key: Some(header::DENIALS),
            servers_key: Some(access::SERVERS),
            ignored_in_plugins: &[access::SERVERS, "permissionMode"],
            broken_manifest: BrokenManifest::FailsPlugin,
            answers_to_file_name: false,
            orders_namesakes: false,
            ..Quirks::NONE
        }
    }
}

//! VS Code with Copilot Chat.

mod access;
mod assets;
mod client;
mod header;
mod hooks;
mod installs;
mod locations;
mod logs;
mod parser;
mod plugins;
mod runtime;
mod servers;
mod settings;
mod spelling;
mod tool_cache;
mod tools;
mod workspace;

use super::{BrokenManifest, Host, HostId, Quirks};
use crate::sessions::Format;

pub struct VsCode;

impl Host for VsCode {
    fn id(&self) -> HostId {
        HostId("vscode")
    }

    fn title(&self) -> &'static str {
        "VS Code"
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&logs::FORMAT)
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            has_references: true,
            broken_manifest: BrokenManifest::IsReadInPart,
            hides_namesakes: false,
            most_tools: Some(128),
            pulls_plugins: true,
            ..Quirks::NONE
        }
    }
}

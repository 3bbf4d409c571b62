//! VS Code with Copilot Chat.

mod assets;
mod client;
mod hooks;
mod installs;
mod locations;
mod logs;
mod runtime;
mod servers;
mod spelling;
mod workspace;

use super::{Host, HostId, Quirks};
use crate::frontmatter::Parser;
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
            parser: Parser::Lenient,
            has_references: true,
            most_tools: Some(128),
            ..Quirks::PLAIN
        }
    }
}

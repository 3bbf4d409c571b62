//! VS Code with Copilot Chat.

mod assets;
mod client;
mod hooks;
mod installs;
mod locations;
pub(super) mod registries;
mod servers;
mod spelling;

pub use installs::{profiles, prompt_folders};

use super::{Host, HostId, Quirks};
use crate::frontmatter::Parser;

pub struct VsCode;

impl Host for VsCode {
    fn id(&self) -> HostId {
        HostId::VsCode
    }

    fn title(&self) -> &'static str {
        "VS Code"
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

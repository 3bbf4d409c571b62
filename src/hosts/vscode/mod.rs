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

use super::{Habits, Host};
use crate::frontmatter::Parser;

pub struct VsCode;

impl Host for VsCode {
    fn id(&self) -> &'static str {
        "vscode"
    }

    fn title(&self) -> &'static str {
        "VS Code"
    }

    fn habits(&self) -> &'static Habits {
        &Habits {
            parser: Parser::Lenient,
            has_references: true,
            most_tools: Some(128),
            ..Habits::PLAIN
        }
    }
}

//! Anthropic's Claude Code.

mod assets;
mod client;
mod hooks;
mod locations;
mod servers;
mod spelling;

pub use locations::config_dir;

use super::{Habits, Host, Identity};
use crate::frontmatter::Parser;

pub struct Claude;

impl Host for Claude {
    fn id(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn habits(&self) -> &'static Habits {
        &Habits {
            parser: Parser::Mending,
            required: &["name", "description"],
            trusts_plugins: true,
            minds_bom: true,
            has_disallowed_tools: true,
            identity: Identity::NameKey,
            ..Habits::PLAIN
        }
    }
}

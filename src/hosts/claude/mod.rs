//! Anthropic's Claude Code.

mod assets;
mod client;
mod hooks;
mod locations;
mod servers;
mod spelling;

pub use locations::config_dir;

use super::{Host, HostId, Identity, Quirks};
use crate::frontmatter::Parser;

pub struct Claude;

impl Host for Claude {
    fn id(&self) -> HostId {
        HostId::Claude
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            parser: Parser::Mending,
            required: &["name", "description"],
            trusts_plugins: true,
            minds_bom: true,
            has_disallowed_tools: true,
            identity: Identity::NameKey,
            ..Quirks::PLAIN
        }
    }
}

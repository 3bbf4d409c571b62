//! Anthropic's Claude Code.

mod assets;
mod client;
pub(super) mod hooks;
mod locations;
mod logs;
mod permissions;
mod runtime;
mod servers;
mod spelling;

use super::{Host, HostId, Identity, Quirks};
use crate::frontmatter::Parser;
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

//! Anthropic's Claude Code.

mod locations;
mod servers;
mod spelling;

use super::Host;

pub struct Claude;

impl Host for Claude {
    fn id(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }
}

//! Anthropic's Claude Code.

mod locations;
mod servers;

use super::Host;
use crate::frontmatter::Dialect;

pub struct Claude;

impl Host for Claude {
    fn id(&self) -> &'static str {
        "claude"
    }

    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn dialect(&self) -> Dialect {
        Dialect::Claude
    }

    fn bare_names(&self) -> Vec<&'static str> {
        vec!["Agent", "Bash", "Edit", "Glob", "Grep", "Read", "Write"]
    }
}

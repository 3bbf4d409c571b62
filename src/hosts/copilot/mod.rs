//! GitHub's Copilot CLI.

mod locations;
mod servers;

use super::Host;
use crate::frontmatter::Dialect;

pub struct Copilot;

impl Host for Copilot {
    fn id(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn dialect(&self) -> Dialect {
        Dialect::Copilot
    }

    fn bare_names(&self) -> Vec<&'static str> {
        vec!["agent", "edit", "execute", "read", "search", "todo", "web"]
    }
}

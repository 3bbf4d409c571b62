//! VS Code with Copilot Chat.

mod installs;
mod locations;
mod servers;

pub use installs::prompt_folders;

use super::Host;
use crate::frontmatter::Dialect;

pub struct VsCode;

impl Host for VsCode {
    fn id(&self) -> &'static str {
        "vscode"
    }

    fn title(&self) -> &'static str {
        "VS Code"
    }

    fn dialect(&self) -> Dialect {
        Dialect::Copilot
    }

    fn bare_names(&self) -> Vec<&'static str> {
        vec!["agent", "browser", "edit", "execute", "read", "search", "todo", "vscode", "web"]
    }
}

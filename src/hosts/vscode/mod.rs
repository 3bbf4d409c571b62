//! VS Code with Copilot Chat.

mod installs;
mod locations;
mod servers;
mod spelling;

pub use installs::prompt_folders;

use super::Host;

pub struct VsCode;

impl Host for VsCode {
    fn id(&self) -> &'static str {
        "vscode"
    }

    fn title(&self) -> &'static str {
        "VS Code"
    }
}

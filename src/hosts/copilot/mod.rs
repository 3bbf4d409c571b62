//! GitHub's Copilot CLI.

mod assets;
mod client;
pub(super) mod hooks;
mod locations;
mod servers;
mod spelling;

pub use locations::home;

use super::{Habits, Host, Identity};

pub struct Copilot;

impl Host for Copilot {
    fn id(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn habits(&self) -> &'static Habits {
        &Habits {
            required: &["description"],
            rejects_blank_tools: true,
            identity: Identity::FileName,
            ..Habits::PLAIN
        }
    }
}

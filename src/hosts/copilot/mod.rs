//! GitHub's Copilot CLI.

mod assets;
mod client;
pub(super) mod hooks;
mod locations;
mod servers;
mod spelling;

pub use locations::home;

use super::{Host, HostId, Identity, Quirks};

pub struct Copilot;

impl Host for Copilot {
    fn id(&self) -> HostId {
        HostId::Copilot
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks {
            required: &["description"],
            rejects_blank_tools: true,
            identity: Identity::FileName,
            ..Quirks::PLAIN
        }
    }
}

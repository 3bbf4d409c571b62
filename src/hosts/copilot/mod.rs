//! GitHub's Copilot CLI.

mod assets;
mod client;
pub(super) mod hooks;
mod locations;
mod logs;
mod runtime;
mod servers;
mod spelling;

use super::{Host, HostId, Identity, Quirks};
use crate::sessions::Format;

pub struct Copilot;

impl Host for Copilot {
    fn id(&self) -> HostId {
        HostId("copilot")
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }

    fn logs(&self) -> Option<&'static Format> {
        Some(&logs::FORMAT)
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

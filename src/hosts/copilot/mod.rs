//! GitHub's Copilot CLI.

mod access;
mod assets;
mod client;
mod guard;
mod header;
pub(super) mod hooks;
mod locations;
mod logs;
mod runtime;
mod servers;
mod settings;
mod spelling;

use super::guard::Guard;
use super::{Host, HostId, Quirks};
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

    fn guard(&self) -> Option<&'static dyn Guard> {
        Some(&Copilot)
    }

    fn quirks(&self) -> &'static Quirks {
        &Quirks { servers_key: Some(header::SERVERS), ..Quirks::NONE }
    }
}

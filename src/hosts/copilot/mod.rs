//! GitHub's Copilot CLI.

mod locations;
mod servers;
mod spelling;

use super::Host;

pub struct Copilot;

impl Host for Copilot {
    fn id(&self) -> &'static str {
        "copilot"
    }

    fn title(&self) -> &'static str {
        "Copilot CLI"
    }
}

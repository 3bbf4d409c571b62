//! The command that shows groups.

use clap::Args;

use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::Exit;

#[derive(Args)]
pub struct Groups {
    /// Only this group, with its tools sorted by tier
    name: Option<String>,
}

impl Groups {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        Ok(terminal.show(&ops::groups::run(&terminal.context, self.name.as_deref())?))
    }
}

//! The command that says whether an agent can use a tool.

use std::time::Duration;

use clap::Args;

use crate::cli::live::Live;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::Exit;

#[derive(Args)]
pub struct Why {
    /// An id, a path or a `name:`
    agent: String,
    /// server/tool, a bare, legacy or set name, or the name that a host shows to its model
    tool: String,
    #[command(flatten)]
    live: Live,
}

impl Why {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.live.arm(terminal, Duration::from_secs(20));
        Ok(terminal.show(&ops::why::run(&terminal.context, &self.agent, &self.tool)?))
    }
}

//! The command that runs the MCP server.

use clap::Args;

use crate::cli::terminal::Terminal;
use crate::cli::tty::Tty;
use crate::machine::Progress;
use crate::model::Failure;
use crate::render::Exit;
use crate::server::{self, Permission};

#[derive(Args)]
pub struct Serve {
    /// Add the `apply` tool, which writes a previewed change
    #[arg(long)]
    allow_write: bool,
}

impl Serve {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let permission = if self.allow_write { Permission::Write } else { Permission::ReadOnly };
        let Err(error) = server::serve(&terminal.context, permission, &Tty) else {
            return Ok(Exit::Fine);
        };
        // Not a report, since standard output belongs to the protocol.
        terminal.note(&format!("the MCP session failed: {error}"));
        Ok(Exit::Refused)
    }
}

//! The command that gives VS Code its copy of the toolsets.

use std::path::PathBuf;

use clap::Args;

use super::WriteFlags;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::Exit;

#[derive(Args)]
pub struct Deploy {
    /// This folder instead of the prompts folder of every profile
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Delete the copies instead, so that VS Code's tool picker saves again
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Deploy {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let dir = self.dir.map(|dir| terminal.context.machine.absolute(&dir));
        let edit = if self.remove { ops::deploy::removal } else { ops::deploy::edit };
        super::expect_personal(&terminal.context)?;
        self.flags.run_alone(terminal, |fleet| edit(fleet, dir.as_deref()))
    }
}

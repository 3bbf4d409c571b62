//! The command that drafts rules from saved reports.

use std::path::PathBuf;

use clap::Args;

use super::WriteFlags;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::Exit;

#[derive(Args)]
pub struct Observe {
    /// Saved JSON reports of this program or of dsh-doctor, or folders of them
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Observe {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let machine = &terminal.context.machine;
        let paths: Vec<_> = self.reports.iter().map(|path| machine.absolute(path)).collect();
        self.flags.run_alone(terminal, |fleet| ops::observe::edit(fleet, &paths))
    }
}

//! Commands that look for faults, and explain them.

use std::time::Duration;

use clap::Args;

use crate::cli::live::Live;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::{DoctorReport, Exit, Extent};

#[derive(Args)]
pub struct Doctor {
    /// Show every finding, infos included
    #[arg(long, short)]
    all: bool,
    #[command(flatten)]
    live: Live,
}

impl Doctor {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.live.arm(terminal, Duration::from_secs(5));
        let extent = if self.all { Extent::Everything } else { Extent::Short };
        Ok(terminal.show(&DoctorReport { diagnosis: ops::doctor::run(&terminal.context), extent }))
    }
}

#[derive(Args)]
pub struct Explain {
    /// A code as a finding shows it, such as header.tools_lost [default: list them]
    code: Option<String>,
}

impl Explain {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        Ok(terminal.show(&ops::explain::run(&terminal.context, self.code.as_deref())?))
    }
}

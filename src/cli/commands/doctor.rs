//! Commands that look for faults, and explain them.

use std::time::Duration;

use clap::{Args, Subcommand};

use crate::cli::live::Live;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::{DoctorReport, Exit, Extent};

#[derive(Args)]
pub struct Doctor {
    #[command(subcommand)]
    part: Option<Part>,
    /// Show every finding, infos included; with `session`, read every log
    #[arg(long, short, global = true)]
    all: bool,
    #[command(flatten)]
    live: Live,
}

#[derive(Subcommand)]
enum Part {
    /// List instruction files, skills, commands, hooks, plugins and MCP servers, and their faults
    Capabilities,
    /// Tell from a session log which agent ran, what it called, and what it was refused
    Session(super::session::Session),
    /// Draft rules for checks.json from the findings of saved JSON reports
    Observe(super::observe::Observe),
}

impl Doctor {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.live.arm(terminal, Duration::from_secs(5));
        let extent = if self.all { Extent::Everything } else { Extent::Short };
        let diagnosis = match self.part {
            None => ops::doctor::run(&terminal.context),
            Some(Part::Session(command)) => return command.run(terminal, self.all),
            Some(Part::Observe(command)) => return command.run(terminal),
            Some(Part::Capabilities) => ops::doctor::run(&terminal.context),
        };
        Ok(terminal.show(&DoctorReport { diagnosis, extent }))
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

//! Commands about the store itself and its history.

use std::path::PathBuf;

use clap::Args;

use super::Consent;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops::{self, Mode};
use crate::render::{Exit, Initialised};

#[derive(Args)]
pub struct Init;

impl Init {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let context = &terminal.context;
        let change = ops::run(context, Mode::Write, terminal, || ops::init::propose(context))?;
        Ok(terminal.show(&Initialised(change)))
    }
}

#[derive(Args)]
pub struct Log {
    /// Only the changes of this agent
    agent: Option<String>,
    /// Show at most this many changes
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    limit: usize,
}

impl Log {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        Ok(terminal.show(&ops::log::read(&terminal.context, self.agent.as_deref(), self.limit)?))
    }
}

#[derive(Args)]
pub struct Undo {
    #[command(flatten)]
    consent: Consent,
}

impl Undo {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.consent.run(terminal, ops::undo::propose)
    }
}

#[derive(Args)]
pub struct Fmt {
    /// Another toolsets file than the store's
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    consent: Consent,
}

impl Fmt {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let file = self.file.map(|file| terminal.context.machine.absolute(&file));
        self.consent.run(terminal, |context| ops::fmt::propose(context, file.as_deref()))
    }
}

//! Commands about the store itself and its history.

use std::path::PathBuf;

use clap::Args;

use super::WriteFlags;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::plan::Actor;
use crate::render::{Exit, Initialised};

#[derive(Args)]
pub struct Init;

impl Init {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let change = WriteFlags::GIVEN
            .change(terminal, |it| ops::plan_alone(it, Actor::Person, ops::init::edit))?;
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
    /// The commit of the change, as a write or `log` shows it [default: the last change]
    commit: Option<String>,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Undo {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let change =
            self.flags.change(terminal, |it| ops::undo::plan(it, self.commit.as_deref()))?;
        Ok(terminal.show(&change))
    }
}

#[derive(Args)]
pub struct Fmt {
    /// Another toolsets file than the store's
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Fmt {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let file = self.file.map(|file| terminal.context.machine.absolute(&file));
        self.flags.run_alone(terminal, |fleet| Ok(ops::fmt::edit(fleet, file.as_deref())))
    }
}

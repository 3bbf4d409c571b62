//! Commands that compare agent files with the store, or bring the two together.

use std::path::PathBuf;

use clap::Args;

use super::{LiveWriteFlags, WriteFlags};
use crate::cli::args::existing_folders;
use crate::cli::terminal::{Form, Format, Terminal};
use crate::model::Failure;
use crate::ops::check::CheckScope;
use crate::ops::{self, Names};
use crate::render::Exit;

#[derive(Args)]
pub struct Discover {
    /// Also search this folder
    #[arg(long = "dir", value_name = "DIR")]
    dirs: Vec<PathBuf>,
}

impl Discover {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        terminal.context.extra_dirs = existing_folders(&terminal.context, "--dir", &self.dirs)?;
        Ok(terminal.show(&ops::discover::run(&terminal.context)))
    }
}

#[derive(Args)]
pub struct Check {
    /// An id, a path, a `name:` or a pattern [default: all]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,

    /// Leave out the plugins that this machine does not have
    #[arg(long)]
    installed: bool,

    /// The form of the report [default: text]
    #[arg(long)]
    format: Option<Form>,
}

impl Check {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        terminal.choose(self.format.map(Format::from))?;
        let scope = if self.installed { CheckScope::Installed } else { CheckScope::Everything };
        Ok(terminal.show(&ops::check::run(&terminal.context, &self.agents, scope)))
    }
}

#[derive(Args)]
pub struct Assign {
    /// An id, a path, a `name:` or a pattern [default: all that are assigned]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Leave this agent out
    #[arg(long, value_name = "AGENT")]
    skip: Vec<String>,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Assign {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agents, skip, flags } = self;
        let names = Names { wanted: &agents, skipped: &skip };
        flags.run(terminal, names, |fleet| Ok(ops::assign::edit(fleet, &agents, &skip)))
    }
}

/// Agents by name, or explicitly all of them.
#[derive(Args)]
#[group(required = true, multiple = false)]
struct NamedOrAll {
    /// An id, a path, a `name:` or a pattern
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Every managed agent
    #[arg(long)]
    all: bool,
}

#[derive(Args)]
pub struct Save {
    #[command(flatten)]
    which: NamedOrAll,
}

impl Save {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let agents = &self.which.agents;
        WriteFlags::GIVEN.run(terminal, &agents[..], |fleet| Ok(ops::save::edit(fleet, agents)))
    }
}

#[derive(Args)]
pub struct Restore {
    #[command(flatten)]
    which: NamedOrAll,
    /// Take the baseline from this commit, as `log` shows it, or from the end of a day such as 2026-11-30
    #[arg(long, value_name = "REV")]
    from: Option<String>,
    /// Leave this agent out
    #[arg(long, value_name = "AGENT")]
    skip: Vec<String>,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Restore {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { which: NamedOrAll { agents, .. }, from, skip, flags } = self;
        flags.run(terminal, Names { wanted: &agents, skipped: &skip }, |fleet| {
            ops::restore::edit(fleet, &agents, &skip, from.as_deref())
        })
    }
}

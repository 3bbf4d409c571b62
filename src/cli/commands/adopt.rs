//! Commands that take agents into the store, and out of it.

use std::path::PathBuf;

use clap::Args;

use super::WriteFlags;
use crate::cli::args::existing_folders;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::{Adopted, Exit};

#[derive(Args)]
pub struct Adopt {
    /// An id, a path, a `name:` or a pattern; an assigned agent's file becomes its new intent [default: all that are unassigned]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Also search this folder
    #[arg(long = "dir", value_name = "DIR")]
    dirs: Vec<PathBuf>,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Adopt {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        terminal.context.extra_dirs = existing_folders(&terminal.context, "--dir", &self.dirs)?;
        let change = self.flags.change(terminal, |it| ops::adopt::plan(it, &self.agents))?;
        let context = &terminal.context;
        let mut with_dirs = context.clone();
        with_dirs.scope_flags.extend(context.extra_dirs.iter().map(|dir| ("--dir", dir.clone())));
        Ok(terminal.show(&Adopted { change, command: with_dirs.command("adopt", &self.agents) }))
    }
}

#[derive(Args)]
pub struct Forget {
    /// An id, a path, a `name:` or a pattern
    #[arg(required_unless_present = "server")]
    agent: Option<String>,
    /// Drop this MCP server: its roster, its groups, and its tools wherever intent gives them
    #[arg(long, conflicts_with = "agent")]
    server: Option<String>,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Forget {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        if let Some(server) = &self.server {
            return self.flags.run(terminal, ops::Names::default(), |fleet| {
                ops::servers::forget::edit(fleet, server)
            });
        }
        let agent = self.agent.as_deref().unwrap_or_default();
        self.flags.run(terminal, self.agent.as_slice(), |fleet| ops::forget::edit(fleet, agent))
    }
}

//! The command that shows and edits groups.

use clap::{ArgGroup, Args};

use super::LiveWriteFlags;
use crate::cli::terminal::Terminal;
use crate::fleet::Context;
use crate::model::Failure;
use crate::ops;
use crate::plan::Actor;
use crate::render::Exit;

#[derive(Args)]
#[command(group = ArgGroup::new("edit").args(["add", "remove"]).multiple(true).requires("name"))]
#[command(group = ArgGroup::new("apply").args(["write", "diff"]).multiple(true).requires("edit"))]
pub struct Groups {
    /// Only this group, with its tools sorted by tier
    name: Option<String>,
    /// Put a tool or a group in it, creating it if need be; agents that hold it gain that
    #[arg(long, value_name = "ENTRY")]
    add: Vec<String>,
    /// Take a tool or a group out of it, and so from the agents that hold it
    #[arg(long, value_name = "ENTRY")]
    remove: Vec<String>,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Groups {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { name, add, remove, flags } = self;
        match name {
            Some(name) if !add.is_empty() || !remove.is_empty() => {
                let plan =
                    |it: &Context| ops::edit_group::plan(it, Actor::Person, &name, &add, &remove);
                let change = flags.armed(terminal).change(terminal, plan)?;
                Ok(terminal.show(&change))
            }
            name => Ok(terminal.show(&ops::groups::run(&terminal.context, name.as_deref())?)),
        }
    }
}

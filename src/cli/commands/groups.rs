//! The command that shows and edits groups.

use clap::{ArgGroup, Args};

use super::LiveConsent;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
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
    consent: LiveConsent,
}

impl Groups {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { name, add, remove, consent } = self;
        match name {
            Some(name) if !add.is_empty() || !remove.is_empty() => {
                consent
                    .run(terminal, &[], |fleet| ops::edit_group::edit(fleet, &name, &add, &remove))
            }
            name => Ok(terminal.show(&ops::groups::run(&terminal.context, name.as_deref())?)),
        }
    }
}

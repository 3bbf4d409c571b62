//! Commands that edit intent and apply the edit, as one change.

use std::slice;

use clap::Args;

use super::LiveConsent;
use crate::cli::terminal::Terminal;
use crate::model::Failure;
use crate::ops;
use crate::render::Exit;

#[derive(Args)]
pub struct Entries {
    /// An id, a path or a `name:`
    agent: String,
    /// A group, a server/tool leaf, or a tool as the agent's host spells it
    #[arg(value_name = "ENTRY", required = true)]
    entries: Vec<String>,
    #[command(flatten)]
    consent: LiveConsent,
}

impl Entries {
    pub fn grant(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agent, entries, consent } = self;
        consent.run(terminal, slice::from_ref(&agent), |fleet| {
            ops::grant::edit(fleet, &agent, &entries)
        })
    }

    pub fn revoke(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agent, entries, consent } = self;
        consent.run(terminal, slice::from_ref(&agent), |fleet| {
            ops::revoke::edit(fleet, &agent, &entries)
        })
    }
}

#[derive(Args)]
pub struct Rename {
    /// A tool in any spelling, or a server
    old: String,
    /// What replaces it [default for a legacy name: its current names]
    new: Vec<String>,
    /// Only in this agent's file, baseline and record
    #[arg(long)]
    agent: Option<String>,
    #[command(flatten)]
    consent: LiveConsent,
}

impl Rename {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { old, new, agent, consent } = self;
        consent.run(terminal, agent.as_slice(), |fleet| {
            ops::rename::edit(fleet, &old, &new, agent.as_deref())
        })
    }
}

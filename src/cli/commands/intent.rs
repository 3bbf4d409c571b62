//! Commands that edit intent and apply the edit, as one change.

use std::slice;

use clap::Args;

use super::LiveWriteFlags;
use crate::cli::terminal::Terminal;
use crate::model::{Failure, Tier};
use crate::ops;
use crate::ops::restrict::Among;
use crate::render::Exit;

#[derive(Args)]
pub struct Entries {
    /// An id, a path, a `name:` or a pattern
    agent: String,
    /// A group, a server/tool leaf, or a tool as the agent's host spells it
    #[arg(value_name = "ENTRY", required = true)]
    entries: Vec<String>,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Entries {
    pub fn grant(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agent, entries, flags } = self;
        flags.run(terminal, slice::from_ref(&agent), |fleet| {
            ops::grant::edit(fleet, &agent, &entries)
        })
    }

    pub fn revoke(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agent, entries, flags } = self;
        flags.run(terminal, slice::from_ref(&agent), |fleet| {
            ops::revoke::edit(fleet, &agent, &entries)
        })
    }
}

#[derive(Args)]
pub struct Restrict {
    /// An id, a path, a `name:` or a pattern; 'PLUGIN:*' also covers the plugin's future agents
    agent: String,
    /// The groups and tools that become its whole intent [default: what it has, up to --max-tier]
    #[arg(value_name = "ENTRY", required_unless_present = "max_tier")]
    entries: Vec<String>,
    /// The ceiling, which no later change may pass
    #[arg(long, value_name = "TIER", value_parser = super::tier_parser())]
    max_tier: Option<Tier>,
    /// Only those of the agents that have every tool, and no record with `unrestricted: true`
    #[arg(long)]
    with_every_tool: bool,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Restrict {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agent, entries, max_tier, with_every_tool, flags } = self;
        let among = if with_every_tool { Among::Exposed } else { Among::All };
        flags.run(terminal, slice::from_ref(&agent), |fleet| {
            ops::restrict::edit(fleet, &agent, among, &entries, max_tier)
        })
    }
}

#[derive(Args)]
pub struct Rename {
    /// A tool in any spelling, or a server
    old: String,
    /// What replaces it [default for a legacy name: its current names]
    new: Vec<String>,
    /// Only in the file, baseline and record of this agent, or of those that fit this pattern
    #[arg(long)]
    agent: Option<String>,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Rename {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { old, new, agent, flags } = self;
        flags.run(terminal, agent.as_slice(), |fleet| {
            ops::rename::edit(fleet, &old, &new, agent.as_deref())
        })
    }
}

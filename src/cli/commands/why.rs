//! The commands that say what a host offers an agent.

use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::live::Live;
use crate::cli::terminal::Terminal;
use crate::hosts;
use crate::hosts::access::Role;
use crate::model::Failure;
use crate::ops;
use crate::ops::why::Question;
use crate::render::Exit;

const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Args)]
pub struct Why {
    /// An id, a path, a `name:`, what its host calls it, or a pattern
    agent: String,
    /// server/tool, a bare, legacy or set name, or the name that a host shows to its model
    tool: String,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    live: Live,
}

#[derive(Args)]
pub struct Access {
    /// Ids, paths, names or patterns [default: every agent]
    agents: Vec<String>,
    #[command(flatten)]
    view: View,
    /// For a run with nobody there to trust a folder, as with `-p`
    #[arg(long)]
    unattended: bool,
    #[command(flatten)]
    live: Live,
}

#[derive(Args)]
struct View {
    /// Answer for this host
    #[arg(long, value_parser = PossibleValuesParser::new(hosts::names()))]
    host: Option<String>,
    /// Answer for this role
    #[arg(long = "as", value_name = "ROLE", value_parser = role_parser())]
    role: Option<Role>,
}

impl Why {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.live.arm(terminal, TIMEOUT);
        let answer =
            ops::why::run(&terminal.context, &self.agent, &self.tool, self.view.question())?;
        Ok(terminal.show(&answer))
    }
}

impl Access {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.live.arm(terminal, TIMEOUT);
        terminal.context.machine.is_unattended = self.unattended;
        Ok(terminal.show(&ops::access::run(&terminal.context, &self.agents, self.view.question())?))
    }
}

impl View {
    fn question(&self) -> Question {
        Question { host: self.host.as_deref().and_then(hosts::by_name), role: self.role }
    }
}

fn role_parser() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(Role::ALL.map(Role::name))
        .try_map(|name| Role::ALL.into_iter().find(|role| role.name() == name).ok_or("not a role"))
}

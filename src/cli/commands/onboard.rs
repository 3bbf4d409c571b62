//! The command that sorts servers' tools into groups.

use std::path::PathBuf;

use clap::Args;

use super::servers::{ChoiceFlags, PROBE_FLAGS, ProbeFlags, ReviewedChange};
use crate::cli::terminal::Terminal;
use crate::fleet::{Command, Context};
use crate::model::Failure;
use crate::ops::servers::{Commands, Request, ServerEvidence, Verb, Wanted};
use crate::render::Exit;
use crate::render::servers::{Onboarded, Table};

#[derive(Args)]
pub struct Onboard {
    /// The server's name in a host's MCP configuration
    #[arg(required_unless_present = "all")]
    server: Option<String>,
    /// Every server that a host has here, in one review and one commit
    #[arg(long, conflicts_with_all = ["server", "roster"])]
    all: bool,
    /// Take the tools from a saved `tools/list` result or from pasted names, and start nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = PROBE_FLAGS)]
    roster: Option<PathBuf>,
    /// Take the tools that VS Code has listed before, and start nothing
    #[arg(long, conflicts_with = "roster", conflicts_with_all = PROBE_FLAGS)]
    cached: bool,
    #[command(flatten)]
    settling: ChoiceFlags,
    #[command(flatten)]
    probing: ProbeFlags,
}

impl Onboard {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let choices = self.settling.choices()?;
        let (evidence, flags) = self.list(&terminal.context)?;
        let evidence = &evidence.unless_all_failed()?;
        let mut request = Request {
            verb: Verb::Onboard,
            evidence,
            choices: choices.resolve(evidence)?,
            consent: self.settling.consent(),
            commands: Commands {
                flags,
                servers: self.server.as_slice().to_vec(),
                is_for_all: self.all,
            },
        };
        let ReviewedChange { change, was_reviewed } = self.settling.run(terminal, &mut request)?;
        let table = if was_reviewed { Table::Choices } else { Table::Whole };
        Ok(terminal.show(&Onboarded { change, choices: &request.choices, table }))
    }

    /// Lists the tools. Also returns the command that would list them from the same source.
    fn list(&self, context: &Context) -> Result<(ServerEvidence, Command), Failure> {
        let (command, named) = (context.verb("onboard"), self.server.as_slice());
        let wanted = if self.all { Wanted::All } else { Wanted::Named(named) };
        if let Some((server, path)) = self.server.clone().zip(self.roster.as_ref()) {
            let (path, yes) = (context.machine.absolute(path), self.settling.yes);
            let command = command.path("--roster", &context.machine, &path);
            let evidence =
                ServerEvidence::saved(context, &[(server, path)], (!yes).then_some(Verb::Onboard))?;
            Ok((evidence.only(named)?, if yes { command.flag("--yes") } else { command }))
        } else if self.cached {
            Ok((ServerEvidence::cached(context, wanted)?, command.flag("--cached")))
        } else {
            Ok((self.probing.list(context, wanted)?, self.probing.repeated(command)))
        }
    }
}

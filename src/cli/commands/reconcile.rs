//! `reconcile`, and the sources that it compares the store with.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::servers::{ChoiceFlags, ProbeFlags};
use crate::cli::busy;
use crate::cli::terminal::Terminal;
use crate::fleet::Command;
use crate::machine::Progress;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Failure, Finding, ServerTool, codes};
use crate::ops::servers::{Commands, Request, ServerEvidence, Verb, Wanted};
use crate::render::Exit;
use crate::render::servers::Reconciled;
use crate::syntax::Encoding;

#[derive(Args)]
pub struct Reconcile {
    /// Only these [default: those that the store names or has a roster of]
    #[arg(value_name = "SERVER")]
    servers: Vec<String>,
    /// A file with the pasted list of tools [default: standard input]
    #[arg(long, value_name = "FILE", group = "source")]
    ui: Option<PathBuf>,
    /// Take a server's tools from a saved `tools/list` result
    #[arg(long, value_name = "SERVER=FILE", num_args = 1.., value_parser = roster, group = "source")]
    roster: Vec<(String, PathBuf)>,
    /// Start or contact the configured MCP servers, and ask them for their tools
    #[arg(long, group = "source")]
    live: bool,
    /// Take the tools that VS Code has listed before
    #[arg(long, group = "source")]
    cached: bool,
    #[command(flatten)]
    settling: ChoiceFlags,
    #[command(flatten)]
    probing: ProbeFlags,
}

fn roster(text: &str) -> Result<(String, PathBuf), &'static str> {
    let is_server = |server| ServerTool { server, tool: "tool" }.leaf().server_tool().is_some();
    (text.split_once('=').filter(|(server, file)| is_server(server) && !file.is_empty()))
        .map(|(server, file)| (server.to_owned(), file.into()))
        .ok_or("give the server's name and a file, such as `github=tools.json`")
}

impl Reconcile {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        if self.probing.is_given() && !self.live {
            let message = "`--host`, `--timeout`, `--login` and `--header` need `--live`";
            return Err(Finding::new(codes::usage::INVALID, message).into());
        }
        let choices = self.settling.choices()?;
        let (evidence, flags) = self.list(terminal)?;
        let mut request = Request {
            verb: Verb::Reconcile,
            evidence: &evidence,
            choices: choices.resolve(&evidence)?,
            consent: self.settling.consent(),
            commands: Commands { flags, servers: self.servers.clone(), is_for_all: false },
        };
        let reviewed = self.settling.run(terminal, &mut request)?;
        Ok(terminal.show(&Reconciled(reviewed.change)))
    }

    /// Lists the tools. Also returns the command that would list them from the same source.
    fn list(&self, terminal: &Terminal) -> Result<(ServerEvidence, Command), Failure> {
        let (context, named) = (&terminal.context, &self.servers);
        let command = context.verb("reconcile");
        let wanted = if named.is_empty() { Wanted::InStore } else { Wanted::Named(named) };
        if self.live {
            Ok((self.probing.list(context, wanted)?, self.probing.repeated(command.flag("--live"))))
        } else if self.cached {
            Ok((ServerEvidence::cached(context, wanted)?, command.flag("--cached")))
        } else if self.roster.is_empty() {
            let evidence = ServerEvidence::pasted(context, &self.pasted_text(terminal)?)?;
            Ok((
                evidence.only(named)?,
                command.options("--ui", self.ui.as_ref().map(|it| it.to_string_lossy())),
            ))
        } else {
            let evidence = ServerEvidence::saved(
                context,
                &self.roster,
                (!self.settling.yes).then_some(Verb::Reconcile),
            )?;
            let files =
                self.roster.iter().map(|(server, file)| format!("{server}={}", file.display()));
            Ok((evidence.only(named)?, command.options("--roster", files)))
        }
    }

    fn pasted_text(&self, terminal: &Terminal) -> Result<String, Finding> {
        let path = self
            .ui
            .as_ref()
            .filter(|path| *path != "-")
            .map(|path| terminal.context.machine.absolute(path));
        let bytes = match &path {
            // Not limited to regular files, since `--ui <(pbpaste)` is a pipe.
            Some(path) => File::open(path)
                .map_err(ReadError::from)
                .and_then(|file| read::stream(file, Limit::PASTE)),
            None => {
                if io::stdin().is_terminal() {
                    busy::stop();
                    terminal.note(
                        "Paste the list of tools, then press Ctrl-D (Windows: Ctrl-Z, Enter).",
                    );
                }
                read::stream(io::stdin(), Limit::PASTE)
            }
        };
        let bytes = bytes.map_err(|error| {
            error.finding(path.as_deref().unwrap_or(Path::new("standard input")))
        })?;
        // Ids are ASCII, so prose in a legacy code page around them does no harm.
        Ok(Encoding::of(&bytes)
            .decode(&bytes)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned()))
    }
}

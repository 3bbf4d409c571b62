//! `reconcile`, and the sources that it compares the store with.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Consent;
use crate::change::Mode;
use crate::cli::busy;
use crate::cli::live::Live;
use crate::cli::terminal::Terminal;
use crate::hosts;
use crate::machine::Progress;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Failure, Finding, ServerTool};
use crate::ops::reconcile::{self, Evidence};
use crate::render::{Exit, Reconciled};
use crate::syntax::Encoding;

/// Long enough for `npx` to fetch a package first.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Args)]
pub struct Reconcile {
    /// A file with the pasted list of tools [default: standard input]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["live", "roster"])]
    ui: Option<PathBuf>,
    /// Take a server's tools from a saved `tools/list` result
    #[arg(long, value_name = "SERVER=FILE", num_args = 1.., value_parser = roster, conflicts_with = "live")]
    roster: Vec<(String, PathBuf)>,
    #[command(flatten)]
    live: Live,
    /// Whose definitions to use, where hosts define a server differently
    #[arg(long, requires = "live", value_parser = PossibleValuesParser::new(hosts::names()))]
    host: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

fn roster(text: &str) -> Result<(String, PathBuf), &'static str> {
    let is_server = |server| ServerTool { server, tool: "tool" }.leaf().server_tool().is_some();
    (text.split_once('=').filter(|(server, file)| is_server(server) && !file.is_empty()))
        .map(|(server, file)| (server.to_owned(), file.into()))
        .ok_or("give the server's name and a file, such as `github=tools.json`")
}

impl Reconcile {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        self.live.arm(terminal, PATIENCE);
        terminal.diff = self.consent.diff;
        let evidence = self.evidence(terminal)?;
        let mode = if self.consent.write { Mode::Write } else { Mode::Preview };
        let change = reconcile::run(&terminal.context, mode, terminal, &evidence)?;
        Ok(terminal.show(&Reconciled(change)))
    }

    fn evidence(&self, terminal: &Terminal) -> Result<Evidence, Failure> {
        let context = &terminal.context;
        if let Some(prober) = &context.prober {
            Evidence::live(context, prober, self.host.as_deref().and_then(hosts::by_name))
        } else if self.roster.is_empty() {
            Evidence::pasted(context, &self.pasted_text(terminal)?)
        } else {
            Evidence::saved(context, &self.roster)
        }
    }

    fn pasted_text(&self, terminal: &Terminal) -> Result<String, Finding> {
        let path = self
            .ui
            .as_ref()
            .filter(|path| *path != "-")
            .map(|path| terminal.context.machine.absolute(path));
        let bytes = match &path {
            // Opened plainly, since `--ui <(pbpaste)` is a pipe on purpose.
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

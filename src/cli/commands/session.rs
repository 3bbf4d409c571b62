//! `doctor session`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::terminal::Terminal;
use crate::model::{Failure, Finding, codes};
use crate::ops::session::{self, WhichLogs};
use crate::render::Exit;

#[derive(Args)]
pub struct Session {
    /// The path of a log, or a session's id or its start [default: the newest log]
    #[arg(value_name = "LOG|ID")]
    log: Option<PathBuf>,
}

impl Session {
    pub fn run(self, terminal: &Terminal, all: bool) -> Result<Exit, Failure> {
        let choice = match (self.log, all) {
            (None, false) => WhichLogs::Newest,
            (None, true) => WhichLogs::All,
            (Some(name), false) => WhichLogs::Named(name),
            (Some(_), true) => {
                let finding = Finding::new(codes::usage::INVALID, "`--all` reads every log");
                return Err(finding.with_remedy("name a log or pass `--all`, not both").into());
            }
        };
        Ok(terminal.show(&session::run(&terminal.context, &choice)))
    }
}

//! `reconcile`, and the sources that it compares the store with.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::terminal::Terminal;
use crate::machine::Progress;
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{Failure, Finding};
use crate::ops;
use crate::render::Exit;
use crate::syntax::Encoding;

#[derive(Args)]
pub struct Reconcile {
    /// A file with the pasted list of tools [default: standard input]
    #[arg(long, value_name = "FILE")]
    ui: Option<PathBuf>,
}

impl Reconcile {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let text = self.pasted_text(terminal)?;
        Ok(terminal.show(&ops::reconcile::with_pasted(&terminal.context, &text)?))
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
                .and_then(|file| read::stream(file, Limit::DOCUMENT)),
            None => {
                if io::stdin().is_terminal() {
                    terminal.note(
                        "Paste the list of tools, then press Ctrl-D (Windows: Ctrl-Z, Enter).",
                    );
                }
                read::stream(io::stdin(), Limit::DOCUMENT)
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

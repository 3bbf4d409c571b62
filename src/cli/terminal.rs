//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use crate::fleet::Context;
use crate::machine::Progress;
use crate::render::{self, Exit, Page, Report, View};

/// Where lists wrap when the output is not a terminal.
const DEFAULT_WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

pub struct Terminal {
    pub context: Context,
    pub format: Format,
    /// Show unified diffs of agent files.
    pub diff: bool,
}

impl Terminal {
    pub fn new(context: Context, format: Format) -> Self {
        Self { context, format, diff: false }
    }

    /// Prints `report`, and gives the exit status that it calls for.
    pub fn show(&self, report: &dyn Report) -> Exit {
        let printed = match self.format {
            Format::Json => print(&format!("{:#}\n", render::to_json(report, &self.context))),
            Format::Text => {
                let mut problems = page(&io::stderr());
                render::diagnostics(&mut problems, &self.context, report.problems());
                _ = AutoStream::auto(io::stderr()).write_all(problems.into_text().as_bytes());
                let mut result = page(&io::stdout());
                report.text(&mut result, &View { context: &self.context, diff: self.diff });
                print(&result.into_text())
            }
        };
        match printed {
            // A reader that has seen enough, such as `head`, is no failure.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.note(&format!("cannot print the result: {error}"));
                report.exit(&self.context).max(Exit::Attention)
            }
            _ => report.exit(&self.context),
        }
    }
}

impl Progress for Terminal {
    fn note(&self, message: &str) {
        _ = writeln!(io::stderr(), "{}", render::clean(message));
    }
}

fn page<S: anstream::stream::RawStream + IsTerminal>(stream: &S) -> Page {
    let size = IsTerminal::is_terminal(stream).then(terminal_size::terminal_size).flatten();
    let width = size.map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0));
    Page::new(width, AutoStream::choice(stream) != ColorChoice::Never)
}

fn print(text: &str) -> io::Result<()> {
    // A page holds colour only where the stream takes it, so there is nothing to strip.
    let mut stdout = AutoStream::always(io::stdout().lock());
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

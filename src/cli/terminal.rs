//! Standard output and standard error.

use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use super::busy;
use super::tty::Tty;
use crate::fleet::Context;
use crate::machine::{Machine, Progress};
use crate::model::{Finding, codes, words};
use crate::render::{self, Audience, Envelope, Exit, Json, Page, Redaction, Report, View};

/// Where lists wrap when the output is not a terminal, and `COLUMNS` is not set.
const DEFAULT_WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Github,
    Sarif,
    Envelope { with_remediation: bool },
}

/// The formats that a report of findings can be asked for in.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Form {
    Text,
    Json,
    Github,
    Sarif,
}

impl From<Form> for Format {
    fn from(form: Form) -> Self {
        match form {
            Form::Text => Self::Text,
            Form::Json => Self::Json,
            Form::Github => Self::Github,
            Form::Sarif => Self::Sarif,
        }
    }
}

pub struct Terminal {
    pub context: Context,
    pub format: Format,
    pub audience: Audience,
    /// Show unified diffs of agent files.
    pub diff: bool,
}

impl Terminal {
    pub fn new(context: Context, format: Format) -> Self {
        Self { context, format, audience: Audience::Owner, diff: false }
    }

    /// Takes the format that a command's own flag asks for, unless `--json` says otherwise.
    pub fn choose(&mut self, format: Option<Format>) -> Result<(), Finding> {
        let Some(format) = format else { return Ok(()) };
        if self.format == Format::Json && !matches!(format, Format::Json | Format::Envelope { .. })
        {
            return Err(Finding::new(
                codes::usage::INVALID,
                "this `--format` does not go with `--json`",
            ));
        }
        if matches!(format, Format::Github | Format::Sarif) {
            self.audience = Audience::Public;
        }
        self.context.machine.shows_paths &= format == Format::Text;
        self.format = format;
        Ok(())
    }

    /// Prints `report`, and gives the exit status that it calls for.
    pub fn show(&self, report: &dyn Report) -> Exit {
        let (view, mut exit) = (self.view(report), report.exit(&self.context));
        busy::stop();
        let output = match self.format {
            Format::Text => self.text(report, &view),
            Format::Json => return self.finish(print_json(&Json::of(&view)), exit),
            Format::Github => render::to_github(report, &view),
            Format::Sarif => format!("{:#}\n", render::to_sarif(report, &view)),
            Format::Envelope { with_remediation } => {
                let envelope = Envelope::of(report, &view);
                let mut object = envelope.to_json();
                if with_remediation {
                    object["remediation"] = envelope.remediation();
                }
                exit = envelope.exit();
                format!("{object:#}\n")
            }
        };
        self.finish(print(&output), exit)
    }

    /// Like `show`, in a format that only this report has.
    pub fn show_as(&self, report: &dyn Report, form: impl FnOnce(&View<'_>) -> String) -> Exit {
        busy::stop();
        self.finish(print(&form(&self.view(report))), report.exit(&self.context))
    }

    /// Makes paths relative to the repository's root, as GitHub shows them.
    pub fn use_repository_paths(&mut self) {
        let machine = &mut self.context.machine;
        if let Some(top) = machine.repository.clone() {
            *machine = Machine { cwd: top.clone(), ..machine.at(&top) };
        }
        self.audience = Audience::Public;
    }

    fn view<'a>(&'a self, report: &'a dyn Report) -> View<'a> {
        let Self { context, audience, diff, .. } = self;
        View { context, redaction: Redaction::new(report, context, *audience), diff: *diff }
    }

    fn finish(&self, printed: io::Result<()>, exit: Exit) -> Exit {
        match printed {
            // A reader that has seen enough, such as `head`, is no failure.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.note(&format!("cannot print the result: {error}"));
                exit.max(Exit::Attention)
            }
            _ => exit,
        }
    }

    /// The problems and the result in one text, for a host to pass on.
    pub fn plain_text(&self, report: &dyn Report) -> String {
        let redaction = Redaction::new(report, &self.context, self.audience);
        let view = View { context: &self.context, redaction, diff: false };
        let mut page = Page::new(DEFAULT_WIDTH, false).hiding(view.redaction.redactor());
        render::diagnostics(&mut page, &view, report);
        report.text(&mut page, &view);
        page.into_text()
    }

    /// Prints the problems, and gives the result.
    fn text(&self, report: &dyn Report, view: &View<'_>) -> String {
        let mut problems = page(&io::stderr());
        render::diagnostics(&mut problems, view, report);
        _ = AutoStream::auto(io::stderr()).write_all(problems.into_text().as_bytes());
        let draw = |mut page: Page| {
            report.text(&mut page, view);
            page.into_text()
        };
        // Loading the redactor reads every config, so it is skipped for text that cannot hold a
        // secret.
        let open =
            (self.audience == Audience::Owner && !self.diff).then(|| draw(page(&io::stdout())));
        let open = open.filter(|text| !words::has_pattern(text));
        open.unwrap_or_else(|| draw(page(&io::stdout()).hiding(view.redaction.redactor())))
    }
}

impl Progress for Terminal {
    fn note(&self, message: &str) {
        Tty.note(message);
    }
}

fn page<S: anstream::stream::RawStream + IsTerminal>(stream: &S) -> Page {
    let size = IsTerminal::is_terminal(stream).then(terminal_size::terminal_size).flatten();
    let columns = || std::env::var("COLUMNS").ok()?.parse::<u16>().ok().filter(|&it| it > 0);
    let width = size.map(|(width, _)| width.0).or_else(columns).map_or(DEFAULT_WIDTH, usize::from);
    Page::new(width, AutoStream::choice(stream) != ColorChoice::Never)
}

fn print(text: &str) -> io::Result<()> {
    // A page holds colour only where the stream takes it, so there is nothing to strip.
    let mut stdout = AutoStream::always(io::stdout().lock());
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

fn print_json(json: &Json<'_>) -> io::Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    serde_json::to_writer_pretty(&mut stdout, json)?;
    writeln!(stdout)?;
    stdout.flush()
}

//! Commands that look for faults, and explain them.

use std::time::Duration;

use clap::{Args, Subcommand};

use crate::cli::live::Timeout;
use crate::cli::terminal::{Form, Format, Terminal};
use crate::machine::Progress;
use crate::model::{Failure, Finding, codes};
use crate::ops::{self, doctor::StageSet};
use crate::render::{Audience, DoctorReport, Exit, Extent};

const LIVE_BANNER: &str = "--live starts every enabled MCP server with your environment and \
    rights, and contacts the remote ones. Use it only on configs that you trust.";

// Clap's `requires` cannot see across a subcommand, so the flags are checked against each other here.
#[derive(Args)]
#[command(mut_arg("timeout", |arg| arg.global(true)))]
pub struct Doctor {
    #[command(subcommand)]
    part: Option<Part>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Part {
    /// List instruction files, skills, commands, hooks, plugins and MCP servers, and their faults
    Capabilities,
    /// Tell from a session log which agent ran, what it called, and what it was refused
    Session(super::session::Session),
    /// Draft rules for checks.json from the findings of saved JSON reports
    Observe(super::observe::Observe),
}

#[derive(Args)]
struct Flags {
    /// Show every finding in full, infos included; with `session`, read every log
    #[arg(long, short, global = true)]
    all: bool,
    /// Start or contact the configured MCP servers, and ask them for their tools
    #[arg(long, global = true)]
    live: bool,
    #[command(flatten)]
    timeout: Timeout,
    /// The form of the report [default: text]
    #[arg(long, global = true)]
    format: Option<Form>,
    /// Print the dsh-doctor/v1 envelope, and exit 1 on a warning and 2 on an error
    #[arg(long, global = true)]
    envelope: bool,
    /// Add a fix for each failing check to the envelope
    #[arg(long, global = true)]
    remediation: bool,
}

impl Doctor {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { part, flags } = self;
        terminal.audience = Audience::Public;
        terminal.choose(flags.format()?)?;
        flags.check(matches!(part, None | Some(Part::Capabilities)))?;
        match part {
            None => Ok(flags.examine(terminal, StageSet::Everything)),
            Some(Part::Capabilities) => Ok(flags.examine(terminal, StageSet::Capabilities)),
            Some(Part::Session(command)) => command.run(terminal, flags.all),
            Some(Part::Observe(command)) => {
                // What it quotes goes into the store.
                terminal.context.machine.shows_paths = false;
                command.run(terminal)
            }
        }
    }
}

impl Flags {
    fn format(&self) -> Result<Option<Format>, Failure> {
        match self.format {
            None | Some(Form::Json) if self.envelope => {
                Ok(Some(Format::Envelope { with_remediation: self.remediation }))
            }
            Some(_) if self.envelope => {
                Err(misuse("this `--format` does not go with `--envelope`"))
            }
            form => Ok(form.map(Format::from)),
        }
    }

    fn check(&self, can_probe: bool) -> Result<(), Failure> {
        if self.timeout.is_given() && !self.live {
            Err(misuse("`--timeout` needs `--live`"))
        } else if self.live && !can_probe {
            Err(misuse("only `doctor` and `doctor capabilities` take `--live`"))
        } else if self.remediation && !self.envelope {
            Err(misuse("`--remediation` needs `--envelope`"))
        } else {
            Ok(())
        }
    }

    fn examine(&self, terminal: &mut Terminal, stage_set: StageSet) -> Exit {
        if self.live {
            terminal.note(LIVE_BANNER);
            self.timeout.arm(terminal, Duration::from_secs(5));
        }
        if terminal.format != Format::Text {
            // Messages name files relative to here, and only the workspace's folders may be named.
            terminal.context.machine.cwd = terminal.context.machine.root.clone();
        }
        let extent = if self.all { Extent::Everything } else { Extent::Short };
        let diagnosis = ops::doctor::run(&terminal.context, stage_set);
        let report = DoctorReport { diagnosis, extent };
        let exit = terminal.show(&report);
        report.diagnosis.fleets.discard();
        exit
    }
}

fn misuse(message: &str) -> Failure {
    Finding::new(codes::usage::INVALID, message).into()
}

#[derive(Args)]
pub struct Explain {
    /// A code as a finding shows it, such as header.tools_lost [default: list them]
    code: Option<String>,
}

impl Explain {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        Ok(terminal.show(&ops::explain::run(&terminal.context, self.code.as_deref())?))
    }
}

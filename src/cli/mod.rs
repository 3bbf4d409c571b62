//! The command line: arguments in, text or JSON and an exit status out.

mod args;
mod busy;
mod commands;
mod completion;
mod credentials;
mod help;
mod live;
mod manual;
mod menu;
mod review;
mod terminal;
mod tty;

use std::process::ExitCode;

use clap::FromArgMatches;

use crate::fleet::Context;
use crate::model::{Failure, Finding, codes};
use crate::ops;
use crate::render::{Audience, Exit};
use args::{Cli, Globals};
use terminal::{Format, Terminal};

pub fn main() -> ExitCode {
    let exit = help::command()
        .try_get_matches()
        .and_then(|matches| Ok(run(Cli::from_arg_matches(&matches)?, matches.subcommand_name())))
        .unwrap_or_else(|error| reject(&error));
    ExitCode::from(exit as u8)
}

fn run(Cli { globals, command }: Cli, name: Option<&str>) -> Exit {
    let format = if globals.json { Format::Json } else { Format::Text };
    let mut terminal = Terminal::new(globals.context(), format);
    // A host or git runs these and always needs an answer, so the usual checks are skipped.
    let command = match command {
        Some(command) if command.is_called_by_a_program() => {
            return command.run(&mut terminal).unwrap_or(Exit::Attention);
        }
        other => other,
    };
    terminal.context.machine.shows_paths =
        format == Format::Text && !command.as_ref().is_some_and(commands::Command::is_passed_on);
    if !command.as_ref().is_some_and(commands::Command::runs_until_stopped) {
        busy::start(name.unwrap_or("doctor"));
    }
    let outcome = globals.check(&terminal.context).and_then(|()| match command {
        Some(command) => command.run(&mut terminal),
        None => {
            // The text has the doctor's findings, which quote configs and logs.
            if format == Format::Text {
                terminal.audience = Audience::Public;
            }
            Ok(terminal.show(&ops::overview::run(&terminal.context)))
        }
    });
    outcome.unwrap_or_else(|failure| terminal.show(&failure))
}

/// Help and usage errors. A script that asked for JSON gets JSON even now.
fn reject(error: &clap::Error) -> Exit {
    let wants_json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
    if !(error.use_stderr() && wants_json) {
        _ = error.print();
        return if error.use_stderr() { Exit::Refused } else { Exit::Fine };
    }
    let text = error.render().to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let finding =
        Finding::new(codes::usage::INVALID, cause.split_whitespace().collect::<Vec<_>>().join(" "));
    let context: Context = Globals::default().context();
    Terminal::new(context, Format::Json).show(&Failure::from(finding))
}

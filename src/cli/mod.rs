//! The command line: arguments in, text or JSON and an exit status out.

mod args;
mod commands;
mod live;
mod review;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::fleet::Context;
use crate::model::{Failure, Finding, codes};
use crate::render::Exit;
use args::{Cli, Globals};
use terminal::{Format, Terminal};

pub fn main() -> ExitCode {
    let exit = match Cli::try_parse() {
        Ok(cli) => run(cli),
        Err(error) => reject(&error),
    };
    ExitCode::from(exit as u8)
}

fn run(Cli { globals, command }: Cli) -> Exit {
    let format = if globals.json { Format::Json } else { Format::Text };
    let mut terminal = Terminal::new(globals.context(), format);
    match globals.check(&terminal.context).and_then(|()| command.run(&mut terminal)) {
        Ok(exit) => exit,
        Err(failure) => terminal.show(&failure),
    }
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

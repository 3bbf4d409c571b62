//! Which names each argument takes.

use std::ffi::OsStr;
use std::sync::Arc;

use clap::{Arg, Command};
use clap_complete::{ArgValueCompleter, CompletionCandidate};

use crate::fleet::Context;
use crate::ops::names::{self, Kind};

/// `command` with a source of names for each argument that has one. None is read until it is asked.
pub fn offered_by(command: Command, context: Context) -> Command {
    attach(command, &Arc::new(context))
}

fn attach(command: Command, context: &Arc<Context>) -> Command {
    let verb = command.get_name().to_owned();
    let with_names = |arg: Arg| {
        let (kinds, context) = (kinds(&verb, &arg), Arc::clone(context));
        if kinds.is_empty() {
            return arg;
        }
        arg.add(ArgValueCompleter::new(move |typed: &OsStr| {
            fitting(&context, kinds, &typed.to_string_lossy())
        }))
    };
    command.mut_args(with_names).mut_subcommands(|it| attach(it, context))
}

/// By the name that the help gives its value.
fn kinds(verb: &str, arg: &Arg) -> &'static [Kind] {
    let value = arg.get_value_names().and_then(<[_]>::first).map(|name| name.as_str());
    match (verb, value.unwrap_or_default()) {
        ("why" | "log" | "forget", "AGENT") => &[Kind::Agent],
        (_, "AGENT") => &[Kind::Agent, Kind::Plugin],
        (_, "ENTRY") | ("audit", "NAME") => &[Kind::Group, Kind::Tool],
        ("groups", "NAME") => &[Kind::Group, Kind::AllowList],
        (_, "SERVER") => &[Kind::Server],
        (_, "TOOL") => &[Kind::Tool],
        ("rename", "OLD" | "NEW") => &[Kind::Server, Kind::Tool],
        ("explain", "CODE") => &[Kind::Code],
        _ => &[],
    }
}

fn fitting(context: &Context, kinds: &[Kind], typed: &str) -> Vec<CompletionCandidate> {
    // Hundreds of tools would bury the groups, so they wait for a first letter.
    let kinds =
        if typed.is_empty() && kinds.ends_with(&[Kind::Tool]) { &kinds[..1] } else { kinds };
    let names = names::of(context, kinds).into_iter().filter(|(name, _)| name.starts_with(typed));
    names.map(|(name, about)| CompletionCandidate::new(name).help(about.map(Into::into))).collect()
}

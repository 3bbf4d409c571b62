//! The commands that a host or git runs, and the one that installs them in a host.

use std::io::{self, Read, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::WriteFlags;
use crate::cli::terminal::Terminal;
use crate::hosts::{self, Host, guard};
use crate::machine::read::{self, Limit};
use crate::model::Failure;
use crate::ops::guard::Ruling;
use crate::ops::{self, git_filter};
use crate::plan::Actor;
use crate::render::{Exit, clean};

/// A host that tells its hooks which agent is calling.
#[derive(Clone, Copy)]
pub struct GuardedHost {
    pub host: &'static dyn Host,
    pub guard: &'static dyn guard::Guard,
}

impl GuardedHost {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let of = |name: &str| {
            hosts::by_name(name).and_then(|host| Some(Self { host, guard: host.guard()? }))
        };
        PossibleValuesParser::new(hosts::names().filter(|name| of(name).is_some()))
            .try_map(move |name| of(&name).ok_or("not a host"))
    }
}

#[derive(Args)]
pub struct Hook {
    #[arg(value_parser = GuardedHost::parser())]
    /// The host to install them in
    host: GuardedHost,
    /// Take both hooks away again
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    flags: WriteFlags,
}

impl Hook {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { host: GuardedHost { host, guard }, remove, flags } = self;
        super::expect_personal(&terminal.context)?;
        let change = flags.change(terminal, |context| {
            ops::plan_alone(context, Actor::Person, |fleet| {
                ops::hook::edit(fleet, host, guard, remove)
            })
        })?;
        if remove && change.receipt().is_some() {
            ops::hook::tidy(&change.plan.detail.path);
        }
        Ok(terminal.show(&change))
    }
}

#[derive(Args)]
pub struct Guard {
    /// Judge only the calls of this host
    #[arg(long, value_parser = GuardedHost::parser())]
    host: Option<GuardedHost>,
}

impl Guard {
    pub fn run(self, terminal: &Terminal) -> Exit {
        let ruling = match read::stream(io::stdin().lock(), Limit::OWN_RECORD) {
            Ok(input) => ops::guard::judge(&terminal.context, self.host.map(|it| it.host), &input),
            Err(error) => Ruling::Unchecked(None, format!("cannot read its input: {error}")),
        };
        let answer = match ruling {
            Ruling::Pass => None,
            Ruling::Deny(guard, reason) => {
                Some(guard.denial(&format!("agent-doctor: {}", clean(&reason))))
            }
            Ruling::Unchecked(guard, cause) => {
                let text = format!("agent-doctor guard did not check this call: {}", clean(&cause));
                _ = writeln!(io::stderr(), "{text}");
                guard.or(self.host.map(|it| it.guard)).map(|guard| guard.notice(&text))
            }
        };
        if let Some(answer) = answer {
            _ = writeln!(io::stdout(), "{answer}");
        }
        Exit::Fine
    }
}

#[derive(Args)]
pub struct GitFilter {
    way: Direction,
    /// The file's path in the clone, which is the current folder
    name: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Direction {
    Clean,
    Smudge,
}

impl GitFilter {
    /// If it fails, git goes on with the file as it is.
    pub fn run(self, terminal: &Terminal) -> Exit {
        let filter = match self.way {
            Direction::Clean => git_filter::clean,
            Direction::Smudge => git_filter::smudge,
        };
        let (mut file, mut out) = (Vec::new(), io::stdout().lock());
        let done = io::stdin().read_to_end(&mut file).and_then(|_| {
            out.write_all(&filter(&terminal.context.machine.cwd, &self.name, file))?;
            out.flush()
        });
        if done.is_ok() { Exit::Fine } else { Exit::Attention }
    }
}

//! The commands. Each turns its arguments into a call of one operation, and shows the result.

mod accept;
mod adopt;
mod audit;
mod complete;
mod deploy;
mod diff;
mod doctor;
mod files;
mod generate;
mod groups;
mod hooks;
mod intent;
mod observe;
mod onboard;
mod reconcile;
mod serve;
mod servers;
mod session;
mod store;
mod watch;
mod why;

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};

use super::live::Live;
use super::terminal::Terminal;
use crate::change::{self, Change, Mode};
use crate::fleet::{Context, Fleet};
use crate::model::{Failure, Finding, Tier, codes};
use crate::ops::{self, Names};
use crate::plan::{Actor, Edit, Join, Plan};
use crate::render::{Detail, Exit};

#[derive(Subcommand)]
pub enum Command {
    /// Create the store; never overwrites
    Init(store::Init),
    /// List the agents, and which of them are not assigned
    Discover(files::Discover),
    /// Record the present tools of agents as their intent and baseline
    Adopt(adopt::Adopt),
    /// Compare each file with its intent and its baseline
    Check(files::Check),
    /// Write intent into the files
    Assign(files::Assign),
    /// Take what a plugin's update added and removed, and keep your own changes
    Accept(accept::Accept),
    /// Give an agent more tools, in its intent and its file
    Grant(intent::Entries),
    /// Take tools from an agent, however it gets them
    Revoke(intent::Entries),
    /// Replace an agent's whole intent, or cut it to a tier
    Restrict(intent::Restrict),
    /// Replace the name of a tool or a server in groups, intent and files
    Rename(intent::Rename),
    /// Record the files as the baseline, at once
    Save(files::Save),
    /// Write the baseline into the files
    Restore(files::Restore),
    /// Drop an agent from the store and leave its file, or drop a server
    Forget(adopt::Forget),
    /// Look for faults in agents, hooks, skills, servers and logs
    Doctor(doctor::Doctor),
    /// Say whether an agent can use a tool, and what would fix it
    Why(why::Why),
    /// List what each host really offers an agent, and what it withholds
    Access(why::Access),
    /// Show who may do what, by tier, and which grants go unused
    Audit(audit::Audit),
    /// Show how the access of the project's agents changed since a commit
    Diff(diff::Diff),
    /// Show the tier, tools and users of each group, or edit one
    Groups(groups::Groups),
    /// Say what the code of a finding means
    Explain(doctor::Explain),
    /// Show the history, in tools gained and lost
    Log(store::Log),
    /// Take back a change made on this machine
    Undo(store::Undo),
    /// Give the toolsets file its canonical layout, keeping comments
    Fmt(store::Fmt),
    /// Give VS Code a copy of the toolsets, which later changes keep current
    Deploy(deploy::Deploy),
    /// Sort the tools of an MCP server into tiered groups; grants nothing
    Onboard(onboard::Onboard),
    /// Compare the store with the tools that exist, and settle an upgrade
    Reconcile(reconcile::Reconcile),
    /// Report drift as it happens, and heal overwritten agents
    Watch(watch::Watch),
    /// Have a host heal agents when a session starts, and guard each call of a tool
    Hook(hooks::Hook),
    /// As a host's pre-tool hook, refuse a managed agent any tool outside its approval
    Guard(hooks::Guard),
    /// The filter that git runs in a plugin's clone
    #[command(hide = true)]
    GitFilter(hooks::GitFilter),
    /// Be an MCP server on stdio, so that an agent can diagnose its own tools
    Serve(serve::Serve),
    /// Print the shell script that completes commands, agents, groups and servers
    Completions(complete::Completions),
    /// What that script runs on each Tab
    #[command(hide = true)]
    Complete(complete::Complete),
    /// Print the man page
    Man(generate::Man),
    /// Print the JSON Schema of a file of the store
    Schema(generate::Schema),
}

impl Command {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        match self {
            Self::Init(command) => command.run(terminal),
            Self::Discover(command) => command.run(terminal),
            Self::Adopt(command) => command.run(terminal),
            Self::Check(command) => command.run(terminal),
            Self::Assign(command) => command.run(terminal),
            Self::Accept(command) => command.run(terminal),
            Self::Grant(command) => command.grant(terminal),
            Self::Revoke(command) => command.revoke(terminal),
            Self::Restrict(command) => command.run(terminal),
            Self::Rename(command) => command.run(terminal),
            Self::Save(command) => command.run(terminal),
            Self::Restore(command) => command.run(terminal),
            Self::Forget(command) => command.run(terminal),
            Self::Doctor(command) => command.run(terminal),
            Self::Audit(command) => command.run(terminal),
            Self::Diff(command) => command.run(terminal),
            Self::Why(command) => command.run(terminal),
            Self::Access(command) => command.run(terminal),
            Self::Groups(command) => command.run(terminal),
            Self::Explain(command) => command.run(terminal),
            Self::Log(command) => command.run(terminal),
            Self::Undo(command) => command.run(terminal),
            Self::Fmt(command) => command.run(terminal),
            Self::Deploy(command) => command.run(terminal),
            Self::Onboard(command) => command.run(terminal),
            Self::Reconcile(command) => command.run(terminal),
            Self::Watch(command) => command.run(terminal),
            Self::Hook(command) => command.run(terminal),
            Self::Guard(command) => Ok(command.run(terminal)),
            Self::GitFilter(command) => Ok(command.run(terminal)),
            Self::Serve(command) => command.run(terminal),
            Self::Completions(command) => command.run(terminal),
            Self::Complete(command) => Ok(command.run()),
            Self::Man(command) => command.run(terminal),
            Self::Schema(command) => command.run(terminal),
        }
    }

    pub fn is_called_by_a_program(&self) -> bool {
        matches!(self, Self::Guard(_) | Self::GitFilter(_) | Self::Complete(_))
    }

    /// Whether its text may end up in a page, a pull request or an agent's context.
    pub fn is_passed_on(&self) -> bool {
        matches!(self, Self::Audit(_) | Self::Diff(_) | Self::Serve(_) | Self::Watch(_))
    }

    pub fn runs_until_stopped(&self) -> bool {
        matches!(self, Self::Watch(_) | Self::Serve(_))
    }
}

/// The flags of a command that previews until it is told to write.
#[derive(Args)]
struct WriteFlags {
    /// Apply the change; without this it is only shown
    #[arg(long)]
    write: bool,
    /// Also show the change as a unified diff
    #[arg(long)]
    diff: bool,
}

impl WriteFlags {
    const GIVEN: Self = Self { write: true, diff: false };

    fn mode(&self) -> Mode {
        if self.write { Mode::Write } else { Mode::Preview }
    }

    /// Previews or applies an edit, and shows that. `names` are the agents of the command line.
    fn run<'n, T: Detail + Join + Sync>(
        &self,
        terminal: &mut Terminal,
        names: impl Into<Names<'n>>,
        edit: impl Fn(&Fleet) -> Result<Edit<'_, T>, Failure>,
    ) -> Result<Exit, Failure> {
        let names = names.into();
        let change =
            self.change(terminal, |context| ops::plan(context, Actor::Person, names, &edit))?;
        Ok(terminal.show(&change))
    }

    /// The same for an edit that is about one store, and not about agents.
    fn run_alone<T: Detail + Sync>(
        &self,
        terminal: &mut Terminal,
        edit: impl Fn(&Fleet) -> Result<Edit<'_, T>, Failure>,
    ) -> Result<Exit, Failure> {
        let change =
            self.change(terminal, |context| ops::plan_alone(context, Actor::Person, &edit))?;
        Ok(terminal.show(&change))
    }

    fn change<T>(
        &self,
        terminal: &mut Terminal,
        plan: impl Fn(&Context) -> Result<Plan<T>, Failure>,
    ) -> Result<Change<T>, Failure> {
        terminal.diff = self.diff;
        change::run(&terminal.context, self.mode(), terminal, || plan(&terminal.context))
    }
}

/// The flags of a command that may grant tools, and so can check them against running servers.
#[derive(Args)]
struct LiveWriteFlags {
    #[command(flatten)]
    common: WriteFlags,
    #[command(flatten)]
    live: Live,
}

impl LiveWriteFlags {
    fn armed(&self, terminal: &mut Terminal) -> &WriteFlags {
        self.live.arm(terminal, LIVE_WRITE_TIMEOUT);
        &self.common
    }

    fn run<'n, T: Detail + Join + Sync>(
        &self,
        terminal: &mut Terminal,
        names: impl Into<Names<'n>>,
        edit: impl Fn(&Fleet) -> Result<Edit<'_, T>, Failure>,
    ) -> Result<Exit, Failure> {
        self.armed(terminal).run(terminal, names, edit)
    }
}

/// For a command that sets up this machine, in which a project's store has no part.
fn expect_personal(context: &Context) -> Result<(), Finding> {
    let refusal =
        || Finding::new(codes::usage::INVALID, "this command works only on your own store");
    context.layout.project.as_ref().map_or(Ok(()), |_| Err(refusal()))
}

/// Long enough for `npx`, and shorter than the time for which another writer waits.
const LIVE_WRITE_TIMEOUT: Duration = Duration::from_secs(20);

fn tier_parser() -> impl TypedValueParser<Value = Tier> {
    PossibleValuesParser::new(Tier::ALL.map(Tier::name))
        .try_map(|name| Tier::from_name(&name).ok_or("not a tier"))
}

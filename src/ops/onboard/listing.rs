//! Getting a server's tools, which happens before anything is planned or locked.

use std::path::{Path, PathBuf};

use super::Choice;
use crate::fleet::{Command, Context, Fleet, redactor_for};
use crate::hosts::Host;
use crate::hosts::spelling::store_catalogue;
use crate::mcp::probe::Prober;
use crate::mcp::saved;
use crate::model::codes::config::IGNORED;
use crate::model::codes::grant::WITHHELD;
use crate::model::codes::onboard::BAD_NAME;
use crate::model::codes::roster::NOT_A_LIST;
use crate::model::{Failure, Finding, Leaf, Roster, ServerTool};

/// A server's tools, and where they came from.
pub struct Listed {
    pub roster: Roster,
    pub notes: Vec<Finding>,
    origin: Origin,
}

enum Origin {
    File(PathBuf),
    Server(Option<&'static dyn Host>),
}

impl Listed {
    /// From a saved `tools/list` result. The server need not be configured.
    pub fn saved(context: &Context, server: &str, path: &Path) -> Result<Self, Failure> {
        expect_usable(server)?;
        let (roster, notes) = saved::read(path, server, &redactor_for(&context.machine, []))?;
        Ok(Self { roster, notes, origin: Origin::File(path.to_owned()) })
    }

    /// From the entries of a `tools/list` result. A suggested command asks the server itself.
    pub fn given(
        context: &Context,
        server: &str,
        tools: Vec<serde_json::Value>,
    ) -> Result<Self, Failure> {
        expect_usable(server)?;
        let (tools, notes) = saved::tools(tools, &redactor_for(&context.machine, []));
        if tools.is_empty() {
            let message = "no entry of the list is a tool with a usable `name`";
            return Err(Finding::new(NOT_A_LIST, message).named(server).into());
        }
        let roster = Roster::listed(server, None, tools);
        Ok(Self { roster, notes, origin: Origin::Server(None) })
    }

    /// From the server itself, as `host` defines it.
    pub fn live(
        context: &Context,
        prober: &Prober,
        server: &str,
        host: Option<&'static dyn Host>,
    ) -> Result<Self, Failure> {
        let fleet = Fleet::load(context);
        fleet.store.expect_sound()?;
        let server = fleet.server_named(context, server, host)?;
        expect_usable(&server.name)?;
        let probed = prober.probe(&context.machine, &[&server]).pop();
        let listing =
            probed.expect("each server has a result").map_err(|it| it.finding(&server))?;
        let ignored = server.obstacle().filter(|_| server.is_passed_over).map(|cause| {
            cause.finding(if cause.kind == IGNORED.id { IGNORED } else { WITHHELD }, "")
        });
        let notes = listing.notes.into_iter().chain(ignored).collect();
        Ok(Self { roster: listing.roster, notes, origin: Origin::Server(host) })
    }

    /// The command that lists the same tools again, and makes these choices.
    pub fn command<'a>(
        &self,
        context: &Context,
        choices: impl IntoIterator<Item = (&'a str, Choice)>,
    ) -> Command {
        let command = context.command("onboard", [&self.roster.server]);
        let command = match &self.origin {
            Origin::File(path) => command.path("--roster", &context.machine, path),
            Origin::Server(Some(host)) => command.option("--host", host.id().name()),
            Origin::Server(None) => command,
        };
        choices.into_iter().fold(command, |command, (tool, choice)| {
            command.option("--tier", &format!("{tool}={choice}"))
        })
    }

    /// The command that compares the store with the same tools.
    pub fn reconcile(&self, context: &Context) -> Command {
        match &self.origin {
            Origin::File(path) => context
                .verb("reconcile")
                .option("--roster", &format!("{}={}", self.roster.server, path.display())),
            Origin::Server(_) => context.verb("reconcile --live"),
        }
    }
}

/// Whether `leaf` is a host's own tool, as some are where a server is named `browser` or `web`.
pub fn is_built_in(leaf: &Leaf) -> bool {
    store_catalogue().working(leaf).is_some()
}

fn expect_usable(server: &str) -> Result<(), Finding> {
    let id = ServerTool { server, tool: "tool" }.leaf();
    let refusal = || Finding::new(BAD_NAME, format!("`{server}` cannot be part of a tool's id"));
    id.server_tool().map(drop).ok_or_else(refusal)
}

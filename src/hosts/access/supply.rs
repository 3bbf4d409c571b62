//! Whether a tool exists for the host to offer.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Access, Cause, Tool, Usable};
use crate::hosts::spelling::{Meaning, Presence, Void};
use crate::hosts::{Host, Server};
use crate::model::{Finding, Leaf, Roster};

/// What the store's rosters and any live probes know about servers.
pub trait Knowledge {
    fn listing(&self, server: &Server) -> ToolListing<'_>;

    /// Whether an allow-list of the store has `name`, which no catalogue need have.
    fn vouches_for(&self, name: &str) -> bool;
}

/// The tools that a host leaves out, by name, each with the reason.
pub type Dropped = HashMap<String, String>;

pub enum ToolListing<'k> {
    Known { roster: &'k Roster, dropped: Arc<Dropped>, is_live: bool },
    Failed(Finding),
    Unknown,
}

pub enum Supply {
    Builtin,
    /// The server lists it now.
    Live,
    Recorded,
    /// The server is configured, and nothing says which tools it has.
    Unlisted,
    /// It may come from a source that cannot be probed, such as an extension.
    Unseen(Cause),
    /// A config switches it off, or the host leaves it out.
    Withheld(Cause),
    Failed(Finding),
    /// The server does not list it, or did not when its roster was recorded.
    Lacking {
        is_live: bool,
    },
    /// The host has no entry for the server of this name.
    Unconfigured(String),
    Nonexistent,
}

impl Supply {
    pub fn usable(&self) -> Usable {
        match self {
            Self::Builtin | Self::Live => Usable::Yes,
            Self::Recorded | Self::Unlisted | Self::Unseen(_) => Usable::Unknown,
            _ => Usable::No,
        }
    }

    pub fn cause(&self, host: &dyn Host) -> Cause {
        let host = host.title();
        match self {
            Self::Builtin => Cause::new("builtin", format!("it is built into {host}")),
            Self::Live => Cause::new("probed", "the server lists it now"),
            Self::Recorded => Cause::new("in_roster", "its recorded roster has the tool"),
            Self::Unlisted => {
                Cause::new("not_checked", "its server was not asked; `--live` does that")
            }
            Self::Unseen(cause) | Self::Withheld(cause) => cause.clone(),
            Self::Failed(failure) => failure.into(),
            Self::Lacking { is_live: true } => {
                Cause::new("not_offered", "the server does not list it")
            }
            Self::Lacking { is_live: false } => {
                Cause::new("not_in_roster", "its recorded roster lacks the tool")
                    .with_remedy("if the server has changed, ask it with `--live`")
            }
            Self::Unconfigured(name) => {
                Cause::new("not_configured", format!("no server `{name}` is configured for {host}"))
                    .with_remedy(format!("add `{name}` to the MCP configuration of {host}"))
            }
            Self::Nonexistent => Cause::new("not_in_host", format!("{host} has no such tool")),
        }
    }

    /// The supply of the tool that `server` calls `name`.
    pub fn of_server(server: &Server, name: &str, knowledge: &dyn Knowledge) -> Self {
        if let Some(obstacle) = server.obstacle() {
            return Self::Withheld(obstacle);
        }
        let listing = knowledge.listing(server);
        let tool = match &listing {
            ToolListing::Known { roster, .. } => roster.tool(&name.replace('/', "_")),
            ToolListing::Failed(_) | ToolListing::Unknown => None,
        };
        let withheld = |kind, message: String, remedy: String| {
            Self::Withheld(
                Cause::new(kind, message).at(&server.path, server.line).with_remedy(remedy),
            )
        };
        if let Some(key) = server.filter.withholding(tool.map_or(name, |tool| tool.own_name())) {
            let message = format!("`{key}` in the entry for `{}` leaves it out", server.name);
            return withheld("filtered", message, format!("change `{key}` there"));
        }
        match (listing, tool) {
            (ToolListing::Failed(failure), _) => Self::Failed(failure),
            (ToolListing::Unknown, _) => Self::Unlisted,
            (ToolListing::Known { is_live, .. }, None) => Self::Lacking { is_live },
            (ToolListing::Known { dropped, is_live, .. }, Some(tool)) => {
                match dropped.get(&tool.name) {
                    Some(reason) => {
                        let message =
                            format!("{} leaves it out, since {reason}", server.host.title());
                        withheld(
                            "dropped",
                            message,
                            "ask the server's authors to change that".into(),
                        )
                    }
                    None if is_live => Self::Live,
                    None => Self::Recorded,
                }
            }
        }
    }
}

impl Access<'_> {
    pub fn supply(&self, tool: Tool<'_>, knowledge: &dyn Knowledge) -> Supply {
        match tool {
            Tool::Builtin(_) => Supply::Builtin,
            Tool::Served(server, name) => Supply::of_server(server, name, knowledge),
            Tool::Other(leaf) => self.without_server(leaf, knowledge),
        }
    }

    fn without_server(&self, leaf: &Leaf, knowledge: &dyn Knowledge) -> Supply {
        let unseen = |message: &str| Supply::Unseen(Cause::new("not_checked", message));
        let written = self.speller.spell(leaf);
        match written.first().map(|id| self.speller.meaning(id)) {
            Some(Meaning::McpTool { server, .. } | Meaning::Server(server)) => {
                match server.presence {
                    Presence::Shipped => unseen(&format!(
                        "its server comes with {}, and cannot be probed",
                        self.host.title()
                    )),
                    _ => Supply::Unconfigured(
                        leaf.rsplit_once('/').map_or(server.written, |it| it.0).to_owned(),
                    ),
                }
            }
            Some(Meaning::Extension) => {
                unseen("it would come from an extension, which cannot be probed")
            }
            Some(Meaning::Bare | Meaning::Nothing(Void::Unknown))
                if knowledge.vouches_for(leaf) =>
            {
                unseen("only an allow-list of the store vouches for it")
            }
            _ => Supply::Nonexistent,
        }
    }
}

//! What a host makes of one entry of `tools:`.

use super::{Builtin, Catalogue, Kind, Name, ServerName};
use crate::hosts::HostId;
use crate::model::{ToolId, ToolSet};

#[derive(Debug, PartialEq)]
pub enum Meaning<'a> {
    /// A current tool, set or alias.
    Builtin(&'static Name),
    /// Still works; [`Name::current`] replaces it.
    Legacy(&'static Name),
    /// `Bash(git:*)`: the whole tool, since the pattern restricts nothing.
    Pattern(&'static Name),
    McpTool {
        server: ServerRef<'a>,
        tool: &'a str,
    },
    /// Every tool that the server has, now or later.
    Server(ServerRef<'a>),
    /// Every MCP tool, and no built-in.
    EveryServer,
    /// What a pattern or a map of rules gives.
    Several(Reach<'a>),
    /// `publisher.name` or one of its tools, where no server has that name.
    Extension,
    /// A word that VS Code matches against the tools of every server. It may also be a typo, a
    /// toolset or a server that is not configured.
    Bare,
    Everything,
    Nothing(Void),
}

/// What a pattern or a map of rules gives. [`super::Spelling::fits`] says which MCP tools.
#[derive(Debug, Default, PartialEq)]
pub struct Reach<'a> {
    pub builtins: Vec<&'static Builtin>,
    /// The servers of which it may give tools, including tools that no roster lists.
    pub servers: Vec<&'a ServerName>,
    /// It also gives whatever is installed next.
    pub is_open: bool,
}

/// Why an id gives nothing.
#[derive(Debug, PartialEq)]
pub enum Void {
    /// [`Name::current`] is the nearest replacement, if there is one.
    Removed(&'static Name),
    /// A built-in in the wrong letter case.
    WrongCase {
        right: ToolId,
    },
    /// A configured server, but not as the host derives its name: mostly the letter case.
    ServerSpelling {
        right: ToolId,
    },
    /// An MCP tool with punctuation that the host replaces.
    ToolSpelling {
        right: ToolId,
    },
    /// The spelling of the host with that id. `here` is empty if there is no equivalent.
    Foreign {
        host: HostId,
        here: ToolSet,
    },
    /// Right for VS Code, which reads the same file.
    ForAnotherReader,
    /// A wildcard of a form that the host does not have.
    Wildcard,
    Unknown,
}

/// The server that an id names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ServerRef<'a> {
    pub written: &'a str,
    pub presence: Presence<'a>,
    /// The server's present name, if `written` is an old one.
    pub renamed_to: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence<'a> {
    Configured(&'a ServerName),
    /// It comes with the host.
    Shipped,
    Absent,
}

impl Meaning<'_> {
    /// The built-in name through which it gives tools.
    pub fn name(&self) -> Option<&'static Name> {
        match self {
            Self::Builtin(name) | Self::Legacy(name) | Self::Pattern(name) => Some(name),
            _ => None,
        }
    }

    pub fn gives(&self, tool: &Builtin) -> bool {
        match self {
            Self::Everything => true,
            Self::Several(reach) => reach.builtins.iter().any(|given| std::ptr::eq(*given, tool)),
            _ => self.name().is_some_and(|name| name.gives(tool)),
        }
    }
}

impl From<&'static Name> for Meaning<'_> {
    fn from(name: &'static Name) -> Self {
        match name.kind {
            Kind::Tool | Kind::Set | Kind::Alias => Self::Builtin(name),
            Kind::Legacy => Self::Legacy(name),
            Kind::Removed => Self::Nothing(Void::Removed(name)),
        }
    }
}

impl<'a> ServerRef<'a> {
    pub fn new(
        catalogue: &'static Catalogue,
        written: &'a str,
        configured: Option<&'a ServerName>,
    ) -> Self {
        let presence = match configured {
            Some(server) => Presence::Configured(server),
            None if catalogue.shipped_servers.iter().any(|name| name == written) => {
                Presence::Shipped
            }
            None => Presence::Absent,
        };
        let renamed_to = catalogue.renamed_servers.get(written).map(String::as_str);
        Self { written, presence, renamed_to }
    }

    /// Its key in the host's configuration.
    pub fn key(&self) -> Option<&'a str> {
        match self.presence {
            Presence::Configured(server) => Some(&server.key),
            Presence::Shipped | Presence::Absent => None,
        }
    }
}

//! The MCP servers that each host is configured with. Nothing here starts or contacts one.
//!
//! Configs hold secrets, so a finding names a file and a line and never quotes a value.

mod definition;
mod documents;
mod dotenv;
mod faults;
mod files;
mod header;
mod identity;
mod launch;
mod reader;
mod secrets;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use definition::texts;
pub use definition::{Definition, Input, Transport};
use documents::Documents;
pub use launch::{Console, Launch, Prepared};
pub(super) use reader::{Reader, Shape};
pub(super) use secrets::Secrets;

use super::{Host, Plugin, Scope};
use crate::frontmatter::Header;
use crate::machine::Machine;
use crate::model::Finding;
use crate::syntax::Node;

/// Where a host finds its servers, and what it makes of an entry.
pub trait ServerConfigs {
    /// Reads the host's configs, those that win first. `plugins` are those of every host.
    fn read_servers(&self, machine: &Machine, plugins: &[Arc<Plugin>], reader: &mut Reader<'_>);

    /// The name under which a server competes with others.
    fn server_key(&self, server: &Server) -> String {
        server.name.clone()
    }

    /// The values of `type` that this host takes besides the common ones.
    fn own_server_types(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a `url` without a `type` makes a remote server.
    fn infers_remote_servers(&self) -> bool {
        true
    }

    /// Whether `$NAME` is a variable even without braces.
    fn expands_bare_variables(&self) -> bool {
        false
    }

    /// Whether a plugin's server starts in the plugin's folder rather than in the workspace.
    fn starts_servers_in_plugin(&self) -> bool {
        true
    }

    /// The key of an agent's header that holds servers of its own.
    fn agent_servers_key(&self) -> Option<&'static str> {
        None
    }
}

/// One entry as one host reads it. An entry that several hosts read is there once for each.
#[derive(Clone)]
pub struct Server {
    /// The key of the entry.
    pub name: String,
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
    pub path: PathBuf,
    pub line: usize,
    /// Neither it nor its plugin is switched off.
    pub enabled: bool,
    /// The host will ask its user before it first starts this server of the workspace.
    pub awaits_approval: bool,
    /// The host prefers another entry of this name.
    pub shadowed: bool,
    pub definition: Definition,
    /// Why this host cannot use the entry.
    pub faults: Vec<Finding>,
    /// The workspace that configures it, which need not be the current one.
    workspace: Option<PathBuf>,
    /// Its place in the host's precedence: the lower wins, and equals do not compete.
    layer: usize,
}

impl Server {
    /// What `${workspaceFolder}` is for this entry, and where it starts.
    fn root<'a>(&'a self, machine: &'a Machine) -> &'a Path {
        self.workspace.as_deref().unwrap_or(&machine.root)
    }

    /// An agent's own server, given the plugin that the agent is part of.
    pub fn within(self, plugin: Option<Arc<Plugin>>) -> Self {
        Self { enabled: plugin.as_ref().is_none_or(|plugin| plugin.enabled), plugin, ..self }
    }
}

#[derive(Clone, Default)]
pub struct Servers {
    /// By host, and then in that host's order of precedence.
    pub all: Vec<Server>,
    /// What is wrong with whole files.
    pub findings: Vec<Finding>,
}

impl Servers {
    pub fn load(machine: &Machine, plugins: &[Arc<Plugin>]) -> Self {
        let mut documents = Documents::default();
        let mut all = Vec::new();
        for &host in super::ALL {
            let mut reader = Reader::new(host, &mut documents);
            host.read_servers(machine, plugins, &mut reader);
            mark_shadowed(&mut reader.servers);
            all.append(&mut reader.servers);
        }
        for server in all.iter_mut().filter(|server| server.scope == Scope::Workspace) {
            server.workspace = Some(machine.root.clone());
        }
        Finding::sort(&mut documents.findings);
        Self { all, findings: documents.findings }
    }

    /// The servers that `host` goes by: switched on, and not shadowed. A name comes twice only
    /// where we cannot tell which entry counts, as with VS Code's profiles.
    pub fn of(&self, host: &dyn Host) -> impl Iterator<Item = &Server> + use<'_> {
        let id = host.id();
        self.all.iter().filter(move |it| it.host.id() == id && it.enabled && !it.shadowed)
    }

    /// The servers that an agent's header defines for that agent alone.
    pub fn of_agent(host: &'static dyn Host, header: &Header) -> Vec<Server> {
        let own = host.agent_servers_key().and_then(|key| header::value_of(header, key));
        let Some((source, own)) = own else {
            return Vec::new();
        };
        let mut documents = Documents::default();
        let mut reader = Reader::new(host, &mut documents);
        // Claude Code takes a list of maps, among which a bare name refers to a configured server.
        for map in one_or_many(&own) {
            reader.inline(&source, map, Scope::Elsewhere);
        }
        reader.servers
    }
}

fn mark_shadowed(servers: &mut [Server]) {
    let mut winners = HashMap::new();
    for server in servers.iter_mut().filter(|server| server.enabled) {
        let key = server.host.server_key(server);
        server.shadowed = *winners.entry(key).or_insert(server.layer) < server.layer;
    }
}

fn one_or_many(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}

//! The MCP servers that each host is configured with. Nothing here starts or contacts one.
//!
//! Configs hold secrets, so a finding names a file and a line and never quotes a value.

mod cached;
mod definition;
mod documents;
pub mod dotenv;
mod faults;
mod files;
mod filter;
mod header;
mod identity;
mod launch;
mod prepared;
pub(super) mod provided;
mod reader;
pub(super) mod schema;
mod secrets;
#[cfg(test)]
mod tests;
mod variables;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cached::CachedList;
pub use definition::{Definition, Input, Transport};
pub(super) use definition::{text, texts};
use documents::Documents;
pub use filter::Filter;
pub use launch::{Console, not_found};
pub use prepared::{Headers, Launch, Prepared, Program};
use provided::Provided;
pub(super) use reader::{Reader, Shape};
pub(super) use secrets::Secrets;
pub(super) use variables::LaunchRules;

use super::access::Cause;
use super::{Host, Plugin, Scope, ServerName, Setup};
use crate::frontmatter::Header;
use crate::machine::Machine;
use crate::model::codes::mcp::INVALID_ENTRY;
use crate::model::{Finding, Source};
use crate::syntax::Node;

/// The OAuth redirect URI of a client that may choose any port.
pub const ANY_REDIRECT: &str = "http://127.0.0.1:0/callback";

/// Where a host finds its servers, and what it makes of an entry.
pub trait ServerConfigs {
    /// Reads the host's configs, those that win first.
    fn read_servers(&self, machine: &Machine, setup: &Setup, reader: &mut Reader<'_>);

    /// Applies this host's own rules to an entry: how it is started, and whether it is rejected.
    fn review_entry(&self, entry: &Node, shape: Shape, server: &mut Server);

    /// Disables servers after shadowing is decided, so a weaker entry of the name stays shadowed.
    fn switch_servers(&self, _machine: &Machine, _setup: &Setup, _servers: &mut [Server]) {}

    /// Among entries with the same key, the strongest shadows the others.
    fn shadowing_key(&self, _setup: &Setup, server: &Server) -> String {
        self.server_key(server)
    }

    /// The name by which the host's settings and commands know a server.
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

    /// Where the host has a configured OAuth client redirect to. Port 0 stands for any.
    fn oauth_redirect(&self) -> &'static str {
        ANY_REDIRECT
    }

    /// The lists that the host has kept of this workspace's servers and the user's, those that win
    /// first. A cache that cannot be read goes to `findings`.
    fn cached_lists(
        &self,
        _: &Machine,
        _: &Servers,
        _findings: &mut Vec<Finding>,
    ) -> Vec<CachedList> {
        Vec::new()
    }

    /// Whether a plugin's server starts in the plugin's folder rather than in the workspace.
    fn starts_servers_in_plugin(&self) -> bool {
        true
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
    why_off: Option<Cause>,
    /// The host skips it though the user did not disable it, as when it ignores the whole file.
    pub is_passed_over: bool,
    /// The host will ask its user before it first starts this server of the workspace.
    pub awaits_approval: bool,
    /// The host prefers another entry of this name.
    pub shadowed: bool,
    pub definition: Definition,
    /// Why this host cannot use the entry.
    pub faults: Vec<Finding>,
    /// What is odd about the entry, though the host uses it.
    pub notes: Vec<Finding>,
    pub filter: Filter,
    /// The entry switches itself off, in a way that its host obeys.
    pub(super) says_disabled: bool,
    pub(super) launch_rules: LaunchRules,
    pub(super) provided: Provided,
    /// The workspace that configures it, which need not be the current one.
    pub(super) workspace: Option<PathBuf>,
    /// Its place in the host's precedence: the lower wins, and equals do not compete.
    layer: usize,
}

impl Server {
    /// What `${workspaceFolder}` is for this entry, and where it starts.
    fn root<'a>(&'a self, machine: &'a Machine) -> &'a Path {
        self.workspace.as_deref().unwrap_or(&machine.root)
    }

    /// Attaches a server from an agent's header to that agent's plugin.
    pub fn within(mut self, plugin: Option<Arc<Plugin>>) -> Self {
        let quirks = self.host.quirks();
        if let Some(key) = quirks.servers_key.filter(|key| quirks.ignored_in_plugins.contains(key))
            && plugin.is_some()
        {
            let message = format!("{} ignores `{key}` in a plugin's agent", self.host.title());
            let cause = Cause::new("ignored_key", message).at(&self.path, self.line);
            self.switch_off(cause.with_remedy("move the server to the plugin's `.mcp.json`"));
        }
        Self {
            enabled: self.enabled && plugin.as_ref().is_none_or(|it| it.enabled),
            plugin,
            ..self
        }
    }

    pub fn server_name(&self) -> ServerName {
        ServerName {
            plugin: self.plugin.as_ref().map(|it| it.name.clone()),
            ..ServerName::of(&self.name)
        }
    }

    /// Whether its host would try to start it.
    pub fn works(&self) -> bool {
        self.enabled && self.faults.is_empty()
    }

    /// Why its host does not start it.
    pub fn obstacle(&self) -> Option<Cause> {
        if self.enabled {
            return self.faults.first().map(Cause::from);
        }
        Some(self.why_off.clone().unwrap_or_else(|| {
            Cause::new("server_disabled", format!("the plugin of `{}` is switched off", self.name))
                .at(&self.path, self.line)
                .with_remedy(format!("enable it in {}", self.host.title()))
        }))
    }

    pub(super) fn switch_off(&mut self, cause: Cause) {
        if self.enabled {
            (self.enabled, self.why_off) = (false, Some(cause));
        }
    }

    pub(super) fn pass_over(&mut self, cause: Cause) {
        self.is_passed_over |= self.enabled && !self.shadowed;
        self.switch_off(cause);
    }

    /// Undoes [`Self::switch_off`] for a cause of this kind.
    pub(super) fn switch_on(&mut self, kind: &str) {
        if self.why_off.take_if(|cause| cause.kind == kind).is_some() {
            self.enabled = true;
        }
    }

    /// The host drops the entry, for a `reason` that quotes no value.
    pub(super) fn refuse(&mut self, reason: &str) {
        if self.faults.is_empty() {
            let message = format!("{} drops the entry, since {reason}", self.host.title());
            self.faults.push(self.about(Finding::new(INVALID_ENTRY, message)));
        }
    }

    /// Gives `finding` this entry's name, file and line.
    pub(super) fn about(&self, finding: Finding) -> Finding {
        finding.named(&self.name).in_file(&self.path).on_line(self.line)
    }
}

#[derive(Clone, Default)]
pub struct Servers {
    /// By host, and then in that host's order of precedence.
    pub all: Vec<Server>,
    /// What is wrong with whole files.
    pub findings: Vec<Finding>,
    /// The files that exist without the `mcpServers` map that their host looks for.
    pub mapless: Vec<PathBuf>,
}

impl Servers {
    pub fn load(machine: &Machine, setups: &[Setup]) -> Self {
        let mut documents = Documents::default();
        let mut all = Vec::new();
        for setup in setups {
            let mut reader = Reader::new(setup.host, &mut documents);
            setup.host.read_servers(machine, setup, &mut reader);
            mark_shadowed(setup, &mut reader.servers);
            setup.host.switch_servers(machine, setup, &mut reader.servers);
            all.append(&mut reader.servers);
        }
        for server in all.iter_mut().filter(|server| server.scope == Scope::Workspace) {
            server.workspace.get_or_insert_with(|| machine.root.clone());
        }
        Finding::sort(&mut documents.findings);
        Self { all, findings: documents.findings, mapless: documents.mapless }
    }

    /// The servers that `host` uses: enabled and not shadowed. A name comes twice only if the
    /// active entry cannot be determined, as with VS Code's profiles.
    pub fn of(&self, host: &dyn Host) -> impl Iterator<Item = &Server> + use<'_> {
        let id = host.id();
        self.all.iter().filter(move |it| it.host.id() == id && it.enabled && !it.shadowed)
    }

    /// The servers that an agent's header defines for that agent alone.
    pub fn of_agent(host: &'static dyn Host, header: &Header) -> Vec<Server> {
        let own = host.quirks().servers_key.and_then(|key| header::value_of(header, key));
        // Claude Code takes a list of maps, among which a bare name refers to a configured server.
        own.map_or_else(Vec::new, |(source, own)| Self::inline(host, &source, own.one_or_many()))
    }

    /// The servers that `maps`, from an agent's header, define.
    pub(super) fn inline(host: &'static dyn Host, source: &Source, maps: &[Node]) -> Vec<Server> {
        let mut documents = Documents::default();
        let mut reader = Reader::new(host, &mut documents);
        maps.iter().for_each(|map| reader.inline(source, map));
        reader.servers
    }
}

/// An entry with faults does not shadow a weaker one.
fn mark_shadowed(setup: &Setup, servers: &mut [Server]) {
    let mut winners = HashMap::new();
    for server in servers.iter_mut().filter(|server| server.enabled) {
        let key = setup.host.shadowing_key(setup, server);
        server.shadowed = winners.get(&key).is_some_and(|layer| *layer < server.layer);
        if server.faults.is_empty() {
            winners.entry(key).or_insert(server.layer);
        }
    }
}

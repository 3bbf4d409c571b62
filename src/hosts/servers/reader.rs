//! Turns the places that a host names into its servers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::definition::Input;
use super::documents::{Document, Documents};
use super::{Definition, Server, faults, one_or_many};
use crate::hosts::{Host, Manifest, Plugin, Scope, document};
use crate::machine::Machine;
use crate::model::codes::mcp::WRONG_KEY;
use crate::model::{Finding, Severity, Source, Word};
use crate::syntax::Node;

const SERVERS: &str = "servers";
const MCP_SERVERS: &str = "mcpServers";

/// Where in a file the map of servers is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Servers,
    McpServers,
    /// Under `mcpServers`, or else the file itself.
    McpServersOrBare,
}

/// Gathers one host's servers. What one call reads wins over what later calls read.
pub struct Reader<'a> {
    host: &'static dyn Host,
    documents: &'a mut Documents,
    pub(in crate::hosts) servers: Vec<Server>,
}

/// What the entries of one map have in common.
struct Origin<'a> {
    source: &'a Source,
    scope: Scope,
    plugin: Option<&'a Arc<Plugin>>,
    layer: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(host: &'static dyn Host, documents: &'a mut Documents) -> Self {
        Self { host, documents, servers: Vec::new() }
    }

    /// A file that holds more than servers, such as the host's settings.
    pub fn document(&mut self, path: &Path) -> Option<Document> {
        self.documents.get(path)
    }

    /// Reads files of which none wins over another.
    pub fn files(&mut self, paths: &[impl AsRef<Path>], scope: Scope, shape: Shape) {
        let layer = self.servers.len();
        for path in paths {
            if let Some((source, root)) = self.document(path.as_ref()).as_deref() {
                self.take_file(&Origin { source, scope, plugin: None, layer }, root, shape);
            }
        }
    }

    /// Reads a part of a document as if it were a file.
    pub fn section(&mut self, source: &Source, section: &Node, scope: Scope, shape: Shape) {
        let origin = Origin { source, scope, plugin: None, layer: self.servers.len() };
        self.take_file(&origin, section, shape);
    }

    pub(super) fn inline(&mut self, source: &Source, map: &Node, scope: Scope) {
        let origin = Origin { source, scope, plugin: None, layer: self.servers.len() };
        self.take(&origin, map.as_map().unwrap_or_default().iter(), &BTreeMap::new());
    }

    /// Reads what a plugin's manifest holds or names, and then its default file.
    pub fn plugin(&mut self, machine: &Machine, plugin: &Arc<Plugin>) {
        let first = self.servers.len();
        let origin =
            |source| Origin { source, scope: Scope::Plugin, plugin: Some(plugin), layer: first };
        if let Some(manifest) = &plugin.manifest {
            for map in declared(manifest).iter().filter(|item| item.as_str().is_none()) {
                self.take_file(&origin(&manifest.source), map, Shape::McpServersOrBare);
            }
        }
        let paths = files_of(plugin).map(|path| machine.expand(path, &plugin.root));
        let documents: Vec<Document> = paths.filter_map(|path| self.document(&path)).collect();
        for (source, root) in documents.iter().map(|document| &**document) {
            self.take_file(&origin(source), root, Shape::McpServersOrBare);
        }
        let mut own = self.servers.split_off(first);
        let mut names = HashSet::new();
        own.retain(|server| names.insert(server.name.clone()));
        self.servers.append(&mut own);
    }

    fn take_file(&mut self, origin: &Origin<'_>, root: &Node, shape: Shape) {
        if !self.documents.expect_map(origin.source, root) {
            return;
        }
        let (key, other) =
            if shape == Shape::Servers { (SERVERS, MCP_SERVERS) } else { (MCP_SERVERS, SERVERS) };
        let inputs = Input::all_in(root);
        let fields = root.as_map().unwrap_or_default();
        if let Some(map) = root.get(key) {
            self.documents.expect_map(origin.source, map);
            self.take(origin, map.as_map().unwrap_or_default().iter(), &inputs);
        } else if let Some((word, _)) =
            fields.iter().find(|(word, map)| **word == *other && holds_entries(map))
        {
            let message = format!("in this file servers are read from `{key}`, not from `{other}`");
            let finding =
                document::place(Finding::new(WRONG_KEY, message), origin.source, &word.span);
            self.documents.findings.push(finding.with_remedy(format!("rename the key to `{key}`")));
        } else if shape == Shape::McpServersOrBare {
            let is_entry =
                |(name, node): &&(Word, Node)| **name != *other && node.as_map().is_some();
            self.take(origin, fields.iter().filter(is_entry), &inputs);
        }
    }

    fn take<'n>(
        &mut self,
        origin: &Origin<'_>,
        entries: impl DoubleEndedIterator<Item = &'n (Word, Node)>,
        inputs: &BTreeMap<String, Input>,
    ) {
        // Of a repeated key the last one counts.
        let mut names = HashSet::new();
        let distinct: Vec<_> = entries.rev().filter(|(name, _)| names.insert(&name.text)).collect();
        for (name, entry) in distinct.into_iter().rev() {
            self.servers.push(self.server(origin, name, entry, inputs));
        }
    }

    fn server(
        &self,
        origin: &Origin<'_>,
        name: &Word,
        entry: &Node,
        inputs: &BTreeMap<String, Input>,
    ) -> Server {
        let Origin { source, scope, plugin, layer } = *origin;
        let definition = Definition::read(entry, inputs);
        let line = source.line_at(name.span.start).0;
        // A plugin need only work in the host that installed it.
        let is_borrowed = plugin.is_some_and(|plugin| plugin.host.id() != self.host.id());
        let fault = faults::of(self.host, entry, &definition).map(|fault| {
            let fault = fault.named(name).in_file(&source.path).on_line(line);
            if is_borrowed { fault.with_severity(Severity::Info) } else { fault }
        });
        Server {
            name: name.to_string(),
            host: self.host,
            scope,
            plugin: plugin.cloned(),
            path: source.path.clone(),
            line,
            enabled: plugin.is_none_or(|plugin| plugin.enabled),
            awaits_approval: false,
            shadowed: false,
            workspace: None,
            definition,
            faults: fault.into_iter().collect(),
            layer,
        }
    }
}

/// Whether `node` is a map of servers rather than one server.
fn holds_entries(node: &Node) -> bool {
    let fields = node.as_map().unwrap_or_default();
    !fields.is_empty() && fields.iter().all(|(_, entry)| entry.as_map().is_some())
}

/// The paths and inline maps under a manifest's `mcpServers`.
fn declared(manifest: &Manifest) -> &[Node] {
    let Some(node) = manifest.node.get(MCP_SERVERS) else { return &[] };
    one_or_many(node.get("paths").filter(|paths| paths.as_list().is_some()).unwrap_or(node))
}

/// The files in which a plugin may have servers, relative to its root.
fn files_of(plugin: &Plugin) -> impl Iterator<Item = &str> {
    let named = plugin.manifest.iter().flat_map(declared).filter_map(Node::as_str);
    let portable = plugin.manifest.as_ref().is_some_and(Manifest::is_portable);
    named
        // A bundle is an archive, which the host unpacks for itself.
        .filter(|path| !path.ends_with(".mcpb") && !path.ends_with(".dxt"))
        .map(|path| path.split_once("PLUGIN_ROOT}/").map_or(path, |(_, below)| below))
        .chain(portable.then_some("mcp.json"))
        .chain([".mcp.json"])
}

//! Reads a host's MCP config files into [`Server`]s.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::definition::Input;
use super::documents::Documents;
use super::{Definition, Filter, LaunchRules, Provided, Server, faults};
use crate::hosts::document::{self, Document, Tolerance};
use crate::hosts::{Host, Manifest, Plugin, Scope};
use crate::machine::normalize;
use crate::model::codes::config::NEVER_READ;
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
    /// In the header of an agent.
    Header,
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
    shape: Shape,
    layer: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(host: &'static dyn Host, documents: &'a mut Documents) -> Self {
        Self { host, documents, servers: Vec::new() }
    }

    /// Reads a file, or takes it from the cache, without adding any server.
    pub fn document(&mut self, path: &Path) -> Option<Rc<Document>> {
        self.documents.get(path)
    }

    /// Reports a problem with an entry that the host leaves out.
    pub fn report(&mut self, finding: Finding) {
        self.documents.findings.push(finding);
    }

    /// Reads files of equal precedence.
    pub fn files(
        &mut self,
        paths: &[impl AsRef<Path>],
        scope: Scope,
        shape: Shape,
        tolerance: Tolerance,
    ) {
        let layer = self.servers.len();
        for path in paths {
            let (file, path) = (self.document(path.as_ref()), path.as_ref());
            let map = file.as_ref().and_then(|file| file.node.get(MCP_SERVERS)?.as_map());
            if shape == Shape::McpServers && map.is_none() && path.exists() {
                self.documents.mapless.push(path.to_owned());
            }
            if let Some(file) = file {
                let origin = Origin { source: &file.source, scope, plugin: None, shape, layer };
                self.take_unless(file.refusal(self.host, tolerance), &origin, &file.node);
            }
        }
    }

    /// Reads a part of a document as if it were a file.
    pub fn section(
        &mut self,
        file: &Document,
        section: &Node,
        scope: Scope,
        shape: Shape,
        tolerance: Tolerance,
    ) {
        let origin =
            Origin { source: &file.source, scope, plugin: None, shape, layer: self.servers.len() };
        self.take_unless(file.refusal(self.host, tolerance), &origin, section);
    }

    /// Reports servers in a file where the host does not look for them.
    pub fn never_read(&mut self, path: &Path, scope: Scope, remedy: &str) {
        // Whatever else is wrong with such a file is of no concern here.
        let Ok(Some((source, root))) = document::read(path) else { return };
        let Some(map) = root.get(MCP_SERVERS).filter(|map| holds_entries(map)) else { return };
        let message = format!("{} never reads MCP servers from this file", self.host.title());
        let finding = document::place(Finding::new(NEVER_READ, message), &source, &map.span);
        let (shape, layer) = (Shape::McpServers, self.servers.len());
        let origin = Origin { source: &source, scope, plugin: None, shape, layer };
        self.take_unless(Some(finding.with_remedy(remedy)), &origin, &root);
    }

    /// Takes entries that a host has brought into the common shape.
    pub fn entries(
        &mut self,
        source: &Source,
        scope: Scope,
        plugin: Option<&Arc<Plugin>>,
        entries: &[(Word, Node)],
    ) {
        let origin =
            Origin { source, scope, plugin, shape: Shape::McpServers, layer: self.servers.len() };
        self.take(&origin, entries.iter(), &BTreeMap::new());
    }

    pub(super) fn inline(&mut self, source: &Source, map: &Node) {
        let (scope, shape) = (Scope::Elsewhere, Shape::Header);
        let origin = Origin { source, scope, plugin: None, shape, layer: self.servers.len() };
        self.take(&origin, map.as_map().unwrap_or_default().iter(), &BTreeMap::new());
    }

    /// Reads what a plugin's manifest holds or names, if that counts, and then `files` of the plugin.
    pub fn plugin(
        &mut self,
        plugin: &Arc<Plugin>,
        manifest: Option<&Manifest>,
        files: &[&str],
        tolerance: Tolerance,
    ) {
        let (first, shape) = (self.servers.len(), Shape::McpServersOrBare);
        let origin = |source| Origin {
            source,
            scope: Scope::Plugin,
            plugin: Some(plugin),
            shape,
            layer: first,
        };
        if let Some(manifest) = manifest {
            for map in declared(manifest).iter().filter(|item| item.as_str().is_none()) {
                self.take_file(&origin(&manifest.source), map);
            }
        }
        let portable =
            plugin.manifest.as_ref().is_some_and(Manifest::is_portable).then_some("mcp.json");
        let names =
            manifest.into_iter().flat_map(named_files).chain(portable).chain(files.iter().copied());
        let paths = names.map(|name| normalize(&plugin.root.join(name)));
        let salvaged = |path: &Path| {
            if tolerance.broken_syntax { Document::salvage(path).map(Rc::new) } else { None }
        };
        let documents: Vec<_> =
            paths.filter_map(|path| self.document(&path).or_else(|| salvaged(&path))).collect();
        for file in &documents {
            self.take_unless(file.refusal(self.host, tolerance), &origin(&file.source), &file.node);
        }
        let mut own = self.servers.split_off(first);
        let mut names = HashSet::new();
        own.retain(|server| names.insert(server.name.clone()));
        self.servers.append(&mut own);
    }

    /// The servers of a file that the host ignores are kept, switched off, so that they can be named.
    fn take_unless(&mut self, refusal: Option<Finding>, origin: &Origin<'_>, root: &Node) {
        let first = self.servers.len();
        self.take_file(origin, root);
        let Some(refusal) = refusal.filter(|_| self.servers.len() > first) else { return };
        for server in &mut self.servers[first..] {
            server.pass_over((&refusal).into());
        }
        if origin.plugin.is_none_or(|plugin| plugin.enabled) {
            self.documents.findings.push(refusal);
        }
    }

    fn take_file(&mut self, origin: &Origin<'_>, root: &Node) {
        let shape = origin.shape;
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
        let Origin { source, scope, plugin, shape, layer } = *origin;
        let mut server = Server {
            name: name.to_string(),
            host: self.host,
            scope,
            plugin: plugin.cloned(),
            path: source.path.clone(),
            line: source.line_at(name.span.start).0,
            enabled: plugin.is_none_or(|plugin| plugin.enabled),
            why_off: None,
            is_passed_over: false,
            awaits_approval: false,
            shadowed: false,
            workspace: None,
            definition: Definition::read(entry, inputs),
            faults: Vec::new(),
            notes: Vec::new(),
            filter: Filter::default(),
            says_disabled: false,
            launch_rules: LaunchRules::LITERAL,
            provided: Provided::default(),
            layer,
        };
        let fault = faults::of(self.host, entry, &server.definition);
        server.faults.extend(fault.map(|fault| server.about(fault)));
        self.host.review_entry(entry, shape, &mut server);
        server.notes.extend(server.unexpanded().map(|note| server.about(note)));
        // A plugin need only work in the host that installed it.
        if plugin.is_some_and(|plugin| plugin.is_borrowed) {
            let all = server.faults.iter_mut().chain(&mut server.notes);
            all.for_each(|finding| finding.severity = Severity::Info);
        }
        server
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
    node.get("paths").filter(|paths| paths.as_list().is_some()).unwrap_or(node).one_or_many()
}

/// The files that a manifest names for its servers, relative to the plugin's root.
fn named_files(manifest: &Manifest) -> impl Iterator<Item = &str> {
    (declared(manifest).iter().filter_map(Node::as_str))
        // A bundle is an archive, which the host unpacks for itself.
        .filter(|path| !path.ends_with(".mcpb") && !path.ends_with(".dxt"))
        .map(|path| path.split_once("PLUGIN_ROOT}/").map_or(path, |(_, below)| below))
}

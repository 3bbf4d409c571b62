//! Translates between leaves and each host's tool ids. The store spells built-ins as VS Code does.

mod catalogue;
mod coverage;
mod index;
mod meaning;
mod rule_maps;
mod suggest;
#[cfg(test)]
mod tests;
mod translate;

pub use catalogue::{Builtin, Catalogue, Kind, Name, Power};
pub use coverage::Coverage;
pub use index::ToolIndex;
pub use meaning::{Meaning, Presence, Reach, ServerRef, Void};
pub use rule_maps::RuleMaps;
pub use translate::Spelled;

use std::borrow::Cow;
use std::cell::LazyCell;

use super::access::fits;
use super::{DEFAULT, Host, HostId};
use crate::frontmatter::Dialect;
use crate::model::{Leaf, LeafSet, ServerTool, Tier, ToolId, ToolSet, Tools};

/// How one host names tools. Callers go through [`Speller`].
pub trait Spelling {
    fn dialect(&self) -> Dialect;

    fn catalogue(&self) -> &'static Catalogue;

    /// What to write for one entry of an intent.
    fn spell(&self, speller: Speller, leaf: &Leaf) -> Spelled;

    /// What the host makes of `id`, by its own rules alone.
    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a>;

    /// What it calls one tool of a server in full. `tool` is the server's own name for it.
    fn full_name(&self, server: &ServerName, tool: &str) -> String;

    /// Every id that gives that tool, in its [lookup form](Self::lookup_form).
    fn ids_for(&self, server: &ServerName, tool: &str) -> Vec<String>;

    /// Whether `id` gives a tool that is no built-in, although it is not among [`Self::ids_for`].
    fn fits(&self, _: Speller, _id: &str, _server: Option<&ServerName>, _tool: &str) -> bool {
        false
    }

    /// The ids that a file lists once `ids` are written to it.
    fn as_written(&self, _: Speller, ids: ToolSet) -> ToolSet {
        ids
    }

    /// `None` unless its entry may be a map of rules.
    fn rule_maps(&self) -> Option<&'static dyn RuleMaps> {
        None
    }

    /// Normalizes `id`, dropping what the host ignores, such as letter case.
    fn lookup_form<'a>(&self, id: &'a str) -> Cow<'a, str> {
        id.into()
    }

    /// Whether an id shows where the server's name ends and the tool's starts.
    fn is_delimited(&self) -> bool {
        true
    }

    /// The server that a leaf means by `key`.
    fn server_meant(&self, _speller: Speller, key: &str) -> ServerName {
        ServerName::of(key)
    }

    /// Whether the two servers have the same name in this host's lists.
    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool;

    /// Whether `id` gives `leaf`, which is not a built-in.
    fn grants_mcp(&self, speller: Speller, id: &ToolId, leaf: ServerTool) -> bool {
        let (id, server) = (self.lookup_form(id), self.server_meant(speller, leaf.server));
        self.ids_for(&server, leaf.tool).iter().any(|own| *own == id)
            || self.fits(speller, &id, Some(&server), leaf.tool)
    }

    /// The id that gives every tool of `server`.
    fn whole_server(&self, _speller: Speller, server: &str) -> ToolId {
        format!("{server}/*").into()
    }

    /// The full names that `id` takes away under its key for denials, with `*` for any text.
    fn denial_patterns(&self, _id: &str) -> Vec<String> {
        Vec::new()
    }

    /// The dangerous built-in that the host gives for `id` if no running server has that tool.
    fn builtin_fallback(&self, _id: &str) -> Option<&'static Name> {
        None
    }

    /// Whether `id` in a list keeps it from loading the agent.
    fn rejects(&self, _id: &str) -> bool {
        false
    }

    /// Whether the [`DEFAULT`] host reads this host's files in its own spelling.
    fn shares_files(&self) -> bool {
        false
    }

    /// Whether a name without a server may stand in the intent of this host's agents.
    fn knows(&self, bare: &str) -> bool {
        let own = self.catalogue();
        let has_equivalent = |tool: &Builtin| !own.equivalents(&tool.name).is_empty();
        let carries_over = |name: &Name| self.shares_files() || name.members().any(has_equivalent);
        own.working(bare).is_some() || store_catalogue().working(bare).is_some_and(carries_over)
    }

    /// The current names without a server that it [knows](Self::knows), sorted.
    fn bare_names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = (self.catalogue().names().chain(store_catalogue().names()))
            .filter(|name| matches!(name.kind, Kind::Tool | Kind::Set))
            .map(|name| name.text)
            .filter(|text| !text.contains('/') && self.knows(text))
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The built-ins in the store's spelling.
pub fn store_catalogue() -> &'static Catalogue {
    DEFAULT.catalogue()
}

/// The parts of a configured MCP server that spelling needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ServerName {
    pub key: String,
    pub plugin: Option<String>,
    /// Another host that reads the same agent files has this server too.
    pub is_shared: bool,
}

impl ServerName {
    pub fn of(key: &str) -> Self {
        Self { key: key.to_owned(), plugin: None, is_shared: false }
    }
}

/// Reads and writes tool ids for one agent.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub host: &'static dyn Host,
    pub servers: &'a [ServerName],
    pub own_plugin: Option<&'a str>,
}

/// A cache key for all that the meaning of an id depends on. The agents of a project share one list
/// of servers, and those of a plugin one name, so both are compared by address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Viewpoint(HostId, Option<usize>, usize);

impl<'a> Speller<'a> {
    /// In the store's own spelling.
    pub fn of_store(servers: &'a [ServerName]) -> Self {
        Self { host: DEFAULT, servers, own_plugin: None }
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let plugin = self.own_plugin.map(|name| name.as_ptr().addr());
        Viewpoint(self.host.id(), plugin, self.servers.as_ptr().addr())
    }

    /// The store entry that translates to exactly `id`. Sets, legacy names, wildcards and ids that
    /// give nothing have none.
    pub fn to_leaf(self, id: &ToolId) -> Option<Leaf> {
        let in_store = store_catalogue().get(id).map(|name| name.kind);
        let candidates: Vec<Leaf> = match self.host.interpret(self, id) {
            Meaning::Builtin(name) if name.kind == Kind::Tool && name.text == id.as_str() => {
                name.members().map(Builtin::entry).chain([name.text]).map(Leaf::from).collect()
            }
            Meaning::Builtin(_) | Meaning::Nothing(Void::ForAnotherReader) => {
                let is_plain = in_store.map_or(id.contains('/'), |kind| kind == Kind::Tool);
                Vec::from_iter(is_plain.then(|| id.verbatim()))
            }
            Meaning::McpTool { server, tool } => {
                let servers = server.key().into_iter().chain([server.written]);
                let rebuilt = servers.map(|server| ServerTool { server, tool }.leaf());
                let ids = std::iter::once(id.verbatim()).chain(rebuilt);
                ids.filter(|leaf: &Leaf| leaf.server_tool().is_some()).collect()
            }
            Meaning::Extension => Vec::from_iter(ServerTool::parse(id).map(ServerTool::leaf)),
            _ => Vec::new(),
        };
        candidates.into_iter().find(|leaf| matches!(&*self.spell(leaf), [only] if only == id))
    }

    /// [`Self::to_leaf`], or else the id as it stands.
    pub fn leaf_or_same(self, id: &ToolId) -> Leaf {
        self.to_leaf(id).unwrap_or_else(|| id.verbatim())
    }

    /// Whether `id` gives every tool. No host has a slash in such a name, which settles most ids.
    pub fn is_everything(&self, id: &str) -> bool {
        !id.contains('/') && self.host.interpret(*self, id) == Meaning::Everything
    }

    /// The ids that one leaf is written as.
    pub fn spell(&self, leaf: &Leaf) -> ToolSet {
        self.translate(&LeafSet::from_iter([leaf.clone()])).tools
    }

    /// Whether `id` gives `leaf`, or a part of it where the host needs several tools for one leaf.
    /// A tool that merely does the same work, as a shell runs tests, does not count.
    pub fn grants(&self, id: &ToolId, leaf: &Leaf) -> bool {
        let meaning = LazyCell::new(|| self.host.interpret(*self, id));
        let parts = self.parts_of(leaf);
        if !parts.is_empty() {
            return parts.into_iter().any(|part| meaning.gives(part));
        }
        match ServerTool::parse(leaf) {
            Some(leaf) if !self.is_under_set(leaf) => self.host.grants_mcp(*self, id, leaf),
            _ if store_catalogue().get(leaf).is_some() => {
                **id == **leaf && meaning.name().is_some()
            }
            // A name that no catalogue has may be newer than ours.
            _ => {
                **id == **leaf
                    || *meaning == Meaning::Everything
                    || self.host.fits(*self, id, None, leaf)
            }
        }
    }

    /// Whether `id`, under the host's key for denials, takes any part of `leaf` away.
    pub fn denies(&self, id: &str, leaf: &Leaf) -> bool {
        let (patterns, written) = (self.host.denial_patterns(id), self.spell(leaf));
        written.iter().any(|name| patterns.iter().any(|pattern| fits(pattern, name)))
    }

    /// The store entries that a set, an alias or a legacy name stands for.
    pub fn unfold(&self, id: &ToolId) -> Option<LeafSet> {
        let meaning = self.host.interpret(*self, id);
        let own = match meaning {
            Meaning::Builtin(name) if name.kind == Kind::Tool => return None,
            _ => meaning.name(),
        };
        let shared = store_catalogue().working(id).filter(|_| self.host.shares_files());
        if shared.is_some_and(|name| name.kind == Kind::Tool) {
            return None;
        }
        let tools =
            own.into_iter().flat_map(Name::tools).chain(shared.into_iter().flat_map(Name::members));
        Some(tools.map(Builtin::entry).collect()).filter(|entries: &LeafSet| !entries.is_empty())
    }

    /// Whether `id` gives any part of `leaf`, in this host or in another that reads the file.
    pub fn touches(&self, id: &ToolId, leaf: &Leaf) -> bool {
        **id == **leaf || self.grants(id, leaf) || self.unfolds_to(id, leaf)
    }

    fn unfolds_to(&self, id: &ToolId, leaf: &Leaf) -> bool {
        self.unfold(id).is_some_and(|leaves| leaves.contains(leaf))
    }

    pub fn as_written(&self, ids: ToolSet) -> ToolSet {
        self.host.as_written(*self, ids)
    }

    pub fn coverage(&self, ids: &ToolSet) -> Coverage<'a> {
        Coverage::new(*self, &Tools::Only(ids.clone()))
    }

    /// The tier of a built-in, in the host's spelling or the store's. For a set, the highest.
    pub fn tier(&self, id: &str) -> Option<Tier> {
        self.host.interpret(*self, id).name().or_else(|| store_catalogue().get(id))?.tier()
    }

    /// The host's built-ins that together are `leaf`.
    pub(super) fn parts_of(&self, leaf: &Leaf) -> Vec<&'static Builtin> {
        let own = self.host.catalogue();
        match store_catalogue().get(leaf) {
            Some(name) => {
                name.members().flat_map(|tool| own.equivalents(&tool.name)).copied().collect()
            }
            None => own.get(leaf).into_iter().flat_map(Name::members).collect(),
        }
    }

    pub(super) fn has_server(&self, key: &str) -> bool {
        self.servers.iter().any(|server| server.key == key)
    }

    /// Whether `leaf` names a built-in of VS Code, known or not, rather than a tool of a server.
    pub(super) fn is_under_set(&self, leaf: ServerTool) -> bool {
        let store = store_catalogue();
        store.has_set(leaf.server)
            && (!self.has_server(leaf.server) || store.get(&leaf.leaf()).is_some())
    }

    /// Whether `leaf` is the tool of a VS Code extension. A server's name may have the same shape,
    /// so only well-known publishers count.
    pub(super) fn is_from_extension(&self, leaf: ServerTool) -> bool {
        let known = &store_catalogue().publishers;
        publisher(leaf.server)
            .is_some_and(|name| known.iter().any(|it| it.eq_ignore_ascii_case(name)))
            && !self.has_server(leaf.server)
    }
}

/// The publisher, if `server` has the form of an extension's id, `publisher.name`.
pub(super) fn publisher(server: &str) -> Option<&str> {
    let is_word = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let (publisher, name) = server.split_once('.')?;
    (is_word(publisher) && is_word(name)).then_some(publisher)
}

/// Replaces each UTF-16 unit that is no ASCII letter, digit, `_` or `-` with `stand_in`, as the
/// hosts' JavaScript regular expressions do.
pub(super) fn sanitized(name: &str, stand_in: char) -> Cow<'_, str> {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if name.chars().all(is_kept) {
        return name.into();
    }
    let replaced = |c: char| {
        if is_kept(c) {
            std::iter::repeat_n(c, 1)
        } else {
            std::iter::repeat_n(stand_in, c.len_utf16())
        }
    };
    name.chars().flat_map(replaced).collect()
}

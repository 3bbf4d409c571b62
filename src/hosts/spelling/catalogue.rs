//! The built-in tools of one host, and every name by which `tools:` reaches them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use crate::model::{Leaf, Tier, ToolId};

/// A host's `builtins.json`, indexed.
pub struct Catalogue {
    /// The release of the host that it describes.
    pub version: &'static str,
    /// Old names of MCP servers that still resolve, each with its present name.
    pub renamed_servers: &'static BTreeMap<String, String>,
    /// MCP servers that need no configuration.
    pub shipped_servers: &'static [String],
    /// Publishers of extensions that bring tools.
    pub publishers: &'static [String],
    pub setting_defaults: &'static BTreeMap<String, bool>,
    tools: &'static BTreeMap<String, Builtin>,
    ignores_case: bool,
    names: HashMap<String, Name>,
    /// What comes before the slash in any name.
    prefixes: HashSet<&'static str>,
    equivalents: HashMap<&'static str, Vec<&'static Builtin>>,
    wider: HashMap<&'static str, &'static Builtin>,
}

/// One tool that a host offers to its model.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Builtin {
    #[serde(skip)]
    pub name: String,
    pub tier: Tier,
    #[serde(default)]
    pub powers: Vec<Power>,
    /// The store's leaves that it stands for, alone or with other tools; the closest first.
    #[serde(default)]
    pub leaves: Vec<String>,
    /// The store's leaves whose work it does, along with more.
    #[serde(default)]
    covers: Vec<String>,
    /// What switches on a tool that is off by default. It follows "only" in a sentence.
    pub off: Option<String>,
    /// Like `off`, for a condition that cannot be read from files.
    pub only: Option<String>,
    /// Only its exact name gives it, and no wildcard or missing list does.
    #[serde(default)]
    pub hidden: bool,
    /// It stands for separate tools under one permission, so no leaf of it comes without the others.
    #[serde(default)]
    pub joint: bool,
    /// The value that each of these settings must have.
    #[serde(default)]
    pub settings: BTreeMap<String, bool>,
}

/// A capability that tiers do not express, and that translation must never add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Power {
    Shell,
    Network,
    Delegation,
}

/// One name that the host knows, or once knew.
#[derive(Debug, PartialEq)]
pub struct Name {
    pub text: &'static str,
    pub kind: Kind,
    /// What it stands for; for a legacy or removed name, what to write instead.
    pub current: &'static [ToolId],
    members: Vec<&'static Builtin>,
    /// What a set gives beyond its members.
    extras: Vec<&'static Builtin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tool,
    Set,
    /// Another name that is just as good.
    Alias,
    /// Still resolves, but is deprecated.
    Legacy,
    /// Gives nothing any more.
    Removed,
}

type Table = BTreeMap<String, Vec<ToolId>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Data {
    version: String,
    ignores_case: bool,
    tools: BTreeMap<String, Builtin>,
    sets: Table,
    extras: Table,
    aliases: Table,
    legacy: Table,
    removed: Table,
    renamed_servers: BTreeMap<String, String>,
    shipped_servers: Vec<String>,
    publishers: Vec<String>,
    setting_defaults: BTreeMap<String, bool>,
}

impl Catalogue {
    /// For a file that is compiled in: its data lives as long as the program.
    pub fn embedded(json: &str) -> Self {
        let mut data: Data = serde_json::from_str(json).expect("the tests load every catalogue");
        for (name, tool) in &mut data.tools {
            tool.name.clone_from(name);
        }
        let data: &'static Data = Box::leak(Box::new(data));
        let mut catalogue = Self {
            version: &data.version,
            renamed_servers: &data.renamed_servers,
            shipped_servers: &data.shipped_servers,
            publishers: &data.publishers,
            setting_defaults: &data.setting_defaults,
            tools: &data.tools,
            ignores_case: data.ignores_case,
            names: HashMap::default(),
            prefixes: HashSet::default(),
            equivalents: HashMap::default(),
            wider: HashMap::default(),
        };
        data.tools.values().for_each(|tool| catalogue.add_tool(tool));
        // A set or an alias wins over a tool of the same name.
        data.other_names().for_each(|name| catalogue.add_name(name));
        catalogue
    }

    fn add_tool(&mut self, tool: &'static Builtin) {
        let own_name = tool.leaves.is_empty().then_some(&tool.name);
        for leaf in tool.leaves.iter().chain(own_name) {
            self.equivalents.entry(leaf).or_default().push(tool);
        }
        self.wider.extend(tool.covers.iter().map(|leaf| (leaf.as_str(), tool)));
        let (members, extras) = (vec![tool], Vec::new());
        self.add_name(Name { text: &tool.name, kind: Kind::Tool, current: &[], members, extras });
    }

    fn add_name(&mut self, name: Name) {
        self.prefixes.extend(name.text.split_once('/').map(|(prefix, _)| prefix));
        self.names.insert(self.key(name.text).into_owned(), name);
    }

    fn key<'a>(&self, id: &'a str) -> Cow<'a, str> {
        if self.ignores_case && id.bytes().any(|byte| byte.is_ascii_uppercase()) {
            id.to_ascii_lowercase().into()
        } else {
            id.into()
        }
    }

    /// Looks a name up, ignoring letter case if the host does.
    pub fn get(&self, id: &str) -> Option<&Name> {
        self.names.get(&*self.key(id))
    }

    /// Like [`Self::get`], but not a removed name.
    pub fn working(&self, id: &str) -> Option<&Name> {
        self.get(id).filter(|name| name.kind != Kind::Removed)
    }

    /// The built-in tools, sorted by name.
    pub fn tools(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.tools.values()
    }

    /// Every name that still resolves, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.names.values().filter(|name| name.kind != Kind::Removed)
    }

    /// Whether `prefix/...` names a built-in rather than a tool of a server.
    pub fn has_set(&self, prefix: &str) -> bool {
        self.prefixes.contains(prefix)
    }

    /// The tools that together are the store's `leaf`, and no more.
    pub fn equivalents(&self, leaf: &str) -> &[&'static Builtin] {
        self.equivalents.get(leaf).map_or(&[], Vec::as_slice)
    }

    /// The tool that does the work of the store's `leaf`, and more.
    pub fn wider(&self, leaf: &str) -> Option<&'static Builtin> {
        self.wider.get(leaf).copied()
    }
}

impl Data {
    fn other_names(&'static self) -> impl Iterator<Item = Name> {
        let tables = [
            (Kind::Set, &self.sets),
            (Kind::Alias, &self.aliases),
            (Kind::Legacy, &self.legacy),
            (Kind::Removed, &self.removed),
        ];
        tables.into_iter().flat_map(move |(kind, table)| {
            table.iter().map(move |(text, current)| Name {
                text,
                kind,
                current,
                members: if kind == Kind::Removed { Vec::new() } else { self.resolve(current) },
                extras: self.extras.get(text).map_or_else(Vec::new, |ids| self.resolve(ids)),
            })
        })
    }

    /// Each of `ids` is a tool or a set of tools.
    fn resolve(&'static self, ids: &[ToolId]) -> Vec<&'static Builtin> {
        ids.iter()
            .flat_map(|id| match self.sets.get(id.as_str()) {
                Some(members) if !self.tools.contains_key(id.as_str()) => members.as_slice(),
                _ => std::slice::from_ref(id),
            })
            .map(|id| &self.tools[id.as_str()])
            .collect()
    }
}

impl Builtin {
    /// How the store spells it.
    pub fn entry(&self) -> &str {
        self.leaves.first().unwrap_or(&self.name)
    }

    pub fn leaf(&self) -> Leaf {
        self.entry().into()
    }
}

impl Name {
    /// The tools that it is meant to stand for.
    pub fn members(&self) -> impl Iterator<Item = &'static Builtin> {
        self.members.iter().copied()
    }

    /// The tools that it really gives.
    pub fn tools(&self) -> impl Iterator<Item = &'static Builtin> {
        self.members().chain(self.extras.iter().copied())
    }

    pub fn is_hidden(&self) -> bool {
        self.tools().any(|tool| tool.hidden)
    }

    pub fn gives(&self, tool: &Builtin) -> bool {
        self.tools().any(|given| std::ptr::eq(given, tool))
    }

    pub fn tier(&self) -> Option<Tier> {
        self.tools().map(|tool| tool.tier).max()
    }
}

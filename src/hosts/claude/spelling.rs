//! How Claude Code names tools: `Read`, and `mcp__server__tool`, compared exactly.

use std::sync::LazyLock;

use super::Claude;
use crate::frontmatter::Dialect;
use crate::hosts::spelling::{
    Catalogue, Meaning, ServerName, ServerRef, Spelled, Speller, Spelling, Void, store_catalogue,
};
use crate::model::{Leaf, ServerTool, ToolId};

pub(super) const MCP: &str = "mcp__";

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for Claude {
    fn dialect(&self) -> Dialect {
        Dialect::Words
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn spell(&self, speller: Speller, entry: &Leaf) -> Spelled {
        match (store_catalogue().get(entry), ServerTool::parse(entry)) {
            (Some(name), _) if name.members().next().is_none() => Spelled::LeftOut,
            (Some(name), _) => Spelled::Equivalents(name),
            (None, None) => Spelled::Same,
            (None, Some(leaf)) if speller.is_under_set(leaf) || speller.is_from_extension(leaf) => {
                Spelled::LeftOut
            }
            (None, Some(leaf)) => Spelled::As(tool_id(speller, leaf).into()),
        }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        if id == "*" {
            return Meaning::Everything;
        }
        if let Some(rest) = id.strip_prefix(MCP) {
            return interpret_mcp(speller, rest);
        }
        let call = id.strip_suffix(')').and_then(|call| call.split_once('('));
        let Some(name) = CATALOGUE.get(call.map_or(id, |(tool, _)| tool)) else {
            return Meaning::Nothing(Void::Unknown);
        };
        match name.into() {
            // What `Agent(a, b)` encloses is a list of subagents, not a pattern.
            Meaning::Builtin(name) if call.is_some() && name.text != "Agent" => {
                Meaning::Pattern(name)
            }
            meaning => meaning,
        }
    }

    fn grants_mcp(&self, speller: Speller, id: &ToolId, leaf: ServerTool) -> bool {
        let rest = id.strip_prefix(&server_id(speller, leaf.server));
        id == "*" || matches!(rest, Some("" | "__*")) || **id == tool_id(speller, leaf)
    }

    fn whole_server(&self, speller: Speller, server: &str) -> ToolId {
        server_id(speller, server).into()
    }

    fn denies(&self, speller: Speller, id: &ToolId, leaf: &Leaf) -> bool {
        let is_mcp = || ServerTool::parse(leaf).is_some_and(|leaf| !speller.is_under_set(leaf));
        speller.grants(id, leaf) || (id == "mcp__*" && is_mcp())
    }
}

/// `rest` is what follows `mcp__`.
fn interpret_mcp<'a>(speller: Speller<'a>, rest: &'a str) -> Meaning<'a> {
    // A server's own name may hold `__`, so the configured ones say where it ends.
    let configured = (speller.servers.iter())
        .map(|server| (runtime_name(server), server))
        .filter(|(name, _)| {
            rest.strip_prefix(name).is_some_and(|tail| tail.is_empty() || tail.starts_with("__"))
        })
        .max_by_key(|(name, _)| name.len());
    let end = configured.as_ref().map(|(name, _)| name.len()).or_else(|| rest.find("__"));
    let (written, tail) = rest.split_at(end.unwrap_or(rest.len()));
    let server = ServerRef::new(&CATALOGUE, written, configured.map(|(_, server)| server));
    let tool = tail.strip_prefix("__").filter(|tool| *tool != "*");
    if written.contains('*') || tool.is_some_and(|tool| tool.contains('*')) {
        return Meaning::Nothing(Void::Wildcard);
    }
    if written.is_empty() || tool == Some("") {
        return Meaning::Nothing(Void::Unknown);
    }
    if server.key().is_none()
        && let Some(name) = meant_server(speller, written)
    {
        let right = format!("{MCP}{name}{}", plain(tail)).into();
        return Meaning::Nothing(Void::ServerSpelling { right });
    }
    match tool {
        _ if rest.contains(is_replaced) => {
            Meaning::Nothing(Void::ToolSpelling { right: format!("{MCP}{}", plain(rest)).into() })
        }
        Some(tool) => Meaning::McpTool { server, tool },
        None => Meaning::Server(server),
    }
}

/// The configured server that `written` misses by its case, its punctuation or its plugin's prefix.
fn meant_server(speller: Speller, written: &str) -> Option<String> {
    let wanted = plain(written);
    let mut names = speller.servers.iter().map(runtime_name);
    names
        .find(|name| name.eq_ignore_ascii_case(&wanted))
        .or_else(|| choose_server(speller, written).map(runtime_name))
}

/// The agent's own plugin comes first, then a server of no plugin, then the only one of that name.
fn choose_server<'a>(speller: Speller<'a>, key: &str) -> Option<&'a ServerName> {
    let namesakes = || speller.servers.iter().filter(|server| server.key == key);
    let of = |plugin| namesakes().find(|server| server.plugin.as_deref() == plugin);
    let only = || namesakes().next().filter(|first| namesakes().all(|other| other == *first));
    of(speller.own_plugin).or_else(|| of(None)).or_else(only)
}

fn tool_id(speller: Speller, leaf: ServerTool) -> String {
    server_id(speller, leaf.server) + "__" + &plain(leaf.tool)
}

fn server_id(speller: Speller, key: &str) -> String {
    [MCP, &choose_server(speller, key).map_or_else(|| plain(key), runtime_name)].concat()
}

fn runtime_name(server: &ServerName) -> String {
    match &server.plugin {
        Some(plugin) => plain(&format!("plugin_{plugin}_{}", server.key)),
        None => plain(&server.key),
    }
}

fn plain(name: &str) -> String {
    name.replace(is_replaced, "_")
}

fn is_replaced(c: char) -> bool {
    matches!(c, '.' | '/' | ' ')
}

//! How Claude Code names tools: `Read`, and `mcp__server__tool`, compared exactly.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::Claude;
use crate::frontmatter::Dialect;
use crate::hosts::spelling::{
    Catalogue, Meaning, ServerName, ServerRef, Spelled, Speller, Spelling, Void, sanitized,
    store_catalogue,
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
            (None, Some(leaf)) => Spelled::As(
                self.full_name(&self.server_meant(speller, leaf.server), leaf.tool).into(),
            ),
        }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        if id == "*" {
            return Meaning::Everything;
        }
        let bare = without_pattern(id);
        if let Some(rest) = bare.strip_prefix(MCP) {
            return interpret_mcp(speller, rest);
        }
        let Some(name) = CATALOGUE.get(bare) else {
            return Meaning::Nothing(Void::Unknown);
        };
        match name.into() {
            // What `Agent(a, b)` encloses is a list of subagents, not a pattern.
            Meaning::Builtin(name) if bare != id && name.text != "Agent" => Meaning::Pattern(name),
            meaning => meaning,
        }
    }

    fn full_name(&self, server: &ServerName, tool: &str) -> String {
        [MCP, &runtime_name(server), "__", &plain(tool)].concat()
    }

    fn ids_for(&self, server: &ServerName, tool: &str) -> Vec<String> {
        let name = runtime_name(server);
        let mut ids =
            vec![format!("{MCP}{name}__{}", plain(tool)), format!("{MCP}{name}__*"), "*".into()];
        ids.extend(stands_alone(&name).then(|| format!("{MCP}{name}")));
        ids
    }

    /// A pattern in parentheses restricts nothing.
    fn lookup_form<'a>(&self, id: &'a str) -> Cow<'a, str> {
        without_pattern(id).into()
    }

    fn server_meant(&self, speller: Speller, key: &str) -> ServerName {
        choose_server(speller, key).cloned().unwrap_or_else(|| ServerName::of(key))
    }

    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool {
        runtime_name(meant) == runtime_name(other)
    }

    fn whole_server(&self, speller: Speller, server: &str) -> ToolId {
        let name = runtime_name(&self.server_meant(speller, server));
        [MCP, &name, if stands_alone(&name) { "" } else { "__*" }].concat().into()
    }

    fn denial_patterns(&self, id: &str) -> Vec<String> {
        match without_pattern(id) {
            "mcp__*" | "mcp__*__*" => vec![format!("{MCP}*")],
            name if name.trim_end_matches("__*").contains('*') => Vec::new(),
            name => patterns_of(name),
        }
    }
}

/// What a name in a denial stands for: a built-in by any of its names, a tool, or a whole server.
pub(super) fn patterns_of(name: &str) -> Vec<String> {
    match CATALOGUE.get(name) {
        Some(builtin) => builtin.tools().map(|tool| tool.name.clone()).collect(),
        None if name.starts_with(MCP) => vec![name.to_owned(), format!("{name}__*")],
        None => vec![name.to_owned()],
    }
}

fn without_pattern(id: &str) -> &str {
    id.strip_suffix(')').and_then(|call| call.split_once('(')).map_or(id, |(tool, _)| tool)
}

/// Whether `mcp__NAME` reads as a server, rather than as a server and a tool.
fn stands_alone(name: &str) -> bool {
    !name.contains("__") && !name.ends_with('_')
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
    // The `*` of a server wildcard must not be sanitized.
    let spelled_tail = if tail == "__*" { tail.into() } else { plain(tail) };
    if server.key().is_none()
        && let Some(name) = meant_server(speller, written)
    {
        let right = format!("{MCP}{name}{spelled_tail}").into();
        return Meaning::Nothing(Void::ServerSpelling { right });
    }
    if plain(written) != written || spelled_tail != tail {
        let right = format!("{MCP}{}{spelled_tail}", plain(written)).into();
        return Meaning::Nothing(Void::ToolSpelling { right });
    }
    match tool {
        Some(tool) => Meaning::McpTool { server, tool },
        None if tail.is_empty() && !stands_alone(written) => {
            Meaning::Nothing(Void::ToolSpelling { right: format!("{MCP}{written}__*").into() })
        }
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

fn runtime_name(server: &ServerName) -> String {
    match &server.plugin {
        Some(plugin) => plain(&format!("plugin_{plugin}_{}", server.key)).into_owned(),
        None => plain(&server.key).into_owned(),
    }
}

fn plain(name: &str) -> Cow<'_, str> {
    sanitized(name, '_')
}

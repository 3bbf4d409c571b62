//! How Gemini CLI names tools: `read_file`, and `mcp_server_tool`, compared exactly.

use std::sync::LazyLock;

use super::Gemini;
use crate::frontmatter::Dialect;
use crate::hosts::runtime::{KnownServer, NameMatch, RuntimeNames};
use crate::hosts::spelling::{
    Catalogue, Meaning, ServerName, ServerRef, Spelled, Speller, Spelling, Void, store_catalogue,
};
use crate::model::{Leaf, ServerTool, ToolId};

pub const MCP: &str = "mcp_";
pub const EVERY_SERVER: &str = "mcp_*";
/// Of the tools that `tools.discoveryCommand` brings.
const DISCOVERED: &str = "discovered_tool_";
/// An agent gets these with every tool, but may not name them.
const UNNAMEABLE: [&str; 2] = ["list_background_processes", "read_background_output"];
const LONGEST_NAME: usize = 63;
/// How much of each end of a longer name stays.
const KEPT: usize = 30;

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for Gemini {
    fn dialect(&self) -> Dialect {
        Dialect::List
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn spell(&self, speller: Speller, entry: &Leaf) -> Spelled {
        match (store_catalogue().get(entry), ServerTool::parse(entry)) {
            (Some(name), _) if name.members().next().is_some() => Spelled::Equivalents(name),
            (None, None) if !self.rejects(entry) => Spelled::Same,
            (None, Some(leaf))
                if !speller.is_under_set(leaf) && !speller.is_from_extension(leaf) =>
            {
                let name = self.full_name(&ServerName::of(leaf.server), leaf.tool);
                if self.rejects(&name) { Spelled::LeftOut } else { Spelled::As(name.into()) }
            }
            _ => Spelled::LeftOut,
        }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        match id {
            "*" => Meaning::Everything,
            EVERY_SERVER => Meaning::EveryServer,
            _ if self.rejects(id) => {
                Meaning::Nothing(if id.contains('*') { Void::Wildcard } else { Void::Unknown })
            }
            _ if id.starts_with(DISCOVERED) => Meaning::Extension,
            _ => CATALOGUE.get(id).map_or_else(|| interpret_mcp(speller, id), Meaning::from),
        }
    }

    fn full_name(&self, server: &ServerName, tool: &str) -> String {
        let name = prefix(&server.key) + &plain(tool);
        if name.len() <= LONGEST_NAME {
            return name;
        }
        format!("{}...{}", &name[..KEPT], &name[name.len() - KEPT..])
    }

    fn ids_for(&self, server: &ServerName, tool: &str) -> Vec<String> {
        let whole = Some(format!("{MCP}{}_*", server.key)).filter(|id| !self.rejects(id));
        [self.full_name(server, tool), EVERY_SERVER.into(), "*".into()]
            .into_iter()
            .chain(whole)
            .collect()
    }

    fn is_delimited(&self) -> bool {
        false
    }

    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool {
        prefix(&meant.key) == prefix(&other.key)
    }

    fn whole_server(&self, _: Speller, server: &str) -> ToolId {
        format!("{MCP}{server}_*").into()
    }

    fn rejects(&self, id: &str) -> bool {
        let is_slug = |part: &str| !part.is_empty() && part.chars().all(is_kept);
        match id.strip_prefix(MCP).and_then(|rest| rest.split_once('_')) {
            _ if ["*", EVERY_SERVER].contains(&id) || id.starts_with(DISCOVERED) => false,
            Some((server, "*")) => !is_slug(server),
            Some((server, tool)) => {
                !is_slug(server) || !is_slug(tool) || tool.trim_matches('_').is_empty()
            }
            None => CATALOGUE.get(id).is_none() || UNNAMEABLE.contains(&id),
        }
    }
}

impl RuntimeNames for Gemini {
    fn tools_called<'n>(
        &self,
        server: &'n KnownServer,
        name: &'n str,
    ) -> Vec<(NameMatch, &'n str)> {
        let own = ServerName::of(server.key);
        let known = server
            .tools
            .iter()
            .filter(|tool| name.contains("...") && self.full_name(&own, tool) == name);
        let shortened = known.map(|&tool| (NameMatch::ServerAndTool, tool));
        let rest = name.strip_prefix(&prefix(server.key)).filter(|rest| !rest.contains("..."));
        shortened
            .chain(rest.into_iter().flat_map(|rest| server.after_prefix(name, rest, false)))
            .collect()
    }
}

/// `id` is well formed. A server's own name may hold `_`, so the configured ones say where it ends.
fn interpret_mcp<'a>(speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
    let rest = id.strip_prefix(MCP).unwrap_or(id);
    if let Some(written) = rest.strip_suffix("_*") {
        let configured = speller.servers.iter().find(|server| server.key == written);
        return Meaning::Server(ServerRef::new(&CATALOGUE, written, configured));
    }
    let fitting = speller
        .servers
        .iter()
        .filter_map(|server| Some((server, id.strip_prefix(&prefix(&server.key))?)));
    match fitting.filter(|(_, tool)| !tool.is_empty()).min_by_key(|(_, tool)| tool.len()) {
        Some((server, tool)) => {
            Meaning::McpTool { server: ServerRef::new(&CATALOGUE, &server.key, Some(server)), tool }
        }
        None => {
            let (written, tool) = rest.split_once('_').unwrap_or((rest, ""));
            Meaning::McpTool { server: ServerRef::new(&CATALOGUE, written, None), tool }
        }
    }
}

/// What the names of a server's tools start with. A server named `mcp_x` gets no second `mcp_`.
pub fn prefix(server: &str) -> String {
    let name = format!("{server}_");
    plain(&if name.starts_with(MCP) { name } else { format!("{MCP}{name}") })
}

/// With `_` for each UTF-16 unit that a name may not have.
fn plain(name: &str) -> String {
    let replaced = |c: char| if is_kept(c) { c.to_string() } else { "_".repeat(c.len_utf16()) };
    name.chars().map(replaced).collect()
}

fn is_kept(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.:".contains(c)
}

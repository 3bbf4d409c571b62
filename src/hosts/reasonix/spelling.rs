//! How Reasonix names tools: `read_file`, `mcp-tool:server/tool`, and globs.

use std::sync::LazyLock;

use super::Reasonix;
use super::names::{self, CAPABILITY, MCP};
use crate::frontmatter::{Dialect, NO_TOOLS};
use crate::hosts::runtime::{KnownServer, NameMatch, RuntimeNames};
use crate::hosts::spelling::{
    Catalogue, Meaning, Name, Reach, ServerName, ServerRef, Spelled, Speller, Spelling, Void,
    store_catalogue,
};
use crate::model::{Leaf, ServerTool, ToolId, ToolSet};

/// The tool through which it calls MCP tools. Named in a list, it reaches every tool, built-ins too.
pub const PROXY: &str = "use_capability";
const EVERY_SERVER: &str = "mcp__*";
/// Claude Code's names, which it takes in any letter case, and only in a plugin's agent.
const TRANSLATED: [(&str, &str); 8] = [
    ("edit", "edit_file"),
    ("glob", "glob"),
    ("grep", "grep"),
    ("ls", "ls"),
    ("read", "read_file"),
    ("webfetch", "web_fetch"),
    ("websearch", "web_search"),
    ("write", "write_file"),
];

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for Reasonix {
    fn dialect(&self) -> Dialect {
        Dialect::Skill
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn spell(&self, speller: Speller, entry: &Leaf) -> Spelled {
        match (store_catalogue().get(entry), ServerTool::parse(entry)) {
            (Some(name), _) if name.members().next().is_some() => Spelled::Equivalents(name),
            (None, None) if !names::is_glob(entry) && entry != PROXY => Spelled::Same,
            (None, Some(leaf @ ServerTool { server, tool }))
                if !speller.is_under_set(leaf)
                    && !speller.is_from_extension(leaf)
                    && !server.contains('/') =>
            {
                // It would split the one name at a comma, or take it for a glob.
                let is_odd = entry.contains([',', '"', '\'']) || names::is_glob(entry);
                let name = if is_odd {
                    names::runtime(server, tool)
                } else {
                    names::capability(server, tool)
                };
                Spelled::As(name.into())
            }
            _ => Spelled::LeftOut,
        }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        let in_plugin = || translated(id).filter(|_| speller.own_plugin.is_some());
        if let Some(name) = builtin(id).or_else(in_plugin) {
            return name.into();
        }
        match id {
            "*" | PROXY => Meaning::Everything,
            EVERY_SERVER => Meaning::EveryServer,
            _ if names::is_glob(id) => interpret_glob(speller, id),
            _ => interpret_mcp(speller, id),
        }
    }

    fn full_name(&self, server: &ServerName, tool: &str) -> String {
        names::capability(&server.key, tool)
    }

    fn ids_for(&self, ServerName { key, .. }: &ServerName, tool: &str) -> Vec<String> {
        let exact = [names::capability(key, tool), names::runtime(key, tool), PROXY.into()];
        let as_they_are = (!key.contains("__")).then(|| format!("{MCP}{key}__{tool}"));
        exact.into_iter().chain(as_they_are).filter(|id| !names::is_glob(id)).collect()
    }

    fn fits(&self, speller: Speller, id: &str, server: Option<&ServerName>, tool: &str) -> bool {
        let Some(ServerName { key, .. }) = server else { return false };
        let is_own = own_servers(speller).any(|it| it.key == *key);
        let aliases =
            speller.own_plugin.filter(|_| is_own).map(|plugin| names::in_plugin(plugin, key, tool));
        let mut aliases = aliases.iter().flatten();
        if names::is_glob(id) {
            names::matches(id, &names::runtime(key, tool))
                || aliases.any(|alias| names::matches(id, alias))
        } else {
            builtin(id).is_none() && aliases.any(|alias| alias == id)
        }
    }

    fn as_written(&self, _: Speller, ids: ToolSet) -> ToolSet {
        if matches!(&ids[..], [only] if only == NO_TOOLS) { ToolSet::default() } else { ids }
    }

    fn is_delimited(&self) -> bool {
        false
    }

    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool {
        meant.key == other.key
    }

    fn whole_server(&self, _: Speller, server: &str) -> ToolId {
        (names::prefix(server) + "*").into()
    }
}

impl RuntimeNames for Reasonix {
    fn tools_called<'n>(
        &self,
        server: &'n KnownServer,
        name: &'n str,
    ) -> Vec<(NameMatch, &'n str)> {
        let tool = self.spelled_out(name).filter(|it| it.server == server.key).map(|it| it.tool);
        Vec::from_iter(tool.map(|tool| (NameMatch::ServerAndTool, tool)))
    }

    fn spelled_out<'n>(&self, name: &'n str) -> Option<ServerTool<'n>> {
        let rest = name.strip_prefix(CAPABILITY)?;
        let (server, tool) = rest.split_once('/').unwrap_or((rest, ""));
        Some(ServerTool { server: server.trim(), tool: tool.trim() })
    }
}

/// Only the names of the shell may have another letter case.
pub fn builtin(id: &str) -> Option<&'static Name> {
    let shell = || {
        CATALOGUE.get(&id.to_lowercase()).filter(|it| it.members().all(|tool| tool.name == "bash"))
    };
    CATALOGUE.get(id).or_else(shell)
}

pub fn translated(id: &str) -> Option<&'static Name> {
    CATALOGUE.get(TRANSLATED.iter().find(|(name, _)| name.eq_ignore_ascii_case(id))?.1)
}

fn own_servers(speller: Speller<'_>) -> impl Iterator<Item = &ServerName> {
    speller
        .servers
        .iter()
        .filter(move |it| it.plugin.is_some() && it.plugin.as_deref() == speller.own_plugin)
}

fn interpret_glob<'a>(speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
    let start = &id[..id.find(['*', '?', '[']).unwrap_or_default()];
    let may_reach = |server: &&ServerName| {
        let is_own = own_servers(speller).any(|it| it.key == server.key);
        let prefix = names::prefix(&server.key);
        is_own || prefix.starts_with(start) || start.starts_with(&prefix)
    };
    let servers: Vec<_> = speller.servers.iter().filter(may_reach).collect();
    let whole =
        id.strip_prefix(MCP).and_then(|it| it.strip_suffix("__*")).filter(|it| !names::is_glob(it));
    match (whole, &servers[..]) {
        (Some(_), &[only]) if names::prefix(&only.key) == start => {
            Meaning::Server(ServerRef::new(&CATALOGUE, &only.key, Some(only)))
        }
        (Some(written), []) => Meaning::Server(ServerRef::new(&CATALOGUE, written, None)),
        _ => {
            let builtins: Vec<_> =
                CATALOGUE.tools().filter(|tool| names::matches(id, &tool.name)).collect();
            let is_void = builtins.is_empty()
                && servers.is_empty()
                && !MCP.starts_with(start)
                && !start.starts_with(MCP);
            if is_void {
                Meaning::Nothing(Void::Wildcard)
            } else {
                Meaning::Several(Reach { builtins, servers, is_open: false })
            }
        }
    }
}

fn interpret_mcp<'a>(speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
    let of_server =
        |it: &'a ServerName| Some((&*it.key, id.strip_prefix(&names::prefix(&it.key))?));
    let of_own = |it: &'a ServerName| {
        let mut prefixes = names::qualified(speller.own_plugin?, &it.key, "").into_iter();
        Some((&*it.key, prefixes.find_map(|prefix| id.strip_prefix(&prefix))?))
    };
    let halves = (Reasonix.spelled_out(id).map(|it| (it.server, it.tool)))
        .or_else(|| speller.servers.iter().find_map(of_server))
        .or_else(|| own_servers(speller).find_map(of_own))
        .or_else(|| id.strip_prefix(MCP)?.split_once("__"));
    match halves.filter(|(server, tool)| !server.is_empty() && !tool.is_empty()) {
        Some((written, tool)) => {
            let configured = speller.servers.iter().find(|it| it.key == written);
            Meaning::McpTool { server: ServerRef::new(&CATALOGUE, written, configured), tool }
        }
        None if !id.contains('/') && own_servers(speller).next().is_some() => Meaning::Bare,
        None => Meaning::Nothing(Void::Unknown),
    }
}

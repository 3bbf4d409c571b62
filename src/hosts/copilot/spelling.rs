//! How Copilot CLI names tools: its own aliases, some of VS Code's ids and `server/tool`, in any case.

use std::sync::LazyLock;

use super::Copilot;
use crate::frontmatter::Dialect;
use crate::hosts::spelling::{
    Catalogue, Meaning, Name, Power, ServerName, ServerRef, Spelled, Speller, Spelling, Void,
    store_catalogue,
};
use crate::model::{Leaf, ServerTool, ToolId};

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for Copilot {
    fn dialect(&self) -> Dialect {
        Dialect::List
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn shares_files(&self) -> bool {
        true
    }

    fn spell(&self, _speller: Speller, entry: &Leaf) -> Spelled {
        if store_catalogue().get(entry).is_none() {
            return ServerTool::parse(entry).map_or(Spelled::Same, spell_mcp);
        }
        match CATALOGUE.wider(entry) {
            Some(tool) => Spelled::Widened(tool),
            None if CATALOGUE.equivalents(entry).is_empty() && CATALOGUE.get(entry).is_none() => {
                Spelled::Idle
            }
            None => Spelled::Same,
        }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        if id == "*" {
            return Meaning::Everything;
        }
        if let Some(name) = CATALOGUE.get(id) {
            return name.into();
        }
        if let Some(name) = store_catalogue().get(id) {
            let works = name.members().next().is_some();
            return Meaning::Nothing(if works {
                Void::ForAnotherReader
            } else {
                Void::Removed(name)
            });
        }
        let find = |written: &'a str| {
            let configured = speller.servers.iter().find(|it| it.key.eq_ignore_ascii_case(written));
            ServerRef::new(&CATALOGUE, written, configured)
        };
        if let Some(server) = id.strip_suffix("/*").filter(|server| !server.contains('*')) {
            let is_set = speller.is_under_set(ServerTool { server, tool: "*" });
            return if is_set {
                Meaning::Nothing(Void::Wildcard)
            } else {
                Meaning::Server(find(server))
            };
        }
        match ServerTool::parse(id) {
            Some(leaf) if speller.is_under_set(leaf) => Meaning::Nothing(Void::Unknown),
            Some(leaf) if speller.is_from_extension(leaf) => {
                Meaning::Nothing(Void::ForAnotherReader)
            }
            Some(leaf) => Meaning::McpTool { server: find(leaf.server), tool: leaf.tool },
            None if id.contains('/') && id.contains('*') => Meaning::Nothing(Void::Wildcard),
            None => by_runtime_name(speller, id).unwrap_or(Meaning::Nothing(Void::Unknown)),
        }
    }

    fn builtin_fallback(&self, id: &str) -> Option<&'static Name> {
        let fallback = CATALOGUE.get(ServerTool::parse(id)?.tool).filter(|name| is_grave(name))?;
        store_catalogue().get(id).is_none().then_some(fallback)
    }

    fn grants_mcp(&self, _speller: Speller, id: &ToolId, leaf: ServerTool) -> bool {
        let is_pair = |(server, tool): (&str, &str)| {
            server.eq_ignore_ascii_case(leaf.server)
                && (tool == "*" || tool.eq_ignore_ascii_case(leaf.tool))
        };
        id == "*"
            || id
                .rsplit_once('/')
                .map_or_else(|| id.eq_ignore_ascii_case(&runtime_name(leaf)), is_pair)
    }
}

/// When no running server offers `server/tool`, the host takes `tool` for a built-in, so that
/// `db/execute` is a shell while `db` is down. The runtime name has no such fallback, but VS Code
/// cannot read it, so it is written only to keep a shell or delegation out.
fn spell_mcp(leaf: ServerTool) -> Spelled {
    let Some(fallback) = CATALOGUE.get(leaf.tool) else {
        return Spelled::Same;
    };
    if is_grave(fallback) {
        Spelled::As(runtime_name(leaf).into())
    } else {
        Spelled::Ambiguous(fallback)
    }
}

fn is_grave(name: &Name) -> bool {
    name.tools()
        .flat_map(|tool| &tool.powers)
        .any(|power| matches!(power, Power::Shell | Power::Delegation))
}

fn by_runtime_name<'a>(speller: Speller<'a>, id: &'a str) -> Option<Meaning<'a>> {
    let split = |server: &'a ServerName| {
        let (written, rest) = id.split_at_checked(server.key.len())?;
        let tool = rest.strip_prefix('-').filter(|tool| !tool.is_empty())?;
        written.eq_ignore_ascii_case(&plain(&server.key)).then_some((server, tool))
    };
    let (server, tool) =
        speller.servers.iter().filter_map(split).min_by_key(|(_, tool)| tool.len())?;
    Some(Meaning::McpTool { server: ServerRef::new(&CATALOGUE, &server.key, Some(server)), tool })
}

/// The name that the model sees, which `tools:` accepts too.
fn runtime_name(leaf: ServerTool) -> String {
    plain(&leaf.leaf())
}

fn plain(name: &str) -> String {
    name.replace(['.', '/', ' '], "-")
}

//! How VS Code names tools: `set/tool` and `server/tool`, compared exactly.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::VsCode;
use crate::frontmatter::Dialect;
use crate::hosts::spelling::{
    Catalogue, Kind, Meaning, Name, Presence, ServerName, ServerRef, Spelled, Speller, Spelling,
    Void, publisher, sanitized,
};
use crate::model::{Leaf, ServerTool, ToolId};

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for VsCode {
    fn dialect(&self) -> Dialect {
        Dialect::List
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn spell(&self, speller: Speller, entry: &Leaf) -> Spelled {
        let Some((key, tool)) = entry.rsplit_once('/') else { return Spelled::Same };
        let server = server_name(speller, key);
        if server == key && plain(tool) == tool {
            return Spelled::Same;
        }
        let id = ToolId::from(format!("{server}/{}", plain(tool)));
        // A server called `Execute` must not turn into the built-in set.
        if CATALOGUE.get(&id).is_some() { Spelled::LeftOut } else { Spelled::As(id) }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        if let Some(name) = CATALOGUE.get(id) {
            return name.into();
        }
        let whole = find_server(speller, id);
        if let Some(present) = whole.renamed_to {
            return Meaning::Nothing(Void::ServerSpelling { right: format!("{present}/*").into() });
        }
        if whole.presence != Presence::Absent {
            return Meaning::Server(whole);
        }
        match id.rsplit_once('/') {
            Some((server, tool))
                if !server.contains('*') && (tool == "*" || !tool.contains('*')) =>
            {
                interpret_pair(speller, server, tool)
            }
            _ if id.contains('*') && !id.contains('(') && !id.starts_with("mcp__") => {
                Meaning::Nothing(Void::Wildcard)
            }
            _ if publisher(id).is_some() => Meaning::Extension,
            _ => Meaning::Bare,
        }
    }

    fn full_name(&self, server: &ServerName, tool: &str) -> String {
        format!("{}/{}", present_name(&derive(&server.key)), plain(tool))
    }

    fn ids_for(&self, server: &ServerName, tool: &str) -> Vec<String> {
        let (derived, tool) = (derive(&server.key), plain(tool));
        let present = present_name(&derived);
        let old = CATALOGUE.renamed_servers.iter().filter(|(_, new)| *new == present);
        let prefixes = std::iter::once(present).chain(old.map(|(old, _)| old.as_str()));
        let mut ids: Vec<String> =
            prefixes.flat_map(|it| [format!("{it}/{tool}"), format!("{it}/*")]).collect();
        ids.extend([present.to_owned(), tool.into_owned()]);
        // A server that is named like a set answers to the old names of that set too.
        if CATALOGUE.has_set(present) {
            let is_old_name = |name: &&Name| {
                name.kind == Kind::Legacy && *name.current == [ToolId::from(present)]
            };
            ids.extend(CATALOGUE.names().filter(is_old_name).map(|name| name.text.to_owned()));
        }
        ids
    }

    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool {
        present_name(&derive(&meant.key)) == present_name(&derive(&other.key))
    }

    fn grants_mcp(&self, speller: Speller, id: &ToolId, leaf: ServerTool) -> bool {
        let (server, tool) = id.rsplit_once('/').unwrap_or((id, "*"));
        if id.ends_with("/*") && speller.is_from_extension(leaf) {
            return false;
        }
        // What is not configured is written as it stands, since it may be an extension.
        let is_as_written = server == leaf.server && (tool == "*" || tool == plain(leaf.tool));
        (is_as_written && !speller.has_server(server))
            || self.ids_for(&ServerName::of(leaf.server), leaf.tool).iter().any(|own| own == &**id)
    }

    fn whole_server(&self, speller: Speller, server: &str) -> ToolId {
        format!("{}/*", server_name(speller, server)).into()
    }
}

fn interpret_pair<'a>(speller: Speller<'a>, written: &'a str, tool: &'a str) -> Meaning<'a> {
    let server = find_server(speller, written);
    if server.presence == Presence::Absent {
        let derived = derive(written);
        if find_server(speller, &derived).presence != Presence::Absent {
            let right = format!("{derived}/{tool}").into();
            return Meaning::Nothing(Void::ServerSpelling { right });
        }
        let is_set = CATALOGUE.has_set(written) || CATALOGUE.has_set(&derived);
        match tool {
            "*" if is_set || speller.is_from_extension(ServerTool { server: written, tool }) => {
                return Meaning::Nothing(Void::Wildcard);
            }
            "*" => {}
            _ if is_set => return Meaning::Nothing(Void::Unknown),
            _ if publisher(written).is_some() => return Meaning::Extension,
            _ => {}
        }
    }
    if tool == "*" {
        Meaning::Server(server)
    } else if written.is_empty() || tool.is_empty() {
        Meaning::Nothing(Void::Unknown)
    } else if plain(tool) != tool {
        let right = format!("{written}/{}", plain(tool)).into();
        Meaning::Nothing(Void::ToolSpelling { right })
    } else {
        Meaning::McpTool { server, tool }
    }
}

fn find_server<'a>(speller: Speller<'a>, written: &'a str) -> ServerRef<'a> {
    let wanted = present_name(written);
    let configured = speller.servers.iter().find(|it| present_name(&derive(&it.key)) == wanted);
    ServerRef::new(&CATALOGUE, written, configured)
}

fn present_name(server: &str) -> &str {
    CATALOGUE.renamed_servers.get(server).map_or(server, String::as_str)
}

/// Only a configured key is rewritten: anything else may be an extension or a built-in set.
fn server_name<'a>(speller: Speller, key: &'a str) -> Cow<'a, str> {
    if is_derived(key) || !speller.has_server(key) { key.into() } else { derive(key) }
}

fn is_derived(key: &str) -> bool {
    !key.chars().any(|c| c.is_uppercase() || c.is_whitespace())
}

/// The name that VS Code gives to the server configured under `key`.
pub(super) fn derive(key: &str) -> Cow<'_, str> {
    if is_derived(key) {
        return key.into();
    }
    key.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-").into()
}

pub(super) fn plain(tool: &str) -> Cow<'_, str> {
    sanitized(tool, '_')
}

//! How Copilot CLI names tools: its own aliases, some of VS Code's ids and `server/tool`, in any case.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::Copilot;
use super::runtime::LONGEST_NAME;
use crate::frontmatter::Dialect;
use crate::hosts::spelling::{
    Catalogue, Meaning, Name, Power, ServerName, ServerRef, Spelled, Speller, Spelling, Void,
    sanitized, store_catalogue,
};
use crate::model::{Leaf, ServerTool};

const GITHUB: &str = "github-mcp-server";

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

    fn spell(&self, speller: Speller, entry: &Leaf) -> Spelled {
        if store_catalogue().get(entry).is_none() {
            return ServerTool::parse(entry).map_or(Spelled::Same, |leaf| spell_mcp(speller, leaf));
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
            let configured =
                speller.servers.iter().find(|it| it.key.eq_ignore_ascii_case(present_key(written)));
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
        let fallback = CATALOGUE
            .get(ServerTool::parse(id)?.tool)
            .filter(|name| gives_shell_or_delegation(name))?;
        store_catalogue().get(id).is_none().then_some(fallback)
    }

    fn full_name(&self, server: &ServerName, tool: &str) -> String {
        let mut name = format!("{}-{}", plain(&server.key), plain(tool));
        name.truncate(LONGEST_NAME);
        name
    }

    fn ids_for(&self, server: &ServerName, tool: &str) -> Vec<String> {
        let whole = format!("{}/{tool}", server.key).to_ascii_lowercase();
        let wildcards = whole.match_indices('/').map(|(at, _)| format!("{}/*", &whole[..at]));
        let others = [self.full_name(server, tool).to_ascii_lowercase(), "*".into()];
        std::iter::once(whole.clone()).chain(wildcards).chain(others).collect()
    }

    fn lookup_form<'a>(&self, id: &'a str) -> Cow<'a, str> {
        match id.split_once('/') {
            Some((key, rest)) if present_key(key) != key => {
                format!("{GITHUB}/{rest}").to_ascii_lowercase().into()
            }
            _ if id.bytes().any(|byte| byte.is_ascii_uppercase()) => id.to_ascii_lowercase().into(),
            _ => id.into(),
        }
    }

    fn server_meant(&self, _speller: Speller, key: &str) -> ServerName {
        match key.split_once('/') {
            Some((first, rest)) => ServerName::of(&format!("{}/{rest}", present_key(first))),
            None => ServerName::of(present_key(key)),
        }
    }

    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool {
        meant.key.eq_ignore_ascii_case(&other.key)
    }
}

/// `github/` always means the built-in server, even where another is configured under that key.
fn present_key(key: &str) -> &str {
    if key.eq_ignore_ascii_case("github") { GITHUB } else { key }
}

/// When no running server offers `server/tool`, the host takes `tool` for a built-in, so that
/// `db/execute` is a shell while `db` is down. The runtime name has no such fallback, but VS Code
/// cannot read it, so it is written only to keep a shell or delegation out.
fn spell_mcp(speller: Speller, leaf: ServerTool) -> Spelled {
    let fallback = CATALOGUE.get(leaf.tool).filter(|name| !name.is_hidden());
    if fallback.is_some_and(gives_shell_or_delegation) {
        let server = Copilot.server_meant(speller, leaf.server);
        return Spelled::As(Copilot.full_name(&server, leaf.tool).into());
    }
    // VS Code needs server names in lower case, and Copilot CLI ignores the case.
    let is_shared = || speller.servers.iter().any(|it| it.is_shared && it.key == leaf.server);
    if leaf.server.contains(|c: char| c.is_ascii_uppercase())
        && !leaf.server.contains(' ')
        && is_shared()
    {
        let id = format!("{}/{}", leaf.server.to_ascii_lowercase(), leaf.tool);
        // A server called `Execute` must not turn into the built-in set.
        if store_catalogue().get(&id).is_none() {
            return Spelled::As(id.into());
        }
    }
    fallback.map_or(Spelled::Same, Spelled::Ambiguous)
}

fn gives_shell_or_delegation(name: &Name) -> bool {
    name.tools()
        .flat_map(|tool| &tool.powers)
        .any(|power| matches!(power, Power::Shell | Power::Delegation))
}

fn by_runtime_name<'a>(speller: Speller<'a>, id: &'a str) -> Option<Meaning<'a>> {
    let split = |server: &'a ServerName| {
        let prefix = plain(&server.key);
        let (written, rest) = id.split_at_checked(prefix.len())?;
        let tool = rest.strip_prefix('-').filter(|tool| !tool.is_empty())?;
        written.eq_ignore_ascii_case(&prefix).then_some((server, tool))
    };
    let (server, tool) =
        speller.servers.iter().filter_map(split).min_by_key(|(_, tool)| tool.len())?;
    Some(Meaning::McpTool { server: ServerRef::new(&CATALOGUE, &server.key, Some(server)), tool })
}

/// Sanitizes the server or tool part of a runtime name, which `tools:` accepts too.
pub(super) fn plain(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        return sanitized(name, '-');
    }
    let encoded = idna::punycode::encode_str(name).unwrap_or_default();
    format!("xn--{}", sanitized(&encoded, '-')).into()
}

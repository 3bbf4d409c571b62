//! How OpenCode names tools: `read`, and `server_tool`. Any key may be a pattern.

use std::sync::LazyLock;

use super::rules::{self, ANYTHING};
use super::strength::{self, Strength};
use super::tools::OTHER_KEYS;
use super::{OpenCode, edits};
use crate::frontmatter::rules::ANY;
use crate::frontmatter::{Dialect, Rules};
use crate::hosts::ALL;
use crate::hosts::runtime::{KnownServer, NameMatch, RuntimeNames};
use crate::hosts::spelling::{
    Catalogue, Meaning, Reach, RuleMaps, ServerName, ServerRef, Spelled, Speller, Spelling, Void,
    sanitized, store_catalogue,
};
use crate::model::{Leaf, ServerTool, ToolId, ToolSet, words};

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for OpenCode {
    fn dialect(&self) -> Dialect {
        Dialect::Rules
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn spell(&self, speller: Speller, entry: &Leaf) -> Spelled {
        match (store_catalogue().get(entry), ServerTool::parse(entry)) {
            (Some(name), _) if name.members().next().is_some() => Spelled::Equivalents(name),
            // Version 1 does not know the other names.
            (None, None) => match CATALOGUE.working(entry).and_then(|it| it.members().next()) {
                Some(tool) if **entry != *tool.name => Spelled::As((*tool.name).into()),
                _ => Spelled::Same,
            },
            (None, Some(leaf))
                if !speller.is_under_set(leaf) && !speller.is_from_extension(leaf) =>
            {
                let name = self.full_name(&ServerName::of(leaf.server), leaf.tool);
                if is_taken(&name) { Spelled::LeftOut } else { Spelled::As(name.into()) }
            }
            _ => Spelled::LeftOut,
        }
    }

    fn interpret<'a>(&self, speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
        if id == ANY {
            Meaning::Everything
        } else if let Some(name) = CATALOGUE.get(id) {
            name.into()
        } else if words::is_rules(id) && strength::Readings::of_id(id).is_none() {
            Meaning::Nothing(Void::Unknown)
        } else if words::is_rules(id) || rules::is_pattern(id) || OTHER_KEYS.contains(&id) {
            whole_server(speller, id)
                .map_or_else(|| Meaning::Several(reach(speller, id)), Meaning::Server)
        } else {
            interpret_mcp(speller, id)
        }
    }

    fn full_name(&self, server: &ServerName, tool: &str) -> String {
        prefix(&server.key) + &sanitized(tool, '_')
    }

    fn ids_for(&self, server: &ServerName, tool: &str) -> Vec<String> {
        vec![self.full_name(server, tool), ANY.into()]
    }

    fn fits(&self, _: Speller, id: &str, server: Option<&ServerName>, tool: &str) -> bool {
        if !words::is_rules(id) && !rules::is_pattern(id) {
            return false;
        }
        let name = server.map_or_else(|| tool.to_owned(), |server| self.full_name(server, tool));
        strength::of(id, &name) != Strength::Never
    }

    fn as_written(&self, _: Speller, ids: ToolSet) -> ToolSet {
        let (maps, names): (Vec<_>, Vec<_>) = ids.iter().partition(|id| id.is_rules());
        let start = match maps[..] {
            [] if ids.contains_word(ANY) => Some(Rules::only([])),
            [map] => Rules::parse(map),
            _ => None,
        };
        let Some(start) = start else { return ids };
        names.into_iter().fold(start, |rules, name| edits::allowing(rules, name)).ids()
    }

    fn rule_maps(&self) -> Option<&'static dyn RuleMaps> {
        Some(&Self)
    }

    fn is_delimited(&self) -> bool {
        false
    }

    fn is_server(&self, meant: &ServerName, other: &ServerName) -> bool {
        prefix(&meant.key) == prefix(&other.key)
    }

    fn whole_server(&self, _: Speller, server: &str) -> ToolId {
        (prefix(server) + ANY).into()
    }
}

impl RuntimeNames for OpenCode {
    /// Only a known tool counts, since any name with `_` could be one of its own.
    fn tools_called<'n>(
        &self,
        server: &'n KnownServer,
        name: &'n str,
    ) -> Vec<(NameMatch, &'n str)> {
        let Some(rest) = name.strip_prefix(&prefix(server.key)) else { return Vec::new() };
        server.tools_spelled(rest, false).map(|tool| (NameMatch::KeyAndTool, tool)).collect()
    }
}

/// What the names of a server's tools start with.
pub fn prefix(server: &str) -> String {
    format!("{}_", sanitized(server, '_'))
}

/// The other servers and the built-in keys that `wildcard`, meant for one server, also matches.
pub fn also_reached<'a>(speller: Speller<'a>, wildcard: &str) -> Vec<&'a str> {
    let own = wildcard.trim_end_matches('*');
    let is_below =
        |it: &&ServerName| prefix(&it.key).strip_prefix(own).is_some_and(|rest| !rest.is_empty());
    let servers = speller.servers.iter().filter(is_below).map(|it| &*it.key);
    let keys = CATALOGUE.tools().map(|tool| &*tool.name).chain(OTHER_KEYS);
    servers.chain(keys.filter(|key| key.starts_with(own))).collect()
}

/// Whether `name` is one of OpenCode's built-in permission keys.
fn is_taken(name: &str) -> bool {
    CATALOGUE.get(name).is_some() || OTHER_KEYS.contains(&name)
}

/// The server of a wildcard such as `db_*`, if it reaches nothing else.
fn whole_server<'a>(speller: Speller<'a>, id: &'a str) -> Option<ServerRef<'a>> {
    let written =
        id.strip_suffix("_*").filter(|it| !rules::is_pattern(it) && !words::is_rules(it))?;
    let configured = speller.servers.iter().find(|it| sanitized(&it.key, '_') == written);
    let is_part =
        configured.is_none() && speller.servers.iter().any(|it| id.starts_with(&prefix(&it.key)));
    (!is_part && also_reached(speller, id).is_empty())
        .then(|| ServerRef::new(&CATALOGUE, configured.map_or(written, |it| &it.key), configured))
}

fn reach<'a>(speller: Speller<'a>, id: &str) -> Reach<'a> {
    let gives = |tool: &str| strength::of(id, tool) != Strength::Never;
    // Without a roster, a pattern may reach a server if its text up to the wildcard fits the prefix.
    let samples = strength::samples([id].into_iter());
    let patterns: Vec<_> = samples.iter().filter(|it| gives(it) && !is_taken(it)).collect();
    let may_reach = |server: &&ServerName| {
        let prefix = prefix(&server.key);
        let is_sample = |it: &&String| it.starts_with(&prefix) && it.contains(ANYTHING);
        let is_wide = |it: &&String| {
            !words::is_rules(id)
                && it.split_once(ANYTHING).is_some_and(|(start, _)| prefix.starts_with(start))
        };
        gives(&(prefix.clone() + ANYTHING))
            || patterns.iter().any(|it| is_sample(it) || is_wide(it))
    };
    Reach {
        builtins: CATALOGUE.tools().filter(|tool| gives(&tool.name)).collect(),
        servers: speller.servers.iter().filter(may_reach).collect(),
        is_open: gives(ANYTHING),
    }
}

/// A server's own name may hold `_`, so the configured ones say where it ends.
fn interpret_mcp<'a>(speller: Speller<'a>, id: &'a str) -> Meaning<'a> {
    if sanitized(id, '_') != id {
        return Meaning::Nothing(Void::Unknown);
    }
    let fitting =
        speller.servers.iter().filter_map(|it| Some((it, id.strip_prefix(&prefix(&it.key))?)));
    if let Some((server, tool)) =
        fitting.filter(|(_, tool)| !tool.is_empty()).min_by_key(|(_, tool)| tool.len())
    {
        return Meaning::McpTool {
            server: ServerRef::new(&CATALOGUE, &server.key, Some(server)),
            tool,
        };
    }
    let is_foreign =
        id.starts_with("mcp__") || ALL.iter().any(|host| host.catalogue().get(id).is_some());
    match id.split_once('_').filter(|(server, tool)| !server.is_empty() && !tool.is_empty()) {
        Some((written, tool)) if !is_foreign => {
            Meaning::McpTool { server: ServerRef::new(&CATALOGUE, written, None), tool }
        }
        _ => Meaning::Nothing(Void::Unknown),
    }
}

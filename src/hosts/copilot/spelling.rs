//! How Copilot CLI names tools: its own aliases, some of VS Code's ids and `server/tool`, in any case.

use std::sync::LazyLock;

use super::Copilot;
use crate::frontmatter::Dialect;
use crate::hosts::spelling::{
    Catalogue, Meaning, ServerRef, Spelled, Speller, Spelling, Void, store_catalogue,
};
use crate::model::Leaf;

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::embedded(include_str!("builtins.json")));

impl Spelling for Copilot {
    fn dialect(&self) -> Dialect {
        Dialect::Copilot
    }

    fn catalogue(&self) -> &'static Catalogue {
        &CATALOGUE
    }

    fn shares_files(&self) -> bool {
        true
    }

    fn spell(&self, _speller: Speller, entry: &str) -> Spelled {
        if store_catalogue().get(entry).is_none() {
            return Spelled::Same;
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
            return Meaning::Nothing(if works { Void::OnlyInVsCode } else { Void::Removed(name) });
        }
        let find = |written: &'a str| {
            let configured = speller.servers.iter().find(|it| it.key.eq_ignore_ascii_case(written));
            ServerRef::new(&CATALOGUE, written, configured)
        };
        if let Some(server) = id.strip_suffix("/*").filter(|server| !server.contains('*')) {
            let is_set = speller.is_under_set(Leaf { server, tool: "*" });
            return if is_set {
                Meaning::Nothing(Void::Wildcard)
            } else {
                Meaning::Server(find(server))
            };
        }
        match Leaf::parse(id) {
            Some(leaf) if speller.is_under_set(leaf) => Meaning::Nothing(Void::Unknown),
            Some(leaf) if speller.is_from_extension(leaf) => Meaning::Nothing(Void::OnlyInVsCode),
            Some(leaf) => Meaning::McpTool { server: find(leaf.server), tool: leaf.tool },
            None if id.contains('/') && id.contains('*') => Meaning::Nothing(Void::Wildcard),
            None => Meaning::Nothing(Void::Unknown),
        }
    }

    fn grants_mcp(&self, _speller: Speller, id: &str, leaf: Leaf) -> bool {
        let is_pair = |(server, tool): (&str, &str)| {
            server.eq_ignore_ascii_case(leaf.server)
                && (tool == "*" || tool.eq_ignore_ascii_case(leaf.tool))
        };
        id == "*" || id.rsplit_once('/').is_some_and(is_pair)
    }
}

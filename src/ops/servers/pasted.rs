//! Evidence from text that shows names of tools, in any format and in any host's spelling.

use std::collections::BTreeMap;

use super::evidence::{EvidenceKind, ServerEvidence, Stores, stores};
use crate::fleet::{Context, Fleets};
use crate::hosts::runtime::{self, KnownServer};
use crate::mcp::pasted;
use crate::model::codes::reconcile::{NO_TOOLS, UNRESOLVED};
use crate::model::{Failure, Finding, Leaf, LeafSet, Roster, words};

impl ServerEvidence {
    pub fn pasted(context: &Context, text: &str) -> Result<Self, Failure> {
        let mut evidence = Self::in_text(&stores(&Fleets::load(context, &[]))?, None, text);
        if evidence.servers.is_empty() {
            evidence.notes.push(Finding::new(NO_TOOLS, "the text holds no server/tool ids"));
            return Err(evidence.notes.into());
        }
        Ok(evidence)
    }

    /// `expected` is a server that the text is said to be about.
    pub(super) fn in_text(stores: &Stores<'_>, expected: Option<&str>, text: &str) -> Self {
        let mut known = known_servers(stores);
        let unknown = expected.filter(|key| known.iter().all(|it| it.key != *key));
        known.extend(unknown.map(|key| KnownServer {
            key,
            plugin: None,
            title: None,
            tools: Vec::new(),
        }));
        let keys: Vec<_> = known.iter().map(|server| server.key).collect();
        let named: Vec<_> =
            stores.iter().flat_map(|(_, it)| it.leaves()).map(|leaf| leaf.server).collect();
        let mut leaves = pasted::leaves(text, &[&keys[..], &named].concat()).to_vec();

        let (mut evidence, mut unknown) = (Self::empty(EvidenceKind::Pasted), Vec::new());
        for name in pasted::runtime_names(text, &keys) {
            match &runtime::leaves(name, &known)[..] {
                [] => unknown.push(name),
                [leaf] => leaves.push(leaf.clone()),
                several => {
                    evidence.ambiguous.extend_from_slice(several);
                    let message =
                        format!("`{name}` could be any of {}", words::some_of(several, 5));
                    evidence.notes.push(Finding::new(UNRESOLVED, message));
                }
            }
        }
        if !unknown.is_empty() {
            let message = format!("no known server has {}", words::some_of(unknown, 20));
            evidence.notes.push(Finding::new(UNRESOLVED, message));
        }
        let leaves: LeafSet = leaves.into_iter().collect();
        let mut by_server = BTreeMap::<_, Vec<_>>::new();
        for leaf in leaves.iter().filter_map(Leaf::server_tool) {
            by_server.entry(leaf.server).or_default().push(leaf.tool);
        }
        for (server, tools) in by_server {
            evidence.add(Roster::named(server, tools), Vec::new());
        }
        evidence
    }
}

/// The fleets' MCP servers, with the servers and tools that only records name.
fn known_servers<'a>(stores: &'a Stores<'a>) -> Vec<KnownServer<'a>> {
    let mut all = BTreeMap::new();
    for (fleet, references) in stores {
        let mut keys = references.servers();
        keys.extend(fleet.servers().all.iter().map(|server| &*server.name));
        let mut of_fleet: BTreeMap<_, _> =
            fleet.known_servers(None).into_iter().map(|known| (known.key, known)).collect();
        for key in keys {
            let bare = || KnownServer { key, plugin: None, title: None, tools: Vec::new() };
            let own = of_fleet.remove(key).unwrap_or_else(bare);
            let known = all.entry(key).or_insert_with(|| KnownServer { tools: Vec::new(), ..own });
            let named = references.leaves().filter(|leaf| leaf.server == key);
            known.tools.extend(named.map(|leaf| leaf.tool).chain(own.tools));
            known.tools.sort_unstable();
            known.tools.dedup();
        }
    }
    all.into_values().collect()
}

//! The names by which the tools of a fleet can be asked for, and the leaves that each stands for.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rayon::prelude::*;

use super::holdings::{Holdings, UNNAMED};
use crate::fleet::{self, Agent, Fleet};
use crate::hosts::runtime::KnownServer;
use crate::hosts::spelling::store_catalogue;
use crate::hosts::{self, Host, ServerName, Speller};
use crate::model::{Leaf, LeafSet, ServerTool, ToolId, Tools};

#[derive(Default)]
pub struct Glossary {
    /// Each MCP tool, in every host's spelling.
    tools: BTreeMap<String, BTreeSet<Leaf>>,
    /// Whole servers, groups, and whatever else a file lists.
    others: BTreeMap<String, BTreeSet<Leaf>>,
    /// What some host puts before the name of a tool, with the servers that it means.
    pub prefixes: BTreeMap<String, BTreeSet<String>>,
}

impl Glossary {
    pub fn of(fleets: &[Fleet]) -> Self {
        let entries = entries(fleets);
        let mut leaves: BTreeSet<Leaf> = entries.values().flatten().cloned().collect();
        let mut servers: BTreeMap<String, Vec<ServerName>> = BTreeMap::new();
        for fleet in fleets {
            leaves.extend(held_by_anyone(fleet));
            let known = fleet.known_servers(None);
            leaves.extend(known.iter().flat_map(KnownServer::leaves).map(ServerTool::leaf));
            leaves.extend(known.iter().map(|server| rest_of(server.key)));
            for server in fleet.servers().all.iter().filter(|it| it.plugin.is_some()) {
                servers.entry(server.name.clone()).or_default().push(server.server_name());
            }
        }
        leaves.extend(store_catalogue().tools().map(|tool| tool.leaf()));

        let mut glossary = Self::default();
        let mut by_server: BTreeMap<&str, Vec<&Leaf>> = BTreeMap::new();
        for leaf in &leaves {
            match leaf.rsplit_once('/') {
                Some((set, _)) if store_catalogue().get(leaf).is_some() => {
                    add(&mut glossary.others, format!("{set}/*"), [leaf.clone()]);
                }
                Some((server, tool)) if tool == "*" || leaf.server_tool().is_some() => {
                    by_server.entry(server).or_default().push(leaf);
                }
                _ => add(&mut glossary.others, leaf.to_string(), [leaf.clone()]),
            }
        }
        for (key, own) in by_server {
            let mut names = servers.remove(key).unwrap_or_default();
            names.push(ServerName::of(key));
            glossary.add_server(key, &names, &own);
        }
        for groups in fleets.iter().map(|fleet| fleet.store.groups()) {
            for group in groups.iter() {
                let members = groups.tools_of(&group.name).into_iter().flatten().cloned();
                add(&mut glossary.others, group.name.to_string(), members);
            }
        }
        // An entry that its own host cannot read may still be another's name for a server's tool.
        for (id, mut given) in entries {
            if !glossary.has_tool(&id) {
                given.extend(glossary.by_prefix(&id).iter().flatten().cloned());
            }
            if !given.is_empty() {
                add(&mut glossary.others, id.to_string(), given);
            }
        }
        glossary
    }

    /// `names` are the forms that the server has as one of a config and of a plugin.
    fn add_server(&mut self, key: &str, names: &[ServerName], leaves: &[&Leaf]) {
        let ids_of = |tool: &str| -> BTreeSet<String> {
            let by_hosts = hosts::ALL.iter().flat_map(|&host| {
                names.iter().flat_map(move |server| spellings(host, server, tool))
            });
            by_hosts.chain([format!("{key}/{tool}"), tool.to_owned()]).collect()
        };
        let of_any_tool = ids_of(UNNAMED);
        for leaf in leaves {
            let Some(ServerTool { tool, .. }) = leaf.server_tool() else { continue };
            let own = ids_of(tool).into_iter().filter(|id| !of_any_tool.contains(id));
            for id in own.chain([tool.to_owned()]) {
                add(&mut self.tools, id, [(*leaf).clone()]);
            }
        }
        let stranger = ServerName::of(UNNAMED);
        let of_any_server: Vec<_> =
            hosts::ALL.iter().flat_map(|host| host.ids_for(&stranger, UNNAMED)).collect();
        let ids = of_any_tool.into_iter().filter(|id| !of_any_server.contains(id));
        let wildcards = hosts::ALL.iter().map(|&host| {
            host.whole_server(Speller { host, servers: names, own_plugin: None }, key).to_string()
        });
        for id in ids.chain(wildcards).chain([key.to_owned(), rest_of(key).to_string()]) {
            if let Some(prefix) = id.strip_suffix(UNNAMED) {
                self.prefixes.entry(prefix.to_owned()).or_default().insert(key.to_owned());
            } else if !id.contains(UNNAMED) {
                add(&mut self.others, id, leaves.iter().copied().cloned().chain([rest_of(key)]));
            }
        }
    }

    /// What `name` stands for to the agents that `fleet` has in `host`, if it is one of these names.
    pub fn leaves(&self, fleet: &Fleet, host: &dyn Host, name: &str) -> Option<LeafSet> {
        let listed = |leaves: &BTreeSet<Leaf>| leaves.iter().cloned().collect::<LeafSet>();
        (fleet::own_builtins(Some(host), name).map(LeafSet::from_iter))
            .or_else(|| self.tools.get(name).map(listed))
            .or_else(|| fleet::foreign_builtins(name).map(LeafSet::from_iter))
            .or_else(|| fleet.store.groups().tools_of(name).cloned())
            .or_else(|| self.others.get(name).map(listed))
    }

    /// With the built-ins of every host.
    pub fn names(&self) -> BTreeSet<&str> {
        let builtins = hosts::ALL.iter().flat_map(|host| host.catalogue().names());
        let own = self.tools.keys().chain(self.others.keys()).map(String::as_str);
        own.chain(builtins.map(|name| name.text)).collect()
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tools.contains_key(name)
    }

    /// The tool of a known server that `name` spells, though nothing names that tool.
    pub fn by_prefix(&self, name: &str) -> Option<LeafSet> {
        let readings = (self.prefixes.iter())
            .filter_map(|(prefix, servers)| Some((name.strip_prefix(prefix)?, servers)));
        let (tool, servers) = readings.min_by_key(|(tool, _)| tool.len())?;
        let is_tool = !tool.is_empty() && !tool.contains(['/', '*']);
        is_tool.then(|| servers.iter().map(|server| ServerTool { server, tool }.leaf()).collect())
    }
}

/// The ids by which `host` gives one tool of `server`, wildcards included.
pub fn spellings(host: &dyn Host, server: &ServerName, tool: &str) -> Vec<String> {
    let mut ids = host.ids_for(server, tool);
    ids.push(host.full_name(server, tool));
    ids
}

/// How the tools of `server` that nobody has listed are shown.
fn rest_of(server: &str) -> Leaf {
    format!("{server}/*").into()
}

fn add(
    names: &mut BTreeMap<String, BTreeSet<Leaf>>,
    name: String,
    leaves: impl IntoIterator<Item = Leaf>,
) {
    names.entry(name).or_default().extend(leaves);
}

fn held_by_anyone(fleet: &Fleet) -> BTreeSet<Leaf> {
    let held = |agent| {
        let Holdings { held, held_elsewhere, .. } = Holdings::of(fleet, agent);
        held.into_iter().chain(held_elsewhere).map(|it| it.tool)
    };
    let gather = |mut leaves: BTreeSet<Leaf>, agent| {
        leaves.extend(held(agent));
        leaves
    };
    let agents = fleet.agents.par_iter().filter(|agent| agent.in_view);
    agents.fold(BTreeSet::new, gather).flatten_iter().collect()
}

/// Each entry of any file, with what it gives there.
fn entries(fleets: &[Fleet]) -> BTreeMap<ToolId, BTreeSet<Leaf>> {
    let mut entries: BTreeMap<ToolId, BTreeSet<Leaf>> = BTreeMap::new();
    let mut seen = HashSet::new();
    for fleet in fleets {
        for agent in fleet.in_view() {
            let viewpoint = agent.speller().viewpoint();
            for id in listed(agent).filter(|&id| seen.insert((viewpoint, id))) {
                let given = fleet.covered_by(agent, id).into_iter().map(|held| held.tool);
                entries.entry(id.clone()).or_default().extend(given);
            }
        }
    }
    entries
}

fn listed(agent: &Agent) -> impl Iterator<Item = &ToolId> {
    agent.tools().and_then(Tools::listed).into_iter().flatten().filter(|id| !id.is_rules())
}

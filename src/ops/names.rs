//! The names that a command line can use, for completion. A broken store only has fewer.

use std::collections::BTreeMap;

use crate::fleet::{Context, Fleet, Fleets};
use crate::hosts::runtime::KnownServer;
use crate::hosts::spelling::store_catalogue;
use crate::model::{Group, Leaf, codes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Agent,
    /// The pattern for all agents of a plugin.
    Plugin,
    Group,
    AllowList,
    Server,
    Tool,
    Code,
}

/// Each with a few words about it, if there are any.
pub fn of(context: &Context, kinds: &[Kind]) -> BTreeMap<String, Option<String>> {
    let mut names = BTreeMap::new();
    for on_disk in Fleets::load(context, &[]).all() {
        // The first write makes a store from the template, so its groups serve already.
        let completed = on_disk.completed();
        let fleet = completed.as_ref().unwrap_or(on_disk);
        names.extend(kinds.iter().flat_map(|&kind| in_fleet(fleet, kind)));
    }
    names
}

fn in_fleet(fleet: &Fleet, kind: Kind) -> Vec<(String, Option<String>)> {
    let group = |group: &Group| (group.name.to_string(), group.description.clone());
    let groups = fleet.store.groups();
    match kind {
        Kind::Agent => {
            let name_of = fleet.namer();
            fleet.in_view().map(|it| (name_of(it), Some(it.host.title().to_owned()))).collect()
        }
        Kind::Plugin => {
            let plugins = fleet.in_view().filter_map(|agent| agent.plugin.as_ref());
            plugins
                .map(|it| (format!("{}:*", it.name), Some("All its agents".to_owned())))
                .collect()
        }
        Kind::Group => groups.assignable().map(group).collect(),
        Kind::AllowList => groups.iter().filter(|it| it.is_allow_list()).map(group).collect(),
        Kind::Server => {
            let configured = fleet.servers().all.iter().map(|server| server.name.clone());
            let recorded = fleet.store.rosters.iter().map(|roster| roster.server.clone());
            configured.chain(recorded).map(|name| (name, None)).collect()
        }
        Kind::Tool => {
            let servers = fleet.known_servers(None);
            let served = servers.iter().flat_map(KnownServer::leaves).map(|tool| tool.leaf());
            let tool =
                |leaf: Leaf| (leaf.to_string(), fleet.tier_of_leaf(&leaf).map(|it| it.to_string()));
            store_catalogue().tools().map(|it| it.leaf()).chain(served).map(tool).collect()
        }
        Kind::Code => codes::all().map(|code| (code.id.to_owned(), None)).collect(),
    }
}

//! The program without a command: where things stand.

use std::collections::BTreeSet;

use super::check::{self, Check};
use crate::fleet::{Context, Fleet};
use crate::model::Finding;

pub enum Overview {
    NoStore {
        agents: usize,
        unchecked: Vec<Finding>,
    },
    Managed {
        check: Check,
        unchecked: Vec<Finding>,
        /// Configured MCP servers that have no roster, and no tool in a group.
        new_servers: BTreeSet<String>,
    },
}

pub fn run(context: &Context) -> Overview {
    let fleet = Fleet::load(context);
    let unchecked = fleet.all_unchecked();
    if !fleet.store.exists() {
        return Overview::NoStore { agents: fleet.in_view().count(), unchecked };
    }
    Overview::Managed { new_servers: new_servers(&fleet), check: check::of(&fleet, &[]), unchecked }
}

fn new_servers(fleet: &Fleet) -> BTreeSet<String> {
    let members = fleet.store.groups().iter().flat_map(|group| &group.members);
    let grouped: BTreeSet<_> =
        members.filter_map(|member| Some(member.rsplit_once('/')?.0)).collect();
    (fleet.servers().all.iter())
        .filter(|server| server.enabled && !server.shadowed)
        .map(|server| server.name.clone())
        .filter(|name| !grouped.contains(name.as_str()) && fleet.store.rosters.get(name).is_none())
        .collect()
}

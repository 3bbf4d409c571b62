//! The program without a command: where things stand.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::check::{self, Check};
use crate::fleet::{Context, Fleet, Fleets};
use crate::model::Finding;

pub enum Overview {
    NoStore {
        agents: usize,
        unchecked: Vec<Finding>,
    },
    Managed {
        stores: Vec<PathBuf>,
        check: Box<Check>,
        unchecked: Vec<Finding>,
        /// Configured MCP servers that have no roster, and no tool in a group.
        new_servers: BTreeSet<String>,
    },
}

pub fn run(context: &Context) -> Overview {
    let fleets = Fleets::load(context, &[]);
    let unchecked = fleets.findings(Fleet::all_unchecked);
    let stored: Vec<_> = fleets.all().iter().filter(|it| it.store.exists()).collect();
    let Some(new_servers) =
        stored.iter().map(|it| new_servers(it)).reduce(|own, other| &own & &other)
    else {
        return Overview::NoStore { agents: fleets.first().in_view().count(), unchecked };
    };
    let stores = stored.iter().map(|it| it.context().layout.dir.clone()).collect();
    let check = check::of(context, &fleets, &[], check::Scope::Everything).into();
    Overview::Managed { stores, check, unchecked, new_servers }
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

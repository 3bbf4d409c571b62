//! The program without a command: where things stand.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::check::{self, Check};
use super::doctor::{self, Diagnosis, StageSet};
use crate::fleet::{Context, Fleet};
use crate::model::Finding;

pub struct Overview {
    pub diagnosis: Diagnosis,
    pub unchecked: Vec<Finding>,
    /// `None` without a store.
    pub managed: Option<Managed>,
}

pub struct Managed {
    pub stores: Vec<PathBuf>,
    pub check: Check,
    /// How many agents have `unrestricted: true`.
    pub unrestricted: usize,
    /// Configured MCP servers that have no roster, and no tool in a group.
    pub new_servers: BTreeSet<String>,
}

pub fn run(context: &Context) -> Overview {
    let diagnosis = doctor::run(context, StageSet::Everything);
    let fleets = &diagnosis.fleets;
    let stored: Vec<_> = fleets.all().iter().filter(|it| it.store.exists()).collect();
    let records = stored.iter().flat_map(|it| it.in_view()).filter_map(|it| it.assignment.as_ref());
    let new_servers = stored.iter().map(|it| new_servers(it)).reduce(|own, other| &own & &other);
    let managed = new_servers.map(|new_servers| Managed {
        stores: stored.iter().map(|it| it.context().layout.dir.clone()).collect(),
        check: check::of(context, fleets, &[], check::CheckScope::Everything),
        unrestricted: records.filter(|record| record.unrestricted).count(),
        new_servers,
    });
    Overview { unchecked: fleets.findings(Fleet::all_unchecked), managed, diagnosis }
}

impl Overview {
    pub fn found(&self) -> usize {
        self.diagnosis.fleets.first().in_view().count()
    }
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

//! Which roster applies to which server.

use std::path::PathBuf;
use std::ptr;
use std::sync::Arc;

use super::{Agent, Context, Fleet, Project};
use crate::hosts::access::{Dropped, Knowledge, ToolListing};
use crate::hosts::{Host, HostId, Server};
use crate::mcp::probe::Probed;
use crate::model::{Memo, Roster};
use crate::store::Store;

/// Servers, each with the result of probing it.
pub type Probes = Vec<(Server, Probed)>;

/// By the host, the address of the roster, and the file and line of the entry.
pub(super) type DroppedTools = Memo<(HostId, usize, PathBuf, usize), Arc<Dropped>>;

impl Fleet {
    /// The fleet with what `servers` list now, if the command line asks for them to be started.
    pub fn probed<'s>(
        &self,
        context: &Context,
        servers: impl Iterator<Item = &'s Server>,
    ) -> Option<Self> {
        let prober = context.prober.as_ref()?;
        let mut distinct: Vec<&Server> = Vec::new();
        for server in servers.filter(|it| it.works()) {
            if !distinct.iter().any(|other| other.starts_like(server)) {
                distinct.push(server);
            }
        }
        let results = prober.probe(&context.machine, &distinct);
        let mut store = Store::clone(&self.store);
        // In reverse, so that of namesakes the first gives the names by which tools are looked up.
        results
            .iter()
            .flatten()
            .rev()
            .for_each(|listing| store.rosters.set(listing.roster.clone()));
        Some(Self {
            probes: distinct.into_iter().cloned().zip(results).collect(),
            ..self.with_store(store)
        })
    }

    /// The recorded roster of the server that `agent` gets under `key`.
    pub fn roster_for(&self, agent: &Agent, key: &str) -> Option<&Roster> {
        self.store.rosters.get(key).filter(|roster| self.speaks_for(roster, agent))
    }

    /// Whether the server that `agent` gets under the roster's name is the one that it came from.
    pub fn speaks_for(&self, roster: &Roster, agent: &Agent) -> bool {
        match agent.own_servers().iter().find(|own| own.enabled && own.name == roster.server) {
            Some(own) => is_of(roster, own, &agent.project),
            None => speaks_in(roster, &agent.project, agent.host),
        }
    }
}

/// Whether `roster` applies to the server of its name in `host`. If none is configured it does,
/// unless the name means a server that the host ships.
pub(super) fn speaks_in(roster: &Roster, project: &Project, host: &'static dyn Host) -> bool {
    let meant = host.server_meant(project.speller(host, None), &roster.server);
    let mut servers =
        project.servers.of(host).filter(|it| host.is_server(&meant, &it.server_name())).peekable();
    if servers.peek().is_some() {
        return servers.any(|server| is_of(roster, server, project));
    }
    let is_configured =
        || roster.source.is_some() || project.servers.all.iter().any(|it| it.name == roster.server);
    !(host.catalogue().shipped_servers.contains(&meant.key) && is_configured())
}

/// Whether `roster` came from `server`. One without a source matches unless another server of that
/// name has a different definition.
fn is_of(roster: &Roster, server: &Server, project: &Project) -> bool {
    match &roster.source {
        Some(source) => server.is_source(source, &project.machine),
        None => {
            let mut namesakes = project
                .servers
                .all
                .iter()
                .filter(|it| it.name == server.name && it.works() && !it.shadowed);
            namesakes.all(|other| other.runs_the_same_as(server))
        }
    }
}

impl Knowledge for Fleet {
    fn listing(&self, server: &Server) -> ToolListing<'_> {
        let (roster, is_live) =
            match self.probes.iter().find(|(probed, _)| probed.starts_like(server)) {
                Some((_, Ok(listing))) => (&listing.roster, true),
                Some((_, Err(failure))) => return ToolListing::Failed(failure.finding(server)),
                None => match self.store.rosters.get(&server.name) {
                    Some(roster) if is_of(roster, server, &self.snapshot.workspace) => {
                        (roster, false)
                    }
                    _ => return ToolListing::Unknown,
                },
            };
        let key =
            (server.host.id(), ptr::from_ref(roster).addr(), server.path.clone(), server.line);
        let dropped = self.dropped.get_or(key, || Arc::new(server.host.drops(server, roster)));
        ToolListing::Known { roster, dropped, is_live }
    }

    fn vouches_for(&self, name: &str) -> bool {
        self.store.groups().allows(name)
    }
}

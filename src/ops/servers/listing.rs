//! Evidence from live servers, or from a host's cache of their tools.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use super::evidence::{EvidenceKind, ServerEvidence, stores};
use crate::fleet::{Agent, Context, Fleet, Fleets, redactor_for};
use crate::hosts::servers::CachedList;
use crate::hosts::{self, Host, Server};
use crate::mcp::probe::Prober;
use crate::mcp::saved;
use crate::model::codes::config::IGNORED;
use crate::model::codes::grant::WITHHELD;
use crate::model::codes::mcp::UNKNOWN_SERVER;
use crate::model::codes::roster::{CACHE_OUTDATED, CACHED, NOT_CACHED};
use crate::model::{Failure, Finding, Roster, State, words};

/// Which servers to list.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Named(&'a [String]),
    /// Those that a store names or has a roster of.
    InStore,
    All,
}

impl ServerEvidence {
    /// Asks the servers, as `host` defines them.
    pub fn live(
        context: &Context,
        prober: &Prober,
        wanted: Wanted<'_>,
        host: Option<&'static dyn Host>,
    ) -> Result<Self, Failure> {
        let fleets = Fleets::load(context, &[]);
        let fleet = fleets.first();
        let own: Vec<_> = fleet.agents.iter().flat_map(Agent::own_servers).collect();
        let is_usable =
            |it: &&Server| it.enabled || (it.is_passed_over && !matches!(wanted, Wanted::All));
        let usable = fleet.servers().all.iter().chain(&own).filter(is_usable);
        let configured = usable
            .filter(|it| host.is_none_or(|host| host == it.host))
            .map(|it| &*it.name)
            .collect();
        let (mut evidence, names) =
            Self::choosing(&fleets, wanted, &configured, State::Unavailable)?;
        // A server may be missing only because its config could not be read.
        if !evidence.servers.is_empty() || matches!(wanted, Wanted::All) {
            evidence.notes.extend(fleet.servers().findings.iter().cloned().map(Finding::demoted));
        }
        if names.is_empty() && matches!(wanted, Wanted::All) {
            let fault = Finding::new(UNKNOWN_SERVER, "no host has an MCP server here");
            evidence
                .failures
                .push(fault.with_remedy("configure one, or give a saved list with `--roster`"));
        }

        let mut servers = Vec::new();
        for name in names {
            match fleet.server_named(context, name, host) {
                Ok(server) => servers.push(server),
                Err(cause)
                    if cause.code == UNKNOWN_SERVER && matches!(wanted, Wanted::Named(_)) =>
                {
                    return Err(cause.into());
                }
                Err(cause) => evidence.fail(name, cause),
            }
        }
        let servers: Vec<_> = servers.iter().collect();
        for (server, probed) in servers.iter().zip(prober.probe(&context.machine, &servers)) {
            match probed {
                Ok(listing) => evidence.add(listing.roster, listing.notes),
                Err(failure) => evidence.fail(&server.name, failure.finding(server)),
            }
            if matches!(wanted, Wanted::Named(_)) {
                evidence.notes.extend(passed_over(server));
            }
        }
        Ok(evidence)
    }

    /// Reads the hosts' caches, and starts nothing.
    pub fn cached(context: &Context, wanted: Wanted<'_>) -> Result<Self, Failure> {
        let fleets = Fleets::load(context, &[]);
        let (fleet, mut faults) = (fleets.first(), Vec::new());
        let mut lists = BTreeMap::new();
        for &host in hosts::ALL {
            for list in host.cached_lists(&context.machine, fleet.servers(), &mut faults) {
                lists.entry(list.server.clone()).or_insert((host, list));
            }
        }
        let cached = lists.keys().map(String::as_str).collect();
        let (mut evidence, names) = Self::choosing(&fleets, wanted, &cached, State::Unknown)?;
        evidence.notes.extend(faults);
        if lists.is_empty() && matches!(wanted, Wanted::All) {
            evidence
                .failures
                .push(Finding::new(NOT_CACHED, "no host has kept a list of tools here"));
        }
        for name in names {
            let is_label = |key: &&String| key.eq_ignore_ascii_case(&name.replace(' ', "-"));
            match lists.get(name).or_else(|| lists.get(lists.keys().find(is_label)?)) {
                Some((host, list)) => evidence.add_cached(fleet, *host, list),
                None => {
                    let others = if cached.is_empty() {
                        "none".to_owned()
                    } else {
                        words::some_of(&cached, 8)
                    };
                    let message =
                        format!("no host has kept the tools of `{name}`; the caches have {others}");
                    let fault = Finding::new(NOT_CACHED, message).named(name);
                    evidence.fail(name, fault.suggesting(name, cached.iter().copied()));
                }
            }
        }
        Ok(evidence)
    }

    /// The names to list, of those that are `available`. A store's other servers are in state `absent`.
    fn choosing<'a>(
        fleets: &Fleets,
        wanted: Wanted<'a>,
        available: &BTreeSet<&'a str>,
        absent: State,
    ) -> Result<(Self, BTreeSet<&'a str>), Failure> {
        let stores = stores(fleets)?;
        let mut evidence = Self::empty(EvidenceKind::Listed);
        evidence.ignores_others = !matches!(wanted, Wanted::InStore);
        let mut names = BTreeSet::new();
        match wanted {
            Wanted::Named(named) => names.extend(named.iter().map(String::as_str)),
            Wanted::All => names.clone_from(available),
            Wanted::InStore => {
                for (_, references) in &stores {
                    for name in references.servers() {
                        match references.server_meant(name, available.iter().copied()) {
                            Some(name) => _ = names.insert(name),
                            None => _ = evidence.servers.insert(name.to_owned(), Err(absent)),
                        }
                    }
                }
                evidence.left_out = available.difference(&names).map(|&it| it.to_owned()).collect();
            }
        }
        Ok((evidence, names))
    }

    fn add_cached(&mut self, fleet: &Fleet, host: &'static dyn Host, list: &CachedList) {
        let (machine, name) = (&fleet.context().machine, &list.server);
        let redactor = redactor_for(machine, []);
        let (tools, notes) = saved::tools(list.tools.clone(), &redactor);
        let title = list.title.as_ref().map(|title| redactor.evident(title).into_owned());
        let source =
            fleet.servers().of(host).find(|it| it.name == *name).map(|it| it.source(machine));
        let message = format!(
            "the tools of `{name}` are from {}'s cache, and at least {} old",
            host.title(),
            age(list.written)
        );
        let notes = notes.into_iter().chain([Finding::new(CACHED, message)]);
        let notes = notes.map(|note| note.named(name).in_file(&list.path)).collect();
        let roster = Roster { source, ..Roster::listed(name, title, tools) };
        if is_outdated(fleet, &roster, list.written) {
            let message = format!(
                "the cache of `{name}` is older than its recorded roster, and lacks tools of that"
            );
            return self
                .fail(name, Finding::new(CACHE_OUTDATED, message).named(name).in_file(&list.path));
        }
        self.add(roster, notes);
    }
}

/// Whether the cache is older than the recorded roster and lacks some of its tools.
fn is_outdated(fleet: &Fleet, cached: &Roster, written: SystemTime) -> bool {
    let file = fleet.context().layout.roster(&cached.server);
    let is_older =
        file.metadata().and_then(|it| it.modified()).is_ok_and(|recorded| written < recorded);
    let recorded = fleet.store.rosters.get(&cached.server);
    is_older
        && recorded.is_some_and(|it| it.tools.iter().any(|tool| cached.tool(&tool.name).is_none()))
}

/// A note for a server that we can list, but that its host does not load.
fn passed_over(server: &Server) -> Option<Finding> {
    let cause = server.obstacle().filter(|_| server.is_passed_over)?;
    Some(cause.finding(if cause.kind == IGNORED.id { IGNORED } else { WITHHELD }, ""))
}

fn age(since: SystemTime) -> String {
    let seconds = since.elapsed().unwrap_or_default().as_secs() as usize;
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= *length).unwrap_or((1, "second"));
    words::count(seconds / length, unit)
}

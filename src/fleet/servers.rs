//! The MCP servers of all hosts and agents, seen as one list.

use std::collections::BTreeMap;

use super::{Agent, Context, Fleet};
use crate::hosts::{Host, HostId, Server};
use crate::model::Finding;
use crate::model::codes::mcp::{AMBIGUOUS_SERVER, UNKNOWN_SERVER};
use crate::model::words::{count, join, some_of};

impl Fleet {
    /// The one server that the user means by `name`. It may be one that its host has switched off.
    pub fn server_named(
        &self,
        context: &Context,
        name: &str,
        host: Option<&'static dyn Host>,
    ) -> Result<Server, Finding> {
        let all = self.entries();
        let is_meant = |it: &&Server| {
            (it.name == name || it.host.server_key(it) == name)
                && host.is_none_or(|host| host == it.host)
        };
        let mut entries: Vec<&Server> = all.iter().filter(is_meant).collect();
        // An agent's own server ranks last, since no flag could choose between it and its host's.
        let rank = |it: &Server| (!it.enabled, !it.faults.is_empty(), self.is_defined_by_agent(it));
        let best = entries.iter().map(|it| rank(it)).min();
        entries.retain(|it| Some(rank(it)) == best);
        match distinct(entries.iter().copied())[..] {
            [] => Err(self.unknown(name, &all)),
            [server] => server.faults.first().cloned().map_or_else(|| Ok(server.clone()), Err),
            ref several => Err(ambiguous(context, name, several, &entries)),
        }
    }

    /// The servers that a host would start, by name, and each definition once.
    pub fn distinct_servers(&self) -> Vec<Server> {
        let all = self.entries();
        let usable = all.iter().filter(|it| it.enabled && it.faults.is_empty());
        distinct(usable).into_iter().cloned().collect()
    }

    /// Every entry that is not shadowed: the hosts', then the agents' own.
    fn entries(&self) -> Vec<Server> {
        let configured = self.servers().all.iter().filter(|it| !it.shadowed).cloned();
        configured.chain(self.on_this_machine().flat_map(Agent::own_servers)).collect()
    }

    fn is_defined_by_agent(&self, server: &Server) -> bool {
        !self.servers().all.iter().any(|it| it.path == server.path)
    }

    fn unknown(&self, name: &str, all: &[Server]) -> Finding {
        let finding = |message| Finding::new(UNKNOWN_SERVER, message).named(name);
        if let Some(other) = all.iter().find(|it| it.name == name) {
            let (title, id) = (other.host.title(), other.host.id());
            return finding(format!("`{name}` is a server of {title}, not of this host"))
                .with_remedy(format!("pass `--host {id}`, or no `--host`"));
        }
        // The entry may well be in a file that could not be read.
        if let Some(fault) = self.servers().findings.first() {
            let message = format!("found no MCP server `{name}`; here, {}", fault.message);
            let (path, line, remedy) = (fault.path.clone(), fault.line, fault.remedy.clone());
            return Finding { path, line, remedy, ..finding(message) };
        }
        let mut names: Vec<&str> = all.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let known = if names.is_empty() { "none".to_owned() } else { some_of(&names, 8) };
        finding(format!("no MCP server is named `{name}`; the hosts have {known}"))
            .suggesting(name, names)
    }
}

/// One entry for each definition. Of equal ones, keeps the one whose host ignores the fewest parts.
fn distinct<'a>(entries: impl Iterator<Item = &'a Server>) -> Vec<&'a Server> {
    let mut by_name: BTreeMap<&str, Vec<&Server>> = BTreeMap::new();
    for entry in entries {
        let kept = by_name.entry(&entry.name).or_default();
        match kept.iter_mut().find(|it| it.is_same_as(entry)) {
            Some(same) if entry.parts_ignored() < same.parts_ignored() => *same = entry,
            Some(_) => {}
            None => kept.push(entry),
        }
    }
    by_name.into_values().flatten().collect()
}

fn ambiguous(context: &Context, name: &str, servers: &[&Server], entries: &[&Server]) -> Finding {
    let hosts_of = |server: &Server| {
        let same = entries.iter().filter(|it| it.is_same_as(server));
        let mut hosts: Vec<HostId> = same.map(|it| it.host.id()).collect();
        hosts.dedup();
        hosts
    };
    let places = servers.iter().map(|it| {
        format!("{}:{} ({})", context.machine.show(&it.path), it.line, join(hosts_of(it)))
    });
    let message = format!("`{name}` has {}: {}", count(servers.len(), "definition"), join(places));
    let finding = Finding::new(AMBIGUOUS_SERVER, message).named(name);
    let hosts: Vec<HostId> = servers.iter().flat_map(|it| hosts_of(it)).collect();
    let has_one = |host: &&HostId| hosts.iter().filter(|other| other == host).count() == 1;
    let flags: Vec<_> = hosts.iter().filter(has_one).map(|it| format!("`--host {it}`")).collect();
    if flags.is_empty() {
        return finding.with_remedy("rename one of them, or pass a saved list with `--roster`");
    }
    finding.with_remedy(format!("choose with {}", flags.join(" or ")))
}

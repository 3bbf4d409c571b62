//! Session logs, with their names resolved to the fleet's agents and to leaves.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::{Mutex, PoisonError};

use super::names::Names;
use super::reading::LogBatch;
use crate::fleet::{Agent, Context, Fleet};
use crate::hosts;
use crate::model::{Leaf, ServerTool};
use crate::sessions::{Calls, Digest, Extent, ServerStatus};

pub struct LogEvidence<'a> {
    pub(super) fleet: &'a Fleet,
    /// Newest first.
    pub(super) sessions: Vec<Session<'a>>,
    leaves: Mutex<HashMap<CalledName<'a>, Vec<Leaf>>>,
}

/// The id of the calling agent, if it is known, and the tool as the log names it.
type CalledName<'a> = (Option<&'a str>, String);

/// One log, and the agents that its agent names resolve to.
pub(super) struct Session<'a> {
    pub digest: Digest,
    agents: HashMap<String, &'a Agent>,
}

/// The calls of one tool in one log.
pub struct Used<'e> {
    /// Several if its name could be any of them, and none if it is unknown.
    pub leaves: Vec<Leaf>,
    pub calls: &'e Calls,
    pub log: &'e Path,
}

/// Something in a log that bears on whether a tool works.
pub struct Sighting<'a> {
    pub seen: Seen,
    /// The caller, if it is one of the fleet's.
    pub agent: Option<&'a Agent>,
    /// The host that wrote the log.
    pub host: Option<&'static dyn hosts::Host>,
    pub log: PathBuf,
    pub line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    /// A call of it succeeded.
    Called,
    Offered,
    /// It was called without having been offered.
    Refused,
    Server(ServerStatus),
}

impl<'a> LogEvidence<'a> {
    /// From a bounded part of the newest logs.
    pub fn recent(context: &Context, fleet: &'a Fleet) -> Self {
        Self::of(context, fleet, LogBatch::recent(context, fleet).digests)
    }

    /// From every log that can be read, to its end.
    pub fn all(context: &Context, fleet: &'a Fleet) -> Self {
        let logs = hosts::logs::find(&context.machine);
        let whole = logs.iter().map(|log| (&*log.path, Extent::Whole));
        Self::of(context, fleet, LogBatch::of(fleet, whole.collect()).digests)
    }

    /// `digests` come newest first.
    pub fn of(context: &Context, fleet: &'a Fleet, digests: Vec<Digest>) -> Self {
        let mut names = HashMap::new();
        let session = |digest: Digest| {
            let mut agents = HashMap::new();
            if let Some(host) =
                hosts::logs::host_of(digest.format).filter(|_| !digest.agents.is_empty())
            {
                let names = names
                    .entry(host.id())
                    .or_insert_with(|| Names::of(&context.machine, fleet, host));
                agents.extend(digest.agents.iter().filter_map(|name| {
                    Some((name.clone(), names.agent(name, digest.cwd.as_deref())?))
                }));
            }
            Session { digest, agents }
        };
        Self {
            fleet,
            sessions: digests.into_iter().map(session).collect(),
            leaves: Mutex::default(),
        }
    }

    pub fn logs(&self) -> usize {
        self.sessions.len()
    }

    /// The calls that this very agent made, newest log first.
    pub fn usage(&self, agent: &Agent) -> Vec<Used<'_>> {
        let is_meant = |other: &Agent| ptr::eq(other, agent);
        let logs = self.sessions.iter().filter(|it| it.saw(agent));
        let calls = logs.flat_map(|session| {
            let own = session.digest.calls.iter();
            own.filter(move |calls| session.caller(calls).is_some_and(is_meant)).map(move |calls| {
                Used { leaves: self.leaves(session, calls), calls, log: &session.digest.path }
            })
        });
        calls.collect()
    }

    /// The events about `leaf`, newest first. Ambiguous tool names are skipped.
    pub fn sightings(&self, leaf: &Leaf) -> Vec<Sighting<'a>> {
        let mut sightings = Vec::new();
        let is_it = |leaves: Vec<Leaf>| matches!(&leaves[..], [only] if only == leaf);
        for session @ Session { digest, .. } in &self.sessions {
            let mut add = |seen, agent, line| {
                let (host, log) = (hosts::logs::host_of(digest.format), digest.path.clone());
                sightings.push(Sighting { seen, agent, host, log, line });
            };
            for calls in digest.calls.iter().filter(|calls| is_it(self.leaves(session, calls))) {
                let (agent, line) = (session.caller(calls), calls.line);
                if calls.count > calls.failed {
                    add(Seen::Called, agent, line);
                }
                if calls.unavailable > 0 {
                    add(Seen::Refused, agent, line);
                }
            }
            if digest.offered.iter().any(|name| is_it(self.named(None, name))) {
                add(Seen::Offered, None, None);
            }
            if let Some(status) = session.server_of(leaf) {
                add(Seen::Server(status), None, None);
            }
        }
        sightings
    }

    pub fn into_digests(self) -> Vec<Digest> {
        self.sessions.into_iter().map(|session| session.digest).collect()
    }

    pub(super) fn leaves(&self, session: &Session<'a>, calls: &Calls) -> Vec<Leaf> {
        self.leaves_for(session.caller(calls), calls)
    }

    pub(super) fn leaves_for(&self, agent: Option<&'a Agent>, calls: &Calls) -> Vec<Leaf> {
        match &calls.mcp {
            Some((server, tool)) => self.named(agent, &ServerTool { server, tool }.leaf()),
            None => self.named(agent, &calls.tool),
        }
    }

    fn named(&self, agent: Option<&'a Agent>, name: &str) -> Vec<Leaf> {
        let mut known = self.leaves.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = known.entry((agent.map(|agent| &*agent.id), name.to_owned()));
        entry.or_insert_with(|| self.fleet.leaves_named(agent, name)).clone()
    }
}

impl<'a> Session<'a> {
    pub fn saw(&self, agent: &Agent) -> bool {
        self.agents.values().any(|other| ptr::eq(*other, agent))
    }

    pub fn caller(&self, calls: &Calls) -> Option<&'a Agent> {
        self.agents.get(calls.agent.as_ref()?).copied()
    }

    /// What the log says about the server of `leaf`.
    pub fn server_of(&self, leaf: &Leaf) -> Option<ServerStatus> {
        let key = ServerTool::parse(leaf)?.server;
        // Claude Code calls a plugin's server `plugin:name:key`.
        let is_meant = |name: &str| {
            name == key || (name.starts_with("plugin:") && name.splitn(3, ':').nth(2) == Some(key))
        };
        self.digest.servers.iter().rfind(|(name, _)| is_meant(name)).map(|(_, status)| *status)
    }
}

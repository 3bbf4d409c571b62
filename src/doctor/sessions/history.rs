//! Every tool that one agent may have called. An ambiguous call counts as a use of each candidate.

use std::collections::BTreeSet;
use std::ptr;

use super::LogEvidence;
use super::evidence::Session;
use super::names::names;
use crate::fleet::{Agent, Held};
use crate::hosts::Host;
use crate::hosts::logs;
use crate::hosts::spelling::{Meaning, Speller};
use crate::model::words::squeeze;
use crate::model::{Leaf, ServerTool, State};
use crate::sessions::Calls;

pub struct CallHistory<'a> {
    /// In how many logs the agent ran and its calls can be seen.
    pub logs: usize,
    /// Every leaf that one of its calls may have been.
    pub called: BTreeSet<Leaf>,
    /// The names in calls that lead to no leaf, [`folded`].
    unmapped: BTreeSet<String>,
    /// Whether a call of any built-in would be recognised.
    shows_builtins: bool,
    speller: Speller<'a>,
}

impl<'a> LogEvidence<'a> {
    /// `None` unless some log shows the calls of this very agent.
    pub fn history(&self, agent: &'a Agent) -> Option<CallHistory<'a>> {
        let complete = self.sessions.iter().filter(|it| it.shows_calls_of(agent) && it.is_whole());
        let hosts: Vec<_> = complete.filter_map(|it| logs::host_of(it.digest.format)).collect();
        if hosts.is_empty() {
            return None;
        }
        let is_own = |host: &&dyn Host| {
            *host == agent.host && host.logs().is_some_and(|it| it.shows_builtins)
        };
        let mut history = CallHistory {
            logs: hosts.len(),
            called: BTreeSet::new(),
            unmapped: BTreeSet::new(),
            shows_builtins: hosts.iter().all(is_own),
            speller: agent.speller(),
        };
        for session in &self.sessions {
            for calls in session.possible_calls_of(agent) {
                let leaves = self.leaves_for(Some(agent), calls);
                if leaves.is_empty() && calls.count > calls.unavailable {
                    history.shows_builtins &= calls.tool.starts_with("mcp_");
                    history.unmapped.insert(squeeze(&calls.tool));
                }
                history.called.extend(leaves);
            }
        }
        Some(history)
    }
}

impl CallHistory<'_> {
    /// Whether `held` is certainly unused: the logs would show a call of it, and show none.
    pub fn rules_out(&self, Held { server, tool, .. }: &Held) -> bool {
        let is_unseen = match tool.server_tool().filter(|_| server.is_some()) {
            Some(leaf) => self.rules_out_mcp(tool, leaf),
            None => self.rules_out_builtin(tool),
        };
        is_unseen && !self.called.contains(tool)
    }

    fn rules_out_mcp(&self, id: &str, ServerTool { server, tool }: ServerTool) -> bool {
        // An extension's tools have other names at run time.
        if tool == "*" || self.speller.host.interpret(self.speller, id) == Meaning::Extension {
            return false;
        }
        let (server, tool) = (squeeze(server), squeeze(tool));
        !self.unmapped.iter().any(|name| name.contains(&server) || name.contains(&tool))
    }

    fn rules_out_builtin(&self, leaf: &Leaf) -> bool {
        let own = self.parts_of(leaf);
        let overlaps = |called: &Leaf| self.parts_of(called).iter().any(|it| own.contains(it));
        self.shows_builtins && !own.is_empty() && !self.called.iter().any(overlaps)
    }

    /// The names under which the host would log `leaf`.
    fn parts_of(&self, leaf: &Leaf) -> Vec<&'static str> {
        let catalogue = self.speller.host.catalogue();
        let own = catalogue.working(leaf).into_iter().flat_map(|name| name.tools());
        catalogue.equivalents(leaf).iter().copied().chain(own).map(|it| it.name.as_str()).collect()
    }
}

impl Session<'_> {
    fn shows_calls_of(&self, agent: &Agent) -> bool {
        let is_own = |calls| self.caller(calls).is_some_and(|caller| ptr::eq(caller, agent));
        self.saw(agent) && self.digest.calls.iter().any(is_own)
    }

    /// Whether every line of the log could be read.
    fn is_whole(&self) -> bool {
        self.digest.signals.iter().all(|signal| signal.state != State::CollectionFailed)
    }

    /// The calls of `agent`, and unattributed calls that may be its own.
    fn possible_calls_of<'w>(&'w self, agent: &'w Agent) -> impl Iterator<Item = &'w Calls> {
        let host = logs::host_of(self.digest.format).filter(|_| !self.digest.agents.is_empty());
        let names = host.map(|host| names(agent, host)).unwrap_or_default();
        let is_unattributed = self.saw(agent) && !self.shows_calls_of(agent);
        self.digest.calls.iter().filter(move |calls| match (self.caller(calls), &calls.agent) {
            (Some(caller), _) => ptr::eq(caller, agent),
            (None, Some(name)) => names.contains(name),
            (None, None) => is_unattributed,
        })
    }
}

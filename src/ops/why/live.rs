//! The second half: is there such a tool for the agent's host to offer?

use std::cell::OnceCell;

use super::Half::Live;
use super::{Inquiry, MOST_EXPLAINED, Reason, logs};
use crate::doctor::sessions::Evidence;
use crate::fleet::Named;
use crate::hosts::spelling::{Meaning, Presence, Void, store_catalogue};
use crate::hosts::{Host, Server};
use crate::model::{Leaf, Roster, ServerTool, State, Tools, words};

#[derive(Default)]
pub struct Liveness {
    pub state: State,
    pub reasons: Vec<Reason>,
    /// The leaves that are known not to exist, so that granting them would be no help.
    pub nonexistent: Vec<Leaf>,
}

/// With `--live`, what the servers list that `name` could be a tool of.
pub fn rosters_for(inquiry: &Inquiry, name: &str) -> Vec<Roster> {
    let Some(prober) = &inquiry.context.prober else { return Vec::new() };
    let Named::OneOf(leaves) = inquiry.fleet.look_up(Some(inquiry.agent), name) else {
        return Vec::new();
    };
    let mut servers: Vec<&Server> = if name.contains('/') || name.starts_with("mcp__") {
        leaves.iter().filter_map(|leaf| inquiry.server_of(leaf.server_tool()?)).collect()
    } else {
        let first = |it: &Server| inquiry.servers.iter().find(|other| other.name == it.name);
        inquiry.servers.iter().filter_map(first).collect()
    };
    servers.retain(|it| it.enabled && it.faults.is_empty());
    let listings = prober.probe(&inquiry.context.machine, &servers).into_iter().flatten();
    listings.map(|listing| listing.roster).collect()
}

pub fn examine(inquiry: &Inquiry, leaves: &[Leaf]) -> Liveness {
    let mut check = Check { inquiry, evidence: OnceCell::new(), found: Liveness::default() };
    let states: Vec<_> = leaves.iter().map(|leaf| check.tool(leaf)).collect();
    let worst_first = [State::CollectionFailed, State::Unavailable, State::Unknown];
    let state = worst_first.into_iter().find(|state| states.contains(state));
    Liveness { state: state.unwrap_or(State::Available), ..check.found }
}

struct Check<'a> {
    inquiry: &'a Inquiry<'a>,
    /// Logs are read only when nothing else settles the question.
    evidence: OnceCell<Evidence<'a>>,
    found: Liveness,
}

impl Check<'_> {
    fn tool(&mut self, id: &Leaf) -> State {
        let inquiry = self.inquiry;
        let host = inquiry.agent.host.title();
        if inquiry.has_builtin(id) {
            return self.conclude(
                State::Available,
                Live.says("builtin", format!("it is built into {host}")),
            );
        }
        let is_builtin = store_catalogue().get(id).is_some();
        let leaf = id.server_tool().filter(|_| !is_builtin);
        if let Some((leaf, server)) = leaf.and_then(|leaf| Some((leaf, inquiry.server_of(leaf)?))) {
            return self.of_server(id, leaf, server);
        }
        let written = inquiry.written(id);
        let spelled = if let Tools::Only(ids) = &written { ids.first() } else { None };
        match spelled.map(|id| inquiry.speller.meaning(id)) {
            Some(Meaning::McpTool { server, .. }) if server.presence == Presence::Shipped => {
                self.unseen(id, format!("its server comes with {host}, and cannot be probed"))
            }
            Some(Meaning::McpTool { server, .. }) => {
                self.unconfigured(id, leaf.map_or(server.written, |leaf| leaf.server))
            }
            Some(Meaning::Extension) => {
                self.unseen(id, "it would come from an extension, which cannot be probed")
            }
            Some(Meaning::Bare | Meaning::Nothing(Void::Unknown))
                if inquiry.fleet.store.groups().allows(id) =>
            {
                self.unseen(id, "only an allow-list of the store vouches for it")
            }
            _ => self.lacking(id, Live.says("not_in_host", format!("{host} has no such tool"))),
        }
    }

    fn of_server(&mut self, id: &Leaf, leaf: ServerTool, server: &Server) -> State {
        let Inquiry { context, fleet, agent, .. } = self.inquiry;
        let (name, host) = (&server.name, agent.host.title());
        let place = format!("{}:{}", context.machine.redact(&server.path), server.line);
        if !server.enabled {
            let reason = Live.says(
                "server_disabled",
                format!("`{name}` or its plugin is switched off ({place})"),
            );
            return self.conclude(State::Unavailable, reason.then(format!("enable it in {host}")));
        }
        if let Some(fault) = server.faults.first() {
            return self.conclude(State::Unavailable, self.inquiry.reason_from(Live, fault));
        }
        let filter =
            server.definition.tools.as_ref().filter(|_| agent.host.id().name() == "copilot");
        if filter.is_some_and(|tools| !tools.iter().any(|tool| tool == leaf.tool)) {
            let message = format!("the `tools` of the entry for `{name}` leave it out ({place})");
            let step = format!("add `{}` to them", leaf.tool);
            return self.conclude(State::Unavailable, Live.says("filtered", message).then(step));
        }
        self.found
            .reasons
            .push(Live.says("configured", format!("`{name}` is configured ({place})")));
        if server.awaits_approval {
            let reason =
                Live.says("awaits_approval", format!("{host} asks before it first starts it"));
            self.found.reasons.push(reason);
        }
        let probed =
            context.prober.as_ref().and_then(|it| it.probe(&context.machine, &[server]).pop());
        match (probed, fleet.store.rosters.get(name)) {
            (Some(Err(failure)), _) => {
                let reason = self.inquiry.reason_from(Live, &failure.finding(server));
                self.conclude(State::CollectionFailed, reason)
            }
            (Some(Ok(listing)), _) if listing.roster.tool(leaf.tool).is_some() => {
                self.conclude(State::Available, Live.says("probed", "the server lists it now"))
            }
            (Some(Ok(_)), _) => {
                self.lacking(id, Live.says("not_offered", "the server does not list it"))
            }
            (None, Some(roster)) if roster.tool(leaf.tool).is_none() => {
                let reason = Live.says("not_in_roster", "its recorded roster lacks the tool");
                self.lacking(id, reason.then("if the server has changed, ask it with `--live`"))
            }
            (None, roster) => {
                let recorded =
                    roster.map(|_| Live.says("in_roster", "its recorded roster has the tool"));
                self.found.reasons.extend(recorded.or_else(|| self.doubt(id)));
                self.unseen(id, "no recent log shows it; `--live` asks the server")
            }
        }
    }

    fn unconfigured(&mut self, id: &Leaf, name: &str) -> State {
        let Inquiry { fleet, agent, .. } = self.inquiry;
        let (host, servers) = (agent.host.title(), fleet.servers());
        let mut others: Vec<_> =
            servers.all.iter().filter(|it| it.name == name).map(|it| it.host.title()).collect();
        others.dedup();
        let aside = if others.is_empty() {
            String::new()
        } else {
            format!(", only for {}", words::join(others))
        };
        let reason = Live
            .says("not_configured", format!("no server `{name}` is configured for {host}{aside}"));
        self.found
            .reasons
            .push(reason.then(format!("add `{name}` to the MCP configuration of {host}")));
        // The entry may well be in a file that could not be read.
        let unread = servers.findings.iter().find(|it| it.is_error());
        self.found.reasons.extend(unread.map(|fault| self.inquiry.reason_from(Live, fault)));
        self.found.reasons.extend(self.doubt(id));
        State::Unavailable
    }

    /// For a tool that nothing else knows, and that is nearly a known one.
    fn doubt(&self, id: &Leaf) -> Option<Reason> {
        if self.inquiry.fleet.store.groups().mentions(id) {
            return None;
        }
        let meant = self.inquiry.closest(id)?;
        Some(Live.says("likely_typo", format!("did you mean `{meant}`?")))
    }

    /// Leaves the last word to the logs.
    fn unseen(&mut self, id: &Leaf, otherwise: impl Into<String>) -> State {
        let inquiry = self.inquiry;
        let evidence =
            self.evidence.get_or_init(|| Evidence::recent(inquiry.context, inquiry.fleet));
        let (state, reason) = logs::verdict(inquiry, evidence, id)
            .unwrap_or_else(|| (State::Unknown, Live.says("not_checked", otherwise)));
        self.conclude(state, reason)
    }

    fn lacking(&mut self, id: &Leaf, mut reason: Reason) -> State {
        if self.found.nonexistent.len() < MOST_EXPLAINED
            && let Some(meant) = self.inquiry.closest(id)
        {
            reason.message += &format!("; did you mean `{meant}`?");
        }
        self.found.nonexistent.push(id.clone());
        self.conclude(State::Unavailable, reason)
    }

    fn conclude(&mut self, state: State, reason: Reason) -> State {
        self.found.reasons.push(reason);
        state
    }
}

//! The "Live" section: does the tool exist for the agent's host to offer?

use std::cell::OnceCell;

use super::Section::Live;
use super::{Inquiry, MOST_EXPLAINED, Question, Reason, logs};
use crate::doctor::sessions::LogEvidence;
use crate::fleet::{Agent, Context, Fleet, Named};
use crate::hosts::access::{Cause, Role, Supply, Tool};
use crate::hosts::{Server, runtime};
use crate::model::{Leaf, State, words};

#[derive(Default)]
pub struct Liveness {
    pub state: State,
    pub reasons: Vec<Reason>,
    /// Copies from `reasons`: the first that says the tool does not exist, and the one from the
    /// logs.
    pub lack: Option<Reason>,
    pub by_logs: Option<Reason>,
    /// The leaves that are known not to exist, so that granting them would be no help.
    pub nonexistent: Vec<Leaf>,
}

/// With `--live`, the fleet with the lists of the servers that `name` could be a tool of.
pub fn probed(
    context: &Context,
    fleet: &Fleet,
    agent: &Agent,
    name: &str,
    question: Question,
) -> Option<Fleet> {
    context.prober.as_ref()?;
    let Named::OneOf(leaves) = fleet.look_up(Some(agent), name) else { return None };
    let hosts: Vec<_> = question.host.map_or_else(|| agent.readers().collect(), |host| vec![host]);
    let accesses: Vec<_> = hosts
        .iter()
        .flat_map(|&host| Role::ALL.map(|role| fleet.access(agent, host, role)))
        .collect();
    if !name.contains('/') && runtime::spelled_out(name).is_none() {
        // Any server may have it, so only those of the host in question are asked.
        return fleet
            .probed(context, accesses.iter().take(Role::ALL.len()).flat_map(|it| it.servers()));
    }
    let tools =
        accesses.iter().flat_map(|access| leaves.iter().flat_map(|leaf| access.tools(leaf)));
    fleet.probed(
        context,
        tools.filter_map(
            |tool| if let Tool::Served(server, _) = tool { Some(server) } else { None },
        ),
    )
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
    evidence: OnceCell<LogEvidence<'a>>,
    found: Liveness,
}

impl Check<'_> {
    fn tool(&mut self, id: &Leaf) -> State {
        let inquiry @ Inquiry { access, fleet, .. } = self.inquiry;
        let tools = access.tools(id);
        let supplies = tools.iter().rev().map(|&tool| (tool, access.supply(tool, *fleet)));
        let Some((tool, supply)) = supplies.max_by_key(|(_, supply)| supply.usable()) else {
            return State::Unknown;
        };
        if let Tool::Served(server, _) = tool
            && server.works()
        {
            self.configured(server);
        }
        let reason = inquiry.reason(Live, &supply.cause(access.host));
        match supply {
            Supply::Builtin | Supply::Live => self.conclude(State::Available, reason),
            Supply::Withheld(Cause { kind: "dropped", .. }) => {
                self.found.nonexistent.push(id.clone());
                self.found.lack.get_or_insert_with(|| reason.clone());
                self.conclude(State::Unavailable, reason)
            }
            Supply::Withheld(_) => self.conclude(State::Unavailable, reason),
            Supply::Failed(_) => self.conclude(State::CollectionFailed, reason),
            Supply::Lacking { .. } | Supply::Nonexistent => self.lacking(id, reason),
            Supply::Unconfigured(name) => self.unconfigured(id, &name, reason),
            Supply::Unseen(cause) => self.unseen(id, cause.message),
            Supply::Recorded | Supply::Unlisted => {
                let note =
                    if matches!(supply, Supply::Recorded) { Some(reason) } else { self.doubt(id) };
                self.found.reasons.extend(note);
                self.unseen(id, "no recent log shows it; `--live` asks the server")
            }
        }
    }

    fn configured(&mut self, server: &Server) {
        let place =
            format!("{}:{}", self.inquiry.context.machine.mention(&server.path), server.line);
        self.found
            .reasons
            .push(Live.says("configured", format!("`{}` is configured ({place})", server.name)));
        if server.awaits_approval {
            let message = format!("{} asks before it first starts it", server.host.title());
            self.found.reasons.push(Live.says("awaits_approval", message));
        }
    }

    fn unconfigured(&mut self, id: &Leaf, name: &str, mut reason: Reason) -> State {
        let servers = &self.inquiry.agent.opened_in.servers;
        let mut others: Vec<_> =
            servers.all.iter().filter(|it| it.name == name).map(|it| it.host.title()).collect();
        others.dedup();
        if !others.is_empty() {
            reason.message += &format!(", only for {}", words::join(others));
        }
        self.found.reasons.push(reason);
        // The entry may well be in a file that could not be read.
        let unread = servers.findings.iter().find(|it| it.is_error());
        self.found.reasons.extend(unread.map(|fault| self.inquiry.reason_from(Live, fault)));
        self.found.reasons.extend(self.doubt(id));
        State::Unavailable
    }

    /// Suggests a known tool for an unknown one that looks like a typo.
    fn doubt(&self, id: &Leaf) -> Option<Reason> {
        if self.inquiry.fleet.store.groups().mentions(id) {
            return None;
        }
        let meant = self.inquiry.closest(id)?;
        Some(Live.says("likely_typo", format!("did you mean `{meant}`?")))
    }

    /// Decides by the logs, or else gives `otherwise` as the reason that the state is unknown.
    fn unseen(&mut self, id: &Leaf, otherwise: impl Into<String>) -> State {
        let inquiry = self.inquiry;
        let evidence =
            self.evidence.get_or_init(|| LogEvidence::recent(inquiry.context, inquiry.fleet));
        let Some((state, reason)) = logs::verdict(inquiry, evidence, id) else {
            return self.conclude(State::Unknown, Live.says("not_checked", otherwise));
        };
        if state == State::Unavailable || self.found.by_logs.is_none() {
            self.found.by_logs = Some(reason.clone());
        }
        self.conclude(state, reason)
    }

    fn lacking(&mut self, id: &Leaf, mut reason: Reason) -> State {
        if self.found.nonexistent.len() < MOST_EXPLAINED
            && let Some(meant) = self.inquiry.closest(id).filter(|meant| **id != **meant)
        {
            reason.message += &format!("; did you mean `{meant}`?");
        }
        self.found.lack.get_or_insert_with(|| reason.clone());
        self.found.nonexistent.push(id.clone());
        self.conclude(State::Unavailable, reason)
    }

    fn conclude(&mut self, state: State, reason: Reason) -> State {
        self.found.reasons.push(reason);
        state
    }
}

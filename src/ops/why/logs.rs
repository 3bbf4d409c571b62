//! What the recent logs of the agent's host say about a tool.

use std::path::Path;

use super::Section::Live;
use super::{Inquiry, Reason};
use crate::doctor::sessions::{LogEvidence, Seen, Sighting};
use crate::model::{Leaf, State};
use crate::sessions::ServerStatus;

/// The state that the newest sighting of `leaf` supports.
pub fn verdict(inquiry: &Inquiry, evidence: &LogEvidence, leaf: &Leaf) -> Option<(State, Reason)> {
    let Inquiry { context, agent, access, .. } = inquiry;
    let is_relevant = |it: &&Sighting| {
        // Another agent may simply not list it.
        let is_own = it.agent.is_some_and(|caller| std::ptr::eq(caller, *agent));
        it.host.is_some_and(|host| host == access.host) && (it.seen != Seen::Refused || is_own)
    };
    let sightings = evidence.sightings(leaf);
    let mut relevant = sightings.iter().filter(is_relevant);
    let newest = relevant.clone().next()?;
    // A server that runs says nothing of its tools, but it outdates an earlier failure.
    let sighting = match newest.seen {
        Seen::Server(ServerStatus::Connected | ServerStatus::Pending) => {
            relevant.find(|it| !matches!(it.seen, Seen::Server(_)))?
        }
        _ => newest,
    };
    let (state, kind, event) = match sighting.seen {
        Seen::Called => (State::Available, "called", "a call of it succeeded"),
        Seen::Offered => (State::Available, "offered", "it was offered to the model"),
        Seen::Refused if was_listed(inquiry, leaf, &sighting.log) => {
            (State::Unavailable, "refused", "the agent was refused it, though its file listed it")
        }
        Seen::Refused => (State::Unknown, "refused", "the agent was refused it"),
        Seen::Server(ServerStatus::NeedsAuth) => {
            (State::Unavailable, "server_failed", "its server asked for a login")
        }
        Seen::Server(_) => (State::Unavailable, "server_failed", "its server failed to start"),
    };
    let line = sighting.line.map(|line| format!(":{line}")).unwrap_or_default();
    let log = context.machine.mention(&sighting.log);
    let reason = Live.says(kind, format!("in a recent session, {event} ({log}{line})"));
    Some(match state {
        State::Available => (state, reason),
        _ => (state, reason.with_remedy("`--live` asks the server now")),
    })
}

/// Whether the agent's file gives `leaf`, and has not changed since `log` was written.
fn was_listed(Inquiry { agent, access, .. }: &Inquiry, leaf: &Leaf, log: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    let times = agent.path.as_deref().and_then(modified).zip(modified(log));
    times.is_some_and(|(file, log)| file <= log) && access.permits(leaf)
}

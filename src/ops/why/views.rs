//! The answer of each host that loads the file, in each role.

use super::listed::Listing;
use super::live::Liveness;
use super::{Inquiry, Question, Reason, Section};
use crate::hosts::Host;
use crate::hosts::access::{Access, Cause, Role, Tool, Usable};
use crate::model::{Leaf, State};

pub struct View {
    pub host: &'static dyn Host,
    pub role: Role,
    runs: Usable,
    pub usable: Usable,
    pub reason: Reason,
}

/// A host that is asked about is there even if it does not load the file.
pub fn all(inquiry: &Inquiry, leaves: &[Leaf], question: Question) -> Vec<View> {
    let Inquiry { fleet, agent, .. } = inquiry;
    let mut hosts: Vec<_> = agent.readers().collect();
    hosts.extend(question.host.filter(|asked| hosts.iter().all(|it| it.id() != asked.id())));
    let roles = |host: &dyn Host| host.quirks().roles_or(question.role).into_iter();
    let pairs = hosts.into_iter().flat_map(|host| roles(host).map(move |role| (host, role)));
    let view = |(host, role)| {
        let access = fleet.access(agent, host, role);
        let answers = leaves.iter().map(|leaf| judge(inquiry, &access, leaf));
        let (usable, cause) = answers.min_by_key(|(usable, _)| *usable)?;
        Some(View {
            host,
            role,
            runs: access.runs,
            usable,
            reason: inquiry.reason(Section::Offered, &cause),
        })
    };
    pairs.filter_map(view).collect()
}

/// A leaf needs all of its built-ins, but only one of its servers.
fn judge(inquiry: &Inquiry, access: &Access<'_>, leaf: &Leaf) -> (Usable, Cause) {
    let tools = access.tools(leaf);
    let judge = |&tool: &Tool<'_>| match access.judge(tool, inquiry.fleet) {
        // Whether the server has the tool is reported separately, under "Live".
        (usable, Cause { kind: "in_roster" | "not_checked", .. }) => {
            (usable, access.cause(access.permit(tool)))
        }
        answer => answer,
    };
    let mut answers: Vec<_> = tools.iter().map(judge).collect();
    if matches!(tools[0], Tool::Builtin(_)) {
        answers.sort_by_key(|(usable, _)| *usable);
    } else {
        answers.sort_by_key(|(usable, _)| std::cmp::Reverse(*usable));
    }
    answers.swap_remove(0)
}

/// The index of the view in which `host` gives the most.
pub fn chosen(views: &[View], host: &dyn Host) -> usize {
    let own = views.iter().enumerate().filter(|(_, view)| view.host == host);
    own.rev().max_by_key(|(_, view)| (view.usable, view.runs)).map_or(0, |(at, _)| at)
}

/// Replaces unknown answers with what the host's logs show.
pub fn settle_by_logs(views: &mut [View], chosen: usize, liveness: &Liveness) {
    let (host, Some(reason)) = (views[chosen].host.id(), &liveness.by_logs) else { return };
    let usable = match liveness.state {
        State::Available => Usable::Yes,
        State::Unavailable => Usable::No,
        _ => return,
    };
    for view in views.iter_mut().filter(|it| it.host.id() == host && it.usable == Usable::Unknown) {
        (view.usable, view.reason) = (usable, reason.clone());
    }
}

impl View {
    /// Yes and unknown count as one answer here, since both count as held.
    pub fn differs_from(&self, usable: Usable) -> bool {
        (self.usable == Usable::No) != (usable == Usable::No)
    }

    /// The reason for the first line. None is needed where the list simply gives the tool.
    pub(super) fn deciding(&self, listing: &Listing, liveness: &Liveness) -> Option<Reason> {
        match (self.reason.kind, &listing.absence) {
            ("in_file" | "no_key", _) => None,
            ("absent", _) if liveness.lack.is_some() => liveness.lack.clone(),
            ("absent", Some(absence)) => Some(absence.clone()),
            _ => Some(self.reason.clone()),
        }
    }
}

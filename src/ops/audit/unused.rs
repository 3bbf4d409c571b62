//! Grants that no log shows in use.

use super::holdings::Holdings;
use crate::doctor::sessions::{CallHistory, LogEvidence};
use crate::fleet::{Agent, Context, Fleet, Held};
use crate::hosts::spelling::Coverage;
use crate::model::Leaf;
use crate::ops::revoke;
use crate::plan::{self, Actor};

/// One or two sessions seldom call for all that an agent needs.
pub const ENOUGH_LOGS: usize = 3;

pub struct Unused {
    pub leaves: Vec<Leaf>,
    /// In how many logs the agent ran and its calls can be seen.
    pub logs: usize,
    /// `None` if there is nothing to revoke, if the logs are too few, or if `revoke` would refuse.
    pub revoke: Option<String>,
}

impl Unused {
    pub fn is_telling(&self) -> bool {
        self.logs >= ENOUGH_LOGS
    }

    pub(super) fn of<'a>(
        context: &Context,
        fleet: &Fleet,
        evidence: &LogEvidence<'a>,
        agent: &'a Agent,
        holdings: &Holdings,
    ) -> Option<Self> {
        if holdings.is_unrestricted || holdings.accesses.is_empty() {
            return None;
        }
        let history = evidence.history(agent)?;
        // `revoke` could not take what comes from outside the list.
        let added: Vec<_> =
            holdings.accesses.iter().flat_map(|it| fleet.additions(agent, it)).collect();
        let is_unused =
            |held: &&Held| history.rules_out(held) && added.iter().all(|(it, _)| it != *held);
        let leaves: Vec<_> =
            holdings.held.iter().filter(is_unused).map(|held| held.tool.clone()).collect();
        let mut unused = Self { leaves, logs: history.logs, revoke: None };
        if unused.is_telling() {
            unused.revoke = revocation(context, fleet, agent, &unused.leaves, &history);
        }
        Some(unused)
    }
}

/// The command is planned first, so that it is not refused when pasted, and takes nothing in use.
fn revocation(
    context: &Context,
    fleet: &Fleet,
    agent: &Agent,
    leaves: &[Leaf],
    history: &CallHistory,
) -> Option<String> {
    let before = agent.coverage().filter(|_| !leaves.is_empty())?;
    let name = fleet.name_of(agent);
    let entries: Vec<String> = leaves.iter().map(ToString::to_string).collect();
    let as_pasted = Context { strict: false, prober: None, ..context.clone() };
    let edit = revoke::edit(fleet, &name, &entries).ok()?;
    let plan = plan::validate(&as_pasted, edit, Actor::Person);
    let is_harmless = |after| {
        let after = Coverage::new(agent.speller(), after);
        history.called.iter().all(|leaf| after.allows(leaf) || !before.allows(leaf))
    };
    let mut results = plan.rows.iter().filter_map(|row| row.tools.as_ref());
    let works = !plan.is_blocked() && results.all(|(_, after)| is_harmless(after));
    works
        .then(|| context.command("revoke", [&name].into_iter().chain(&entries)).write().to_string())
}

//! What an edit records of upstream, so that the next update can be told from the user's changes.

use std::collections::HashSet;

use super::target::Target;
use super::{Action, ApprovalChange, Edit};
use crate::fleet::{Agent, Fleet};
use crate::model::{ToolSet, Tools};
use crate::store::baseline::Settled;
use crate::store::local::{Approval, ApprovalKey, Stored};

/// The `upstream` field for the baseline of `target`, which is to hold `tools`.
pub fn settled(fleet: &Fleet, target: &Target<'_>, tools: &Tools) -> Option<Settled> {
    let Target { before, after, action, asked, .. } = target;
    if asked.settled.is_some() {
        return asked.settled.clone();
    }
    let mut settled = fleet.snapshot.settled(before)?;
    let shipped = fleet.snapshot.shipped(before).map(|shipped| shipped.tools);
    let new = shipped.as_ref().and_then(Tools::restriction);
    let is_adopted = matches!(action, Action::Save) && after.intent() == shipped.as_ref();
    // A first list is no offer to an agent that the user has restricted already.
    let is_moot = settled.tools.restriction().is_none() && new.and(tools.restriction()).is_some();
    if let Some(shipped) = shipped.clone().filter(|_| is_adopted || is_moot) {
        settled = Settled::on(shipped);
    }
    settled.list_dropped &= new.is_none();

    let Some(old) = settled.tools.restriction() else { return Some(settled) };
    let mut ids = old.without(&asked.granted).without(&chosen_by_hand(fleet, target));
    // What the user gives up now is not on offer afterwards.
    if let (Some(new), Some(had), Some(has)) = (new, before.saved(), tools.restriction()) {
        let speller = after.speller();
        let lacking = speller.beyond(has, new);
        let never_had = had.restriction().map(|had| speller.beyond(had, &lacking));
        ids = ids.with(&lacking.without(&never_had.unwrap_or_default()));
    }
    Some(Settled { tools: Tools::Only(ids), ..settled })
}

/// The tools of the entries that were written into the record since its last baseline.
fn chosen_by_hand(fleet: &Fleet, Target { before, action, .. }: &Target<'_>) -> ToolSet {
    let (Some(record), Action::Assign) = (&before.assignment, action) else {
        return ToolSet::default();
    };
    let earlier = before.baseline.own().and_then(|baseline| baseline.assignment.as_ref());
    let entries = record.groups.iter().map(|entry| &**entry);
    let new = entries.filter(|entry| !earlier.into_iter().flatten().any(|old| old == entry));
    before.speller().translate(&fleet.store.groups().expand(new)).tools
}

/// Marks agents so that they are never reported as new: those that the user forgets, and those that
/// a plugin has when the user begins to manage it.
pub fn passed_over<T>(edit: &Edit<'_, T>, targets: &[Target<'_>]) -> Vec<ApprovalChange> {
    let (fleet, managed) = (edit.before, edit.before.managed_plugins());
    let saved = targets.iter().filter(|target| target.new.baseline.is_some());
    let starting: HashSet<_> = saved.clone().filter_map(|it| it.before.plugin_key()).collect();
    let in_plugins = saved.filter(|target| target.before.plugin_key().is_some());
    let saved: HashSet<_> = in_plugins.map(|target| target.before.key()).collect();
    let is_left_out = |agent: &&Agent| {
        agent.plugin_key().is_some_and(|key| starting.contains(&key) && !managed.contains(&key))
            && agent.assignment.is_none()
            && !saved.contains(&agent.key())
    };
    let forgotten = targets.iter().filter(|it| matches!(it.action, Action::Forget));
    let agents =
        edit.after().agents.iter().filter(is_left_out).chain(forgotten.map(|it| it.before));
    let mark = |agent: &Agent| {
        let key = ApprovalKey::passed_over(agent.plugin.as_ref().and(agent.origin.as_ref())?);
        let before = fleet.snapshot.approvals().get(&key).and_then(Stored::into_list);
        let after = Some(Approval::of(agent.tools().cloned().unwrap_or(Tools::All)));
        before.is_none().then_some(ApprovalChange { key, before, after })
    };
    agents.filter_map(mark).collect()
}

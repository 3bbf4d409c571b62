//! What an edit changes in this machine's approvals.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::target::Target;
use super::{Action, Edit};
use crate::fleet::{Agent, Fleet};
use crate::model::{ToolId, Tools};
use crate::store::git::{Checkout, Oid};
use crate::store::local::{Approval, ApprovalKey};

/// It is written even if `before` equals `after`, to migrate an approval of release 0.1.0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApprovalChange {
    pub key: ApprovalKey,
    pub before: Option<Approval>,
    pub after: Option<Approval>,
}

pub(super) fn changes<T>(edit: &Edit<'_, T>, targets: &[Target<'_>]) -> Vec<ApprovalChange> {
    let (fleet, heads) = (edit.before, heads(targets));
    let mut changes: Vec<_> =
        targets.par_iter().filter_map(|it| change(fleet, it, &heads)).collect();
    changes.extend(targets.iter().flat_map(|target| revoked_elsewhere(fleet, target)));
    changes.extend(super::policies::changes(edit, targets));
    changes.extend(super::upstream::passed_over(edit, targets));
    changes.extend(edit.reversal.approvals.iter().cloned());
    migrate(fleet, &mut changes);
    changes
}

fn change(
    fleet: &Fleet,
    target: &Target<'_>,
    heads: &HashMap<&Path, String>,
) -> Option<ApprovalChange> {
    let (snapshot, agent) = (&fleet.snapshot, target.after);
    let (before, tools) = (snapshot.approval(target.before), target.new.approval.clone());
    let after = match target.action {
        Action::Forget => None,
        Action::Heal => Some(Approval { undone: None, ..before.clone()? }),
        Action::Carry(_) => {
            Some(Approval { tools: tools?, servers: snapshot.bindings(agent), ..before.clone()? })
        }
        _ if agent.file.editable().is_none() => return None,
        _ => Some(Approval {
            checkout: folder_of(agent).and_then(|folder| heads.get(folder)).cloned(),
            servers: snapshot.bindings(agent),
            ..Approval::of(tools?)
        }),
    };
    let after =
        after.map(|approval| with_shipped_and_callers(fleet, target.before, agent, approval));
    let key = snapshot.approval_key(target.before)?;
    let differs = before != after || (before.is_none() && snapshot.approvals().is_damaged(&key));
    differs.then_some(ApprovalChange { key, before, after })
}

/// Adds the shipped list and the callers' names now, since the write may overwrite the shipped
/// list.
fn with_shipped_and_callers(
    fleet: &Fleet,
    before: &Agent,
    after: &Agent,
    approval: Approval,
) -> Approval {
    if before.file.editable().is_none() {
        return approval;
    }
    let snapshot = &fleet.snapshot;
    Approval { shipped: snapshot.shipped(before), callers: snapshot.callers(after), ..approval }
}

/// A revoked tool must not come back by a heal in another checkout of the workspace.
fn revoked_elsewhere(
    fleet: &Fleet,
    Target { before: agent, asked, .. }: &Target<'_>,
) -> Vec<ApprovalChange> {
    if asked.revoked.is_empty() {
        return Vec::new();
    }
    let stays = |id: &&ToolId| !asked.revoked.iter().any(|leaf| agent.speller().touches(id, leaf));
    let mut changes = Vec::new();
    for (key, approval) in fleet.snapshot.approvals_in_other_checkouts(agent) {
        let tools = approval
            .tools
            .listed()
            .map(|ids| Tools::Only(ids.iter().filter(stays).cloned().collect()));
        let after = tools.map(|tools| Approval { tools, ..approval.clone() });
        if after.as_ref() != Some(&approval) {
            changes.push(ApprovalChange { key, before: Some(approval), after });
        }
    }
    changes
}

/// Replaces each hash of release 0.1.0 with its list, while a list still matches the hash.
fn migrate(fleet: &Fleet, changes: &mut Vec<ApprovalChange>) {
    let snapshot = &fleet.snapshot;
    let changed: HashSet<_> = changes.iter().map(|change| change.key.clone()).collect();
    for agent in &fleet.agents {
        let legacy = ApprovalKey::legacy(&agent.id);
        if !snapshot.approvals().has(&legacy) {
            continue;
        }
        let Some(key) = snapshot.approval_key(agent) else { continue };
        if !changed.contains(&key) {
            let list = snapshot.approval(agent);
            // The hash may be that of a namesake in another checkout.
            if list.is_none() || snapshot.approvals().has(&key) {
                continue;
            }
            let after =
                list.clone().map(|list| with_shipped_and_callers(fleet, agent, agent, list));
            changes.push(ApprovalChange { key, before: after.clone(), after });
        }
        changes.push(ApprovalChange { key: legacy, before: None, after: None });
    }
}

/// The commit that is checked out in each folder whose agents get a new approval.
fn heads<'a>(targets: &[Target<'a>]) -> HashMap<&'a Path, String> {
    let approved = targets.iter().filter(|target| target.new.approval.is_some());
    let files: HashMap<&Path, &Agent> =
        approved.filter_map(|target| Some((folder_of(target.after)?, target.after))).collect();
    let head = |agent: &Agent| Checkout::of(agent.path.as_ref()?)?.head();
    let heads = files
        .into_par_iter()
        .map(|(folder, agent)| (folder, head(agent).unwrap_or(Oid::ZERO_SHA1)));
    heads.map(|(folder, head)| (folder, head.to_string())).collect()
}

/// `None` for a plugin's agent, whose repository is the installer's.
fn folder_of(agent: &Agent) -> Option<&Path> {
    if agent.plugin.is_some() || agent.file.is_missing() {
        None
    } else {
        agent.path.as_ref()?.parent()
    }
}

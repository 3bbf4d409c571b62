//! The files that the watcher must not heal, since no person reviews its writes.

use super::Action;
use super::target::Target;
use crate::fleet::{Agent, Context, Fleet};
use crate::frontmatter::Header;
use crate::machine::writers::Writers;
use crate::model::codes::baseline::NEVER_APPLIED;
use crate::model::codes::watch::{COMMITTED, IN_USE, INCOMPLETE};
use crate::model::{Finding, Severity, Tools};
use crate::store::git::Checkout;

pub fn check(context: &Context, fleet: &Fleet, targets: &[Target<'_>]) -> Vec<Finding> {
    let writers = Writers::now();
    let check = |Target { after: agent, action, new, .. }: &Target<'_>| {
        let (path, file, approved) =
            (agent.path.as_ref()?, agent.file.editable()?, new.file.as_ref()?);
        let (code, reason) = if !matches!(action, Action::Heal) && !fleet.awaits_policy(agent) {
            (NEVER_APPLIED, "its intent was never applied on this machine")
        } else if writers.has_open(path) {
            (IN_USE, "another program has its file open for writing")
        } else if file.time_until_stable().is_some() {
            (IN_USE, "its file is still being written")
        } else if !file.header.exists() || file.header.damage().is_some() {
            (INCOMPLETE, "its file has no complete header, and may be only half written")
        } else if widens_a_commit(fleet, agent, approved) {
            (COMMITTED, "that would add to the list which the project's git has committed")
        } else {
            return None;
        };
        let finding = agent.finding(code, format!("`{}` is not healed: {reason}", agent.id));
        Some(finding.with_severity(Severity::Error).with_remedy(context.assign_or_adopt(&agent.id)))
    };
    targets.iter().filter_map(check).collect()
}

/// Turns a warning into an error, since a heal has no preview to show it in.
pub fn refusal(finding: Finding) -> Finding {
    let message = format!("{}, so it is not healed", finding.message);
    let remedy = "`assign` writes it, with that warning";
    Finding { message, ..finding }.with_severity(Severity::Error).with_remedy(remedy)
}

/// Whether a heal would add to a list that the project's git has, and that is either the file's or
/// newer than the approval. The index counts too, since a merge puts its lists there first.
/// A plugin's clone does not count: its commits are the installer's.
fn widens_a_commit(fleet: &Fleet, agent: &Agent, approved: &Tools) -> bool {
    let (Some(path), None) = (&agent.path, &agent.plugin) else { return false };
    let Some(checkout) = Checkout::of(path) else { return false };
    let tools_in = |bytes: Vec<u8>| {
        Some(Header::read(path, &bytes, agent.host.dialect()).ok()?.tools().clone())
    };
    // Release 0.1.0 did not note the commit, so the present one has to stand for it.
    let commit = fleet.snapshot.approval(agent).and_then(|approval| approval.checkout);
    let when_approved = checkout.file_at(commit.as_deref().unwrap_or("HEAD")).and_then(tools_in);

    let versions = checkout.file_at("HEAD").into_iter().chain(checkout.staged());
    versions.filter_map(tools_in).any(|in_git| {
        let widens = match (in_git.listed(), approved.listed()) {
            (Some(old), Some(new)) => !agent.speller().beyond(old, new).is_empty(),
            (old, _) => old.is_some(),
        };
        widens && (agent.tools() == Some(&in_git) || when_approved != Some(in_git))
    })
}

//! What a heal leaves alone, since nobody is there to judge it.

use super::gains;
use super::target::Target;
use crate::fleet::{Agent, Context, Fleet};
use crate::frontmatter::Header;
use crate::machine::writers::Writers;
use crate::model::codes::watch::{COMMITTED, IN_USE, INCOMPLETE};
use crate::model::{Finding, Severity, Tools};
use crate::store::git::Checkout;

pub fn check(context: &Context, fleet: &Fleet, targets: &[Target<'_>]) -> Vec<Finding> {
    let writers = Writers::now();
    let check = |Target { after: agent, new, .. }: &Target<'_>| {
        let (path, file, approved) =
            (agent.path.as_ref()?, agent.file.editable()?, new.file.as_ref()?);
        let (code, reason) = if writers.has_open(path) {
            (IN_USE, "another program has its file open for writing")
        } else if file.time_to_rest().is_some() {
            (IN_USE, "its file is still being written")
        } else if !file.header.exists() || file.header.damage().is_some() {
            (INCOMPLETE, "its file has no complete header, and may be only half written")
        } else if widens_a_commit(fleet, agent, approved) {
            (COMMITTED, "that would add to the list which the project's git has committed")
        } else {
            return None;
        };
        let finding = agent.finding(code, format!("`{}` is not healed: {reason}", agent.id));
        Some(finding.with_remedy(context.assign_or_adopt(&agent.id)))
    };
    targets.iter().filter_map(check).collect()
}

/// What is a warning in a preview stops a heal, which has none.
pub fn refusal(finding: Finding) -> Finding {
    let message = format!("{}, so it is not healed", finding.message);
    let remedy = "`assign` writes it, with that warning";
    Finding { message, ..finding }.with_severity(Severity::Error).with_remedy(remedy)
}

/// Whether the file is as git has it, or git has changed the list since it was approved, and the
/// approval has more. A plugin's clone does not count: there a commit is the installer's word.
fn widens_a_commit(fleet: &Fleet, agent: &Agent, approved: &Tools) -> bool {
    let path = agent.path.as_ref().filter(|_| agent.plugin.is_none());
    let Some((path, checkout)) = path.and_then(|path| Some((path, Checkout::of(path)?))) else {
        return false;
    };
    let tools_at = |commit: &str| {
        let header = Header::read(path, &checkout.file_at(commit)?, agent.host.dialect());
        Some(header.ok()?.tools().clone())
    };
    let Some(committed @ Tools::Only(ids)) = &tools_at("HEAD") else { return false };
    let then = fleet.snapshot.approval(agent).and_then(|approval| approval.checkout);
    let has_moved = then.is_none_or(|commit| tools_at(&commit).as_ref() != Some(committed));
    let widens = approved.listed().is_none_or(|new| !gains::beyond(agent, ids, new).is_empty());
    widens && (has_moved || agent.tools() == Some(committed))
}

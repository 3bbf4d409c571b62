//! No agent gains a tool that was not asked for, and none keeps one that was revoked.

use super::target::Target;
use super::{Action, Asked};
use crate::fleet::{Agent, Fleet, Held};
use crate::model::codes::grant::{SPELLED_ALIKE, UNPROVEN};
use crate::model::{Finding, ToolId, ToolSet, Tools};

pub fn check(before: &Fleet, after: &Fleet, target: &Target<'_>) -> Vec<Finding> {
    let Target { after: agent, action, asked, new, .. } = target;
    let changes = match action {
        Action::Carry(_) => target.changes(before),
        // Adoption makes the file the intent.
        Action::Save => Vec::from_iter(new_intent(target).map(|new| (agent.tools().cloned(), new))),
        // Its intent is the one that it had in the other store.
        Action::Inherit { .. } => Vec::new(),
        // The other actions write the intent or an earlier list, so only a changed intent can be a
        // gain.
        _ => Vec::from_iter(new_intent(target).map(|new| (target.old_intent().cloned(), new))),
    };
    let gain = changes.iter().find_map(|(old, new)| unasked(agent, old.as_ref()?, new, asked));
    let lists = [agent.intent(), new.file.as_ref().or(agent.tools())];
    let lists = lists.into_iter().chain([new.baseline.as_ref(), new.approval.as_ref()]).flatten();
    let fault = gain.or_else(|| lists.into_iter().find_map(|tools| unrevoked(agent, tools, asked)));
    let fault = fault.map(|it| Finding::new(UNPROVEN, format!("`{}` would {it}", agent.id)));
    fault.map(|it| it.about(&agent.id)).into_iter().chain(spelled_alike(after, target)).collect()
}

fn new_intent<'a>(target: &Target<'a>) -> Option<&'a Tools> {
    target.after.intent().filter(|&new| Some(new) != target.before.intent())
}

fn unasked(agent: &Agent, old: &Tools, new: &Tools, asked: &Asked) -> Option<String> {
    let old = old.listed()?;
    let Tools::Only(new) = new else { return Some("gain every tool".to_owned()) };
    let renamed = asked.renamed.iter().filter(|(from, _)| old.contains(from)).map(|(_, to)| to);
    let allowed: ToolSet = old.iter().chain(&asked.granted).chain(renamed).cloned().collect();
    agent.speller().beyond(&allowed, new).first().map(|id| format!("also gain `{id}`"))
}

fn unrevoked(agent: &Agent, tools: &Tools, Asked { revoked, .. }: &Asked) -> Option<String> {
    let first = revoked.first()?;
    let Tools::Only(ids) = tools else { return Some(format!("still have `{first}`")) };
    let (speller, access) = (agent.speller(), agent.speller().coverage(ids));
    revoked.iter().find_map(|leaf| {
        let id = access.candidates(leaf).find(|id| speller.touches(id, leaf))?;
        Some(format!("still have `{leaf}`, through `{id}`"))
    })
}

/// A host may spell two tools alike, so that granting the one grants the other.
fn spelled_alike(
    fleet: &Fleet,
    Target { after: agent, action, new, .. }: &Target<'_>,
) -> Vec<Finding> {
    let (Action::Assign | Action::Carry(_), Some(Tools::Only(ids))) = (action, &new.file) else {
        return Vec::new();
    };
    // What was written before is no new grant, so re-applying it goes through.
    let earlier = [agent.tools(), agent.saved()].into_iter().flatten().filter_map(Tools::listed);
    let fresh = earlier.fold(ids.clone(), |ids, list| ids.without(list));
    let finding = |(id, others): (ToolId, Vec<Held>)| {
        let other = &others.first()?.tool;
        let (host, name) = (agent.host.title(), &agent.id);
        let message =
            format!("{host} also spells `{other}` as `{id}`, so `{name}` would gain it too");
        Some(agent.finding(SPELLED_ALIKE, message))
    };
    fleet.spelled_alike(agent, &fresh).into_iter().filter_map(finding).collect()
}

//! No write keeps a host from loading an agent, and one that makes the host ask again says so.

use super::target::Target;
use crate::hosts::Scope;
use crate::model::codes::header::{AWAITS_ACCEPTANCE, REJECTED};
use crate::model::{Finding, Severity, Tools};

/// Refuses a new name that the agent's host rejects, and a list in a header that takes none.
pub fn unloads(Target { after: agent, new, .. }: &Target<'_>) -> Option<Finding> {
    let (host, tools) = (agent.host, new.file.as_ref().filter(|_| agent.host.quirks().is_strict)?);
    let is_new = |id| !agent.tools().and_then(Tools::listed).is_some_and(|old| old.contains(id));
    let cause = match tools.listed()?.iter().find(|id| host.rejects(id) && is_new(id)) {
        Some(id) => format!("it does not know `{id}`"),
        None if agent.reading(host, agent.file.text()?).is_loaded() => {
            agent.reading(host, agent.header_with(tools)?.text()).loading.told("")?.0.cause.clone()
        }
        None => return None,
    };
    let message = format!("{} would not load `{}`: {cause}", host.title(), agent.id);
    Some(agent.finding(REJECTED, message).with_remedy(
        "leave the agent as it is, or give it tools that its host knows with `restrict`",
    ))
}

pub fn asks_again(Target { after: agent, new, .. }: &Target<'_>) -> Option<Finding> {
    let (host, tools) =
        (agent.host, new.file.as_ref().filter(|_| agent.host.quirks().asks_after_edits)?);
    let is_edited = !agent.file.editable()?.header.is_settled_on(tools);
    (is_edited && agent.place(host)?.scope == Scope::Workspace).then(|| {
        let message = format!(
            "after this edit, {} does not load `{}` until you accept it again",
            host.title(),
            agent.id
        );
        agent.finding(AWAITS_ACCEPTANCE, message).with_severity(Severity::Info)
    })
}

//! Checks how hosts will load the written file: refuses a write that breaks loading, and reports
//! side effects.

use super::Action;
use super::target::Target;
use crate::fleet::{Context, Fleet};
use crate::hosts::access::Role;
use crate::hosts::{Coverage, Scope};
use crate::model::codes::header::{AWAITS_ACCEPTANCE, IGNORED_KEY, REJECTED, SHARED_FILE};
use crate::model::{Delta, Finding, Severity, ToolId, Tools, words};

/// Refuses a new name that the agent's host rejects, and a list in a header that takes none.
pub fn prevents_loading(context: &Context, target: &Target<'_>) -> Option<Finding> {
    let (agent, host) = (target.after, target.after.host);
    if !host.quirks().is_strict {
        return None;
    }
    let tools = target.new.file.as_ref()?;
    let lacks = |list: &Tools, id: &ToolId| !list.listed().is_some_and(|ids| ids.contains(id));
    // An update may have put it into the file, so it is also new if the intent lacked it.
    let is_new = |id| {
        agent.tools().is_none_or(|file| lacks(file, id))
            || target.old_intent().is_some_and(|old| lacks(old, id))
    };
    let rejected = tools.listed()?.iter().find(|id| host.rejects(id) && is_new(id));
    let cause = match rejected {
        Some(id) => format!("it does not know `{id}`"),
        None if agent.reading(host, agent.file.text()?).is_loaded() => agent
            .reading(host, agent.header_with(tools)?.text())
            .loading
            .explain("")?
            .0
            .cause
            .clone(),
        None => return None,
    };
    let remedy = match rejected.filter(|_| target.asked.settled.is_some()) {
        Some(id) => {
            let decline =
                context.command("accept", [&agent.id]).option("--tool", id).flag("--decline");
            format!("first run `{}`", decline.write())
        }
        None => {
            "leave the agent as it is, or give it tools that its host knows with `restrict`".into()
        }
    };
    let message = format!("{} would not load `{}`: {cause}", host.title(), agent.id);
    Some(agent.finding(REJECTED, message).with_remedy(remedy))
}

pub fn needs_acceptance(Target { after: agent, action, new, .. }: &Target<'_>) -> Option<Finding> {
    let (host, tools) = (agent.host, new.file.as_ref()?);
    if !host.quirks().asks_after_edits {
        return None;
    }
    let is_edited = !agent.file.editable()?.header.is_settled_on(tools);
    (is_edited && agent.place(host)?.scope == Scope::Workspace).then(|| {
        let exception = match action {
            Action::Carry(_) => "",
            _ => ", unless this brings back the file that you accepted",
        };
        let message = format!(
            "after this edit, {} does not load `{}` until you accept it again{exception}",
            host.title(),
            agent.id
        );
        agent.finding(AWAITS_ACCEPTANCE, message).with_severity(Severity::Info)
    })
}

/// Refuses a new restriction under a key that the installed version does not read.
pub fn ignored(fleet: &Fleet, target: &Target<'_>) -> Option<Finding> {
    let (agent, host) = (target.after, target.after.host);
    let tools = target.new.file.as_ref()?;
    let is_new = ![agent.tools(), agent.saved()].contains(&Some(tools));
    if !is_new || host.rule_maps().is_none() || target.goes_back() {
        return None;
    }
    let header = agent.header_with(tools)?;
    let reading = agent.reading(host, header.text());
    let flaws = host.pitfalls(&agent.judged_place(host), &reading.keys, agent.speller());
    let flaw = flaws.into_iter().find(|flaw| flaw.code == IGNORED_KEY)?;
    let access = fleet.access_with(agent, header.text(), host, Role::Main);
    let is_closed = !Coverage::new(agent.speller(), tools).allows(&"any-server/any-tool".into());
    let message = format!("`{}` would keep every tool: {}", agent.id, flaw.cause);
    (is_closed && access.list().is_none()).then(|| {
        agent.finding(IGNORED_KEY, message).with_severity(Severity::Error).with_remedy(flaw.remedy)
    })
}

/// Warns before removing an id from a file that another host also uses as a skill.
pub fn shared(Target { after: agent, new, .. }: &Target<'_>) -> Option<Finding> {
    let other = agent.host.co_owner(agent.path.as_deref()?)?;
    let lost = Delta::between(agent.tools()?, new.file.as_ref()?).removed;
    let ids = words::some_of(lost.iter().map(|id| format!("`{id}`")), 6);
    let message = format!(
        "`{}` is also a skill of {}, which will no longer approve {ids}",
        agent.id,
        other.title()
    );
    (!lost.is_empty()).then(|| agent.finding(SHARED_FILE, message))
}

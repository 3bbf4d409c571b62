//! Reports a file whose `tools:` entry we cannot read, and says how its host treats it.

use crate::fleet::{Agent, Context, Fleet};
use crate::hosts::access::{Flaw, Loading};
use crate::model::codes::agent::TOOLS_INDIRECT;
use crate::model::{Finding, words};

pub fn check(fleet: &Fleet, agent: &Agent) -> Option<Finding> {
    let mut finding = with_fix(fleet.context(), agent, agent.file.fault()?.clone());
    let Some(text) = agent.file.text().filter(|_| !agent.is_inline()) else { return Some(finding) };
    let (access, reading) = (fleet.own_access(agent), agent.reading(agent.host, text));
    let is_loaded = reading.is_loaded();
    let is_fatal = matches!(reading.loading, Loading::Skipped(Flaw { is_fatal: true, .. }));
    let entries = access.list().map(|list| list.entries());
    let effect = match entries {
        _ if is_fatal => "does not start, and so runs no agent".to_owned(),
        _ if !is_loaded => "does not load the agent".to_owned(),
        None => "gives the agent every tool".to_owned(),
        Some([]) => "gives the agent no tools".to_owned(),
        Some(entries) => {
            format!(
                "reads the list as {}",
                words::some_of(entries.iter().map(|it| format!("`{}`", it.written)), 4)
            )
        }
    };
    finding.message += &format!("; {} {effect}", agent.host.title());
    // The host resolves the anchor or the tag, and nothing is to be written to the file.
    let is_resolved =
        entries.is_some_and(|all| all.iter().all(|it| !it.written.starts_with(['&', '*', '!'])));
    let works = finding.code == TOOLS_INDIRECT && is_loaded && is_resolved;
    Some(if works && agent.assignment.is_none() { finding.demoted() } else { finding })
}

/// `fault` of the agent's file, with the command that mends it if there is one.
pub fn with_fix(context: &Context, agent: &Agent, fault: Finding) -> Finding {
    let fault = fault.about(&agent.id);
    let verb = match (agent.file.editable(), agent.saved(), agent.intent()) {
        (Some(_), Some(_), _) => "restore",
        (Some(_), None, Some(_)) => "assign",
        _ => return fault,
    };
    let mend = context.command(verb, [&agent.id]).write();
    let remedy = format!("{}, or run `{mend}`", fault.remedy);
    fault.with_remedy(remedy)
}

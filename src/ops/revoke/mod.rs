//! `revoke`: take tools out of one agent's intent, however they come, and apply it.

mod removal;

use removal::Removal;

use super::Proposal;
use super::amend::{self, Amendment, Subject};
use crate::fleet::{Agent, Context, Status};
use crate::frontmatter::Parser;
use crate::model::codes::grant::{NOT_HELD, UNRESTRICTED};
use crate::model::codes::header::TOOLS_LOST;
use crate::model::{Failure, Finding, ToolId, ToolSet, Tools};

pub fn propose(context: &Context, agent: &str, entries: &[String]) -> Result<Proposal, Failure> {
    amend::propose(context, "revoke", agent, entries, revoke)
}

fn revoke(subject: &Subject<'_>, amendment: &mut Amendment, name: &str) -> Result<(), Finding> {
    if amendment.lists.unrestricted {
        return Err(unrestricted(subject));
    }
    expect_list_read(subject.agent)?;
    let (terms, before) = (subject.terms, &amendment.lists);
    let listed = subject.agent.tools().and_then(Tools::listed);
    let in_file = listed.cloned().unwrap_or_default();
    let removal = Removal::new(subject, name, before, &in_file);
    let after = removal.applied_to(before)?;
    if after == *before && !amendment.taken.contains(&removal.entry) {
        let held = terms.leaves(before);
        let held = before
            .groups
            .iter()
            .chain(&before.keep)
            .map(String::as_str)
            .chain(held.iter().map(ToolId::as_str));
        let held: Vec<_> = held.chain(in_file.iter().map(ToolId::as_str)).collect();
        if !in_file.contains(name) && removal.server.is_none() {
            let (all, prefix) = (format!("{name}/*"), format!("{name}/"));
            let is_server = held.iter().any(|it| terms.entry(it).starts_with(&prefix));
            subject.judge(&removal.entry).map_err(|fault| {
                if !is_server {
                    return fault;
                }
                let command = subject.context.command("revoke", [subject.name, &all]);
                fault.with_remedy(format!("for every tool of that server: `{command}`"))
            })?;
        }
        let message = format!("the intent of `{}` does not give it `{name}`", subject.agent.id);
        amendment.notes.push(subject.finding(NOT_HELD, message).suggesting(name, held));
    }
    if listed.is_some() && matches!(subject.agent.status(), Status::OutOfSync | Status::Invalid) {
        amendment.drifted = Some(removal.left_of(amendment.drifted.as_ref().unwrap_or(&in_file))?);
    }
    let wildcards: ToolSet =
        before.keep.iter().map(|id| id.as_str().into()).chain(in_file.iter().cloned()).collect();
    let unfolded: Vec<_> = wildcards.iter().filter_map(|id| removal.unfolding(id)).collect();
    amendment.notes.extend(unfolded);
    amendment.notes.extend(removal.what_stays(&after));
    amendment.taken.extend_from_slice(&removal.leaves);
    amendment.lists = after;
    Ok(())
}

/// No edit of `tools:` takes anything from an agent whose host does not get as far as that entry.
fn expect_list_read(agent: &Agent) -> Result<(), Finding> {
    let quirks = agent.host.quirks();
    let fails_open =
        quirks.parser == Parser::Lenient || (agent.plugin.is_some() && quirks.trusts_plugins);
    let Some(file) = agent.readable().filter(|_| fails_open) else { return Ok(()) };
    let Some(parse_error) = file.header.parse_error(quirks.parser) else { return Ok(()) };
    let (host, id, cause) = (agent.host.title(), &agent.id, parse_error.cause);
    let message = format!("{host} gives `{id}` every tool, whatever is revoked: {cause}");
    let remedy = "mend the header first, mostly by putting the value in double quotes";
    Err(agent
        .finding(TOOLS_LOST, message)
        .at(file.header.source(), &parse_error.span)
        .with_remedy(remedy))
}

fn unrestricted(subject: &Subject<'_>) -> Finding {
    let Subject { context, agent, name, .. } = subject;
    let message =
        format!("`{}` is unrestricted, and no list can say \"every tool but these\"", agent.id);
    let first = match agent.assignment {
        Some(_) => "replace".to_owned(),
        None => format!("run `{}`, replace", context.command("adopt", [name]).write()),
    };
    subject.finding(UNRESTRICTED, message).with_remedy(format!(
        "to restrict it on purpose, {first} its `unrestricted: true` in {} with `groups: [...]`, and run `{}`",
        context.machine.show(&context.layout.assignments),
        context.command("assign", [name]).write()
    ))
}

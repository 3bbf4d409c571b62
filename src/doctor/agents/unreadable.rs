//! A file whose entry cannot be told for sure, with what its host makes of it.

use super::linted::Reader;
use crate::fleet::{Agent, Context};
use crate::frontmatter::Parser::{Lenient, Mending, Strict};
use crate::model::Finding;
use crate::model::codes::agent::{
    DUPLICATE_TOOLS, MISPLACED_HEADER, TOOLS_FORM, TOOLS_INDIRECT, TOOLS_UNSPACED, UNCLOSED_HEADER,
    UNCLOSED_VALUE,
};

pub fn check(context: &Context, agent: &Agent) -> Option<Finding> {
    let mut finding = with_fix(context, agent, agent.file.fault()?.clone());
    let owner = Reader::of(agent, agent.host);
    if let Some(effect) = effect(&finding, &owner) {
        finding.message += &format!("; {} {effect}", owner.title());
    }
    // The file works, and nothing is to be written to it.
    let works = finding.code == TOOLS_INDIRECT && owner.quirks.parser != Lenient;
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

fn effect(finding: &Finding, owner: &Reader) -> Option<&'static str> {
    let without_header =
        if owner.fails_open() { "gives the agent every tool" } else { "does not load the agent" };
    let effects = [
        (MISPLACED_HEADER, None, without_header),
        (TOOLS_UNSPACED, None, without_header),
        (UNCLOSED_HEADER, Some(Lenient), "takes the whole file for the header"),
        (UNCLOSED_HEADER, None, without_header),
        (DUPLICATE_TOOLS, Some(Lenient), "obeys the first"),
        (DUPLICATE_TOOLS, Some(Mending), "obeys the last"),
        (DUPLICATE_TOOLS, Some(Strict), without_header),
        (UNCLOSED_VALUE, Some(Lenient), "reads the next lines as part of the value"),
        (UNCLOSED_VALUE, Some(Strict), without_header),
        (TOOLS_FORM, Some(Lenient), "grants every tool if the whole value is a mapping"),
        (TOOLS_FORM, Some(Mending), "grants no tool if the whole value is a mapping"),
        (TOOLS_INDIRECT, Some(Lenient), "takes that for literal text"),
        (TOOLS_INDIRECT, None, "resolves that, but the result is not checked"),
    ];
    let applies = |(code, parser, _): &(_, Option<_>, _)| {
        *code == finding.code && parser.is_none_or(|parser| parser == owner.quirks.parser)
    };
    effects.into_iter().find(applies).map(|(.., effect)| effect)
}

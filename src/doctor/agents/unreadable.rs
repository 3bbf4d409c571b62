//! A file whose entry cannot be told for sure, with what its host makes of it.

use super::subject::Reader;
use crate::fleet::{Agent, FileState};
use crate::frontmatter::Parser::{Lenient, Mending, Strict};
use crate::model::Finding;
use crate::model::codes::agent::{
    DUPLICATE_TOOLS, MISPLACED_HEADER, TOOLS_FORM, TOOLS_INDIRECT, TOOLS_UNSPACED, UNCLOSED_HEADER,
    UNCLOSED_VALUE,
};

pub fn check(agent: &Agent) -> Option<Finding> {
    let FileState::Faulty(finding) = &agent.file else { return None };
    let (mut finding, owner) = (finding.clone().about(&agent.id), Reader::of(agent, agent.host));
    if let Some(effect) = effect(&finding, &owner) {
        finding.message += &format!("; {} {effect}", owner.title());
    }
    // The file works, and nothing is to be written to it.
    let works = finding.code == TOOLS_INDIRECT && owner.quirks.parser != Lenient;
    Some(if works && agent.assignment.is_none() { finding.demoted() } else { finding })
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

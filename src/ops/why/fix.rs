//! The narrowest command that lists the tool. Each is planned first, so none is refused when pasted.

use super::slip::Slip;
use super::{Half, Inquiry, Reason};
use crate::fleet::{Command, Context};
use crate::model::codes::grant::DRIFT_APPLIED;
use crate::model::{Failure, Finding, ToolId};
use crate::ops::{Proposal, assign, grant, rename};

enum Cure<'a> {
    Assign,
    Rename(Slip<'a>),
    Grant(Vec<String>),
}

/// Adds to `reasons` what else the command does, or why there is none.
pub fn find(inquiry: &Inquiry, leaves: &[ToolId], reasons: &mut Vec<Reason>) -> Option<Command> {
    // The pasted command has neither `--strict` nor, unless it needs it, `--live`.
    let live = Context { strict: false, ..inquiry.context.clone() };
    let offline = Context { prober: None, ..live.clone() };
    let mut refusal = None;
    for cure in cures(inquiry, leaves) {
        let command = cure.command(inquiry);
        let with_live = live.prober.is_some().then(|| (&live, command.clone().flag("--live")));
        for (context, command) in std::iter::once((&offline, command)).chain(with_live) {
            match rehearse(inquiry, cure.propose(context, inquiry.name), leaves) {
                Ok(notes) => {
                    reasons.extend(notes.iter().map(|note| inquiry.reason_from(Half::Fix, note)));
                    return Some(command.write());
                }
                Err(cause) => refusal = cause.or(refusal),
            }
        }
    }
    reasons.extend(refusal.map(|cause| inquiry.reason_from(Half::Fix, &cause)));
    None
}

/// The narrowest first.
fn cures<'a>(inquiry: &Inquiry<'a>, leaves: &[ToolId]) -> Vec<Cure<'a>> {
    let Some(first) = leaves.first() else { return Vec::new() };
    if leaves.iter().all(|leaf| inquiry.intends(leaf)) {
        return vec![Cure::Assign];
    }
    let slip = Slip::find(inquiry, first).filter(|slip| slip.is_void && leaves.len() == 1);
    let grant = Cure::Grant(leaves.iter().map(ToString::to_string).collect());
    slip.map(Cure::Rename).into_iter().chain([grant]).collect()
}

/// The side effects of a change that gives all of `leaves`, or else what blocks it, if anything.
fn rehearse(
    inquiry: &Inquiry,
    proposed: Result<Proposal, Failure>,
    leaves: &[ToolId],
) -> Result<Vec<Finding>, Option<Finding>> {
    let proposal = proposed.map_err(|failure| failure.findings.into_iter().next())?;
    let verdict = proposal.plan.verdict();
    if verdict.blocks() {
        return Err(verdict.findings().iter().find(|it| it.is_error()).cloned());
    }
    let mut results = proposal.rows.iter().filter_map(|row| row.tools.as_ref());
    if !results.any(|(_, after)| leaves.iter().all(|leaf| inquiry.gives(after, leaf))) {
        return Err(None);
    }
    Ok(verdict.findings().iter().filter(|it| it.code == DRIFT_APPLIED).cloned().collect())
}

impl Cure<'_> {
    fn propose(&self, context: &Context, agent: &str) -> Result<Proposal, Failure> {
        match self {
            Self::Assign => assign::propose(context, &[agent.to_owned()]),
            Self::Rename(slip) => {
                rename::propose(context, slip.written, &[slip.right.to_string()], Some(agent))
            }
            Self::Grant(leaves) => grant::propose(context, agent, leaves),
        }
    }

    fn command(&self, Inquiry { context, name, .. }: &Inquiry) -> Command {
        match self {
            Self::Assign => context.command("assign", [name]),
            Self::Rename(slip) => {
                context.command("rename", [slip.written, &slip.right]).option("--agent", name)
            }
            Self::Grant(leaves) => context
                .command("grant", std::iter::once(*name).chain(leaves.iter().map(|it| &**it))),
        }
    }
}

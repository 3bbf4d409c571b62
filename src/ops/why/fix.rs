//! The narrowest command that lists the tool. Each is planned first, so none is refused when pasted.

use super::misspelling::Misspelling;
use super::{Inquiry, Reason, Section};
use crate::fleet::{Command, Context, Fleet};
use crate::hosts::spelling::Coverage;
use crate::model::{Failure, Finding, Leaf};
use crate::ops::edit_intent::drift_applied;
use crate::ops::{assign, grant, rename};
use crate::plan::{self, Actor, Edit};

enum Fix<'a> {
    Assign,
    Rename(Misspelling<'a>),
    Grant(Vec<String>),
}

/// Adds to `reasons` what else the command does, or why there is none.
pub fn find(
    inquiry: &Inquiry,
    on_disk: &Fleet,
    leaves: &[Leaf],
    reasons: &mut Vec<Reason>,
) -> Option<Command> {
    // The pasted command has neither `--strict` nor, unless it needs it, `--live`.
    let live = Context { strict: false, ..inquiry.context.clone() };
    let offline = Context { prober: None, ..live.clone() };
    let mut refusal = None;
    for fix in candidates(inquiry, leaves) {
        let command = fix.command(inquiry);
        let with_live = live.prober.is_some().then(|| (&live, command.clone().flag("--live")));
        for (context, command) in std::iter::once((&offline, command)).chain(with_live) {
            match rehearse(inquiry, context, fix.edit(on_disk, inquiry.name), leaves) {
                Ok(()) => {
                    let note = drift_applied(context, inquiry.agent, inquiry.name);
                    let note = note.filter(|_| matches!(fix, Fix::Grant(_)));
                    reasons.extend(note.map(|note| inquiry.reason_from(Section::Fix, &note)));
                    return Some(command.write());
                }
                Err(cause) => refusal = cause.or(refusal),
            }
        }
    }
    reasons.extend(refusal.map(|cause| inquiry.reason_from(Section::Fix, &cause)));
    None
}

/// The narrowest first.
fn candidates<'a>(inquiry: &Inquiry<'a>, leaves: &[Leaf]) -> Vec<Fix<'a>> {
    let Some(first) = leaves.first() else { return Vec::new() };
    if leaves.iter().all(|leaf| inquiry.intends(leaf)) {
        return vec![Fix::Assign];
    }
    let misspelling = Misspelling::find(inquiry, first)
        .filter(|misspelling| misspelling.is_void && leaves.len() == 1);
    let grant = Fix::Grant(leaves.iter().map(ToString::to_string).collect());
    misspelling.map(Fix::Rename).into_iter().chain([grant]).collect()
}

/// Passes if the edit would go through and give all of `leaves`. Else gives what blocks it, if anything.
fn rehearse(
    inquiry: &Inquiry,
    context: &Context,
    edit: Result<Edit<'_>, Failure>,
    leaves: &[Leaf],
) -> Result<(), Option<Finding>> {
    let edit = edit.map_err(|failure| failure.findings.into_iter().next())?;
    let plan = plan::validate(context, edit, Actor::Person);
    if plan.is_blocked() {
        return Err(plan.verdict().findings.iter().find(|it| it.is_error()).cloned());
    }
    let mut results = plan.rows.iter().filter_map(|row| row.tools.as_ref());
    let gives_all = results.any(|(_, after)| {
        let coverage = Coverage::new(inquiry.speller, after);
        leaves.iter().all(|leaf| coverage.allows(leaf))
    });
    if gives_all { Ok(()) } else { Err(None) }
}

impl Fix<'_> {
    fn edit<'f>(&self, fleet: &'f Fleet, agent: &str) -> Result<Edit<'f>, Failure> {
        match self {
            Self::Assign => Ok(assign::edit(fleet, &[agent.to_owned()], &[])),
            Self::Rename(Misspelling { written, right, .. }) => {
                rename::edit(fleet, written, &[right.to_string()], Some(agent))
            }
            Self::Grant(leaves) => grant::edit(fleet, agent, leaves),
        }
    }

    fn command(&self, Inquiry { context, name, .. }: &Inquiry) -> Command {
        match self {
            Self::Assign => context.command("assign", [name]),
            Self::Rename(misspelling) => context
                .command("rename", [misspelling.written, &misspelling.right])
                .option("--agent", name),
            Self::Grant(leaves) => context
                .command("grant", std::iter::once(*name).chain(leaves.iter().map(|it| &**it))),
        }
    }
}

//! `undo`: take back the last change made on this machine.

use super::proposal::Builder;
use super::{Proposal, Row};
use crate::change;
use crate::doctor::Basis;
use crate::fleet::{Context, Fleet, Status};
use crate::model::{Failure, codes};

pub fn propose(context: &Context) -> Result<Proposal, Failure> {
    let fleet = Fleet::load(context);
    let mut builder = Builder::new(context, &fleet, Basis::Independent);
    match change::undo::draft(&context.layout, &context.machine) {
        Ok((draft, findings)) => {
            builder.report(findings);
            builder.draft = draft;
        }
        Err(failure) => {
            builder.report(failure.findings.into_iter().map(|finding| match finding.agent() {
                Some(id) if finding.code == codes::change::UNDO_CONFLICT => {
                    let restore = context.command("restore", [id]).write();
                    finding.with_remedy(format!(
                        "take the later edit back by hand, or go to the baseline with `{restore}`"
                    ))
                }
                _ => finding,
            }))
        }
    }
    let edited = builder.draft.agents.iter().filter(|agent| agent.edit.is_some());
    builder.rows = edited
        .map(|agent| {
            let tools = Some((agent.before.clone(), agent.after.clone()));
            Row::of(agent.id.clone(), Some(agent.path.clone()), Status::OutOfSync, tools)
                .with_tiers(|tool| fleet.store.groups().tier_of(tool))
        })
        .collect();
    let subject = builder.draft.subject.clone();
    Ok(builder.finish_as(subject))
}

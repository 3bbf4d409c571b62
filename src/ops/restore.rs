//! `restore`: write baselines into the files.

use std::collections::HashMap;

use super::Proposal;
use super::proposal::Builder;
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, Fleet};
use crate::model::{Failure, Finding, Severity, codes};
use crate::store::baseline::Baseline;
use crate::store::git::Revision;

/// Restores the named agents, or without names all that have a baseline.
pub fn propose(
    context: &Context,
    names: &[String],
    from: Option<&str>,
) -> Result<Proposal, Failure> {
    let revision = from.map(|rev| Revision::open(&context.layout, rev)).transpose()?;
    let fleet = Fleet::load(context);
    let mut builder = Builder::new(context, &fleet, Basis::Snapshot);
    let mut selection = fleet.select(context, names, |_| true);
    let mut wanted = HashMap::new();
    selection.agents.retain(|agent| match baseline_of(context, agent, revision.as_ref()) {
        Ok(baseline) => {
            if agent.intent.as_ref().is_some_and(|intent| *intent != baseline.tools) {
                let message = format!(
                    "the baseline of `{}` is not its intent, so `check` will report it",
                    agent.id
                );
                builder.report([agent.finding(codes::baseline::DIFFERS_FROM_INTENT, message)]);
            }
            wanted.insert(agent.path.clone(), baseline.tools);
            true
        }
        Err(finding) => {
            if selection.named {
                builder.report([finding]);
            } else if agent.assignment.is_some() {
                builder.report([finding.with_severity(Severity::Warning)]);
            }
            false
        }
    });
    if !selection.named && selection.agents.is_empty() {
        builder
            .report([Finding::new(codes::baseline::ABSENT, "no agent has a baseline to restore")]);
    }
    builder.set_tools(selection, |agent| wanted.get(&agent.path).cloned());
    Ok(builder.finish(&from.map_or("restore".to_owned(), |rev| format!("restore from {rev}"))))
}

fn baseline_of(
    context: &Context,
    agent: &Agent,
    revision: Option<&Revision>,
) -> Result<Baseline, Finding> {
    let absent = |when| {
        agent.finding(codes::baseline::ABSENT, format!("`{}` has no baseline{when}", agent.id))
    };
    let Some(revision) = revision else { return agent.baseline.clone()?.ok_or_else(|| absent("")) };
    let path = context.layout.baseline(&agent.id);
    let name = context.layout.tracked_name(&path).unwrap_or_default();
    let bytes = revision.file(&name)?.ok_or_else(|| {
        absent(" at that revision")
            .with_remedy(format!("`{}` shows its history", context.command("log", [&agent.id])))
    })?;
    agent.claim(context, Baseline::parse(&path, &bytes)?)
}

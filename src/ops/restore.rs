//! `restore`: write baselines into the files.

use std::collections::HashMap;

use super::Proposal;
use super::proposal::Builder;
use super::saved::saved_files;
use crate::doctor::Basis;
use crate::fleet::{Agent, Context, Fleet, Selection};
use crate::model::{Failure, Finding, codes};
use crate::store::baseline::Baseline;
use crate::store::git::Revision;

/// Restores the named agents, or without names all that have a baseline.
pub fn propose(
    context: &Context,
    names: &[String],
    from: Option<&str>,
) -> Result<Proposal, Failure> {
    let revision = from.map(|rev| Revision::open(&context.layout, rev)).transpose()?;
    let fleet = Fleet::load_with(context, &[names, &saved_files(context)].concat());
    let mut builder = Builder::new(context, &fleet, Basis::Baseline);
    let Selection { agents, named, mut findings } = fleet.select(context, names, |_| true);
    let (mut restorable, mut wanted) = (Vec::new(), HashMap::new());
    for agent in agents {
        match baseline_of(context, agent, revision.as_ref()) {
            Ok(baseline) => {
                findings.extend(agent.at_odds_with(&baseline.tools));
                wanted.insert((&agent.id, &agent.path), baseline.tools);
                restorable.push(agent);
            }
            Err(finding) if named || finding.code == codes::baseline::INVALID => {
                findings.push(finding)
            }
            Err(finding) if agent.assignment.is_some() => findings.push(finding.demoted()),
            Err(_) => {}
        }
    }
    if !named && restorable.is_empty() {
        findings
            .push(Finding::new(codes::baseline::ABSENT, "no agent that was found has a baseline"));
    }
    let selection = Selection { agents: restorable, named, findings };
    builder.set_tools(selection, |agent| wanted.get(&(&agent.id, &agent.path)).cloned());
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

//! Agents that a host passes over for another of the same name.

use std::collections::HashMap;

use super::header;
use super::linted::{LintedFile, Reader};
use crate::fleet::{Agent, Context, Fleet};
use crate::hosts::Identity;
use crate::hosts::{self, Host};
use crate::model::{Finding, codes};

/// A plugin's name and an agent's.
type Name<'a> = (Option<&'a str>, String);

pub fn check(context: &Context, fleet: &Fleet, files: &[LintedFile<'_>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &host in hosts::ALL {
        let winners = winners(context, fleet, host);
        for linted in files.iter().filter(|_| !winners.is_empty()) {
            let winner = name(linted.agent, host).and_then(|name| winners.get(&name));
            findings.extend(winner.and_then(|winner| shadowed(context, linted, winner, host)));
        }
    }
    findings
}

/// For each name that several agents have, the one that `host` takes.
fn winners<'a>(
    context: &Context,
    fleet: &'a Fleet,
    host: &'static dyn Host,
) -> HashMap<Name<'a>, &'a Agent> {
    let mut namesakes: HashMap<_, Vec<_>> = HashMap::new();
    for (name, agent) in fleet.agents.iter().filter_map(|it| Some((name(it, host)?, it))) {
        namesakes.entry(name).or_default().push(agent);
    }
    let rank = |agent: &'a Agent| {
        let linted = LintedFile::now(agent)?;
        let rank = host.loads(&context.machine, &agent.found()?)?;
        header::is_loaded(&linted, &Reader::of(agent, host)).then_some((rank, agent))
    };
    let contested = namesakes.into_iter().filter(|(_, agents)| agents.len() > 1);
    let won = contested.filter_map(|(name, agents)| {
        let ranked = agents.into_iter().filter_map(rank);
        Some((name, ranked.min_by_key(|&(rank, agent)| (rank, &agent.path))?.1))
    });
    won.collect()
}

fn shadowed(
    context: &Context,
    linted: &LintedFile<'_>,
    winner: &Agent,
    host: &'static dyn Host,
) -> Option<Finding> {
    let rank = |agent: &Agent| host.loads(&context.machine, &agent.found()?);
    let (path, reader) = (winner.path.as_ref()?, Reader::of(linted.agent, host));
    let is_tie = rank(linted.agent)? == rank(winner)?;
    if linted.agent.path == winner.path || !header::is_loaded(linted, &reader) {
        return None;
    }
    let (host, other) = (reader.title(), context.machine.redact(path));
    let message = if is_tie {
        format!("{host} loads only one of this agent and {other}, which has the same name")
    } else {
        format!("{host} loads {other} instead, which has the same name")
    };
    let key = linted.header.field("name").filter(|_| reader.quirks.identity == Identity::NameKey);
    Some(reader.weigh(linted.finding(codes::header::SHADOWED, key.map(|it| it.span()), message)))
}

fn name<'a>(agent: &'a Agent, host: &dyn Host) -> Option<Name<'a>> {
    let name = match host.quirks().identity {
        Identity::Path => return None,
        Identity::FileName => {
            let stem = agent.path.as_ref()?.file_stem()?.to_string_lossy();
            stem.strip_suffix(".agent").unwrap_or(&stem).to_owned()
        }
        Identity::NameKey => agent.readable()?.header.name()?,
    };
    Some((agent.plugin.as_ref().map(|plugin| plugin.name.as_str()), name))
}

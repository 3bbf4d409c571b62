//! `reconcile`: the tools that the store names against the tools that exist.

use std::collections::HashMap;

use crate::change;
use crate::doctor::{self, Basis, Write};
use crate::fleet::{Context, Fleet};
use crate::mcp::compare::{self, ServerDiff};
use crate::mcp::pasted;
use crate::model::{Failure, Finding, Leaf, Source, State, ToolSet, Word, codes, words};
use crate::store::Store;

pub struct Reconciliation {
    pub servers: Vec<ServerDiff>,
    pub faults: Vec<Finding>,
    pub differences: Vec<Finding>,
}

pub fn with_pasted(context: &Context, text: &str) -> Result<Reconciliation, Failure> {
    let fleet = Fleet::load(context);
    let findings = change::interrupted(&context.layout).into_iter().collect();
    let mut faults = doctor::inspect(
        context,
        Write { fleet: &fleet, basis: Basis::Intent, targets: Vec::new(), findings },
    );
    // The toolsets alone are enough to compare.
    faults.retain(|fault| !(fault.code == codes::usage::NO_STORE && fleet.store.has_toolsets));

    let mentions = mentions(&fleet.store);
    let stored: ToolSet = mentions.keys().copied().collect();
    let known_servers: Vec<&str> =
        stored.iter().filter_map(|tool| Some(tool.leaf()?.server)).collect();
    let live = pasted::leaves(text, &known_servers);
    if live.is_empty() {
        faults.push(Finding::new(codes::reconcile::NO_TOOLS, "the text holds no server/tool ids"));
    }
    if faults.iter().any(Finding::is_error) {
        return Err(faults.into());
    }
    let servers = compare::by_server(&stored, &live);
    let differences = servers.iter().flat_map(|server| differences(server, &mentions)).collect();
    Ok(Reconciliation { servers, faults, differences })
}

type Mentions<'a> = HashMap<&'a str, (&'a Source, &'a Word)>;

/// Every leaf that a group or an assignment names, and the first place that does.
fn mentions(store: &Store) -> Mentions<'_> {
    let in_groups = store.groups().assignable().flat_map(|group| &group.members);
    let in_records = store
        .assignments
        .agents
        .iter()
        .flat_map(|a| a.groups.iter().chain(&a.except).chain(&a.keep));
    let words = (in_groups.map(|word| (&store.toolsets.source, word)))
        .chain(in_records.map(|word| (&store.assignments.source, word)));
    let mut mentions = Mentions::new();
    for (source, word) in
        words.filter(|(_, word)| Leaf::parse(word).is_some() && store.groups().get(word).is_none())
    {
        mentions.entry(word).or_insert((source, word));
    }
    mentions
}

fn differences(server: &ServerDiff, mentions: &Mentions<'_>) -> Vec<Finding> {
    let about = |code, tool: &str, message: String| match mentions.get(tool) {
        Some((source, word)) => Finding::new(code, message).at(source, &word.span),
        None => Finding::new(code, message),
    };
    let mut findings = Vec::new();
    if server.state != State::Available {
        let message =
            format!("the text shows no tool of `{}`, so it was not compared", server.name);
        findings.push(Finding::new(codes::reconcile::NOT_LISTED, message));
    }
    if !server.new.is_empty() {
        let message = format!("not in the store: {}", words::some_of(&server.new, 10));
        findings.push(Finding::new(codes::reconcile::NEW, message));
    }
    findings.extend(
        server
            .gone
            .iter()
            .map(|tool| about(codes::reconcile::GONE, tool, format!("`{tool}` is gone"))),
    );
    findings.extend(server.renames.iter().map(|rename| {
        about(
            codes::reconcile::CASE,
            &rename.from,
            format!("`{}` is spelled `{}`", rename.from, rename.to),
        )
    }));
    findings.into_iter().map(|finding| finding.named(&server.name)).collect()
}

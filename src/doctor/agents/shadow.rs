//! Agents that are shadowed by, or merged with, another agent of the same name.

use super::linted::{LintedFile, Reader};
use crate::fleet::Fleet;
use crate::hosts::access::{Effect, Origin, Permit, Role};
use crate::hosts::spelling::Kind;
use crate::model::{Finding, ToolId, codes, words};

pub fn prepare(fleet: &Fleet, files: &[LintedFile<'_>]) {
    for linted in files {
        linted.readers().for_each(|it| fleet.prepare_rival(linted.agent, it.host, Role::Main));
    }
}

pub fn check(fleet: &Fleet, linted: &LintedFile<'_>) -> Vec<Finding> {
    let shadowed = |reader: &Reader| {
        let rival = fleet.rival(linted.agent, reader.host, Role::Main).filter(|it| !it.is_first)?;
        let cause = rival.cause(&reader.title());
        let span = cause.line.map(|line| linted.header.source().line(line));
        Some(reader.weigh(linted.finding(codes::header::SHADOWED, span, cause.message)))
    };
    linted.readers().filter_map(shadowed).chain(merged(fleet, linted)).collect()
}

/// Reports when merging with another definition changes the tools that a plain list gives.
fn merged(fleet: &Fleet, linted: &LintedFile<'_>) -> Option<Finding> {
    let (agent, host) = (linted.agent, linted.agent.host);
    let ids = linted
        .listed()
        .filter(|ids| host.quirks().merges_namesakes && !ids.iter().any(ToolId::is_rules))?;
    let access = fleet.access_with(agent, linted.header.text(), host, Role::Main);
    let is_lost = |id: &&ToolId| match access.permit_of(&linted.speller.leaf_or_same(id)) {
        _ if host.catalogue().get(id).is_none_or(|name| name.kind != Kind::Tool) => false,
        Permit::Unlisted => true,
        Permit::Rule(rule) => rule.effect == Effect::Deny && rule.origin != Origin::Host,
        Permit::Unrestricted | Permit::Listed(_) => false,
    };
    let lost = words::some_of(ids.iter().filter(is_lost).map(|id| format!("`{id}`")), 6);
    let mut added = fleet.additions(agent, &access);
    added.retain(|(held, rule)| {
        rule.origin == Origin::Namesake && !linted.speller.coverage(ids).allows(&held.tool)
    });
    let added = words::some_of(added.iter().map(|(held, _)| format!("`{}`", held.tool)), 6);
    let effect = match (lost.is_empty(), added.is_empty()) {
        (true, true) => return None,
        (false, _) => format!("does not get {lost}"),
        (true, false) => format!("also gets {added}"),
    };
    let message = format!("merged with another definition of its name, the agent {effect}");
    Some(linted.finding(codes::rule::MERGED, linted.header.tools_span(), message))
}

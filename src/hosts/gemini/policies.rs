//! The policies' rules that hide a tool. Of the rules that match a tool, the one with the highest
//! priority decides.

use super::policy_files::Rule;
use super::selectors::{builtin, wildcard};
use super::spelling::prefix;
use super::{Gemini, settings};
use crate::hosts::Spelling;
use crate::hosts::access::{Case, Cause, Effect, Origin, Selector, Terms, fits};

/// Settings that allow tools, each with the priority that it has among these rules.
const ALLOWING: [(&[&str], u16); 3] =
    [(&["tools", "allowed"], 300), (&["tools", "core"], 250), (&["mcp", "allowed"], 100)];
/// The priority of a server's `trust: true`.
const TRUSTED: u16 = 200;

pub fn apply(terms: &mut Terms<'_>, case: &Case<'_, '_>) {
    let rules = &settings::state(&case.setup.settings).policies;
    for (rule, cause) in rules.iter().filter(|(rule, _)| rule.hides()) {
        for name in rule.names() {
            let is_rival = |(other, _): &(Rule, Cause)| {
                other.decision != "deny"
                    && other.priority >= rule.priority
                    && other.names().any(|it| overlap(it, name))
            };
            let is_unsure = rule.is_conditional()
                || rules.iter().any(is_rival)
                || is_outranked(case, name, rule.priority);
            let effect = if is_unsure { Effect::Doubt } else { Effect::Deny };
            for selector in selectors(terms, case, name) {
                terms.add(effect, selector, Origin::Settings, cause.clone());
            }
        }
    }
}

/// Whether a setting may allow a tool of `name` with a priority that is no lower.
fn is_outranked(case: &Case<'_, '_>, name: &str, priority: u16) -> bool {
    let settings = &case.setup.settings;
    let is_of_server = |server: &str| overlap(&(prefix(server) + "*"), name);
    let allows = |keys: &[&str]| {
        let mut entries = settings.items(keys).into_iter().filter_map(|it| it.value.as_str());
        entries.any(|entry| match keys {
            ["mcp", ..] => is_of_server(entry),
            _ => {
                let tool = entry.split_once('(').map_or(entry, |(tool, _)| tool);
                overlap(builtin(tool).unwrap_or(tool), name)
            }
        })
    };
    let is_trusted = |server: &str| settings.flag(&["mcpServers", server, "trust"], true).is_some();
    ALLOWING.iter().any(|(keys, rank)| *rank >= priority && allows(keys))
        || (TRUSTED >= priority
            && case.configured().any(|it| is_trusted(&it.name) && is_of_server(&it.name)))
}

fn overlap(one: &str, other: &str) -> bool {
    fits(one, other) || fits(other, one)
}

fn selectors(terms: &Terms<'_>, case: &Case<'_, '_>, name: &str) -> Vec<Selector> {
    if name.contains('*') {
        return wildcard(terms, name);
    }
    let Some(tool) = Gemini.catalogue().get(name).and_then(|it| it.members().next()) else {
        return vec![Selector::Pattern(name.to_owned())];
    };
    // Denying a built-in also denies MCP tools of that name, except those of an agent's own
    // servers.
    let namesakes = case.configured().map(|server| Selector::Pattern(prefix(&server.name) + name));
    namesakes.chain([Selector::builtins(&[&tool.name])]).collect()
}

//! The rules in the user's `policies/*.toml` that hide a tool. Of the rules that match a tool, the
//! one with the highest priority decides.

use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::locations::user_dir;
use super::spelling::prefix;
use super::{Gemini, settings, switches};
use crate::hosts::Spelling;
use crate::hosts::access::{Case, Cause, Effect, Origin, Selector, Terms, fits};
use crate::hosts::folder::with_extension;
use crate::machine::Machine;
use crate::machine::read::{self, Limit};

/// Settings that allow tools, each with the priority that it has among these rules.
const ALLOWING: [(&[&str], u16); 3] =
    [(&["tools", "allowed"], 300), (&["tools", "core"], 250), (&["mcp", "allowed"], 100)];
/// The priority of a server's `trust: true`.
const TRUSTED: u16 = 200;

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    rule: Vec<Spanned<Rule>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    tool_name: Value,
    decision: String,
    priority: u16,
    /// Every other key narrows the rule, but for a message or a name.
    #[serde(flatten)]
    others: toml::Table,
}

impl Rule {
    fn names(&self) -> impl Iterator<Item = &str> {
        let names =
            self.tool_name.as_array().map_or(std::slice::from_ref(&self.tool_name), Vec::as_slice);
        names.iter().filter_map(Value::as_str)
    }

    /// Whether the rule withholds the tool. A denial for certain arguments or for one subagent only
    /// refuses calls.
    fn hides(&self) -> bool {
        let narrowing = ["subagent", "argsPattern", "commandPrefix", "commandRegex"];
        self.decision == "deny" && narrowing.iter().all(|key| !self.others.contains_key(*key))
    }

    fn is_conditional(&self) -> bool {
        self.others.keys().any(|key| !["name", "denyMessage", "deny_message"].contains(&&**key))
    }
}

pub fn read(machine: &Machine) -> Vec<(Rule, Cause)> {
    let paths = with_extension(&user_dir(machine).join("policies"), "toml");
    paths.iter().filter_map(|path| read_rules(path)).flatten().collect()
}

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

/// It skips a file that it cannot read.
fn read_rules(path: &Path) -> Option<Vec<(Rule, Cause)>> {
    let (source, _) = read::text(path, Limit::AGENT).ok()?;
    let rules = toml::from_str::<File>(source.text()).ok()?.rule.into_iter().map(|rule| {
        let cause = Cause::new("denied", "a policy's rule denies it");
        let cause =
            cause.at(path, source.line_at(rule.span().start).0).with_remedy("change that rule");
        (rule.into_inner(), cause)
    });
    Some(rules.collect())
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
                overlap(switches::builtin(tool).unwrap_or(tool), name)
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
        return switches::wildcard(terms, name);
    }
    let Some(tool) = Gemini.catalogue().get(name).and_then(|it| it.members().next()) else {
        return vec![Selector::Pattern(name.to_owned())];
    };
    // Denying a built-in also denies MCP tools of that name, except those of an agent's own
    // servers.
    let namesakes = case.configured().map(|server| Selector::Pattern(prefix(&server.name) + name));
    namesakes.chain([Selector::builtins(&[&tool.name])]).collect()
}

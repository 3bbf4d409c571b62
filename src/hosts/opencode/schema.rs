//! The values that OpenCode takes in an agent's definition and in its config.

use super::{Version, servers};
use crate::frontmatter::rules::{self, PERMISSION, PERMISSIONS};
use crate::model::Span;
use crate::syntax::Node;

/// Where a value is wrong, and how. It quotes no value.
pub type Fault = (Span, String);

/// A key, what its value must be, and the test for that.
type Field = (&'static str, &'static str, fn(&Node) -> bool);

const COMMON: &[Field] = &[
    ("description", "a string", Node::is_text),
    ("hidden", "`true` or `false`", Node::is_flag),
    ("mode", "`subagent`, `primary` or `all`", |it| {
        matches!(it.as_str(), Some("subagent" | "primary" | "all"))
    }),
    ("steps", "a whole number above 0", Node::is_count),
    ("variant", "a string", Node::is_text),
];
const LEGACY: &[Field] = &[
    ("color", "`\"#RRGGBB\"` in quotes, or a color of the theme", |it| {
        is_hex(it) || is_theme_color(it)
    }),
    ("disable", "`true` or `false`", Node::is_flag),
    ("maxSteps", "a whole number above 0", Node::is_count),
    ("model", "a string", Node::is_text),
    ("options", "a map", |it| it.as_map().is_some()),
    ("prompt", "a string", Node::is_text),
    ("temperature", "a number", Node::is_number),
    ("top_p", "a number", Node::is_number),
];
const NATIVE: &[Field] = &[
    // It passes over a color that it does not know.
    ("color", "anything", |_| true),
    ("disabled", "`true` or `false`", Node::is_flag),
    ("model", "`provider/model`", |it| {
        it.as_map().is_some() || it.as_str().is_some_and(|it| it.contains('/'))
    }),
    ("request", "a map", |it| it.as_map().is_some()),
    ("system", "a string", Node::is_text),
];
/// Any of these makes a header native, whatever else it has.
pub const NATIVE_ONLY: [&str; 4] = [PERMISSIONS, "request", "system", "disabled"];

/// Which keys an agent's definition has. Version 1 knows only the legacy ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Legacy,
    Native,
}

impl Form {
    pub fn of_header(header: &Node, version: Version) -> Self {
        let is_native = |key: &str| COMMON.iter().chain(NATIVE).any(|(own, ..)| *own == key);
        let mut keys = header.as_map().unwrap_or_default().iter().map(|(key, _)| &**key);
        let is_legacy =
            NATIVE_ONLY.iter().all(|key| header.get(key).is_none()) && !keys.all(is_native);
        if version == Version::One || is_legacy { Self::Legacy } else { Self::Native }
    }
}

pub fn agent_fault(agent: &Node, form: Form, version: Version) -> Option<Fault> {
    let (own, with_rules): (_, &[&str]) = match form {
        Form::Legacy => (LEGACY, &["tools", PERMISSION]),
        Form::Native => (NATIVE, &[PERMISSIONS]),
    };
    let mut fields =
        COMMON.iter().chain(own).filter_map(|field| Some((field, agent.get(field.0)?)));
    let wrong = fields.find(|((.., fits), value)| !fits(value));
    let wrong = wrong.map(|((key, expected, _), value)| {
        (value.span.clone(), format!("`{key}` must be {expected}"))
    });
    wrong.or_else(|| with_rules.iter().find_map(|key| rules_fault(agent, key, version)))
}

/// What keeps version 1 from starting with this config.
pub fn config_fault(root: &Node) -> Option<Fault> {
    let entries = |key| root.get(key).and_then(Node::as_map).unwrap_or_default().iter();
    let mut owners =
        ["agent", "agents", "mode"].into_iter().flat_map(entries).map(|(_, it)| it).chain([root]);
    if let Some(list) = owners.find_map(|it| it.get(PERMISSIONS)) {
        return Some((list.span.clone(), format!("`{PERMISSIONS}` is for version 2")));
    }
    let mut agents = entries("agent").chain(entries("mode"));
    let mut servers = entries("mcp").filter(|(name, _)| **name != *servers::SERVERS);
    ["tools", PERMISSION]
        .iter()
        .find_map(|key| rules_fault(root, key, Version::One))
        .or_else(|| agents.find_map(|(_, it)| agent_fault(it, Form::Legacy, Version::One)))
        .or_else(|| {
            servers.find_map(|(name, entry)| {
                let fault = servers::fault(entry)
                    .filter(|_| !entry.get("enabled").is_some_and(Node::is_flag))?;
                Some((name.span.clone(), format!("in the server `{name}` {fault}")))
            })
        })
}

fn rules_fault(owner: &Node, key: &str, version: Version) -> Option<Fault> {
    let value = owner.get(key)?;
    if let Some((part, expected)) = rules::fault(key, value) {
        return Some((
            part.span.clone(),
            format!("`{key}` has {} in place of {expected}", part.kind()),
        ));
    }
    let takes_no_patterns: &[&str] = match version {
        Version::One => &["doom_loop", "question", "websearch", "todowrite", "webfetch"],
        Version::Two => &["doom_loop", "question", "websearch"],
    };
    let has_patterns = |name: &&&str| value.get(name).is_some_and(|it| it.as_map().is_some());
    let name = takes_no_patterns.iter().find(has_patterns)?;
    Some((value.get(name)?.span.clone(), format!("`{name}` takes no patterns")))
}

fn is_hex(value: &Node) -> bool {
    let digits = value.as_str().and_then(|it| it.strip_prefix('#'));
    digits.is_some_and(|it| it.len() == 6 && it.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn is_theme_color(value: &Node) -> bool {
    matches!(
        value.as_str(),
        Some("primary" | "secondary" | "accent" | "success" | "warning" | "error" | "info")
    )
}

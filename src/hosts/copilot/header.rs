//! How Copilot CLI reads a header: as strict YAML, with a type for each key that it knows.

use std::borrow::Cow;

use super::servers::entry_fault;
use crate::frontmatter::{AgentText, Keys, enclosed_lines};
use crate::hosts::access::{Flaw, Loading, Reading};
use crate::model::Source;
use crate::model::codes::header::BLANK_TOOLS;
use crate::syntax::{Node, yaml};

pub const SERVERS: &str = "mcp-servers";

type Test = fn(&Node) -> bool;

const IS_MAP: Test = |value| value.as_map().is_some();
const FLAGS: &[&str] = &[
    "infer",
    "disable-model-invocation",
    "user-invocable",
    "deferred-tool-loading",
    "strict-tools-list",
    "include-custom-instructions",
];
const TYPES: &[(&[&str], &str, Test)] = &[
    (&["description", "name", "reasoning-effort"], "a string", Node::is_text),
    (&["tools"], "a string or a list of strings", |it| it.is_text() || it.is_string_list()),
    (&["model"], "a string or a list of strings", |it| {
        it.is_text() || (it.is_string_list() && it.as_list() != Some(&[]))
    }),
    (FLAGS, "true or false", |it| it.as_bool().is_some()),
    (&["skills"], "a list of strings", Node::is_string_list),
    (&["hooks", "github"], "a map", IS_MAP),
    (&[SERVERS], "a map", |it| IS_MAP(it) || it.is_null()),
];

pub fn read(text: AgentText<'_>) -> Reading<'_> {
    match parse(text) {
        Ok(keys) => Reading {
            loading: schema_error(&keys).map_or(Loading::AsWritten, Loading::Skipped),
            keys,
        },
        Err(flaw) => Reading::skipped(text, flaw),
    }
}

fn parse(text: AgentText<'_>) -> Result<Keys<'_>, Flaw> {
    if let Some(flaw) = Flaw::utf16(text) {
        return Err(flaw);
    }
    let (source, whole) = (text.source, text.source.text());
    let Some((start, Some(end))) = AgentText::fenced(whole) else {
        return Err(Flaw::no_header());
    };
    let parser = |text: &str| {
        yaml::parse_unmerged(text)
            .map_err(|error| Flaw::yaml(&Source::new(&source.path, text), &error))
    };
    Keys::parse(Cow::Borrowed(source), end, parser).or_else(|flaw| {
        // It does not mind how the lines inside quotes or brackets are indented.
        let mut indented = whole[..end].to_owned();
        enclosed_lines(whole, &(start..end))
            .iter()
            .rev()
            .for_each(|line| indented.insert(line.start, ' '));
        let end = indented.len();
        let keys =
            Keys::parse(Cow::Owned(Source::new(&source.path, indented)), end, yaml::parse_unmerged);
        keys.map_err(|_| flaw)
    })
}

fn schema_error(keys: &Keys<'_>) -> Option<Flaw> {
    if let Some(flaw) = Flaw::repeated_key(keys) {
        return Some(flaw);
    }
    if let Some(flaw) =
        Flaw::missing(&["description"], |key| keys.get(key).is_none_or(Node::is_null))
    {
        return Some(flaw);
    }
    if keys.get("tools").is_some_and(Node::is_null) {
        let flaw = Flaw::new(keys.line_of("tools"), "`tools:` has no value", BLANK_TOOLS.remedy);
        return Some(Flaw { code: BLANK_TOOLS, ..flaw });
    }
    for (names, expected, is_right) in TYPES {
        if let Some(key) = names.iter().find(|key| keys.get(key).is_some_and(|it| !is_right(it))) {
            return Some(Flaw::wrong_type(keys, key, expected));
        }
    }
    keys.get(SERVERS)?.as_map()?.iter().find_map(|(name, entry)| {
        let fault = entry_fault(name, entry, true)?;
        Some(Flaw::new(
            keys.line(&name.span),
            format!("for its server `{name}`, {fault}"),
            "correct the entry",
        ))
    })
}

/// The entries of `tools`, each with its line. Only a string is split.
pub fn entries<'n>(keys: &Keys<'_>, value: &'n Node) -> Vec<(&'n str, usize)> {
    match value.as_str() {
        Some(names) => names.split(',').map(|name| (name.trim(), keys.line(&value.span))).collect(),
        None => {
            let items = value.as_list().unwrap_or_default().iter();
            items.filter_map(|item| Some((item.as_str()?, keys.line(&item.span)))).collect()
        }
    }
}

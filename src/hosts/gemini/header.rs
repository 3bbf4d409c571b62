//! How Gemini CLI reads a header: as YAML, against a schema that allows nothing else.

use std::borrow::Cow;

use super::Gemini;
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::Spelling;
use crate::hosts::access::{Flaw, Loading, Reading};
use crate::model::Source;
use crate::model::codes::header::REJECTED;
use crate::syntax::{Node, SyntaxError, yaml};

pub const SERVERS: &str = "mcp_servers";

/// A key, what its value must be, and the test for that.
type Field = (&'static str, &'static str, fn(&Node) -> bool);

const COMMON: &[Field] = &[
    ("name", "lower-case letters, digits, `-` and `_`", is_slug),
    ("display_name", "a string", Node::is_text),
];
const LOCAL: &[Field] = &[
    ("kind", "`local` or `remote`", |it| it.as_str() == Some("local")),
    ("description", "a string", |it| it.as_str().is_some_and(|text| !text.is_empty())),
    ("tools", "a list of names, as in `[read_file, glob]`", Node::is_string_list),
    (SERVERS, "a map of servers' entries", are_servers),
    ("model", "a string", Node::is_text),
    ("temperature", "a number", Node::is_number),
    ("max_turns", "a whole number above 0", Node::is_count),
    ("timeout_mins", "a whole number above 0", Node::is_count),
];
const REMOTE: &[Field] = &[
    ("kind", "`local` or `remote`", |it| it.as_str() == Some("remote")),
    ("description", "a string", Node::is_text),
    ("agent_card_url", "an address", Node::is_text),
    ("agent_card_json", "a string", Node::is_text),
    ("auth", "a map", |it| it.as_map().is_some()),
];

pub fn read(text: AgentText<'_>) -> Reading<'_> {
    match parse(text) {
        Err(flaw) => Reading::skipped(text, flaw),
        Ok(keys) => {
            let loading = schema_error(&keys).map_or(Loading::AsWritten, Loading::Skipped);
            Reading { keys, loading }
        }
    }
}

/// Such an agent runs elsewhere, with tools of its own. One file may list several.
pub fn is_remote(keys: &Keys<'_>) -> bool {
    keys.root().as_list().is_some()
        || keys.get("agent_card_url").or(keys.get("agent_card_json")).is_some()
}

fn parse(text: AgentText<'_>) -> Result<Keys<'_>, Flaw> {
    if let Some(flaw) = Flaw::utf16(text) {
        return Err(flaw);
    }
    let source = text.source;
    let Some((_, Some(end))) = AgentText::fenced(source.text()) else {
        return Err(Flaw::no_header());
    };
    Keys::parse(Cow::Borrowed(source), end, |text| {
        yaml::parse(text)
            .map_err(|error: SyntaxError| Flaw::yaml(&Source::new(&source.path, text), &error))
    })
}

/// Why it skips an agent whose header it can read.
fn schema_error(keys: &Keys<'_>) -> Option<Flaw> {
    if let Some(flaw) = Flaw::repeated_key(keys) {
        return Some(flaw);
    }
    if keys.root().as_list().is_some() {
        return None;
    }
    let (fields, required) = if is_remote(keys) {
        (REMOTE, &["name"][..])
    } else {
        (LOCAL, &["name", "description"][..])
    };
    if let Some(flaw) = Flaw::missing(required, |key| keys.get(key).is_none()) {
        return Some(flaw);
    }
    for (key, value) in keys.root().as_map().unwrap_or_default() {
        let line = keys.line(&key.span);
        match COMMON.iter().chain(fields).find(|(name, ..)| **key == **name) {
            None if **key == *"mcpServers" => {
                return Some(rejected(
                    line,
                    "it does not know the key `mcpServers`",
                    &format!("rename it to `{SERVERS}`"),
                ));
            }
            None => {
                return Some(rejected(
                    line,
                    &format!("it does not know the key `{key}`"),
                    &format!("delete `{key}`"),
                ));
            }
            Some((_, expected, fits)) if !fits(value) => {
                return Some(rejected(
                    line,
                    &format!("`{key}` must be {expected}"),
                    &format!("correct `{key}`"),
                ));
            }
            Some(_) => {}
        }
    }
    let tools = keys.tools()?;
    let mut names = tools.as_list()?.iter().filter_map(|item| Some((item.as_str()?, item)));
    let (name, item) = names.find(|(name, _)| Gemini.rejects(name))?;
    Some(rejected(
        keys.line(&item.span),
        &format!("it does not know the tool `{name}`"),
        "correct that name, or take it out",
    ))
}

fn rejected(line: usize, cause: &str, remedy: &str) -> Flaw {
    Flaw { code: REJECTED, ..Flaw::new(line, cause, remedy) }
}

fn is_slug(value: &Node) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    value.as_str().is_some_and(|name| !name.is_empty() && name.chars().all(is_allowed))
}

/// Within an entry, keys that it does not know pass.
fn are_servers(value: &Node) -> bool {
    let fits = |key: &str, value: &Node| match key {
        "command" | "cwd" | "url" | "http_url" | "tcp" | "description" => value.is_text(),
        "args" | "include_tools" | "exclude_tools" => value.is_string_list(),
        "env" | "headers" => value.is_string_map(),
        "type" => matches!(value.as_str(), Some("sse" | "http")),
        "timeout" => value.is_number(),
        "trust" => value.as_bool().is_some(),
        _ => true,
    };
    let is_entry = |entry: &Node| {
        entry.as_map().is_some_and(|fields| fields.iter().all(|(key, value)| fits(key, value)))
    };
    value.as_map().is_some_and(|servers| servers.iter().all(|(_, entry)| is_entry(entry)))
}

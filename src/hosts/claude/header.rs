//! How Claude Code reads a header: as YAML, with a second try after a repair.

use std::borrow::Cow;

use super::settings::are_sound_hooks;
use crate::frontmatter::{AgentText, Keys, enclosed_lines, scan};
use crate::hosts::access::{Flaw, Loading, QUOTE_IT, Reading};
use crate::model::{Source, Span};
use crate::syntax::{Node, SyntaxError, yaml};

pub const DENIALS: &str = "disallowedTools";

const FENCE: &str = "---";
const RESTRICTING: &[&str] = &["tools", DENIALS];

/// A plugin's agent loads whatever its header is.
pub fn read(text: AgentText<'_>, in_plugin: bool) -> Reading<'_> {
    match (parse(text), in_plugin) {
        (Err(flaw), true) => {
            Reading::partial(text, Keys::none(text.source), Some(flaw), RESTRICTING)
        }
        (Err(flaw), false) => Reading::skipped(text, flaw),
        (Ok((keys, early_end)), _) => match schema_error(&keys).filter(|_| !in_plugin) {
            Some(flaw) => Reading { keys, loading: Loading::Skipped(flaw) },
            None => Reading::partial(text, keys, early_end, RESTRICTING),
        },
    }
}

/// The keys, and a flaw if the header ends in the middle of a line.
fn parse(text: AgentText<'_>) -> Result<(Keys<'_>, Option<Flaw>), Flaw> {
    if let Some(flaw) = Flaw::utf16(text) {
        return Err(flaw);
    }
    let source = text.source;
    let inner = find(source.text()).ok_or_else(Flaw::no_header)?;
    let early_end = (!source.text()[..inner.end].ends_with('\n')).then(|| {
        let line = source.line_at(inner.end).0;
        Flaw::new(
            line,
            "the header ends at the `---` in this line",
            "write something else for `---` there",
        )
    });
    let keys = as_yaml(Cow::Borrowed(source), &inner).or_else(|flaw| {
        let flaw = early_end.clone().unwrap_or(flaw);
        let Some(text) = repaired(&source.text()[..inner.end]) else { return Err(flaw) };
        let inner = inner.start..text.len();
        as_yaml(Cow::Owned(Source::new(&source.path, text)), &inner).map_err(|_| flaw)
    })?;
    Ok((keys, early_end))
}

/// The span of the header, which ends at the first `---`, even within a line.
fn find(text: &str) -> Option<Span> {
    let opening = scan::line(text, 0);
    let start = (opening.indent == 0 && opening.content == FENCE).then_some(opening.end)?;
    Some(start..start + text[start..].find(FENCE)?)
}

fn as_yaml<'a>(source: Cow<'a, Source>, inner: &Span) -> Result<Keys<'a>, Flaw> {
    let text = source.text();
    // YAML forbids this, though our parser lets it pass.
    let is_unindented = |line: &scan::Line<'_>| {
        line.is_data() && !text[line.start..].starts_with([' ', ']', '}', '"', '\''])
    };
    if let Some(line) = enclosed_lines(text, inner).into_iter().find(is_unindented) {
        let cause = "this line inside quotes or brackets is not indented with spaces";
        return Err(Flaw::new(source.line_at(line.start).0, cause, QUOTE_IT));
    }
    let path = source.path.clone();
    Keys::parse(source, inner.end, |text| {
        yaml::parse(text).map_err(|error: SyntaxError| Flaw::yaml(&Source::new(path, text), &error))
    })
}

/// Quotes each one-line value that holds punctuation, which breaks a value that has more lines.
fn repaired(text: &str) -> Option<String> {
    let repair = |line: &str| {
        let unindented = line.trim_start_matches('\t');
        match line.split_once(':').filter(|(key, value)| gets_quoted(key, value)) {
            // With CRLF, its repair of these values fails.
            Some((_, value)) if line.ends_with("\r\n") && is_beyond_repair(value.trim()) => None,
            Some((key, value)) => Some(format!("{key}: '{}'\n", value.trim().replace('\'', "''"))),
            None => Some("  ".repeat(line.len() - unindented.len()) + unindented),
        }
    };
    text.split_inclusive('\n').map(repair).collect()
}

fn is_beyond_repair(value: &str) -> bool {
    value.contains(" #")
        || value.starts_with('{')
        || (value.starts_with('[') && !value.ends_with(']'))
}

fn gets_quoted(key: &str, after_colon: &str) -> bool {
    let value = after_colon.trim();
    let is_key =
        !key.is_empty() && key.bytes().all(|it| it.is_ascii_alphabetic() || b"_-".contains(&it));
    let is_enclosed = ['"', '\''].iter().any(|&it| value.starts_with(it) && value.ends_with(it));
    let is_quoted = || {
        is_enclosed
            || (value.starts_with(['"', '\''])
                && yaml::parse(value).is_ok_and(|it| it.as_str().is_some()))
    };
    let is_list =
        || value.starts_with('[') && yaml::parse(value).is_ok_and(|it| it.as_list().is_some());
    let is_marked = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    is_key && after_colon.starts_with(scan::BLANKS) && is_marked && !is_quoted() && !is_list()
}

/// Why it skips an agent whose header it can read.
fn schema_error(keys: &Keys<'_>) -> Option<Flaw> {
    const REQUIRED: [&str; 2] = ["name", "description"];
    let is_blank = |value: &Node| value.is_null() || value.as_str() == Some("");
    if let Some(flaw) = Flaw::missing(&REQUIRED, |key| keys.get(key).is_none_or(is_blank)) {
        return Some(flaw);
    }
    if let Some(key) = REQUIRED.into_iter().find(|key| keys.root().text(key).is_none()) {
        return Some(Flaw::wrong_type(keys, key, "a string"));
    }
    if keys.root().text("name").is_some_and(|name| name.contains(':') || name.starts_with('-')) {
        return Some(Flaw::new(
            keys.line_of("name"),
            "its name has a `:` or starts with `-`",
            "change the name",
        ));
    }
    let hooks = keys.get("hooks").filter(|hooks| !hooks.is_null())?;
    (hooks.as_map().is_none() || !are_sound_hooks(hooks)).then(|| {
        let remedy = "give each event a list of `{matcher, hooks: [...]}`";
        Flaw::new(keys.line_of("hooks"), "its `hooks` are malformed", remedy)
    })
}

/// The entries of `tools` or `disallowedTools`, each with its line. `None` if one of them is `*`.
pub fn entries<'n>(keys: &Keys<'_>, value: &'n Node) -> Option<Vec<(&'n str, usize)>> {
    let items = value.one_or_many().iter();
    let mut entries = Vec::new();
    for (text, item) in items.filter_map(|item| Some((item.as_str()?, item))) {
        let mut is_enclosed = false;
        let separates = |c: char| {
            is_enclosed = c == '(' || (is_enclosed && c != ')');
            !is_enclosed && (c == ',' || c == ' ')
        };
        let names = text.split(separates).map(str::trim).filter(|name| !name.is_empty());
        entries.extend(names.map(|name| (name, keys.line(&item.span))));
    }
    entries.iter().all(|(name, _)| *name != "*").then_some(entries)
}

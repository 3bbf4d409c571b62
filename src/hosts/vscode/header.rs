//! How VS Code reads a header. Whatever is wrong with it, the agent loads.

use std::borrow::Cow;
use std::convert::Infallible;

use super::parser::{self, Stop};
use crate::frontmatter::{AgentText, Keys};
use crate::hosts::access::{Flaw, Loading, QUOTE_IT, Reading, SAVE_PLAIN};
use crate::model::Source;
use crate::model::codes::agent::UNCLOSED_VALUE;
use crate::model::codes::header::TOOLS_LOST;
use crate::syntax::{Encoding, Node};

pub fn read(text: AgentText<'_>) -> Reading<'_> {
    let (keys, flaw) = parse(text).unwrap_or_else(|flaw| (Keys::none(text.source), Some(flaw)));
    if keys.get("tools").is_some_and(|value| value.as_map().is_some()) {
        let flaw = Flaw { code: TOOLS_LOST, ..Flaw::wrong_type(&keys, "tools", "a list") };
        return Reading { keys, loading: Loading::Unrestricted(flaw) };
    }
    Reading::partial(text, keys, flaw, &["tools"])
}

fn parse(text: AgentText<'_>) -> Result<(Keys<'_>, Option<Flaw>), Flaw> {
    if text.encoding == Encoding::Utf8Bom {
        return Err(Flaw::new(1, "a byte order mark hides the header", SAVE_PLAIN));
    }
    if let Some(flaw) = Flaw::utf16(text) {
        return Err(flaw);
    }
    let source = with_line_feeds(text.source);
    let (start, end) = AgentText::fenced(source.text()).ok_or_else(Flaw::no_header)?;
    let (end, mut stop) = (end.unwrap_or(source.text().len()), None);
    let Ok(keys) = Keys::parse(source, end, |text| {
        let root;
        (root, stop) = parser::parse(text, start);
        Ok::<_, Infallible>(root)
    });
    let flaw = |at, cause, remedy| Flaw::new(keys.line(&(at..at)), cause, remedy);
    let flaw = match stop {
        Some(Stop::LineWithoutKey(at)) => {
            Some(flaw(keys.in_source(at), "this line has no key".to_owned(), QUOTE_IT))
        }
        Some(Stop::Leftover(at)) => {
            let at = keys.in_source(at);
            Some(flaw(at, leftover(&keys, at), QUOTE_IT))
        }
        None => {
            unclosed_value(&keys, end).map(|(at, cause)| flaw(at, cause, UNCLOSED_VALUE.remedy))
        }
    };
    Ok((keys, flaw))
}

/// An open quote or bracket swallows all keys after it, up to the header's `end`.
fn unclosed_value(keys: &Keys<'_>, end: usize) -> Option<(usize, String)> {
    let (key, value) = keys.root().as_map()?.last()?;
    let start = value.span.start;
    if value.span.end != end || !keys.source().text()[start..].starts_with(['"', '\'', '[', '{']) {
        return None;
    }
    Some((start, format!("the value of `{key}` is not closed")))
}

fn leftover(keys: &Keys<'_>, at: usize) -> String {
    let key = keys.root().as_map().and_then(<[_]>::last).map_or("", |(key, _)| key);
    match keys.source().text()[..at].chars().next_back() {
        Some(']' | '}') => format!("the value of `{key}` goes on after its closing bracket"),
        Some('"' | '\'') => format!("the value of `{key}` goes on after its closing quote"),
        _ => format!("this line cannot continue the value of `{key}`"),
    }
}

/// A carriage return alone ends a line too.
fn with_line_feeds(source: &Source) -> Cow<'_, Source> {
    let text = source.text();
    if memchr::memchr_iter(b'\r', text.as_bytes()).all(|at| text[at + 1..].starts_with('\n')) {
        return Cow::Borrowed(source);
    }
    Cow::Owned(Source::new(&source.path, text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// The entries of `tools`, each with its line. `None` for a map, which counts as no key.
pub fn entries<'n>(keys: &Keys<'_>, value: &'n Node) -> Option<Vec<(&'n str, usize)>> {
    let mut entries: Vec<_> = match value.as_list() {
        Some(items) => {
            items.iter().filter_map(|it| Some((it.as_str()?, keys.line(&it.span)))).collect()
        }
        None => {
            let names =
                value.as_str()?.split(',').map(|name| name.trim().trim_matches(['"', '\'']));
            names.map(|name| (name, keys.line(&value.span))).collect()
        }
    };
    entries.retain(|(name, _)| !name.is_empty());
    Some(entries)
}

//! Finds the extent of a `tools:` entry whose syntax is broken, so that it can be replaced.

use super::entry::Entry;
use super::fields::{self, Field};
use super::scan::{self, Line};
use crate::model::Span;

/// A broken entry, cut out of its header.
pub(super) struct Salvage {
    pub entry: Entry,
    pub others: Vec<Field>,
    /// The value without its quotes, brackets and dashes.
    pub names: String,
}

/// Goes by lines alone, since quotes and brackets cannot be trusted: the entry ends above the next
/// key. `None` if any of its text could belong to another key, or the reverse.
pub(super) fn salvage(text: &str, inner: &Span, key: &str) -> Option<Salvage> {
    let text = &text[..inner.end];
    let mut others = fields::scan(text, inner);
    let is_entry = |field: &Field| {
        let rest = scan::line(text, field.lines.start).content.strip_prefix(key);
        field.is(key, text) || rest.is_some_and(|rest| rest.starts_with(':'))
    };
    let index = others.iter().position(is_entry)?;
    let scanned = others.drain(index..).next()?;
    let first = scan::line(text, scanned.lines.start);
    let start = first.span().start;
    if others.iter().filter_map(|field| field.unclosed.as_ref()).any(|open| open.contains(&start)) {
        return None;
    }

    let continues = |line: &Line| line.indent > first.indent || scan::continues_a_key(line.content);
    let data = scan::lines(text, first.end).filter(Line::is_data);
    let last = data.take_while(continues).last().unwrap_or(first);
    let colon = start + first.content.find(':')?;
    let end = last.span().start + scan::uncommented(last.content).len();
    let lines = scan::lines(&text[..end], colon + 1).map(|line| scan::uncommented(line.content));
    let lines: Vec<&str> = lines.map(|line| line.trim_start_matches("- ")).collect();
    if lines.iter().any(|line| is_more_than_names(line)) {
        return None;
    }

    let below = fields::scan(text, &(last.end..inner.end));
    // A bracket of the entry that a later line closes may really reach that far.
    let swallowed = &text[last.end.min(scanned.lines.end)..scanned.lines.end];
    let closes_entry = swallowed.matches(']').count() > swallowed.matches('[').count();
    if closes_entry || below.first().is_some_and(|next| next.key.is_none()) {
        return None;
    }
    others.extend(below);
    let field = Field {
        lines: first.start..last.end,
        key: Some(start..colon),
        value: colon + 1..last.end,
        unclosed: None,
    };
    let names = lines.join(",").replace(['[', ']', '"', '\''], "");
    Some(Salvage { entry: Entry::new(text, start..colon, field, end), others, names })
}

/// Whether the line holds a key, a mapping, an anchor or an alias, which replacing it would lose.
fn is_more_than_names(line: &str) -> bool {
    // `Bash(git commit: *)` is a name.
    let mut outside_parentheses = line.split(['(', ')']).step_by(2);
    outside_parentheses.any(|part| {
        let is_marked = |word: &str| match word.strip_prefix('*') {
            Some(alias) => alias.starts_with(char::is_alphanumeric),
            None => word.starts_with(['&', '!', '{']) || word.ends_with(':'),
        };
        part.split([' ', '\t', ',', '[']).any(is_marked)
    })
}

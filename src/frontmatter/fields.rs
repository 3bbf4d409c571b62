//! Divides a header into its top-level fields, without judging their values.

use std::borrow::Cow;

use super::scan::{self, Line};
use crate::model::Span;

/// A top-level key with all that belongs to it, or a stray line that has no key.
#[derive(Clone, Debug)]
pub struct Field {
    /// Whole lines, without the comments and blank lines that follow.
    pub lines: Span,
    /// As written, with any quotes.
    pub key: Option<Span>,
    /// From after the colon to the end of `lines`.
    pub value: Span,
    /// The extent of a quote or bracket that is not closed at the end of a value.
    pub unclosed: Option<Span>,
}

impl Field {
    pub fn name<'a>(&self, text: &'a str) -> Option<Cow<'a, str>> {
        self.key.clone().map(|key| scan::unquote(&text[key]))
    }

    pub fn is(&self, name: &str, text: &str) -> bool {
        self.name(text).is_some_and(|own| own == name)
    }
}

/// The fields in the lines `inner` of `text`.
pub fn scan(text: &str, inner: &Span) -> Vec<Field> {
    let text = &text[..inner.end];
    let mut scanner = Scanner { text, in_doubt_until: 0 };
    let mut fields: Vec<Field> = Vec::new();
    let (mut at, mut field_indent) = (inner.start, 0);
    while let Some(line) = scan::lines(text, at).find(Line::is_data) {
        let is_nested = line.indent > field_indent || scan::continues_a_key(line.content);
        let parent = fields.last_mut().filter(|_| is_nested);
        let (end, unclosed) = scanner.node(&line, parent.is_some().then_some(field_indent));
        at = end;
        if let Some(field) = parent {
            (field.lines.end, field.value.end) = (end, end);
            field.unclosed = unclosed.or(field.unclosed.take());
            continue;
        }
        let start = line.span().start;
        let key = scan::key(line.content);
        fields.push(Field {
            lines: line.start..end,
            key: key.map(|(key, _)| start..start + key.len()),
            value: start + key.map_or(0, |(_, value)| value)..end,
            unclosed,
        });
        field_indent = line.indent;
    }
    fields
}

struct Scanner<'a> {
    text: &'a str,
    /// An earlier quote or bracket is open up to this offset. Others before it are not matched,
    /// which keeps the scan linear.
    in_doubt_until: usize,
}

impl Scanner<'_> {
    /// The end of the last line of the value that starts on `line`, and the extent of any unclosed
    /// quote or bracket.
    fn node(&mut self, line: &Line, field_indent: Option<usize>) -> (usize, Option<Span>) {
        let (value, owner_indent) = value_on(line);
        let start = line.span().end - value.len();
        let indent = owner_indent.or(field_indent.map(|field| field.max(line.indent.max(1) - 1)));
        let indent = indent.unwrap_or(line.indent);
        match value.as_bytes().first() {
            None | Some(b'#') => (line.end, None),
            Some(b'"' | b'\'') => self.enclosed(line, start, scan::quote_end),
            Some(b'[' | b'{') => self.enclosed(line, start, scan::bracket_end),
            Some(b'|' | b'>') => (self.block_scalar_end(line, indent), None),
            Some(_) => {
                let data = scan::lines(self.text, line.end).filter(Line::is_data);
                (data.take_while(|next| next.indent > indent).last().unwrap_or(*line).end, None)
            }
        }
    }

    fn enclosed(
        &mut self,
        line: &Line,
        open: usize,
        find_end: fn(&str, usize) -> Option<usize>,
    ) -> (usize, Option<Span>) {
        if open < self.in_doubt_until {
            return (line.end, None);
        }
        match find_end(self.text, open) {
            Some(end) if end < line.end => (line.end, None),
            Some(end) if scan::ends_line(self.text, end) => (scan::line(self.text, end).end, None),
            end => {
                self.in_doubt_until = end.unwrap_or(self.text.len());
                (line.end, Some(open..self.in_doubt_until))
            }
        }
    }

    /// In a block scalar `#` is text, unless it stands left of the scalar's first line.
    fn block_scalar_end(&self, line: &Line, owner_indent: usize) -> usize {
        let mut first_indent = None;
        let filled = scan::lines(self.text, line.end).filter(|next| !next.content.is_empty());
        let inside = filled.take_while(|next| {
            let first = *first_indent.get_or_insert(next.indent);
            next.indent > owner_indent && (next.indent >= first || next.is_data())
        });
        inside.last().unwrap_or(*line).end
    }
}

/// What follows the dashes, key, anchor and tag of a line, and the column of the last dash or key.
fn value_on<'a>(line: &Line<'a>) -> (&'a str, Option<usize>) {
    let (mut rest, mut owner) = (line.content, None);
    let column = |rest: &str| Some(line.indent + line.content.len() - rest.len());
    while scan::is_item(rest) {
        (owner, rest) = (column(rest), rest[1..].trim_ascii_start());
    }
    if let Some((_, value)) = scan::key(rest) {
        (owner, rest) = (column(rest), rest[value..].trim_ascii_start());
    }
    while rest.starts_with(['&', '!']) {
        rest = rest.split_once(scan::BLANKS).map_or("", |(_, rest)| rest.trim_ascii_start());
    }
    (rest, owner)
}

//! Where the `tools:` entry is in a header.

use super::fields::Field;
use super::scan;
use crate::model::Span;

/// The top-level `tools:` key and its value.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub key: Span,
    pub field: Field,
    /// From the key through the value's last character.
    pub span: Span,
    /// The same with the rest of its last line, short of the line's ending.
    pub lines: Span,
    /// What goes when the key is removed: its lines, short of a comment on the last.
    pub extent: Span,
    pub is_blank: bool,
}

impl Entry {
    /// The span that a new entry replaces.
    pub fn replaced(&self, has_whole_lines: bool) -> Span {
        if has_whole_lines { self.lines.clone() } else { self.span.clone() }
    }

    /// For a value that ends at the offset `end`.
    pub fn new(text: &str, key: Span, field: Field, end: usize) -> Self {
        let rest = scan::line(text, end);
        let last = if rest.content.is_empty() { rest.end } else { rest.span().start };
        let line_end = text[..rest.end].trim_end_matches(['\r', '\n']).len().max(end);
        Self {
            span: key.start..end,
            lines: key.start..line_end,
            key,
            extent: field.lines.start..last,
            is_blank: false,
            field,
        }
    }
}

//! The entry's position relative to the other fields, so that it stays valid when those are edited.

use serde::{Deserialize, Serialize};

use super::fields::Field;
use super::value::{self, Form};
use super::{Header, scan};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The field below the entry, unless the entry is the last.
    next: Option<Neighbour>,
    /// How many comments and blank lines lie between the entry and what is below it.
    gap: usize,
    indent: String,
    /// The blanks after the value, and the line's ending unless a comment follows.
    ending: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Neighbour {
    index: usize,
    key: Option<String>,
}

impl Placement {
    /// Where the entry is, or where a new one belongs.
    pub fn of(header: &Header) -> Self {
        let (text, others) = (header.head.text(), &header.others);
        let Some(entry) = &header.entry else {
            let index = first_risky(header);
            // Comments stay with the field below them, and those at the top stay at the top.
            let at = if index == 0 { below(header, 0) } else { above(header, index) };
            let model = others.get(index).or(others.last());
            let line = model.map(|field| scan::line(text, field.lines.start));
            let indent = line.map_or("", |line| &text[line.start..line.span().start]);
            return Self::new(header, index, at, indent, header.head.newline);
        };
        let index = others.partition_point(|field| field.lines.start < entry.span.start);
        let indent = &text[entry.extent.start..entry.span.start];
        Self::new(header, index, entry.extent.end, indent, &text[entry.span.end..entry.extent.end])
    }

    fn new(header: &Header, index: usize, at: usize, indent: &str, ending: &str) -> Self {
        let text = header.head.text();
        let neighbour = |field: &Field| Neighbour { index, key: field.name(text).map(Into::into) };
        Self {
            next: header.others.get(index).map(neighbour),
            gap: text[at..below(header, index)].matches('\n').count(),
            indent: indent.to_owned(),
            ending: ending.to_owned(),
        }
    }

    /// The offset at which to insert an entry into `header`, and the text before and after it.
    pub fn find(&self, header: &Header) -> (usize, &str, &str) {
        let text = header.head.text();
        let index = match &self.next {
            Some(next) => next.find(header).unwrap_or_else(|| first_risky(header)),
            None => header.others.len(),
        };
        let (top, mut at) = (above(header, index), below(header, index));
        for _ in 0..self.gap {
            if at == top {
                break;
            }
            at = scan::line_start(text, at - 1);
        }
        let ends_line = self.ending.ends_with('\n') || text[at..].starts_with('#');
        (at, &self.indent, if ends_line { &self.ending } else { header.head.newline })
    }
}

impl Neighbour {
    fn find(&self, header: &Header) -> Option<usize> {
        let is_it =
            |field: &Field| field.name(header.head.text()).as_deref() == self.key.as_deref();
        let unmoved = header.others.get(self.index).is_some_and(is_it);
        if unmoved { Some(self.index) } else { header.others.iter().position(is_it) }
    }
}

/// Where the field before `index` ends, or the opening fence.
fn above(header: &Header, index: usize) -> usize {
    header.others[..index].last().map_or(header.head.inner.start, |field| field.lines.end)
}

/// Where the field at `index` starts, or the closing fence.
fn below(header: &Header, index: usize) -> usize {
    header.others.get(index).map_or(header.head.inner.end, |field| field.lines.start)
}

/// The first field after which a key might be lost. VS Code stops reading at some malformed lines
/// without a word, so a new key follows only well-formed fields of one line.
fn first_risky(header: &Header) -> usize {
    let (text, others) = (header.head.text(), &header.others);
    let is_simple = |field: &Field| {
        let line = scan::line(text, field.value.start);
        let is_read = value::read(text, field).is_ok_and(|it| !matches!(it.form, Form::Blank));
        let is_word = line.content.starts_with(char::is_alphanumeric);
        line.end == field.lines.end && !line.content.starts_with(['|', '>']) && (is_read || is_word)
    };
    // A stray line is meant to continue the field above it.
    let is_continued = |index: usize| others.get(index + 1).is_some_and(|next| next.key.is_none());
    let is_risky = |(index, field): (usize, &Field)| {
        field.key.is_none() || !is_simple(field) || is_continued(index)
    };
    others.iter().enumerate().position(is_risky).unwrap_or(others.len())
}

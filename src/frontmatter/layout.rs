//! Edits a list that has one tool a line, so that a grant adds a line and a revoke drops one.

use super::dialect::Quotes;
use super::entry::Entry;
use super::header::Header;
use super::scan;
use super::value::{self, Form, Scalar};
use crate::model::{ToolId, ToolSet};

/// The entry through the end of its last line, if it has this layout and can keep it.
pub(super) fn edited(header: &Header, tools: &ToolSet) -> Option<String> {
    let entry = header.entry.as_ref().filter(|_| header.damage().is_none())?;
    if tools.is_empty() || header.is_ragged() || header.head.undecodable(&entry.lines).is_some() {
        return None;
    }
    let mut list = Lines::read(header.head.text(), entry)?;
    let present: ToolSet = list.items.iter().map(|item| item.id.clone()).collect();
    for id in &tools.without(&present) {
        list.insert(id);
    }
    Some(list.text(tools, header.head.newline))
}

struct Lines<'a> {
    /// From the key to the first item's comments.
    opening: &'a str,
    items: Vec<Item<'a>>,
    /// What follows the last item's line. Only a list in brackets has that.
    closing: &'a str,
    is_sorted: bool,
}

#[derive(Clone)]
struct Item<'a> {
    id: ToolId,
    /// The comments and blank lines above it, which stay when it goes.
    above: &'a str,
    /// The indentation, and any dash.
    prefix: &'a str,
    written: String,
    /// Any comma and comment.
    suffix: &'a str,
    ending: &'a str,
}

impl<'a> Lines<'a> {
    fn read(text: &'a str, entry: &Entry) -> Option<Self> {
        if !text[entry.span.clone()].contains('\n') {
            return None;
        }
        let Form::List(scalars) = value::read(text, &entry.field).ok()?.form else { return None };
        let key_line = scan::line(text, scan::line_start(text, entry.span.start));
        let first = scan::line_start(text, scalars.first()?.span.start);
        let above_first = scan::lines(text, key_line.start).take_while(|line| line.start < first);
        let mut at = above_first.filter(scan::Line::is_data).last()?.end;
        let opening = &text[entry.span.start..at];

        let mut items = Vec::new();
        for scalar in &scalars {
            items.push(Item::read(text, at, scalar)?);
            at = scan::line(text, scalar.span.end).end;
        }
        let closing = text.get(at..entry.lines.end).unwrap_or_default();
        let (last, others) = items.split_last()?;
        let is_regular = |item: &Item<'_>| match item.prefix.trim_start_matches(' ') {
            "" => !closing.is_empty() && item.prefix.len() > key_line.indent,
            dash => closing.is_empty() && dash.trim_end_matches(' ') == "-",
        };
        let is_separated = closing.is_empty() || others.iter().all(Item::has_comma);
        let starts_with_comma = text[scan::skip_filler(text, at)..].starts_with(',');
        let is_plain = is_separated && !starts_with_comma && is_regular(last);
        let is_sorted = items.is_sorted_by_key(|item| item.id.to_lowercase());
        (is_plain && others.iter().all(is_regular)).then_some(Self {
            opening,
            items,
            closing,
            is_sorted,
        })
    }

    /// In order if the list is sorted, else below the tools of the same server, else last.
    fn insert(&mut self, id: &ToolId) {
        let mut at = if self.is_sorted {
            self.items.partition_point(|item| item.id.to_lowercase() < id.to_lowercase())
        } else {
            let is_kin = |item: &Item<'_>| server_of(&item.id) == server_of(id);
            self.items.iter().rposition(is_kin).map_or(self.items.len(), |at| at + 1)
        };
        let model = &self.items[at.saturating_sub(1)];
        let in_brackets = !self.closing.is_empty();
        // Below a last item without a comma, that line would have to change too.
        if in_brackets && at == self.items.len() && !model.has_comma() {
            at -= 1;
        }
        let item = Item {
            id: id.clone(),
            above: "",
            written: Quotes::of(&model.written).write(id).into_owned(),
            suffix: if in_brackets { "," } else { "" },
            ..model.clone()
        };
        self.items.insert(at, item);
    }

    fn text(&self, tools: &ToolSet, newline: &str) -> String {
        let mut text = self.opening.to_owned();
        let mut end = text.len();
        for Item { id, above, prefix, written, suffix, ending } in &self.items {
            text += above;
            if tools.contains(id) {
                text.extend([*prefix, written, suffix]);
                end = text.len();
                text += if ending.is_empty() { newline } else { ending };
            }
        }
        if !self.closing.is_empty() {
            return text + self.closing;
        }
        // A list of dashes ends with its last item, so the comments below that move above it.
        let (list, comments) = text.split_at(end);
        let comments = comments.split_once('\n').map_or("", |(_, rest)| rest);
        let last_line = scan::line_start(list, end);
        [&list[..last_line], comments, &list[last_line..]].concat()
    }
}

impl<'a> Item<'a> {
    /// `None` unless it has its line to itself. `from` is where the line of the item before ends.
    fn read(text: &'a str, from: usize, Scalar { text: id, span }: &Scalar<'_>) -> Option<Self> {
        let start = scan::line_start(text, span.start);
        let rest = &text[span.end..scan::line(text, span.end).end];
        let (suffix, ending) = rest.split_at(rest.trim_end_matches(['\r', '\n']).len());
        let above = text.get(from..start)?;
        let is_alone = matches!(scan::uncommented(suffix).trim_ascii(), "" | ",")
            && !text[span.clone()].contains('\n')
            && !scan::lines(above, 0).any(|line| line.is_data());
        (is_alone && !id.is_empty()).then(|| Self {
            id: ToolId::from(&**id),
            above,
            prefix: &text[start..span.start],
            written: text[span.clone()].to_owned(),
            suffix,
            ending,
        })
    }

    fn has_comma(&self) -> bool {
        self.suffix.trim_ascii_start().starts_with(',')
    }
}

/// The server part of an id, in any host's spelling.
fn server_of(id: &str) -> Option<&str> {
    id.rsplit_once('/').or_else(|| id.rsplit_once("__")).map(|(server, _)| server)
}

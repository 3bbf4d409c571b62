//! Edits YAML by splicing its text, so that every byte outside an edit stays.
//!
//! The editor does not follow aliases, and YAML has more layouts than it knows. The caller reads
//! the result back and compares it with what was meant.

mod fragment;
mod members;
mod splices;

pub use fragment::Fragment;
pub use members::Changes;

use super::{Node, SyntaxError, yaml};
use crate::model::{Source, Span, Word};
use splices::Splices;

/// A key and its value.
pub type Entry = (Word, Node);

/// Gathers edits of separate parts of one text, and applies them in one pass.
pub struct Editor<'a> {
    splices: Splices<'a>,
}

impl<'a> Editor<'a> {
    /// An editor, and the tree whose nodes its methods take.
    pub fn open(source: &'a Source) -> Result<(Self, Node), SyntaxError> {
        Ok((Self { splices: Splices::new(source) }, yaml::parse_as_written(source.text())?))
    }

    pub fn finish(self) -> String {
        self.splices.apply()
    }

    /// Changes the entries of `map`. A document without a value counts as an empty map.
    pub fn change_map(&mut self, map: &Node, changes: Changes) {
        let text = &mut self.splices;
        let entries = map.as_map().unwrap_or_default();
        let spans: Vec<Span> = entries.iter().map(|entry| text.entry_span(entry)).collect();
        if map.is_null() {
            text.append(&changes.added());
        } else if !text.is_flow(map) {
            members::change_block(text, &spans, map, changes);
        } else if changes.keeps_any(spans.len()) {
            members::change_flow(text, &spans, changes);
        } else {
            text.replace(map.span.clone(), Fragment::Map(changes.added()).flow());
        }
    }

    /// Changes the items of the list under a key of `map`. Any other value counts as an empty list.
    pub fn change_list(&mut self, map: &Node, entry @ (key, list): &Entry, changes: Changes) {
        let items = list.as_list().unwrap_or_default();
        if !changes.keeps_any(items.len()) {
            return self.set(map, entry, &Fragment::List(changes.added()));
        }
        let text = &mut self.splices;
        let is_flow = text.is_flow(list);
        let mut at = if is_flow { list.span.start + 1 } else { text.after_key(key) };
        let span_of = |item: &Node| {
            let span = text.next_token(at)..text.end_of(item);
            at = text.comma_after(span.end).map_or(span.end, |comma| comma + 1);
            span
        };
        let spans: Vec<Span> = items.iter().map(span_of).collect();
        if is_flow {
            members::change_flow(text, &spans, changes);
        } else {
            members::change_block(text, &spans, list, changes);
        }
    }

    /// Turns the names `old` into `new`, and touches only the items that differ.
    pub fn set_names(&mut self, map: &Node, entry: &Entry, old: &[String], new: &[String]) {
        let Some(items) = entry.1.as_list().filter(|items| items.len() == old.len()) else {
            return self.set(map, entry, &Fragment::names(new));
        };
        let quote_of =
            |item: &Node| self.splices.char_at(item.span.start).filter(|c| "'\"".contains(*c));
        let shared = items.first().and_then(quote_of);
        let shared = shared.filter(|_| items.iter().all(|item| quote_of(item) == shared));
        let mut changes = Changes::default();
        for (gone, incoming) in super::differences(old, new) {
            let mut incoming = new[incoming].iter();
            for at in gone.clone() {
                match incoming.next() {
                    Some(name) if *name == old[at] => {}
                    Some(name) => changes.replace(
                        at,
                        Fragment::Scalar(fragment::quoted(name, quote_of(&items[at]))),
                    ),
                    None => changes.remove(at),
                }
            }
            incoming.for_each(|name| {
                changes.insert(gone.end, Fragment::Scalar(fragment::quoted(name, shared)))
            });
        }
        self.change_list(map, entry, changes);
    }

    /// Gives a key of `map` another value. A comment on the key's line stays there.
    pub fn set(&mut self, map: &Node, entry @ (key, old): &Entry, value: &Fragment) {
        let text = &mut self.splices;
        let (start, end) = (text.after_key(key), text.entry_span(entry).end);
        let below = if text.is_flow(map) {
            None
        } else {
            value.lines_below(&text.next_line(key.span.start))
        };
        let beside = if below.is_some() { String::new() } else { format!(" {}", value.flow()) };
        let line_end = text.line(start).end;
        if end <= line_end || text.is_flow(map) {
            text.replace(start..end, beside);
            text.insert(line_end, below.unwrap_or_default());
        } else if old.span.start < line_end && text.is_flow(old) {
            text.replace(start..end, beside + &below.unwrap_or_default());
        } else {
            text.insert(start, beside);
            text.replace(line_end..text.line(end).end, below.unwrap_or_default());
        }
    }

    /// Turns each entry of the document's `map` into a record of a list under `list_key`: the
    /// entries of its head, and then its own value under `value_key`.
    pub fn nest(&mut self, map: &Node, list_key: &str, heads: Vec<Vec<Fragment>>, value_key: &str) {
        let text = &mut self.splices;
        let entries = map.as_map().unwrap_or_default();
        let (Some((first, _)), Some(last)) = (entries.first(), entries.last()) else { return };
        let records = entries.iter().zip(heads.into_iter().map(Fragment::Map));
        if text.is_flow(map) {
            text.insert(first.span.start, format!("{list_key}: ["));
            for (entry, head) in records {
                let head = head.flow();
                let open = head.strip_suffix('}').unwrap_or(&head);
                text.replace(entry.0.span.clone(), format!("{open}, {value_key}"));
                text.insert(text.entry_span(entry).end, "}");
            }
            return text.insert(text.entry_span(last).end, "]");
        }
        let next_line = text.next_line(first.span.start);
        let inner = format!("{next_line}    ");
        text.insert(first.span.start, format!("{list_key}:{next_line}"));
        let mut done = first.span.start;
        for (entry @ (key, _), head) in records {
            text.indent(done..text.line(key.span.start).start, "  ");
            text.replace(key.span.clone(), format!("  - {}{inner}{value_key}", head.block(&inner)));
            done = text.entry_span(entry).end;
            text.indent(key.span.end..done, "    ");
        }
    }
}

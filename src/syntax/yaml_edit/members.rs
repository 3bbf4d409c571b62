//! Adds, replaces and removes the members of one list or map, in the layout of their neighbours.

use std::collections::BTreeMap;

use super::{Fragment, Splices};
use crate::model::Span;
use crate::syntax::Node;

/// What happens to the members of a list or map, by their present positions.
#[derive(Default)]
pub struct Changes {
    /// `None` removes the member.
    replaced: BTreeMap<usize, Option<Fragment>>,
    inserted: BTreeMap<usize, Vec<Fragment>>,
}

impl Changes {
    pub fn remove(&mut self, at: usize) {
        self.replaced.insert(at, None);
    }

    pub fn replace(&mut self, at: usize, member: Fragment) {
        self.replaced.insert(at, Some(member));
    }

    pub fn insert(&mut self, before: usize, member: Fragment) {
        self.inserted.entry(before).or_default().push(member);
    }

    pub fn push(&mut self, member: Fragment) {
        self.insert(usize::MAX, member);
    }

    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.inserted.is_empty()
    }

    pub(super) fn keeps_any(&self, count: usize) -> bool {
        self.last_kept(count).is_some()
    }

    pub(super) fn added(self) -> Vec<Fragment> {
        self.inserted.into_values().flatten().collect()
    }

    fn last_kept(&self, count: usize) -> Option<usize> {
        (0..count).rfind(|at| !matches!(self.replaced.get(at), Some(None)))
    }

    /// Takes out the members that go in at `at` or later.
    fn take_from(&mut self, at: usize) -> Vec<Fragment> {
        self.inserted.split_off(&at).into_values().flatten().collect()
    }
}

/// For members on lines of their own. The spans of a list's items start at their dashes.
pub fn change_block(text: &mut Splices, spans: &[Span], collection: &Node, mut changes: Changes) {
    let Some(last) = spans.last() else { return };
    let next_line = text.next_line(last.start);
    let indent = next_line.trim_start_matches(['\r', '\n']);
    let gap = text.spaces_after(last.start + 1).saturating_sub(last.start + 1).max(1);
    let is_list = collection.as_list().is_some();
    let dash = if is_list { format!("-{:gap$}", "") } else { String::new() };
    let inner = format!("{next_line}{:1$}", "", dash.len());
    let written = |member: &Fragment| format!("{dash}{}", member.block(&inner));

    let appended = changes.take_from(spans.len());
    for (at, members) in &changes.inserted {
        // Insert below the previous member, so that a comment above the next one stays attached to
        // it.
        for member in members {
            match at.checked_sub(1) {
                Some(before) => {
                    let start = text.whole_lines(&spans[before]).end;
                    text.insert(start, format!("{indent}{}{}", written(member), text.newline));
                }
                None => text.insert(spans[0].start, written(member) + &next_line),
            }
        }
    }
    for (&at, member) in &changes.replaced {
        let Some(span) = spans.get(at) else { continue };
        match member {
            Some(member) => {
                let start = if is_list { text.next_token(span.start + 1) } else { span.start };
                text.replace(start..span.end, member.flow());
            }
            None if text.starts_line(span.start) => text.remove(text.whole_lines(span)),
            // The first key of a record shares its line with the record's dash.
            None => text.remove(text.spaces_before(span.start)..span.end),
        }
    }
    let lines: Vec<String> =
        appended.iter().map(|member| indent.to_owned() + &written(member)).collect();
    text.lines_after(last.end, &lines);
}

/// For members between brackets, of which at least one stays.
pub fn change_flow(text: &mut Splices, spans: &[Span], mut changes: Changes) {
    let (Some(kept), Some(last)) = (changes.last_kept(spans.len()), spans.last()) else { return };
    let trailing_comma = text.comma_after(last.end).is_some();
    let appended = changes.take_from(kept + 1);
    for (&at, members) in &changes.inserted {
        let span = &spans[at];
        let gap = if has_own_line(text, span) { text.next_line(span.start) } else { " ".into() };
        members
            .iter()
            .for_each(|member| text.insert(span.start, format!("{},{gap}", member.flow())));
    }
    for (&at, member) in &changes.replaced {
        let Some(span) = spans.get(at) else { continue };
        match member {
            Some(member) => text.replace(span.clone(), member.flow()),
            None if has_own_line(text, span) => text.remove(text.whole_lines(span)),
            None => {
                let comma = text.comma_after(span.end);
                let start = if at > kept { text.spaces_before(span.start) } else { span.start };
                text.remove(start..span.end);
                if let Some(comma) = comma {
                    let next = text.spaces_after(comma + 1);
                    let is_followed = at < kept && !text.ends_line(next);
                    text.remove(comma..if is_followed { next } else { comma + 1 });
                }
            }
        }
    }

    let (span, comma) = (&spans[kept], text.comma_after(spans[kept].end));
    if appended.is_empty() || !has_own_line(text, span) {
        appended.iter().for_each(|member| text.insert(span.end, format!(", {}", member.flow())));
        if let Some(comma) = comma.filter(|_| !trailing_comma) {
            text.remove(comma..comma + 1);
        }
        return;
    }
    let next_line = text.next_line(span.start);
    let lines: Vec<_> =
        appended.iter().map(|member| format!("{next_line}{}", member.flow())).collect();
    text.insert(span.end, if comma.is_none() { "," } else { "" });
    text.insert(text.line(span.end).end, lines.join(",") + if trailing_comma { "," } else { "" });
}

/// Whether only the member's comma and a comment share its lines.
fn has_own_line(text: &Splices, span: &Span) -> bool {
    let end = text.comma_after(span.end).map_or(span.end, |comma| comma + 1);
    text.starts_line(span.start) && end <= text.line(span.end).end && text.ends_line(end)
}

//! Writes a map of rules. An unchanged rule keeps its lines and comments.

use super::fields::{self, Field};
use super::header::Header;
use super::rules::{Rules, flow, scalar};
use super::{rule_fields, scan};
use crate::model::{ToolId, ToolSet, Word};
use crate::syntax::{Node, Value};

/// The rules that `header` is to have in order to list `ids`.
pub(super) fn wanted(header: &Header, ids: &ToolSet) -> Rules {
    if let Some(rules) = Rules::among(ids) {
        return rules;
    }
    // A list keeps the order that the file gave it.
    let present = header.rule_names().into_iter().map(|(name, _)| ToolId::from(&*name));
    let is_list = header.tools().listed().is_some_and(|ids| Rules::among(ids).is_none());
    let mut names: Vec<ToolId> = present.filter(|id| is_list && ids.contains(id)).collect();
    let is_sorted = names.is_sorted();
    names.extend_from_slice(&ids.without(&names.iter().cloned().collect()));
    if is_sorted {
        names.sort();
    }
    Rules::only(&names)
}

/// The entry of `header`, from its key to the end of its last line, once it holds `value`.
pub(super) fn entry(header: &Header, value: &Node) -> String {
    let (text, key) = (header.head.text(), header.key);
    let field = header.entry.as_ref().map(|entry| &entry.field);
    let first = field.or(header.others.first()).map(|it| scan::line(text, it.lines.start));
    let margin = first.map_or("", |line| &text[line.start..line.span().start]);
    let old = field.and_then(|field| Some((field, rule_fields::read(text, key, field).ok()?)));
    let is_one_line = |field: &Field| scan::line(text, field.lines.start).end == field.lines.end;
    let lines = match (old, value.as_map()) {
        (Some((field, old)), _) if flow(&old) == flow(value) => lines_of(text, field.lines.clone()),
        (Some((field, old)), _) if is_one_line(field) && is_filled(&old) => {
            let line = scan::line(text, field.value.start);
            let comment = scan::bracket_end(text, line.span().start)
                .and_then(|end| text.get(end..line.span().end));
            vec![format!("{margin}{key}: {}{}", flow(value), comment.unwrap_or_default())]
        }
        (Some((field, _)), _)
            if !scan::uncommented(scan::line(text, field.value.start).content).is_empty() =>
        {
            block(margin, key, value)
        }
        (Some((field, old)), None) => {
            appended(text, field, &old, value).unwrap_or_else(|| block(margin, key, value))
        }
        (Some((field, old)), Some(rules @ [_, ..])) => {
            edited(text, field, &old, rules).unwrap_or_else(|| block(margin, key, value))
        }
        _ => block(margin, key, value),
    };
    lines.join(header.head.newline).trim_ascii().to_owned()
}

/// `None` unless the old map has one rule a line.
fn edited(text: &str, field: &Field, old: &Node, rules: &[(Word, Node)]) -> Option<Vec<String>> {
    let opening = scan::line(text, field.lines.start);
    let fields = fields::scan(text, &(opening.end..field.lines.end));
    let old = old.as_map().filter(|old| old.len() == fields.len())?;
    if !fields.iter().zip(old).all(|(field, (key, _))| field.is(key, text)) {
        return None;
    }
    let first = scan::line(text, fields.first()?.lines.start);
    let margin = &text[first.start..first.span().start];
    let above = |at: usize| {
        let start = at.checked_sub(1).map_or(opening.end, |it| fields[it].lines.end);
        lines_of(text, start..fields[at].lines.start)
    };
    let is_dropped = |at: &usize| rules.iter().all(|(key, _)| key.text != old[*at].0.text);
    let mut lines = lines_of(text, opening.start..opening.end);
    // The comments above a removed rule are kept, above the next existing rule.
    let mut orphans: Vec<usize> = (0..old.len()).filter(is_dropped).collect();
    for (index, (key, value)) in rules.iter().enumerate() {
        let at = old.iter().position(|(own, _)| own.text == key.text);
        let reach = if index + 1 == rules.len() { usize::MAX } else { at.unwrap_or(0) };
        lines.extend(orphans.extract_if(.., |orphan| *orphan < reach).flat_map(above));
        let Some(at) = at else {
            lines.extend(block(margin, key, value));
            continue;
        };
        lines.extend(above(at));
        let (was, own) = (&old[at].1, fields[at].lines.clone());
        if flow(was) == flow(value) {
            lines.extend(lines_of(text, own));
        } else if is_filled(was) || is_filled(value) {
            lines.extend(block(margin, key, value));
        } else {
            let [start, end] = [was.span.start, was.span.end].map(|it| it + field.lines.start);
            let line =
                [text.get(own.start..start)?, &flow(value), text.get(end..own.end)?].concat();
            lines.extend(line.lines().map(str::to_owned));
        }
    }
    Some(lines)
}

/// `None` unless `new` is the list of dashes `old` with more at its end.
fn appended(text: &str, field: &Field, old: &Node, new: &Node) -> Option<Vec<String>> {
    let (old, new) = (old.as_list()?, new.as_list()?);
    let (kept, added) = new.split_at_checked(old.len())?;
    let first = scan::lines(text, field.lines.start).skip(1).find(scan::Line::is_data)?;
    let mut lines = lines_of(text, field.lines.clone());
    lines.extend(added.iter().flat_map(|it| item(&text[first.start..first.span().start], it)));
    (scan::is_item(first.content) && kept.iter().map(flow).eq(old.iter().map(flow)))
        .then_some(lines)
}

fn item(margin: &str, fields: &Node) -> Vec<String> {
    let line = |(at, (key, value)): (usize, &(Word, Node))| {
        format!("{margin}{} {}: {}", if at == 0 { '-' } else { ' ' }, scalar(key), flow(value))
    };
    fields.as_map().unwrap_or_default().iter().enumerate().map(line).collect()
}

fn block(margin: &str, key: &str, value: &Node) -> Vec<String> {
    let (key, inner) = (scalar(key), format!("{margin}  "));
    if !is_filled(value) {
        return vec![format!("{margin}{key}: {}", flow(value))];
    }
    let mut lines = vec![format!("{margin}{key}:")];
    for (key, value) in value.as_map().unwrap_or_default() {
        lines.extend(block(&inner, key, value));
    }
    lines.extend(value.as_list().unwrap_or_default().iter().flat_map(|it| item(&inner, it)));
    lines
}

/// Whether it is a map or a list with something in it.
fn is_filled(value: &Node) -> bool {
    match &value.value {
        Value::Map(entries) => !entries.is_empty(),
        Value::List(items) => !items.is_empty(),
        _ => false,
    }
}

fn lines_of(text: &str, span: std::ops::Range<usize>) -> Vec<String> {
    text[span].lines().map(str::to_owned).collect()
}

//! YAML. No other module parses users' files with the parser crate.
//!
//! The tree is built from the parser's events. Going through serde would lose how a number was
//! written, and would stop at the first repeated key.

use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, options};

use super::tree::{MAX_DEPTH, MAX_VALUES};
use super::{Node, SyntaxError, Value};
use crate::model::{Span, Word};

/// Reads one document, with aliases and merge keys resolved. Text without a value is null.
pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    build(text, Builder::for_text(text))
}

/// As [`parse`], but `<<` is a key like any other, as in YAML 1.2.
pub fn parse_unmerged(text: &str) -> Result<Node, SyntaxError> {
    build(text, Builder { keeps_merge_keys: true, ..Builder::for_text(text) })
}

/// As [`parse_unmerged`], for a program that adds one tag, such as `!!js`, and refuses any other.
/// A scalar with that tag becomes a map whose only key is the tag.
pub fn parse_with_tag(text: &str, tag: &'static str) -> Result<Node, SyntaxError> {
    build(text, Builder { keeps_merge_keys: true, own_tag: Some(tag), ..Builder::for_text(text) })
}

/// Reads one document as it stands, for an edit: a span covers all of its node, an alias is a null
/// in the alias's place, and `<<` is a key like any other.
pub(super) fn parse_as_written(text: &str) -> Result<Node, SyntaxError> {
    build(text, Builder { as_written: true, ..Builder::default() })
}

fn build(text: &str, mut builder: Builder) -> Result<Node, SyntaxError> {
    // The parser takes a NUL for the end of the text, which would drop the rest unseen.
    if let Some(at) = text.find('\0') {
        return Err(SyntaxError::new("the text holds a NUL character", at..at + 1));
    }
    for step in Parser::new_from_str_with_options(text, options! { emit_comments: false }) {
        let (event, span) = step.map_err(|error| reword(&error, text))?;
        let span = span.byte_range().unwrap_or_default();
        if builder.as_written {
            builder.take_as_written(event, span, text)?;
        } else {
            builder.take(event, span)?;
        }
    }
    Ok(builder.root.unwrap_or(Node { value: Value::Null, span: 0..0 }))
}

#[derive(Default)]
struct Builder {
    root: Option<Node>,
    /// The lists and maps whose end has not come yet, outermost first.
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    values: usize,
    copies: Copies,
    as_written: bool,
    keeps_merge_keys: bool,
    own_tag: Option<&'static str>,
}

/// Counts the nodes that anchors and aliases copy, to bound their expansion.
#[derive(Default)]
struct Copies {
    made: usize,
    limit: usize,
}

struct Open {
    node: Node,
    anchor: Option<usize>,
    /// In a map, the key that waits for its value.
    key: Option<Word>,
}

impl Builder {
    /// The copy limit grows with the file: many lines may alias one long list, but a small file
    /// cannot expand without bound.
    fn for_text(text: &str) -> Self {
        let limit = text.len().saturating_mul(16).clamp(250_000, MAX_VALUES);
        Self { copies: Copies { made: 0, limit }, ..Self::default() }
    }

    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), SyntaxError> {
        let anchor = event.anchor_id().filter(|_| !self.as_written);
        if let Some(own) = self.own_tag
            && let Some(tag) = event.tag().filter(|tag| tag.core_suffix().is_none())
        {
            let is_own = own.strip_prefix(tag.original_handle()) == Some(tag.suffix());
            let (true, Event::Scalar { value, .. }) = (is_own, &event) else {
                let message = format!("the only tag allowed is `{own}`, before a single value");
                return Err(SyntaxError::new(message, span));
            };
            let text = Node { value: Value::String(value.as_ref().into()), span: span.clone() };
            let value = Value::Map(vec![(Word::new(own, span.clone()), text)]);
            return self.add(Node { value, span }, anchor);
        }
        match event {
            Event::Scalar { value, style, tag, .. } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"))
                    || self.expects_key();
                let value =
                    if is_text { Value::String(value.as_ref().into()) } else { plain(&value) };
                self.add(Node { value, span }, anchor)
            }
            Event::SequenceStart { .. } => self.begin(Value::List(Vec::new()), span, anchor),
            Event::MappingStart { .. } => self.begin(Value::Map(Vec::new()), span, anchor),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span),
            _ => Ok(()),
        }
    }

    fn take_as_written(
        &mut self,
        event: Event<'_>,
        span: Span,
        text: &str,
    ) -> Result<(), SyntaxError> {
        match event {
            Event::Alias { .. } => self.add(Node { value: Value::Null, span }, None),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { mut node, .. }) = self.open.pop() else { return Ok(()) };
                let last_end = match &node.value {
                    Value::List(items) => items.last().map(|item| item.span.end),
                    Value::Map(entries) => entries.last().map(|(_, value)| value.span.end),
                    _ => None,
                };
                let is_flow =
                    text.get(span.start..).is_some_and(|rest| rest.starts_with([']', '}']));
                node.span.end = match last_end {
                    Some(end) if !is_flow => end,
                    _ => span.start + 1,
                };
                self.add(node, None)
            }
            _ => self.take(event, span),
        }
    }

    fn expects_key(&self) -> bool {
        self.open.last().is_some_and(|open| open.key.is_none() && open.node.as_map().is_some())
    }

    fn begin(
        &mut self,
        value: Value,
        span: Span,
        anchor: Option<usize>,
    ) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(SyntaxError::too_deep(span));
        }
        self.open.push(Open { node: Node { value, span }, anchor, key: None });
        Ok(())
    }

    fn end(&mut self) -> Result<(), SyntaxError> {
        let Some(Open { mut node, anchor, .. }) = self.open.pop() else { return Ok(()) };
        if let Value::Map(entries) = &mut node.value
            && !self.keeps_merge_keys
        {
            merge(entries)?;
        }
        self.add(node, anchor)
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<(), SyntaxError> {
        let Some(node) = self.anchors.get(&anchor) else {
            return Err(SyntaxError::new("an alias cannot be part of its own anchor", span));
        };
        self.copies.charge(node, self.open.len(), &span)?;
        self.add(Node { value: node.value.clone(), span }, None)
    }

    fn add(&mut self, node: Node, anchor: Option<usize>) -> Result<(), SyntaxError> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(SyntaxError::too_many(node.span));
        }
        if let Some(anchor) = anchor {
            self.copies.charge(&node, self.open.len(), &node.span)?;
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else { return self.set_root(node) };
        match (&mut parent.node.value, parent.key.take()) {
            (Value::List(items), _) => items.push(node),
            (Value::Map(entries), Some(key)) => entries.push((key, node)),
            _ => {
                let refuse = || format!("a key must be a name, not {}", node.kind());
                let key =
                    node.word().ok_or_else(|| SyntaxError::new(refuse(), node.span.clone()))?;
                parent.key = Some(key);
            }
        }
        Ok(())
    }

    /// An empty document, as a stray `---` makes one, does not count.
    fn set_root(&mut self, node: Node) -> Result<(), SyntaxError> {
        if node.is_null() {
            return Ok(());
        }
        if self.root.is_some() {
            return Err(SyntaxError::new("a second document starts here, after `---`", node.span));
        }
        self.root = Some(node);
        Ok(())
    }
}

impl Copies {
    /// Counts one copy of `node`, placed `depth` deep, against the limits before it is made.
    fn charge(&mut self, node: &Node, depth: usize, at: &Span) -> Result<(), SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(at.clone()));
        }
        self.made += 1;
        if self.made > self.limit {
            let message = format!("aliases expand to too many values: the limit is {}", self.limit);
            return Err(SyntaxError::new(message, at.clone()));
        }
        let items = node.as_list().unwrap_or_default().iter();
        let values = node.as_map().unwrap_or_default().iter().map(|(_, value)| value);
        items.chain(values).try_for_each(|child| self.charge(child, depth + 1, at))
    }
}

/// Replaces each `<<` by the entries it brings. A map's own keys win, then earlier merges.
fn merge(entries: &mut Vec<(Word, Node)>) -> Result<(), SyntaxError> {
    let merges: Vec<_> = entries.extract_if(.., |(key, _)| key.text == "<<").collect();
    if merges.is_empty() {
        return Ok(());
    }
    let mut taken: HashSet<_> = entries.iter().map(|(key, _)| key.text.clone()).collect();
    for (key, merged) in &merges {
        for map in merged.one_or_many() {
            let refuse = || format!("`<<` merges maps, not {}", map.kind());
            let brought =
                map.as_map().ok_or_else(|| SyntaxError::new(refuse(), key.span.clone()))?;
            entries.extend(brought.iter().filter(|(key, _)| !taken.contains(&key.text)).cloned());
            taken.extend(brought.iter().map(|(key, _)| key.text.clone()));
        }
    }
    Ok(())
}

/// The meaning of an unquoted scalar in YAML 1.2, where `on` and `no` are strings.
pub(super) fn plain(text: &str) -> Value {
    let is_number = || {
        text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte))
            && text.parse::<f64>().is_ok()
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if is_number() => Value::Number(text.into()),
        _ => Value::String(text.into()),
    }
}

/// Whether `c` can be written only as an escape in double quotes.
pub fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

pub fn double_quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if needs_escape(c) => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn reword(error: &ScanError, text: &str) -> SyntaxError {
    let mut start = text.floor_char_boundary(error.marker().byte_offset().unwrap_or_default());
    if matches!(error.kind(), ErrorKind::TabInPlainScalar) {
        // The parser points at the value on the line before the tab.
        start += text[start..].find('\t').unwrap_or_default();
    }
    let span = start..text.ceil_char_boundary(start + 1);
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return SyntaxError::too_deep(span),
        ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName => {
            "an unquoted `*` or `&` must be followed by the name of an anchor"
        }
        ErrorKind::ExpectedBlockMappingKey => "expected a key, in line with the keys above it",
        ErrorKind::ExpectedBlockSequenceEntry => "expected `-`, in line with the items above it",
        ErrorKind::TabInPlainScalar | ErrorKind::TabInBlockIndentation => "a tab is used to indent",
        ErrorKind::ExpectedNodeContent => "expected a value",
        ErrorKind::SimpleKeyExpected => "expected `:` after the key",
        ErrorKind::MappingValueNotAllowed => "a `:` cannot start a value here",
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
            "a backslash in double quotes starts an escape, and this one is not valid"
        }
        _ => return SyntaxError::new(error.info(), span),
    };
    SyntaxError::new(message, span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_values_as_they_were_meant() {
        for (text, tree) in [
            ("", "null"),
            ("# nothing\r\n", "null"),
            ("---\na:\n---\n", "{a: null}"),
            (
                "[on, no, 1.10, '1', ~, ~x, True, inf]",
                "['on', 'no', 1.10, '1', null, '~x', true, 'inf']",
            ),
            ("null: 1\ntrue: !!str true\n1.10: x", "{null: 1, true: 'true', 1.10: 'x'}"),
            ("a: 1\na: 2", "{a: 1, a: 2}"),
            ("a: &x [b]\nc: *x", "{a: ['b'], c: ['b']}"),
            (
                "- &x {a: 1, b: 1}\n- {<<: [*x, {a: 3, c: 3}], b: 2}",
                "[{a: 1, b: 1}, {b: 2, a: 1, c: 3}]",
            ),
        ] {
            assert_eq!(parse(text).unwrap().outline(), tree);
        }
    }

    #[test]
    fn spans_count_bytes() {
        let text = "# é\r\né: ['ü' , 🩺 ]\r\n";
        let root = parse(text).unwrap();
        let items = root.get("é").and_then(Node::as_list).unwrap();
        assert_eq!([0, 1].map(|at| &text[items[at].span.clone()]), ["'ü'", "🩺"]);
    }

    #[test]
    fn refuses_what_has_no_single_bounded_meaning() {
        let levels = |width: usize, count: usize| -> String {
            let level = |n| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n}, ").repeat(width));
            "a0: &a0 x\n".to_owned() + &(0..count).map(level).collect::<String>()
        };
        for (text, cause) in [
            (&*levels(9, 30), "too many"),
            (&levels(1, 1000), "nested"),
            (&"[".repeat(100_000), "nested"),
            (&"- ".repeat(100_000), "nested"),
            ("a: &a [*a]", "its own anchor"),
            ("a: 1\n---\nb: 2", "second document"),
            ("[a]: 1", "not a list"),
            ("<<: x", "not a string"),
            ("a: 1\n\0b: 2", "NUL"),
        ] {
            let message = parse(text).unwrap_err().message;
            assert!(message.contains(cause), "{cause}: {message}");
        }
    }

    #[test]
    fn a_large_fleet_can_share_one_list() {
        let aliases: String = (0..20_000).map(|n| format!("a{n}: *x\n")).collect();
        let root = parse(&format!("x: &x [{}]\n{aliases}", "g, ".repeat(30))).unwrap();
        assert_eq!(root.get("a19999").and_then(Node::as_list).unwrap().len(), 30);
    }
}

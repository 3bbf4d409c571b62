//! Reads a field's value as one string or as a list of strings.

use std::borrow::Cow;

use super::fields::Field;
use super::refusal::Refusal;
use super::scan::{self, Line};
use crate::model::Span;
use crate::model::codes::agent;

#[derive(Debug)]
pub struct Value<'a> {
    pub form: Form<'a>,
    /// The offset after its last character; a comment may follow.
    pub end: usize,
}

#[derive(Debug)]
pub enum Form<'a> {
    /// Nothing, or a word for null.
    Blank,
    Scalar(Scalar<'a>),
    List(Vec<Scalar<'a>>),
}

#[derive(Debug)]
pub struct Scalar<'a> {
    pub text: Cow<'a, str>,
    /// As written, with any quotes.
    pub span: Span,
}

pub fn read<'a>(text: &'a str, field: &Field) -> Result<Value<'a>, Refusal> {
    if let Some(reach) = &field.unclosed {
        return Err(unclosed(text, reach.start));
    }
    let text = &text[..field.value.end];
    let start = scan::skip_filler(text, field.value.start);
    let is_below = text[field.value.start..start].contains('\n');
    let value = match text.as_bytes().get(start) {
        None => Value { form: Form::Blank, end: field.value.start },
        Some(b'[') => flow_list(text, start)?,
        Some(b'-') if is_below && scan::is_break(text, start + 1) => block_list(text, start)?,
        Some(_) => {
            let scalar = scalar(text, start)?;
            let end = scalar.span.end;
            let is_null = matches!(&text[start..end], "~" | "null" | "Null" | "NULL");
            Value { form: if is_null { Form::Blank } else { Form::Scalar(scalar) }, end }
        }
    };
    expect_end(text, value.end)?;
    Ok(value)
}

pub fn unclosed(text: &str, open: usize) -> Refusal {
    let message = format!("this `{}` is not closed where its value ends", &text[open..=open]);
    Refusal::new(agent::UNCLOSED_VALUE, open..open + 1, message)
}

fn unexpected(text: &str, at: usize, what: &str) -> Refusal {
    let message = format!("expected the names of tools, but found {what}");
    Refusal::new(agent::TOOLS_FORM, scan::line(text, at).span(), message)
}

fn expect_end(text: &str, end: usize) -> Result<(), Refusal> {
    match scan::skip_filler(text, end) {
        at if at == text.len() => Ok(()),
        at => Err(unexpected(text, at, "more text after the end of the value")),
    }
}

fn flow_list(text: &str, open: usize) -> Result<Value<'_>, Refusal> {
    let mut items = Vec::new();
    let (mut at, mut is_separated) = (open + 1, true);
    loop {
        at = scan::skip_filler(text, at);
        match text.as_bytes().get(at) {
            None => return Err(unclosed(text, open)),
            Some(b']') => return Ok(Value { form: Form::List(items), end: at + 1 }),
            Some(b',') => (at, is_separated) = (at + 1, true),
            Some(b':') if !is_separated => return Err(unexpected(text, at, "a mapping")),
            Some(_) if !is_separated => return Err(unexpected(text, at, "no comma before this")),
            Some(first) => {
                expect_string(text, at)?;
                let is_quoted = matches!(first, b'"' | b'\'');
                let item = if is_quoted { quoted(text, at)? } else { flow_plain(text, at)? };
                (at, is_separated) = (item.span.end, false);
                items.push(item);
            }
        }
    }
}

fn flow_plain(text: &str, start: usize) -> Result<Scalar<'_>, Refusal> {
    let (mut end, mut has_lines) = (text.len(), false);
    for (at, byte) in (start..).zip(text[start..].bytes()) {
        match byte {
            b',' | b']' | b'#' if byte != b'#' || scan::is_comment(text, at) => {
                end = at;
                break;
            }
            b'[' | b'{' | b'}' => return Err(unexpected(text, at, "a bracket inside a name")),
            b':' if scan::is_break(text, at + 1) => return Err(unexpected(text, at, "a mapping")),
            b'\n' => has_lines = true,
            _ => {}
        }
    }
    let written = text[start..end].trim_ascii_end();
    let text = if has_lines { scan::fold(written) } else { written.into() };
    Ok(Scalar { text, span: start..start + written.len() })
}

fn block_list(text: &str, first: usize) -> Result<Value<'_>, Refusal> {
    let mut items = Vec::new();
    let mut end = first;
    let mut lines =
        scan::lines(text, scan::line_start(text, first)).filter(Line::is_data).peekable();
    while let Some(line) = lines.next() {
        let dash = line.span().start;
        if !scan::is_item(line.content) {
            return Err(unexpected(text, dash, "a line without `- ` in the list"));
        }
        let mut last = line;
        while let Some(next) =
            lines.next_if(|it| it.indent > line.indent && !scan::is_item(it.content))
        {
            last = next;
        }
        let text = &text[..last.end];
        let start = scan::skip_filler(text, dash + 1);
        end = dash + 1;
        if start < text.len() {
            let item = scalar(text, start)?;
            end = item.span.end;
            expect_end(text, end)?;
            items.push(item);
        }
    }
    Ok(Value { form: Form::List(items), end })
}

/// Refuses what starts at `at` unless it is a string for every host.
fn expect_string(text: &str, at: usize) -> Result<(), Refusal> {
    match text.as_bytes()[at..] {
        [b'{', ..] => Err(unexpected(text, at, "a mapping")),
        [b'[', ..] => Err(unexpected(text, at, "a list inside the list")),
        [b'-', ..] if scan::is_break(text, at + 1) => Err(unexpected(text, at, "a misplaced `-`")),
        // A star that no name follows is meant as a wildcard.
        [b'&' | b'!', ..] | [b'*', b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let message = "the tools are written with a YAML anchor, alias or tag";
            Err(Refusal::new(agent::TOOLS_INDIRECT, scan::line(text, at).span(), message))
        }
        _ => Ok(()),
    }
}

/// A scalar outside brackets, which may run to the end of `text`.
fn scalar(text: &str, start: usize) -> Result<Scalar<'_>, Refusal> {
    expect_string(text, start)?;
    match text.as_bytes().get(start) {
        Some(b'"' | b'\'') => quoted(text, start),
        Some(b'|' | b'>') => block_scalar(text, start),
        _ => plain(text, start),
    }
}

fn quoted(text: &str, open: usize) -> Result<Scalar<'_>, Refusal> {
    let end = scan::quote_end(text, open).ok_or_else(|| unclosed(text, open))?;
    Ok(Scalar { text: scan::unquote(&text[open..end]), span: open..end })
}

fn block_scalar(text: &str, start: usize) -> Result<Scalar<'_>, Refusal> {
    let first = scan::line(text, start);
    let indicator = scan::uncommented(first.content);
    if !indicator.bytes().skip(1).all(|byte| matches!(byte, b'+' | b'-' | b'1'..=b'9')) {
        return Err(unexpected(text, start, "text on the line that opens a block"));
    }
    let block = text[first.end..].trim_ascii_end();
    let end = if block.is_empty() { start + indicator.len() } else { first.end + block.len() };
    Ok(Scalar { text: scan::fold(block.trim_ascii_start()), span: start..end })
}

fn plain(text: &str, start: usize) -> Result<Scalar<'_>, Refusal> {
    let mut scalar = Scalar { text: "".into(), span: start..start };
    for line in scan::lines(text, start).filter(Line::is_data) {
        let (at, part) = (line.span().start, scan::uncommented(line.content));
        // Hosts tolerate the colon in `Bash(git commit: *)`.
        if scan::key(part).is_some_and(|(key, _)| !key.contains('(')) {
            return Err(unexpected(text, at, "a mapping"));
        }
        expect_string(text, at)?;
        scalar.span.end = at + part.len();
        if at > start {
            scalar.text.to_mut().push(' ');
        }
        scalar.text += part;
    }
    Ok(scalar)
}

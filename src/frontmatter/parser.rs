//! Where the parsers of hosts give up on a header that [`Header`] can still read.

use super::fields::Field;
use super::{Header, scan};
use crate::model::Span;
use crate::syntax::{SyntaxError, yaml};

const OPENERS: [char; 4] = ['[', '{', '"', '\''];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parser {
    /// Accepts much that YAML does not, but stops at the first thing that is not a key, and keeps
    /// what it has by then.
    Lenient,
    /// YAML, without repeated keys.
    Strict,
    /// YAML, with a second try after quoting the one-line values that hold punctuation.
    Mending,
}

#[derive(Debug, PartialEq)]
pub struct ParseError {
    pub span: Span,
    pub cause: String,
}

impl Header {
    /// What keeps `parser` from reaching the entry or, for a YAML parser, from reading the header.
    pub fn parse_error(&self, parser: Parser) -> Option<ParseError> {
        match parser {
            Parser::Lenient => self.stop_above_entry(),
            Parser::Strict => self.invalid(Self::indented).or_else(|| self.repeated_key()),
            Parser::Mending => self.invalid(Self::mended).or_else(|| self.unindented_line()),
        }
    }

    /// The header's first fault as YAML, unless it has none once each field is `rewritten`.
    fn invalid(&self, rewritten: fn(&Self, &Field) -> String) -> Option<ParseError> {
        let SyntaxError { message, span } = self.yaml().err()?;
        let mut fields: Vec<_> = self.all_fields().collect();
        fields.sort_by_key(|field| field.lines.start);
        let text: String = fields.into_iter().map(|field| rewritten(self, field)).collect();
        let cause = format!("the header is not valid YAML: {message}");
        yaml::parse(&text).is_err().then_some(ParseError { span, cause })
    }

    fn stop_above_entry(&self) -> Option<ParseError> {
        let (text, entry) = (self.head.text(), self.tools_span()?);
        let mut above = self.others.iter().take_while(|field| field.lines.start < entry.start);
        above.find_map(|field| {
            let Some(key) = field.name(text) else {
                let span = scan::line(text, field.lines.start).span();
                return Some(ParseError { span, cause: "this line has no key".to_owned() });
            };
            let open = field.overrun.or(field.unclosed.as_ref().map(|reach| reach.start))?;
            let mark = if text[open..].starts_with(['[', '{']) { "bracket" } else { "quote" };
            let cause = format!("the value of `{key}` goes on after its closing {mark}");
            Some(ParseError { span: scan::line(text, open).span(), cause })
        })
    }

    /// YAML forbids this, though most of its parsers let it pass.
    fn unindented_line(&self) -> Option<ParseError> {
        let text = self.head.text();
        let is_enclosed =
            |field: &&Field| scan::line(text, field.value.start).content.starts_with(OPENERS);
        let mut lines = self
            .all_fields()
            .filter(is_enclosed)
            .flat_map(|field| scan::lines(&text[..field.lines.end], field.lines.start).skip(1));
        let line = lines.find(|line| {
            line.is_data() && !text[line.start..].starts_with([' ', ']', '}', '"', '\''])
        })?;
        let cause = "this line inside quotes or brackets is not indented with spaces".to_owned();
        Some(ParseError { span: line.span(), cause })
    }

    fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.others.iter().chain(self.entry.as_ref().map(|entry| &entry.field))
    }

    fn repeated_key(&self) -> Option<ParseError> {
        let mut seen = std::collections::HashSet::new();
        let key = self.fields().map(|it| it.key()).find(|key| !seen.insert(key.text.clone()))?;
        Some(ParseError { cause: format!("`{key}` is there twice"), span: key.span })
    }

    /// Copilot CLI does not mind how the lines inside quotes or brackets are indented.
    fn indented(&self, field: &Field) -> String {
        let text = self.head.text();
        let lines = &text[field.lines.clone()];
        if text[field.value.clone()].trim_start_matches(scan::BLANKS).starts_with(OPENERS) {
            format!("{}\n", lines.trim_end().replace('\n', "\n "))
        } else {
            lines.to_owned()
        }
    }

    /// Quoting the first line breaks a value that has more, even a valid block of text.
    fn mended(&self, field: &Field) -> String {
        let text = self.head.text();
        let first = scan::line(text, field.value.start);
        let mended = if gets_quoted(text, field, first.content) {
            format!(
                "{} ''\n{}",
                &text[field.lines.start..field.value.start],
                &text[first.end..field.lines.end]
            )
        } else {
            text[field.lines.clone()].to_owned()
        };
        mended.replace('\t', "  ")
    }
}

fn gets_quoted(text: &str, field: &Field, value: &str) -> bool {
    let key = field.key.clone().filter(|key| key.start == field.lines.start);
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || b"_-".contains(&byte);
    let is_quoted = ['"', '\''].iter().any(|&it| value.starts_with(it) && value.ends_with(it));
    let is_marked = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    key.is_some_and(|key| text[key].bytes().all(is_letter)) && is_marked && !is_quoted
}

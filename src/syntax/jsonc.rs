//! JSON with comments and trailing commas.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};
use serde::de::{DeserializeOwned, Error};

use super::tree::{MAX_DEPTH, MAX_VALUES};
use super::{Node, SyntaxError, Value};
use crate::model::{Span, Word};

/// Reads JSONC as VS Code does. Text without a value is null.
pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    parse_with(text, &options)
}

/// Also takes what JSON5 adds, such as single quotes and bare keys.
pub fn parse_loose(text: &str) -> Result<Node, SyntaxError> {
    parse_with(text, &ParseOptions { allow_missing_commas: false, ..ParseOptions::default() })
}

/// Parses as much of damaged text as possible: commas may be missing, and so may the end.
pub fn parse_partial(text: &str) -> Option<Node> {
    let (mut open, mut whole) = (Vec::new(), None);
    let mut is_value = false;
    for (token, span) in tokens(text) {
        let ends_value = match token {
            Token::OpenBrace | Token::OpenBracket => {
                open.push(if token == Token::OpenBrace { '}' } else { ']' });
                open.len() <= MAX_DEPTH
            }
            Token::CloseBrace | Token::CloseBracket => open.pop().is_some(),
            Token::Colon | Token::Comma => false,
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            _ => is_value || open.last() == Some(&']'),
        };
        is_value = token == Token::Colon;
        if ends_value {
            whole = Some((span.end, open.iter().rev().collect::<String>()));
        }
        if open.is_empty() || open.len() > MAX_DEPTH {
            break;
        }
    }
    let (end, closers) = whole?;
    parse_with(&[&text[..end], &closers].concat(), &ParseOptions::default()).ok()
}

/// Where `text` first has a comment or a trailing comma, which plain JSON forbids, and which it is.
pub fn first_extension(text: &str, allows_comments: bool) -> Option<(Span, &'static str)> {
    let mut comma = None;
    for (token, span) in tokens(text) {
        match (token, comma.take()) {
            (Token::CommentLine(_) | Token::CommentBlock(_), before) if allows_comments => {
                comma = before
            }
            (Token::CommentLine(_) | Token::CommentBlock(_), _) => {
                return Some((span, "a comment"));
            }
            (Token::CloseBrace | Token::CloseBracket, Some(comma)) => {
                return Some((comma, "a trailing comma"));
            }
            (Token::Comma, _) => comma = Some(span),
            _ => {}
        }
    }
    None
}

/// Reads a file that the program writes as JSON, and that somebody may have annotated since.
pub fn deserialize<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    expect_bounded(text).map_err(serde_json::Error::custom)?;
    serde_json::from_str(text).or_else(|_| serde_json::from_slice(&as_plain_json(text)))
}

/// `text` with spaces for its comments and trailing commas, so that every line keeps its number.
fn as_plain_json(text: &str) -> Vec<u8> {
    let mut plain = text.as_bytes().to_vec();
    let mut blank = |span: Span| {
        plain[span].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    };
    let (mut comma, mut follows_value) = (None, false);
    for (token, span) in tokens(text) {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            blank(span);
            continue;
        }
        if let (Some(comma), Token::CloseBrace | Token::CloseBracket) = (comma, &token) {
            blank(comma);
        }
        comma = (follows_value && matches!(token, Token::Comma)).then_some(span);
        follows_value = !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma);
    }
    plain
}

/// Whether `text` is too short to hold more values than the limit.
pub fn is_small(text: &[u8]) -> bool {
    text.len() <= MAX_VALUES
}

/// Enforces [`MAX_VALUES`] before parsing, since the parser has no limit of its own.
pub(super) fn expect_bounded(text: &str) -> Result<(), SyntaxError> {
    use Token::{CloseBrace, CloseBracket, Colon, Comma};
    if is_small(text.as_bytes()) {
        return Ok(());
    }
    let mut values =
        tokens(text).filter(|(it, _)| !matches!(it, CloseBrace | CloseBracket | Colon | Comma));
    match values.nth(MAX_VALUES) {
        Some((_, span)) => Err(SyntaxError::too_many(span)),
        None => Ok(()),
    }
}

/// The tokens up to the first syntax error, which a parser then reports.
fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Span)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || {
        let token = scanner.scan().ok()??;
        Some((token, scanner.token_start()..scanner.token_end()))
    })
}

fn parse_with(text: &str, options: &ParseOptions) -> Result<Node, SyntaxError> {
    expect_bounded(text)?;
    let parsed = parse_to_ast(text, &CollectOptions::default(), options).map_err(reword)?;
    parsed.value.map_or(Ok(Node { value: Value::Null, span: 0..0 }), |root| convert(&root, 0))
}

fn convert(node: &ast::Value<'_>, depth: usize) -> Result<Node, SyntaxError> {
    let span = span_of(node);
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(span));
    }
    let value = match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => Value::Bool(flag.value),
        ast::Value::NumberLit(number) => Value::Number(number.value.into()),
        ast::Value::StringLit(string) => Value::String(string.value.as_ref().into()),
        ast::Value::Array(array) => {
            let items = array.elements.iter().map(|item| convert(item, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let entries =
                object.properties.iter().map(|ast::ObjectProp { name, value, .. }| {
                    Ok((Word::new(name.as_str(), span_of(name)), convert(value, depth + 1)?))
                });
            Value::Map(entries.collect::<Result<_, _>>()?)
        }
    };
    Ok(Node { value, span })
}

fn span_of(node: &impl Ranged) -> Span {
    node.start()..node.end()
}

fn reword(error: ParseError) -> SyntaxError {
    let span = error.range().start..error.range().end;
    if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
        return SyntaxError::too_deep(span);
    }
    let mut message = error.kind().to_string();
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    SyntaxError::new(message, span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_comments_trailing_commas_and_repeated_keys() {
        for (text, tree) in [
            ("", "null"),
            ("// nothing\r\n/* at all */", "null"),
            (r#"{"a": [1.10, true, null, "x//y",], /* c */}"#, "{a: [1.10, true, null, 'x//y']}"),
            (r#"{"a": 1, "a": 2}"#, "{a: 1, a: 2}"),
        ] {
            assert_eq!(parse(text).unwrap().outline(), tree);
        }
    }

    #[test]
    fn only_the_loose_reader_takes_json5_and_neither_a_missing_comma() {
        for text in ["{a: 1}", "['a']", "[0x1F]"] {
            assert!(parse(text).is_err() && parse_loose(text).is_ok(), "{text}");
        }
        for text in [r#"["a" "b"]"#, r#"{"a": 1 "b": 2}"#, "[a]", "{} {}", "[1"] {
            assert!(parse(text).is_err() && parse_loose(text).is_err(), "{text}");
        }
    }

    #[test]
    fn spans_count_bytes_and_the_last_key_wins() {
        let text = r#"{"é": "ü", "é": "🩺"}"#;
        assert_eq!(&text[parse(text).unwrap().get("é").unwrap().span.clone()], r#""🩺""#);
    }

    #[test]
    fn typed_reading_passes_over_comments_and_keeps_line_numbers() {
        let read = |text| deserialize::<Vec<String>>(text).map_err(|error| error.line());
        assert_eq!(read("// é\r\n[\"a//b,]\", /* c */ ] // end"), Ok(vec!["a//b,]".to_owned()]));
        for (text, line) in [("/*\n*/ [\n1,]", 3), ("[,]", 1), ("[\"a\",,]", 1), ("[] /*", 1)] {
            assert_eq!(read(text), Err(line), "{text}");
        }
    }

    #[test]
    fn damaged_text_keeps_its_whole_values() {
        for (text, tree) in [
            (r#"{"a": 1 "b": [2, 3"#, "{a: 1, b: [2, 3]}"),
            (r#"{"a": {"b": true}, "c""#, "{a: {b: true}}"),
            (r#"{"a": 1, "b": "#, "{a: 1}"),
            ("{} x", "{}"),
        ] {
            assert_eq!(parse_partial(text).unwrap().outline(), tree);
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        let closed = "[".repeat(100) + &"]".repeat(100);
        for text in ["[".repeat(100_000), r#"{"a":"#.repeat(100_000), closed] {
            assert!(parse(&text).unwrap_err().message.contains("nested"));
        }
    }
}

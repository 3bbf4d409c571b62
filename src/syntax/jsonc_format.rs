//! The canonical layout of a JSONC file.
//!
//! Tokens are written in the order in which they were read, so no comment can be lost or pass a
//! value. Only the space between them, the commas and the quotes are decided anew.

use std::borrow::Cow;

use jsonc_parser::errors::ParseError;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};

use super::SyntaxError;

const WIDTH: usize = 100;
const INDENT: &str = "  ";

/// `text` with two-space indents, one key a line, and each list on one line where it fits.
pub fn canonical(text: &str) -> Result<String, SyntaxError> {
    super::jsonc::expect_bounded(text)?;
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let laid_out = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
        .and_then(|_| scan(text))
        .map(|pieces| lay_out(&pieces))
        .map_err(|error| SyntaxError {
            message: error.kind().to_string(),
            span: error.range().start..error.range().end,
        })?;
    let is_crlf = 2 * text.matches("\r\n").count() > text.matches('\n').count();
    Ok(if is_crlf { laid_out.replace('\n', "\r\n") } else { laid_out })
}

/// A token other than a comma, in its final spelling.
struct Piece<'a> {
    kind: Kind,
    text: Cow<'a, str>,
    /// How many line breaks stand before it.
    breaks: usize,
    /// Whether another item of the same list or map follows.
    comma: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Open,
    Close,
    Colon,
    Scalar,
    Comment,
}

/// The pieces of a valid document, with each item at the start of a line.
fn scan(text: &str) -> Result<Vec<Piece<'_>>, ParseError> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut pieces: Vec<Piece> = Vec::new();
    let (mut end, mut breaks) = (0, 0);
    // The last piece that is no comment, and the first piece after a comma or an opening bracket.
    let (mut last_code, mut item_start) = (0, None);
    while let Some(token) = scanner.scan()? {
        breaks = breaks.max(line_breaks(&text[end..scanner.token_start()]));
        end = scanner.token_end();
        let Some((kind, text)) = spell(&token, &text[scanner.token_start()..end]) else {
            item_start = Some(pieces.len());
            continue;
        };
        pieces.push(Piece { kind, text, breaks: std::mem::take(&mut breaks), comma: false });
        if kind == Kind::Comment {
            continue;
        }
        if let Some(start) = item_start.filter(|_| kind != Kind::Close) {
            pieces[last_code].comma = pieces[last_code].kind != Kind::Open;
            // In `a, /* note */ b` the note is about `b`, and moves down with it.
            if pieces[start..].iter().all(|piece| piece.breaks == 0) {
                pieces[start].breaks = 1;
            }
        }
        if kind == Kind::Colon && !pieces[last_code].text.starts_with('"') {
            pieces[last_code].text = quoted(&pieces[last_code].text);
        }
        last_code = pieces.len() - 1;
        item_start = (kind == Kind::Open).then_some(pieces.len());
    }
    Ok(pieces)
}

fn line_breaks(space: &str) -> usize {
    space.matches('\n').count().max(usize::from(space.contains('\r')))
}

/// What a token is and how it is written; nothing for a comma.
fn spell<'a>(token: &Token, raw: &'a str) -> Option<(Kind, Cow<'a, str>)> {
    Some(match token {
        Token::Comma => return None,
        Token::OpenBrace | Token::OpenBracket => (Kind::Open, raw.into()),
        Token::CloseBrace | Token::CloseBracket => (Kind::Close, raw.into()),
        Token::Colon => (Kind::Colon, raw.into()),
        Token::CommentLine(_) | Token::CommentBlock(_) => {
            (Kind::Comment, raw.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").into())
        }
        Token::String(value) if serde_json::from_str::<String>(raw).is_err() => {
            (Kind::Scalar, quoted(value))
        }
        _ => (Kind::Scalar, raw.into()),
    })
}

fn quoted(value: &str) -> Cow<'static, str> {
    serde_json::Value::from(value).to_string().into()
}

fn lay_out(pieces: &[Piece]) -> String {
    let mut out = String::new();
    let (mut at, mut depth) = (0, 0);
    while let Some(piece) = pieces.get(at) {
        depth -= usize::from(piece.kind == Kind::Close);
        if let Some(before) = pieces[..at].last() {
            match breaks_between(before, piece) {
                0 if piece.kind == Kind::Colon => {}
                0 => out.push(' '),
                breaks => out.extend(["\n".repeat(breaks), INDENT.repeat(depth)]),
            }
        }
        if let Some((line, length)) = on_one_line(&pieces[at..], &out) {
            out.push_str(&line);
            at += length;
        } else {
            out.extend([&*piece.text, comma_after(piece)]);
            depth += usize::from(piece.kind == Kind::Open);
            at += 1;
        }
    }
    if !out.is_empty() {
        out.push('\n');
    }
    out
}

fn breaks_between(before: &Piece, piece: &Piece) -> usize {
    match (before.kind, piece.kind) {
        (_, Kind::Close) => 1,
        (Kind::Open, _) | (Kind::Colon, Kind::Comment) => piece.breaks.min(1),
        (Kind::Colon, _) | (Kind::Scalar, Kind::Colon) => 0,
        _ => piece.breaks.min(2),
    }
}

fn comma_after(piece: &Piece) -> &'static str {
    if piece.comma { "," } else { "" }
}

/// The list of scalars or empty map that opens `pieces`, if it fits after `written`, and how many
/// pieces that is.
fn on_one_line(pieces: &[Piece], written: &str) -> Option<(String, usize)> {
    let (open, rest) = pieces.split_first().filter(|(first, _)| first.kind == Kind::Open)?;
    let count = rest.iter().take_while(|piece| piece.kind == Kind::Scalar).count();
    let close = rest.get(count).filter(|piece| piece.kind == Kind::Close)?;
    let items: Vec<&str> = rest[..count].iter().map(|item| &*item.text).collect();
    let line = [&open.text, &*items.join(", "), &close.text, comma_after(close)].concat();
    let column = written.chars().rev().take_while(|&c| c != '\n').count();
    (items.is_empty() || column + line.chars().count() <= WIDTH).then_some((line, count + 2))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn layouts() {
        for (text, expected) in [
            ("", ""),
            ("// only\n\n\n", "// only\n"),
            ("{\n\n}", "{}\n"),
            (
                r#"{"b":{"tools":["z","a",],},"a":[]}"#,
                "{\n  \"b\": {\n    \"tools\": [\"z\", \"a\"]\n  },\n  \"a\": []\n}\n",
            ),
            (
                r#"{a: 'it\'s "x"', 1: "\u00e9"}"#,
                "{\n  \"a\": \"it's \\\"x\\\"\",\n  \"1\": \"\\u00e9\"\n}\n",
            ),
            ("{\n\na:\n1,\n\n\n\nb: 2\n\n}", "{\n  \"a\": 1,\n\n  \"b\": 2\n}\n"),
            ("/* a\n b */\r\n{a: 1,\r\n}", "/* a\r\n b */\r\n{\r\n  \"a\": 1\r\n}\r\n"),
        ] {
            assert_eq!(canonical(text).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_comment_stays_with_what_it_is_about() {
        for (text, expected) in [
            ("[1, // one\n2, // two\n]", "[\n  1, // one\n  2 // two\n]\n"),
            ("[1 /* one */, /* two */ 2]", "[\n  1, /* one */\n  /* two */ 2\n]\n"),
            ("[1 // one\n, 2]", "[\n  1, // one\n  2\n]\n"),
            ("[ // all\n// one\n1,\n// 2,\n]", "[ // all\n  // one\n  1\n  // 2,\n]\n"),
            ("{a: /* why */ [1], // a\n} // end", "{\n  \"a\": /* why */ [1] // a\n} // end\n"),
        ] {
            assert_eq!(canonical(text).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_list_breaks_past_a_hundred_columns() {
        let lines = |length| {
            let text = format!("{{a: ['{}'], b: 1}}", "é".repeat(length));
            canonical(&text).unwrap().lines().map(|line| line.chars().count()).collect::<Vec<_>>()
        };
        assert_eq!(lines(88), [1, 100, 8, 1]);
        assert_eq!(lines(89), [1, 8, 95, 4, 8, 1]);
    }

    #[test]
    fn broken_text_is_refused() {
        let deep = "[".repeat(100_000);
        for text in ["[1 2]", "{a: 1 b: 2}", "[[] {}]", "[1,,2]", "{a}", "]", "{} {}", "/*", &deep]
        {
            assert!(canonical(text).is_err(), "{text:.20}");
        }
    }

    /// The tokens of a document.
    fn document() -> impl Strategy<Value = Vec<String>> {
        fn wrap(open: &str, items: &[Vec<String>], comma: bool, close: &str) -> Vec<String> {
            let trailing = (comma && !items.is_empty()).then(|| ",".into());
            let inner = items.join(&",".to_owned()).into_iter().chain(trailing);
            std::iter::once(open.into()).chain(inner).chain([close.into()]).collect()
        }
        let scalar = r#"'[a-z/*"é\n]{0,40}'|"[a-z/*' ]{0,40}"|true|null|[1-9]"#;
        scalar.prop_map(|token| vec![token]).prop_recursive(3, 24, 4, |value| {
            // The scanner refuses a comment that touches a bare key, hence the space.
            let entry = ("k[a-z] |'[a-z]'", value.clone())
                .prop_map(|(key, value)| [vec![key, ":".into()], value].concat());
            let several = |item| (prop::collection::vec(item, 0..4), any::<bool>());
            prop_oneof![
                several(value).prop_map(|(items, comma)| wrap("[", &items, comma, "]")),
                several(entry.boxed()).prop_map(|(items, comma)| wrap("{", &items, comma, "}")),
            ]
        })
    }

    fn comments(text: &str) -> Vec<String> {
        let comments = scan(text).unwrap().into_iter().filter(|piece| piece.kind == Kind::Comment);
        comments.map(|piece| piece.text.into_owned()).collect()
    }

    proptest! {
        #![proptest_config(crate::syntax::fuzz::config())]

        #[test]
        fn values_and_comments_survive_and_a_second_run_changes_nothing(
            tokens in document(),
            gaps in prop::collection::vec(r"( |\n|\r\n|//[a-z,]{2}\n|/\*[a-z\n]{2}\*/){0,3}", 1..40),
        ) {
            let tokens = tokens.iter().map(String::as_str).chain([""]);
            let text: String =
                gaps.iter().cycle().zip(tokens).flat_map(|(gap, token)| [gap, token]).collect();
            let once = canonical(&text).unwrap();
            let value = |text| jsonc_parser::parse_to_value(text, &ParseOptions::default()).unwrap();
            prop_assert_eq!(value(&once), value(&text));
            prop_assert_eq!(comments(&once), comments(&text));
            prop_assert_eq!(&canonical(&once).unwrap(), &once);
        }
    }
}

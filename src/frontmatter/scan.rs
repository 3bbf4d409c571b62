//! YAML's smallest parts: lines, keys, comments, quotes and brackets.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2, memchr3, memrchr};

use crate::model::Span;

pub const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub start: usize,
    pub indent: usize,
    /// Without the blanks on either side.
    pub content: &'a str,
    /// Where the next line starts.
    pub end: usize,
}

impl Line<'_> {
    pub fn span(&self) -> Span {
        let start = self.start + self.indent;
        start..start + self.content.len()
    }

    /// Whether it is neither blank nor a comment.
    pub fn is_data(&self) -> bool {
        !self.content.is_empty() && !self.content.starts_with('#')
    }
}

/// The rest of the line from `start`.
pub fn line(text: &str, start: usize) -> Line<'_> {
    let end = memchr(b'\n', &text.as_bytes()[start..]).map_or(text.len(), |at| start + at + 1);
    let indent = text[start..end].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    Line { start, indent, content: text[start + indent..end].trim_ascii_end(), end }
}

pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        (start < text.len()).then(|| line(text, start)).inspect(|line| start = line.end)
    })
}

pub fn line_start(text: &str, at: usize) -> usize {
    memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1)
}

/// Whether a name may hold `byte` without quotes in every host.
pub fn is_in_name(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether a word ends before `at`.
pub fn is_break(text: &str, at: usize) -> bool {
    text.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace)
}

pub fn is_comment(text: &str, at: usize) -> bool {
    text.as_bytes().get(at) == Some(&b'#') && (at == 0 || is_break(text, at - 1))
}

/// Whether `content` starts an item of a block list.
pub fn is_item(content: &str) -> bool {
    content.starts_with('-') && is_break(content, 1)
}

/// Whether `content` belongs to the key above it even in that key's column.
pub fn continues_a_key(content: &str) -> bool {
    is_item(content) || content.starts_with(['[', ']', '{', '}'])
}

/// Whether only blanks and a comment follow `at` on its line.
pub fn ends_line(text: &str, at: usize) -> bool {
    let rest = line(text, at);
    rest.content.is_empty() || is_comment(text, rest.span().start)
}

/// The next offset that is not white space or in a comment.
pub fn skip_filler(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_ascii_start().len();
        if !is_comment(text, at) {
            return at;
        }
        at = line(text, at).end;
    }
}

/// A line of unquoted text without its comment.
pub fn uncommented(content: &str) -> &str {
    let comment = memchr_iter(b'#', content.as_bytes()).find(|&at| is_comment(content, at));
    comment.map_or(content, |at| content[..at].trim_ascii_end())
}

/// The key that `content` starts with, as written, and the offset after its colon.
pub fn key(content: &str) -> Option<(&str, usize)> {
    let from = match content.as_bytes().first()? {
        b'[' | b'{' => return None,
        b'"' | b'\'' => quote_end(content, 0)?,
        _ => 0,
    };
    let mut colons = memchr_iter(b':', &content.as_bytes()[from..]).map(|at| from + at);
    let colon = colons.find(|&at| is_break(content, at + 1))?;
    let key = content[..colon].trim_ascii_end();
    let is_whole = if from > 0 { key.len() == from } else { uncommented(key) == key };
    is_whole.then_some((key, colon + 1))
}

/// The offset after the quote that closes the one at `open`.
pub fn quote_end(text: &str, open: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes.get(open)?;
    let mut at = open + 1;
    loop {
        at += memchr2(quote, b'\\', bytes.get(at..)?)?;
        at += match (quote, bytes[at]) {
            (b'"', b'\\') => 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => 2,
            (_, byte) if byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

/// The offset after the bracket that closes the one at `open`.
pub fn bracket_end(text: &str, open: usize) -> Option<usize> {
    // Most lists hold nothing that could hide their end.
    let rest = text.as_bytes().get(open + 1..)?;
    let inside = &rest[..memchr2(b']', b'}', rest)?];
    if memchr3(b'[', b'{', b'#', inside).is_none() && memchr2(b'"', b'\'', inside).is_none() {
        return Some(open + inside.len() + "[]".len());
    }
    let (mut at, mut depth) = (open, 0_usize);
    // A quote in the middle of a word is an apostrophe.
    let mut in_word = false;
    loop {
        let mut next = at + 1;
        match *text.as_bytes().get(at)? {
            b'[' | b'{' => (depth, in_word) = (depth + 1, false),
            b']' | b'}' if depth <= 1 => return Some(next),
            b']' | b'}' => depth -= 1,
            b',' => in_word = false,
            b':' if is_break(text, next) => in_word = false,
            b':' | b' ' | b'\t' | b'\r' | b'\n' => {}
            b'"' | b'\'' if !in_word => next = quote_end(text, at)?,
            b'#' if is_comment(text, at) => next = line(text, at).end,
            _ => in_word = true,
        }
        at = next;
    }
}

/// The value of a whole scalar: unquoted, unescaped and folded onto one line.
pub fn unquote(written: &str) -> Cow<'_, str> {
    let inside = |quote: char| written.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('\''), inside('"')) {
        (Some(text), _) if text.contains('\'') => fold(text).replace("''", "'").into(),
        (_, Some(text)) if text.contains('\\') => unescape(text).into(),
        (Some(text), _) | (_, Some(text)) => fold(text),
        (None, None) => fold(written),
    }
}

/// Joins lines with a space.
pub fn fold(text: &str) -> Cow<'_, str> {
    if memchr(b'\n', text.as_bytes()).is_none() {
        return text.into();
    }
    let lines: Vec<_> = text.lines().map(str::trim_ascii).filter(|line| !line.is_empty()).collect();
    lines.join(" ").into()
}

fn unescape(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find(['\\', '\n']) {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        if rest[at..].starts_with('\n') {
            text.extend([before.trim_ascii_end(), " "]);
            rest = after.trim_ascii_start();
        } else if after.starts_with(['\r', '\n']) {
            text.push_str(before);
            rest = after.trim_ascii_start();
        } else {
            // An escape that YAML lacks stays as it is written.
            let (character, length) = escape(after).unwrap_or(('\\', 0));
            text.push_str(before);
            text.push(character);
            rest = &after[length..];
        }
    }
    text + rest
}

/// The character that `code` stands for after a backslash, and the length of the escape.
fn escape(code: &str) -> Option<(char, usize)> {
    const LETTERS: &str = "0abtnvfreN_LP \t\"/\\";
    const MEANINGS: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029} \t\"/\\";
    let digits = match code.chars().next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        letter => return Some((MEANINGS.chars().nth(LETTERS.find(letter)?)?, 1)),
    };
    let number = u32::from_str_radix(code.get(1..=digits)?, 16).ok()?;
    Some((char::from_u32(number)?, digits + 1))
}

/// Whether YAML 1.1, YAML 1.2 and VS Code all read `text` as that string without quotes, in a place
/// where the punctuation `also` means nothing.
pub(super) fn is_plain(text: &str, also: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_mark = |c| matches!(c, '/' | '_' | '-' | '.' | '*' | '(' | ')' | '@' | '+' | ' ');
    let is_safe = |c: char| c.is_alphanumeric() || is_mark(c) || also.contains(c);
    // No number or date has a slash.
    let starts_a_word =
        |c: char| c.is_alphabetic() || c == '_' || (c.is_numeric() && text.contains('/'));
    let is_keyword = || text.len() <= 5 && KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(text));
    text.starts_with(starts_a_word)
        && !text.ends_with(' ')
        && (text.bytes().all(is_in_name) || text.chars().all(is_safe))
        && !is_keyword()
}

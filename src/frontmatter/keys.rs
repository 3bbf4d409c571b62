//! A header as one host's own parser has read it.

use std::borrow::Cow;
use std::path::Path;

use super::head::FENCE;
use super::rules::TOOLS;
use super::scan::{self, Line};
use super::{Header, fields};
use crate::model::{Source, Span, Word};
use crate::syntax::{Encoding, Node, Value};

/// An agent's file without its byte order mark, at least through whatever a host takes for its header.
#[derive(Clone, Copy)]
pub struct AgentText<'a> {
    pub source: &'a Source,
    pub encoding: Encoding,
}

/// The keys of a header, with their values.
pub struct Keys<'a> {
    /// What the spans refer to. A host may have repaired it, but every line keeps its number.
    source: Cow<'a, Source>,
    root: Node,
    /// The items of a plain `tools:` list. They are most of the text, so they are read on demand.
    unread: Option<Span>,
}

impl AgentText<'_> {
    /// Decodes a file whose header `Header` could not read, lossily if need be.
    pub fn decode(path: &Path, bytes: &[u8]) -> (Source, Encoding) {
        const MOST_BYTES: usize = 1 << 20;
        let (encoding, bytes) = (Encoding::of(bytes), &bytes[..bytes.len().min(MOST_BYTES)]);
        let lossy = |_| {
            String::from_utf8_lossy(bytes.strip_prefix(encoding.bom()).unwrap_or(bytes))
                .into_owned()
        };
        (Source::new(path, encoding.decode(bytes).unwrap_or_else(lossy)), encoding)
    }

    /// From after a first line of `---` to the next such line, if there is one.
    pub fn fenced(text: &str) -> Option<(usize, Option<usize>)> {
        let is_fence = |line: &Line<'_>| line.indent == 0 && line.content == FENCE;
        let mut lines = scan::lines(text, 0);
        let opening = lines.next().filter(is_fence)?;
        Some((opening.end, lines.find(is_fence).map(|line| line.start)))
    }

    /// Whether any line looks like this key, even in a malformed header.
    pub fn has_key(&self, key: &str) -> bool {
        const MARKS: [char; 5] = [' ', '\t', '"', '\'', '\u{feff}'];
        self.source.text().split(['\n', '\r']).any(|line| {
            let rest = line.trim_start_matches(MARKS).strip_prefix(key);
            rest.is_some_and(|rest| rest.trim_start_matches(MARKS).starts_with(':'))
        })
    }
}

impl<'a> Keys<'a> {
    pub fn none(source: &'a Source) -> Self {
        let root = Node { value: Value::Null, span: 0..0 };
        Self { source: Cow::Borrowed(source), root, unread: None }
    }

    /// The lists under `tools` and `other` as we read them, for a header that its host cannot read.
    pub fn lists_of(header: &'a Header, other: Option<&str>) -> Self {
        let list = |key: &str, span: Span, names: Vec<Word>| {
            let items =
                names.into_iter().map(|it| Node { value: Value::String(it.text), span: it.span });
            (Word::new(key, span.clone()), Node { value: Value::List(items.collect()), span })
        };
        let tools = header.tools_span().map(|span| list(TOOLS, span, header.ids()));
        let other = other
            .and_then(|key| Some(list(key, header.field(key)?.span(), header.names_under(key))));
        let root = Node { value: Value::Map(tools.into_iter().chain(other).collect()), span: 0..0 };
        Self { root, ..Self::none(header.source()) }
    }

    /// `parser` is given the text up to `end`, without the items of a plain `tools:` list. Its
    /// lines keep their numbers, and [`Self::in_source`] maps its offsets back.
    pub fn parse<E>(
        source: Cow<'a, Source>,
        end: usize,
        parser: impl FnOnce(&str) -> Result<Node, E>,
    ) -> Result<Self, E> {
        let text = &source.text()[..end];
        let Some(items) = plain_items(text) else {
            return Ok(Self { root: parser(text)?, source, unread: None });
        };
        let mut root = parser(&[&text[..items.start], &text[items.end..]].concat())?;
        root.make_room_for(&items);
        Ok(Self { source, root, unread: Some(items) })
    }

    /// Where an offset of the parser's text is in the source.
    pub fn in_source(&self, at: usize) -> usize {
        at + self.unread.as_ref().filter(|items| at >= items.start).map_or(0, Span::len)
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// For any key but `tools`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root.get(key)
    }

    pub fn tools(&self) -> Option<Cow<'_, Node>> {
        let node = self.root.get(TOOLS)?;
        let Some(items) = self.unread.as_ref().filter(|it| it.start == node.span.start + 1) else {
            return Some(Cow::Borrowed(node));
        };
        let item =
            |text: &str| Node { value: Value::String(text.trim().into()), span: items.clone() };
        let items = self.source.text()[items.clone()].split(',').map(item).collect();
        Some(Cow::Owned(Node { value: Value::List(items), span: node.span.clone() }))
    }

    pub fn line(&self, span: &Span) -> usize {
        self.source.line_at(span.start).0
    }

    /// The line of `key`, or else the first.
    pub fn line_of(&self, key: &str) -> usize {
        let entry = self.root.as_map().and_then(|map| map.iter().rfind(|(name, _)| **name == *key));
        entry.map_or(1, |(name, _)| self.line(&name.span))
    }
}

/// What stands between the brackets of a one-line `tools:` list that needs no quotes.
fn plain_items(text: &str) -> Option<Span> {
    const OPENING: &str = "\ntools: [";
    let start = memchr::memmem::find(text.as_bytes(), OPENING.as_bytes())? + OPENING.len();
    let line = scan::line(text, start);
    let items = line.content.strip_suffix(']').filter(|_| line.indent == 0)?;
    let mut rest = items.as_bytes();
    loop {
        rest = without_spaces(rest);
        let length = rest.iter().position(|&byte| !scan::is_in_name(byte));
        let (item, after) = rest.split_at(length.unwrap_or(rest.len()));
        let is_keyword =
            || ["true", "false", "null"].iter().any(|it| it.as_bytes().eq_ignore_ascii_case(item));
        if !item.first()?.is_ascii_alphabetic() || (item.len() <= 5 && is_keyword()) {
            return None;
        }
        match without_spaces(after) {
            [] => return Some(start..start + items.len()),
            [b',', next @ ..] => rest = next,
            _ => return None,
        }
    }
}

fn without_spaces(mut bytes: &[u8]) -> &[u8] {
    while let [b' ', rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}

/// The lines of `inner` that continue a top-level value in quotes or brackets.
pub fn enclosed_lines<'t>(text: &'t str, inner: &Span) -> Vec<Line<'t>> {
    let is_enclosed = |field: &fields::Field| {
        text[field.value.clone()]
            .trim_start_matches(scan::BLANKS)
            .starts_with(['[', '{', '"', '\''])
    };
    let enclosed = fields::scan(text, inner).into_iter().filter(is_enclosed);
    enclosed.flat_map(|it| scan::lines(&text[..it.lines.end], it.lines.start).skip(1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::yaml;

    #[test]
    fn what_follows_an_unread_list_keeps_its_place() {
        let text = "name: a\ntools: [db/query, todo]\nmodel: [x, {y: z}]\nlast: 1\n";
        let source = Source::new("a.md", text);
        let keys = Keys::parse(Cow::Borrowed(&source), text.len(), yaml::parse).unwrap();
        let whole = yaml::parse(text).unwrap();
        for key in ["name", "model", "last"] {
            assert_eq!(keys.get(key), whole.get(key));
        }
        assert_eq!(keys.line_of("last"), 4);
        assert_eq!(keys.tools().unwrap().as_list().unwrap().len(), 2);
        let shortened = text.replace("db/query, todo", "");
        assert_eq!(keys.in_source(shortened.find("last").unwrap()), text.find("last").unwrap());
    }
}

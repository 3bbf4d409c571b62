//! The change of one key of a header.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::head::FENCE;
use super::placement::Placement;
use super::{Conflict, Dialect, Header};
use crate::model::{Pool, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PatchStep {
    pub dialect: Dialect,
    /// Set only if the dialect has several keys for the entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    old: Side,
    new: Side,
    #[serde(rename = "place")]
    placement: Placement,
    /// Both entries include the rest of their last line, since a comment there is an item's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_whole_lines: bool,
}

/// The state of the entry before or after a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Side {
    NoHeader,
    NoKey,
    Entry(Verbatim),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Verbatim {
    text: SmolStr,
    /// Only for an entry with a comment that cannot be decoded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bytes: Option<Vec<u8>>,
}

/// Puts an entry, with text on either side, in place of a span of the head.
struct Splice<'a> {
    span: Span,
    before: String,
    entry: Option<&'a Verbatim>,
    after: String,
}

impl PatchStep {
    /// Gives `header` this `entry`, or none.
    pub fn new(header: &Header, entry: Option<String>, has_whole_lines: bool) -> Self {
        let old = Side::of(header, has_whole_lines);
        let new = match (entry, &old) {
            (Some(text), _) => Side::Entry(Verbatim { text: text.into(), bytes: None }),
            (None, Side::NoHeader) => Side::NoHeader,
            (None, _) => Side::NoKey,
        };
        let key = (header.dialect.keys().len() > 1).then(|| header.key.to_owned());
        Self {
            dialect: header.dialect,
            key,
            old,
            new,
            placement: Placement::of(header),
            has_whole_lines,
        }
    }

    pub fn is_noop(&self) -> bool {
        self.old == self.new
    }

    pub fn share(&mut self, texts: &Pool<SmolStr>) {
        for side in [&mut self.old, &mut self.new] {
            if let Side::Entry(entry) = side {
                entry.text = texts.share(entry.text.clone());
            }
        }
    }

    fn read(&self, bytes: &[u8]) -> Result<Header, Conflict> {
        Ok(Header::reread(bytes, self.dialect)?.at_key(self.key.as_deref())?)
    }

    /// The whole file with the new entry. Its other parts may have been edited since it was read.
    pub fn apply(&self, bytes: &[u8]) -> Result<Vec<u8>, Conflict> {
        let header = self.read(bytes)?;
        let key = header.key;
        if !self.finds(&self.old, &header) {
            return Err(Conflict::new(
                format!("the `{key}:` entry has changed since"),
                header.entry_line(),
            ));
        }
        let Splice { span, before, entry, after } = self.splice(&header);
        let (head, span) = (&header.head, header.head.in_bytes(&span));
        let entry = entry.map(|it| it.bytes.clone().unwrap_or_else(|| head.encode(&it.text)));
        let middle =
            [head.encode(&before), entry.unwrap_or_default(), head.encode(&after)].concat();
        let edited = [&bytes[..span.start], &middle, &bytes[span.end..]].concat();
        match self.read(&edited) {
            Ok(result) if self.finds(&self.new, &result) && others(&result).eq(others(&header)) => {
                Ok(edited)
            }
            _ => {
                let reason = format!(
                    "the `{key}:` entry cannot change without affecting the lines around it"
                );
                Err(Conflict::new(reason, header.entry_line()))
            }
        }
    }

    /// The step that brings the old entry back, byte for byte and in its old place.
    pub fn reversed(&self) -> Self {
        Self { old: self.new.clone(), new: self.old.clone(), ..self.clone() }
    }

    pub fn is_applied(&self, bytes: &[u8]) -> bool {
        self.read(bytes).is_ok_and(|header| self.finds(&self.new, &header))
    }

    /// What [`Header::source`] holds afterwards.
    pub fn preview(&self, header: &Header) -> String {
        if self
            .key
            .as_ref()
            .is_some_and(|key| key != header.key && self.dialect.keys().contains(&&**key))
        {
            let at_key = header.clone().at_key(self.key.as_deref());
            return at_key.map_or_else(|_| header.head.text().to_owned(), |it| self.preview(&it));
        }
        let Splice { span, before, entry, after } = self.splice(header);
        let (text, entry) = (header.head.text(), entry.map_or("", |entry| entry.text.as_str()));
        [&text[..span.start], &before, entry, &after, &text[span.end..]].concat()
    }

    fn finds(&self, side: &Side, header: &Header) -> bool {
        side.entry() == Side::of(header, self.has_whole_lines).entry()
    }

    fn splice(&self, header: &Header) -> Splice<'_> {
        let entry = self.new.entry();
        let only = |span| Splice { span, before: String::new(), entry, after: String::new() };
        match (&header.entry, &self.new) {
            (Some(old), Side::Entry(_)) => only(old.replaced(self.has_whole_lines)),
            (Some(_), Side::NoHeader) if header.is_only_entry() => {
                only(0..header.head.text().len())
            }
            (Some(old), _) => only(old.extent.clone()),
            (None, Side::Entry(_)) => {
                let (at, indent, ending) = self.placement.find(header);
                let newline = header.head.newline;
                let fence = if header.head.exists() { "" } else { &format!("{FENCE}{newline}") };
                let (before, after) = (format!("{fence}{indent}"), format!("{ending}{fence}"));
                Splice { span: at..at, before, entry, after }
            }
            (None, _) => only(0..0),
        }
    }
}

impl Side {
    fn of(header: &Header, has_whole_lines: bool) -> Self {
        match header.entry.as_ref().map(|entry| entry.replaced(has_whole_lines)) {
            Some(span) => Self::Entry(Verbatim {
                bytes: header.head.undecodable(&span),
                text: header.head.text()[span].into(),
            }),
            None if header.head.exists() => Self::NoKey,
            None => Self::NoHeader,
        }
    }

    fn entry(&self) -> Option<&Verbatim> {
        match self {
            Self::Entry(entry) => Some(entry),
            Self::NoHeader | Self::NoKey => None,
        }
    }
}

/// The text of each field but the entry.
fn others(header: &Header) -> impl Iterator<Item = &str> {
    header.others.iter().map(|field| &header.head.text()[field.lines.clone()])
}

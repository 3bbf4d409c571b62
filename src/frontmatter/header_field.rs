//! A top-level field other than the entry, read on demand.

use super::fields::Field;
use super::value::{self, Form, Scalar};
use super::{Dialect, Header, scan};
use crate::model::{Span, Word};

/// A key of the header with its value.
#[derive(Clone, Copy)]
pub struct HeaderField<'a> {
    header: &'a Header,
    field: &'a Field,
}

impl Header {
    /// The first field with this key. The `tools:` entry is not among them.
    pub fn field(&self, key: &str) -> Option<HeaderField<'_>> {
        self.fields().find(|field| field.is(key))
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = HeaderField<'_>> {
        let keyed = self.others.iter().filter(|field| field.key.is_some());
        keyed.map(|field| HeaderField { header: self, field })
    }

    pub fn name(&self) -> Option<String> {
        self.field("name")?.scalar()
    }

    /// The names under `key`. Of two such keys the last counts.
    pub fn names_under(&self, key: &str) -> Vec<Word> {
        self.fields()
            .rfind(|field| field.is(key))
            .as_ref()
            .map(HeaderField::list)
            .unwrap_or_default()
    }

    /// The ids of the entry in the file's order, each with its place.
    pub fn ids(&self) -> Vec<Word> {
        if self.dialect == Dialect::Rules {
            let given = self.rule_names().into_iter().filter(|(_, is_denied)| !is_denied);
            return given.map(|(name, _)| name).collect();
        }
        let entry =
            self.entry.as_ref().map(|entry| HeaderField { header: self, field: &entry.field });
        entry.as_ref().map(HeaderField::list).unwrap_or_default()
    }
}

impl HeaderField<'_> {
    /// Without quotes.
    pub fn key(&self) -> Word {
        let name = self.field.name(self.text()).unwrap_or_default();
        Word::new(name, self.span())
    }

    /// Where the key is.
    pub fn span(&self) -> Span {
        self.field.key.clone().unwrap_or_default()
    }

    /// The value as one string, unless it is empty or a list.
    pub fn scalar(&self) -> Option<String> {
        let text = self.text();
        let scalar = match value::read(text, self.field).map(|value| value.form) {
            Ok(Form::Scalar(scalar)) => scalar.text,
            Ok(Form::Blank | Form::List(_)) => return None,
            // Hosts take `name: Review: security` as it stands.
            Err(_) => scan::uncommented(scan::line(text, self.field.value.start).content).into(),
        };
        (!scalar.is_empty()).then(|| scalar.into_owned())
    }

    /// The value as names: the items of a list, or the parts of a string.
    pub fn list(&self) -> Vec<Word> {
        match value::read(self.text(), self.field).map(|value| value.form) {
            Ok(Form::Scalar(names)) => parts(self.text(), &names, self.header.dialect),
            Ok(Form::List(items)) => {
                let named = items.into_iter().filter(|item| !item.text.is_empty());
                named.map(|item| Word::new(item.text, item.span)).collect()
            }
            Ok(Form::Blank) | Err(_) => Vec::new(),
        }
    }

    /// Whether the key has no value, or an empty string.
    pub fn is_blank(&self) -> bool {
        value::read(self.text(), self.field).is_ok_and(|value| match value.form {
            Form::Blank => true,
            Form::Scalar(scalar) => scalar.text.trim().is_empty(),
            Form::List(_) => false,
        })
    }

    fn is(&self, key: &str) -> bool {
        self.field.is(key, self.text())
    }

    fn text(&self) -> &str {
        self.header.head.text()
    }
}

/// Splits a string into names with their spans. From the first escaped or folded name on, each gets
/// the span of the whole string.
fn parts(text: &str, names: &Scalar, dialect: Dialect) -> Vec<Word> {
    let mut from = Some(names.span.start);
    let located = dialect.split(&names.text).map(|name| {
        let start = from.and_then(|from| Some(from + text[from..names.span.end].find(name)?));
        from = start.map(|start| start + name.len());
        Word::new(name, start.map_or(names.span.clone(), |start| start..start + name.len()))
    });
    located.collect()
}

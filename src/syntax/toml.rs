//! TOML, as the same tree as YAML and JSON.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Node, SyntaxError, Value};
use crate::model::Word;

/// The parser limits how deep values nest.
pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    match DeTable::parse(text) {
        Ok(root) => Ok(Node { value: table(root.get_ref()), span: root.span() }),
        Err(error) => Err(SyntaxError::new(error.message(), error.span().unwrap_or_default())),
    }
}

fn table(table: &DeTable<'_>) -> Value {
    let entries = table.iter().map(|(key, it)| (Word::new(&**key.get_ref(), key.span()), node(it)));
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|(key, _)| key.span.start);
    Value::Map(entries)
}

fn node(spanned: &Spanned<DeValue<'_>>) -> Node {
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::String((**text).into()),
        DeValue::Integer(number) => Value::Number(number.as_str().into()),
        DeValue::Float(number) => Value::Number(number.as_str().into()),
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Datetime(date) => Value::String(date.to_string().into()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(entries) => table(entries),
    };
    Node { value, span: spanned.span() }
}

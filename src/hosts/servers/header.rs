//! The servers in an agent's header.

use crate::frontmatter::Header;
use crate::model::Source;
use crate::syntax::{Node, yaml};

/// The value of `key`, and the text that its spans refer to.
pub fn value_of(header: &Header, key: &str) -> Option<(Source, Node)> {
    let start = header.field(key)?.span().start;
    let (source, root) = match yaml::parse(header.source().text().trim_end().trim_end_matches('-'))
    {
        Ok(root) => (header.source().clone(), root),
        Err(_) => {
            // Hosts put up with faults in other fields, such as `description: Use when: x`.
            let source = field_alone(header, start)?;
            let root = yaml::parse(source.text()).ok()?;
            (source, root)
        }
    };
    Some((source, root.get(key)?.clone()))
}

/// The field whose key is at `start`, on the lines that it has in the file.
fn field_alone(header: &Header, start: usize) -> Option<Source> {
    let source = header.source();
    let keys = header.fields().map(|field| field.span()).chain(header.tools_span());
    let next = keys.map(|key| key.start).filter(|&at| at > start).min();
    let end = next.or_else(|| source.text().rfind("---"))?;
    let (number, line) = source.line_at(start);
    Some(Source::new(&source.path, "\n".repeat(number - 1) + source.text().get(line.start..end)?))
}

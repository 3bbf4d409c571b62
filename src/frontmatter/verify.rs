//! Checks an edit from the two files alone, knowing nothing of the patch that made it.

use super::{Conflict, Dialect, Header};
use crate::model::{Span, Tools};

/// Passes if `after` reads as exactly `tools`, and every byte outside the entry is as in `before`.
pub fn verify(
    before: &[u8],
    after: &[u8],
    tools: &Tools,
    dialect: Dialect,
) -> Result<(), Conflict> {
    let (old, new) = (Header::reread(before, dialect)?, Header::reread(after, dialect)?);
    if new.tools() != tools {
        let reason = "the file does not grant the intended tools";
        return Err(Conflict::new(reason, new.entry_line()));
    }
    let is_kept = match (changeable(&old, &new), changeable(&new, &old)) {
        _ if dialect == Dialect::Rules => {
            without_rules(before, &old, &new) == without_rules(after, &new, &old)
        }
        (Some(old), Some(new)) => {
            before[..old.start] == after[..new.start] && before[old.end..] == after[new.end..]
        }
        (Some(removed), None) => is_without(before, &removed, after),
        (None, Some(added)) => is_without(after, &added, before),
        (None, None) => before == after,
    };
    if is_kept {
        Ok(())
    } else {
        Err(Conflict::new(format!("bytes outside the `{}:` entry changed", new.key), None))
    }
}

/// The byte range of `header`'s file that may differ from `other`'s.
fn changeable(header: &Header, other: &Header) -> Option<Span> {
    let entry = header.entry.as_ref()?;
    let span = match other.entry {
        Some(_) if header.ends_with_item() && other.ends_with_item() => &entry.lines,
        Some(_) => &entry.span,
        None if header.is_only_entry() && !other.head.exists() => &(0..header.head.text().len()),
        None => &entry.extent,
    };
    Some(header.head.in_bytes(span))
}

/// The file of `header` without its rules, and without fences that `other` lacks and only they need.
fn without_rules(bytes: &[u8], header: &Header, other: &Header) -> Vec<u8> {
    let mut spans: Vec<Span> =
        header.rule_fields().iter().map(|(_, it)| it.lines.clone()).collect();
    if !other.exists() && spans.iter().map(Span::len).sum::<usize>() == header.head.inner.len() {
        spans = Vec::from_iter(std::iter::once(0..header.head.text().len()));
    }
    let mut rest = bytes.to_vec();
    for span in spans.iter().rev() {
        rest.drain(header.head.in_bytes(span));
    }
    rest
}

fn is_without(longer: &[u8], part: &Span, shorter: &[u8]) -> bool {
    shorter.strip_prefix(&longer[..part.start]) == Some(&longer[part.end..])
}

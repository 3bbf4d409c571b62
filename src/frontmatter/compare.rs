//! Whether two versions of an agent's file differ in more than their `tools:` entry.

use super::{Dialect, Header};
use crate::model::Tools;

/// Line endings do not count, since git may convert them.
pub fn same_but_for_entry(one: &[u8], other: &[u8], dialect: Dialect) -> bool {
    let with = |bytes: &[u8], tools: &Tools| {
        let header = Header::reread(bytes, dialect).ok()?;
        let mut bytes = header.patch(tools).apply(bytes).ok()?;
        bytes.retain(|byte| *byte != b'\r');
        Some(bytes)
    };
    // Comparing without the entry ignores where it stands. Comparing with one ignores a missing
    // header.
    let evened = [Tools::All, Tools::Only(["any"].into_iter().collect())];
    evened.iter().any(|tools| with(one, tools).is_some_and(|one| Some(one) == with(other, tools)))
}

//! Reads claude logs.

use super::lines::Lines;
use super::tally::Tally;

pub fn read(lines: &mut Lines, tally: &mut Tally) {
    lines.rows(tally, |row, _| serde_json::from_str::<serde::de::IgnoredAny>(row).map(drop));
}

pub fn knows(kind: &str) -> bool {
    matches!(kind, "user" | "assistant")
}

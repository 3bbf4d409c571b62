//! Mutates valid samples for the parsers' property tests. `PROPTEST_CASES` makes a run longer.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Text that means something to some parser.
const TOKENS: &[&str] = &[
    "",
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "\0",
    "\u{1b}",
    "\u{feff}",
    "\u{a0}",
    "é",
    "İ",
    "🩺",
    "\"",
    "'",
    "\\",
    "\\ud800",
    "/",
    "*",
    "&",
    "#",
    ":",
    ",",
    ".",
    "-",
    "_",
    "[",
    "]",
    "{",
    "}",
    "null",
    "0",
    "-1",
    "18446744073709551615",
];

pub fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// One of `samples`, with a few ranges replaced by a token, a random byte or another range.
pub fn mutated(samples: Vec<String>) -> impl Strategy<Value = Vec<u8>> {
    let patch = prop_oneof![
        4 => select(TOKENS).prop_map(|token| Patch::Bytes(token.into())),
        1 => any::<u8>().prop_map(|byte| Patch::Bytes(vec![byte])),
        2 => (any::<Index>(), 1..120usize).prop_map(|(from, length)| Patch::Copy(from, length)),
    ];
    (select(samples), vec((any::<Index>(), 0..4usize, patch), 1..5)).prop_map(|(sample, edits)| {
        let mut bytes = sample.into_bytes();
        for (at, length, patch) in edits {
            let range = |at: Index, length: usize| {
                let start = at.index(bytes.len() + 1);
                start..bytes.len().min(start + length)
            };
            let old = range(at, length);
            let new = match patch {
                Patch::Bytes(new) => new,
                Patch::Copy(from, length) => bytes[range(from, length)].to_vec(),
            };
            bytes.splice(old, new);
        }
        bytes
    })
}

#[derive(Clone, Debug)]
enum Patch {
    Bytes(Vec<u8>),
    Copy(Index, usize),
}

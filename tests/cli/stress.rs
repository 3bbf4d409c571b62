//! Real kills, full disks and rival writers, at random. docs/testing.md tells how to run it for long.
#![cfg(unix)]

mod calls;
mod disks;
mod kills;
mod scene;
mod writes;

use crate::dice::Dice;

fn setting(name: &str, default: u64) -> u64 {
    let number = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} is no number"));
    std::env::var(name).map_or(default, number)
}

/// How many rounds a test makes that has one round for every `share` kills.
fn rounds(share: u64) -> u64 {
    setting("STRESS_KILLS", 30).div_ceil(share)
}

fn dice() -> Dice {
    Dice::new(setting("STRESS_SEED", 1))
}

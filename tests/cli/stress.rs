//! Real kills, full disks and rival writers, at random. docs/testing.md tells how to run it for long.
#![cfg(unix)]

mod disks;
mod kills;
mod scene;
mod writes;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

fn setting(name: &str, default: u64) -> u64 {
    let number = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} is no number"));
    std::env::var(name).map_or(default, number)
}

/// How many rounds a test makes that has one round for every `share` kills.
fn rounds(share: u64) -> u64 {
    setting("STRESS_KILLS", 30).div_ceil(share)
}

/// Random choices that `STRESS_SEED` repeats.
struct Dice(DefaultHasher);

impl Dice {
    fn new() -> Self {
        let mut hasher = DefaultHasher::new();
        setting("STRESS_SEED", 1).hash(&mut hasher);
        Self(hasher)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.write_u8(0);
        (self.0.finish() % bound as u64) as usize
    }

    fn within(&mut self, span: Duration) -> Duration {
        span * self.below(1000) as u32 / 1000
    }
}

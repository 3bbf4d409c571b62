//! Random choices that a seed repeats.

use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

pub struct Dice(DefaultHasher);

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(seed);
        Self(hasher)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.write_u8(0);
        (self.0.finish() % bound as u64) as usize
    }

    #[cfg_attr(not(unix), expect(dead_code))]
    pub fn within(&mut self, span: Duration) -> Duration {
        span * self.below(1000) as u32 / 1000
    }
}

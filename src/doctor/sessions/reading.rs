//! Reads several logs in parallel, whole or up to a budget of bytes.

use std::path::Path;

use rayon::iter::Either;
use rayon::prelude::*;

use crate::fleet::{Context, Fleet};
use crate::hosts;
use crate::model::{Finding, State};
use crate::sessions::{Digest, Extent, Log};

/// How many logs count as recent, and how many bytes are read of them in all.
const RECENT_LOGS: usize = 24;
const RECENT_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct LogBatch {
    /// In the order of the logs.
    pub digests: Vec<Digest>,
    /// One for each log that could not be read.
    pub failures: Vec<Finding>,
}

impl LogBatch {
    pub fn of(fleet: &Fleet, logs: Vec<(&Path, Extent)>) -> Self {
        if logs.is_empty() {
            return Self::default();
        }
        let redactor = fleet.redactor();
        let (digests, failures) = logs
            .into_par_iter()
            .map(|(path, extent)| hosts::logs::read(path, extent, &redactor))
            .partition_map(|read| read.map_or_else(Either::Right, Either::Left));
        Self { digests, failures }
    }

    pub(super) fn recent(context: &Context, fleet: &Fleet) -> Self {
        let logs = hosts::logs::newest(&context.machine, RECENT_LOGS);
        let sizes = logs.iter().map(|log| log.size).collect();
        let share = share(sizes, RECENT_BYTES);
        let bounded = logs.iter().map(|Log { path, .. }| (&**path, Extent::Bounded(share)));
        Self::of(fleet, bounded.collect())
    }

    pub fn state(&self) -> State {
        match (&self.digests[..], &self.failures[..]) {
            ([], []) => State::Unavailable,
            ([], _) => State::CollectionFailed,
            _ => State::Available,
        }
    }
}

/// The most that each file may take of `budget`. What small ones leave goes to the large.
fn share(mut sizes: Vec<u64>, mut budget: u64) -> u64 {
    let all = budget;
    sizes.sort_unstable();
    for (size, left) in sizes.iter().zip((1..=sizes.len() as u64).rev()) {
        if *size > budget / left {
            return budget / left;
        }
        budget -= size;
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_logs_leave_their_share_to_large_ones() {
        for (sizes, most) in
            [(vec![], 100), (vec![10, 20], 100), (vec![500, 10, 500], 45), (vec![500; 4], 25)]
        {
            assert_eq!(share(sizes.clone(), 100), most, "{sizes:?}");
        }
    }
}

//! The fewest changes that turn one list of names into another.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Each run of `old` that differs, with the run of `new` that takes its place. Either may be empty.
pub fn differences(old: &[String], new: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut runs, mut in_old, mut in_new) = (Vec::new(), 0, 0);
    // Places are counted here, since `similar` may misplace a step in the list that it leaves alone.
    for step in capture_diff_slices(Algorithm::Myers, old, new) {
        let gone = in_old..in_old + step.old_range().len();
        let incoming = in_new..in_new + step.new_range().len();
        (in_old, in_new) = (gone.end, incoming.end);
        if step.tag() != DiffTag::Equal {
            runs.push((gone, incoming));
        }
    }
    runs
}

//! Agents that the store knows only by their baseline.

use crate::fleet::Context;
use crate::store::baseline::Baseline;

/// The files of agents that were saved without an assignment, which nothing else leads to.
pub fn saved_files(context: &Context) -> Vec<String> {
    if context.agents_dir.is_some() {
        return Vec::new();
    }
    let unassigned =
        Baseline::all(&context.layout).into_iter().filter(|saved| saved.assignment.is_none());
    let mut files: Vec<_> =
        unassigned.filter_map(|saved| saved.origin?.filepath().map(str::to_owned)).collect();
    files.sort();
    files
}

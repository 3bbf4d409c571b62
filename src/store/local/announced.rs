//! The notices that `watch` has shown on this machine, so that each is shown once.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use crate::machine::read::{self, Limit};
use crate::store::Layout;

/// A damaged file counts as empty, which at worst repeats some notices.
pub fn load(layout: &Layout) -> BTreeSet<String> {
    let bytes = read::bytes(&path(layout), Limit::OWN_RECORD).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

pub fn save(layout: &Layout, news: &BTreeSet<String>) -> io::Result<()> {
    fs::write(path(layout), serde_json::to_vec(news)?)
}

fn path(layout: &Layout) -> PathBuf {
    super::folder(layout).join("announced.json")
}

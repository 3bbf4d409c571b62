//! The two halves of the filter that git runs in a plugin's clone. In doubt, each changes nothing.

use std::path::Path;

use crate::frontmatter::{self, Header};
use crate::store::git::{Filter, PluginClone};

/// What git should see of a file: upstream's own version, if only its list differs.
pub fn clean(root: &Path, name: &str, file: Vec<u8>) -> Vec<u8> {
    let shipped = || {
        let dialect = Filter::load(root).files.get(name)?.dialect;
        let shipped = PluginClone::open(root).ok()?.upstream(name)?;
        frontmatter::same_but_for_entry(&shipped, &file, dialect).then_some(shipped)
    };
    shipped().unwrap_or(file)
}

/// What git should write for a new version of a file: that version with the approved list.
pub fn smudge(root: &Path, name: &str, shipped: Vec<u8>) -> Vec<u8> {
    let approved = || {
        let filtered = Filter::load(root).files.remove(name)?;
        let tools = filtered.approved?.tools;
        let header = Header::read(Path::new(name), &shipped, filtered.dialect).ok()?;
        if header.is_settled_on(&tools) {
            return None;
        }
        header.patch(&tools).apply(&shipped).ok()
    };
    approved().unwrap_or(shipped)
}

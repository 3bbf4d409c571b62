//! A plan as text before and after, for unified diffs.

use std::path::PathBuf;

use crate::frontmatter::Header;
use crate::machine::read::{self, Limit};
use crate::plan::{AgentChange, Plan};
use crate::store::{Layout, local};
use crate::syntax::Encoding;

pub struct TextChange {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// How many lines around a change may be shown.
    pub context: usize,
}

/// The files that people edit. Baselines, rosters and local state are left out: the rows say the same.
pub fn of_files<T>(plan: &Plan<T>) -> Vec<TextChange> {
    let folders = |layout: &Layout| [&layout.folders()[..], &[local::folder(layout)]].concat();
    let generated: Vec<_> = plan.layouts().flat_map(folders).collect();
    let text = |bytes: &Option<Vec<u8>>| {
        bytes.as_ref().and_then(|bytes| Encoding::of(bytes).decode(bytes).ok())
    };
    (plan.writes().files.iter())
        .filter(|file| !generated.iter().any(|folder| file.path.starts_with(folder)))
        .map(|file| TextChange {
            path: file.path.clone(),
            before: text(&file.before),
            after: text(&file.after),
            context: 3,
        })
        .collect()
}

/// The header of an agent's file, whether or not the change has been applied yet.
pub fn of_agent(change: &AgentChange) -> Option<TextChange> {
    let patch = &change.splice.as_ref()?.patch;
    let mut bytes = read::bytes(&change.path, Limit::AGENT).ok()?;
    if patch.is_applied(&bytes) {
        bytes = patch.reversed().apply(&bytes).ok()?;
    }
    let header = Header::read_for_edit(&change.path, &bytes, patch.dialect()).ok()?;
    let before = header.source().text().to_owned();
    Some(TextChange {
        path: change.path.clone(),
        before: Some(before),
        after: Some(patch.preview(&header)),
        // The lines around the entry may configure a server, with its secrets.
        context: 0,
    })
}

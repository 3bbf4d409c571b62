//! A plan as text before and after, for unified diffs.

use std::path::PathBuf;

use crate::change::{AgentChange, Draft};
use crate::frontmatter::Header;
use crate::machine::read::{self, Limit};
use crate::store::{Layout, local};
use crate::syntax::Encoding;

pub struct TextChange {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The files that people edit. Baselines, rosters and local state are left out: the rows say the same.
pub fn of_files(layout: &Layout, draft: &Draft) -> Vec<TextChange> {
    let generated = [&layout.folders()[..], &[local::folder(layout)]].concat();
    let text = |bytes: &Option<Vec<u8>>| {
        bytes.as_ref().and_then(|bytes| Encoding::of(bytes).decode(bytes).ok())
    };
    (draft.files.iter())
        .filter(|file| !generated.iter().any(|folder| file.path.starts_with(folder)))
        .map(|file| TextChange {
            path: file.path.clone(),
            before: text(&file.before),
            after: text(&file.after),
        })
        .collect()
}

/// The header of an agent's file, whether or not the change has been applied yet.
pub fn of_agent(change: &AgentChange) -> Option<TextChange> {
    let edit = change.edit.as_ref()?;
    let mut bytes = read::bytes(&change.path, Limit::AGENT).ok()?;
    if edit.patch.is_applied(&bytes) {
        bytes = edit.patch.reversed().apply(&bytes).ok()?;
    }
    let header = Header::read(&change.path, &bytes, edit.dialect).ok()?;
    let before = header.source().text().to_owned();
    Some(TextChange {
        path: change.path.clone(),
        before: Some(before),
        after: Some(edit.patch.preview(&header)),
    })
}

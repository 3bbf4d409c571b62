//! A change as a value. A preview renders it, and a write applies the same value.

use std::path::PathBuf;

use super::undo::Undone;
use crate::doctor::Verdict;
use crate::frontmatter::{Dialect, Patch};
use crate::machine::read::{self, Fingerprint, Limit, ReadError};
use crate::model::{AgentId, Finding, Source, Tools};
use crate::syntax::Encoding;

/// A draft, and what the stages said about it.
#[derive(Debug)]
pub struct Plan {
    draft: Draft,
    verdict: Verdict,
}

/// The draft of a plan that nothing blocks: the only thing that a transaction accepts.
#[derive(Clone, Copy)]
pub struct Cleared<'a>(&'a Draft);

#[derive(Debug, Default)]
pub struct Draft {
    /// The commit's subject, such as "assign: eng, review".
    pub subject: String,
    /// Only the agents whose file or baseline changes.
    pub agents: Vec<AgentChange>,
    /// Whole files. Those that are the store's own are committed.
    pub files: Vec<FileChange>,
    /// What counts from now on as applied on this machine. `None` forgets the agent.
    pub applied: Vec<(AgentId, Option<Fingerprint>)>,
    pub history: History,
    /// Nobody is at the terminal, so edits of the store that may be half made stay uncommitted.
    pub unattended: bool,
}

#[derive(Debug)]
pub struct AgentChange {
    pub id: AgentId,
    pub path: PathBuf,
    pub before: Tools,
    pub after: Tools,
    /// With none only the baseline moves, and `before` and `after` are the baseline's.
    pub edit: Option<Edit>,
}

#[derive(Debug)]
pub struct Edit {
    /// The whole file, when it was read.
    pub seen: Fingerprint,
    pub dialect: Dialect,
    pub patch: Patch,
}

/// `None` is an absent file.
#[derive(Debug)]
pub struct FileChange {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// How a change stands to `undo`.
#[derive(Debug, Default)]
pub enum History {
    #[default]
    Undoable,
    Permanent,
    Undoes(Undone),
}

impl Draft {
    pub fn can_be_undone(&self) -> bool {
        matches!(self.history, History::Undoable)
    }
}

impl FileChange {
    /// Gives the file at `path` this content, or removes it, unless it is so already.
    pub fn of_path(path: PathBuf, after: Option<Vec<u8>>) -> Result<Option<Self>, Finding> {
        let before = match read::bytes(&path, Limit::DOCUMENT) {
            Ok(bytes) => Some(bytes),
            Err(ReadError::Missing) => None,
            Err(error) => return Err(error.finding(&path)),
        };
        Ok((before != after).then_some(Self { path, before, after }))
    }

    /// Gives a file that was read as `source` a new text in its old encoding, unless it is the same.
    pub fn of_text(source: &Source, encoding: Encoding, text: &str) -> Option<Self> {
        (text != source.text()).then(|| Self {
            path: source.path.clone(),
            before: Some(encoding.encode(source.text())),
            after: Some(encoding.encode(text)),
        })
    }
}

impl Plan {
    pub fn new(draft: Draft, verdict: Verdict) -> Self {
        Self { draft, verdict }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub fn cleared(&self) -> Option<Cleared<'_>> {
        (!self.verdict.blocks()).then_some(Cleared(&self.draft))
    }
}

impl AsRef<Self> for Plan {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<'a> Cleared<'a> {
    pub(super) fn draft(self) -> &'a Draft {
        self.0
    }
}

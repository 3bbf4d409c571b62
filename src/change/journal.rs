//! What a write is about to do, in enough detail to take it back: at once, after a kill, or by `undo`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::fleet::Context;
use crate::frontmatter::Patch;
use crate::machine::durable;
use crate::machine::read::{self, Fingerprint, Limit};
use crate::machine::slashed;
use crate::model::{AgentId, Finding, Tools, codes};
use crate::plan::{ApprovalChange, CloneChange};
use crate::store::Layout;
use crate::store::git::{self, Repo};

#[derive(Serialize, Deserialize)]
pub struct Journal<'a> {
    pub subject: String,
    /// `PROCESS-MICROSECONDS` in hex. Sets this write's temporary files apart from any other's.
    pub token: String,
    pub steps: Vec<Step<'a>>,
    /// The folders that the write creates, parents first.
    pub folders: Vec<PortablePath>,
    pub saved: Vec<Saved>,
    #[serde(default)]
    pub approvals: Cow<'a, [ApprovalChange]>,
    #[serde(default)]
    pub clones: Cow<'a, [CloneChange]>,
    /// In a change of both stores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<ProjectJournal<'a>>,
    /// What release 0.1.0 noted in place of `approvals`.
    #[serde(default, rename = "applied")]
    pub hashes: Vec<HashChange>,
    #[serde(rename = "afterwards")]
    pub undo: UndoUpdate,
}

#[derive(Serialize, Deserialize)]
pub struct ProjectJournal<'a> {
    pub root: PortablePath,
    pub approvals: Cow<'a, [ApprovalChange]>,
}

/// One file to replace.
#[derive(Serialize, Deserialize)]
pub struct Step<'a> {
    #[serde(rename = "place")]
    pub path: PortablePath,
    #[serde(rename = "action")]
    pub kind: StepKind<'a>,
    /// It is the project's part of a change of both stores.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_project: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind<'a> {
    Edit { id: AgentId, patch: Cow<'a, Patch> },
    Replace { before: Content<'a>, after: Content<'a> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content<'a> {
    Absent,
    /// The id under which the store's history holds exactly these bytes.
    Blob(String),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
}

/// An agent whose baseline moves while its file stays.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub id: AgentId,
    #[serde(rename = "place")]
    pub path: PortablePath,
    pub before: Tools,
    pub after: Tools,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_project: bool,
}

#[derive(Serialize, Deserialize)]
pub struct HashChange {
    pub id: AgentId,
    pub before: Option<Fingerprint>,
    pub after: Option<Fingerprint>,
}

/// What becomes of the records for `undo` once the write is committed.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UndoUpdate {
    Record(u64),
    DropRecord(u64),
    Nothing,
}

/// A path that still serves when the store or the home folder has moved.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum PortablePath {
    Portable(String),
    /// For names that are not Unicode.
    Exact(OsString),
}

impl Journal<'_> {
    pub fn load(path: &Path) -> Result<Self, Finding> {
        let journal = read::bytes(path, Limit::OWN_RECORD)
            .map_err(std::io::Error::other)
            .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        journal.map_err(|error| {
            Finding::new(
                codes::change::BAD_RECORD,
                format!("cannot read the record of a change: {error}"),
            )
            .in_file(path)
        })
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        durable::replace(path, |out| Ok(serde_json::to_writer(out, self)?))
    }

    /// Takes the project's part out of a change of both stores, as a journal of its own.
    pub fn split_off(&mut self, context: &Context) -> Option<(Layout, Self)> {
        let part = self.project.take()?;
        let layout = part.layout(context);
        let journal = Self {
            subject: self.subject.clone(),
            token: self.token.clone(),
            steps: self.steps.extract_if(.., |step| step.in_project).collect(),
            folders: Vec::new(),
            saved: self.saved.extract_if(.., |saved| saved.in_project).collect(),
            approvals: part.approvals,
            clones: Cow::default(),
            project: None,
            hashes: Vec::new(),
            undo: self.undo,
        };
        Some((layout, journal))
    }

    pub fn new_token() -> String {
        let micros = UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        format!("{:x}-{micros:x}", std::process::id())
    }

    /// When the write began, since the epoch.
    pub fn began(&self) -> Option<Duration> {
        Some(Duration::from_micros(u64::from_str_radix(self.token.split_once('-')?.1, 16).ok()?))
    }

    /// Where step `number` is staged: beside its target, under a short name that no host loads.
    pub fn temp(&self, number: usize, target: &Path) -> PathBuf {
        target.with_file_name(format!(".agent-doctor-{}-{number}.tmp", self.token))
    }

    /// A second such name, for a file on its way out or back.
    pub fn spare(&self, number: usize, target: &Path) -> PathBuf {
        self.temp(number, target).with_extension("old.tmp")
    }
}

impl ProjectJournal<'_> {
    pub fn layout(&self, context: &Context) -> Layout {
        Layout::of_project(&context.machine, &self.root.expand(context))
    }
}

/// Why a change cannot be made to a file that has been edited since.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error("the same lines have changed since")]
    Conflict,
    #[error("the store's history no longer has its old content")]
    ContentLost,
}

impl<'a> Content<'a> {
    pub fn inline(bytes: Option<&'a [u8]>) -> Self {
        let Some(bytes) = bytes else { return Self::Absent };
        str::from_utf8(bytes).map_or(Self::Bytes(bytes.into()), |text| Self::Text(text.into()))
    }

    pub fn is(&self, bytes: Option<&[u8]>) -> bool {
        match (self, bytes) {
            (Self::Absent, None) => true,
            (Self::Blob(id), Some(bytes)) => {
                git::blob_id(bytes).is_ok_and(|it| it.to_string() == *id)
            }
            (Self::Text(text), Some(bytes)) => text.as_bytes() == bytes,
            (Self::Bytes(own), Some(bytes)) => **own == *bytes,
            _ => false,
        }
    }

    /// The file that is `now`, with the change from this content to `to`. Other edits are kept.
    pub fn change_to(
        &self,
        to: &Self,
        now: Option<&[u8]>,
        repo: Option<&Repo>,
    ) -> Result<Option<Vec<u8>>, MergeError> {
        if to.is(now) {
            return Ok(now.map(<[u8]>::to_vec));
        }
        let mut to = to.load(repo)?;
        if self.is(now) {
            return Ok(to);
        }
        let (mut from, now) = self.load(repo)?.zip(now).ok_or(MergeError::Conflict)?;
        // An editor or a checkout may have converted every line ending.
        if now.contains(&b'\r') && !from.contains(&b'\r') {
            from = to_crlf(&from);
            to = to.map(|to| if to.contains(&b'\r') { to } else { to_crlf(&to) });
        }
        if from == now {
            return Ok(to);
        }
        to.and_then(|to| git::merge(&from, now, &to)).map(Some).ok_or(MergeError::Conflict)
    }

    pub fn load(&self, repo: Option<&Repo>) -> Result<Option<Vec<u8>>, MergeError> {
        Ok(match self {
            Self::Absent => None,
            Self::Blob(id) => Some(
                id.parse()
                    .ok()
                    .and_then(|id| repo?.blob(id).ok())
                    .ok_or(MergeError::ContentLost)?,
            ),
            Self::Text(text) => Some(text.as_bytes().to_vec()),
            Self::Bytes(bytes) => Some(bytes.to_vec()),
        })
    }
}

fn to_crlf(text: &[u8]) -> Vec<u8> {
    text.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

impl PortablePath {
    pub fn of(path: &Path, context: &Context) -> Self {
        let portable = Self::Portable(match path.strip_prefix(&context.layout.dir) {
            Ok(inside) => format!("./{}", slashed(inside)),
            Err(_) => context.machine.portable(path),
        });
        if portable.expand(context) == path { portable } else { Self::Exact(path.into()) }
    }

    pub fn expand(&self, context: &Context) -> PathBuf {
        match self {
            Self::Portable(text) => context.machine.expand(text, &context.layout.dir),
            Self::Exact(path) => path.into(),
        }
    }
}

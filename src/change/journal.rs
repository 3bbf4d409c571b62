//! What a write is about to do, in enough detail to take it back: at once, after a kill, or by `undo`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::frontmatter::{Dialect, Patch};
use crate::machine::read::Fingerprint;
use crate::machine::read::{self, Limit};
use crate::machine::{Machine, durable};
use crate::model::{AgentId, Finding, Tools, codes};
use crate::store::Layout;
use crate::store::git::{self, Repo};

#[derive(Serialize, Deserialize)]
pub struct Journal<'a> {
    pub subject: String,
    /// Sets this write's temporary files apart from any other store's.
    pub token: String,
    pub steps: Vec<Step<'a>>,
    /// The folders that the write creates, parents first.
    pub folders: Vec<Place>,
    pub saved: Vec<Saved>,
    pub applied: Vec<Approval>,
    pub afterwards: Afterwards,
}

/// One file to replace.
#[derive(Serialize, Deserialize)]
pub struct Step<'a> {
    pub place: Place,
    pub action: Action<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action<'a> {
    Edit { id: AgentId, dialect: Dialect, patch: Cow<'a, Patch> },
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
    pub place: Place,
    pub before: Tools,
    pub after: Tools,
}

/// A change to what counts as applied on this machine.
#[derive(Serialize, Deserialize)]
pub struct Approval {
    pub id: AgentId,
    pub before: Option<Fingerprint>,
    pub after: Option<Fingerprint>,
}

/// What becomes of the records for `undo` once the write is committed.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Afterwards {
    Record(u64),
    DropRecord(u64),
    Nothing,
}

/// A path that still serves when the store or the home folder has moved.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Place {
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

    /// Where step `number` is staged: beside its target, under a short name that no host loads.
    pub fn temp(&self, number: usize, target: &Path) -> PathBuf {
        target.with_file_name(format!(".agent-doctor-{}-{number}.tmp", self.token))
    }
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

    pub fn load(&self, repo: &Repo) -> Result<Option<Vec<u8>>, git::Error> {
        Ok(match self {
            Self::Absent => None,
            Self::Blob(id) => Some(repo.blob(id.parse()?)?),
            Self::Text(text) => Some(text.as_bytes().to_vec()),
            Self::Bytes(bytes) => Some(bytes.to_vec()),
        })
    }
}

impl Place {
    pub fn of(path: &Path, layout: &Layout, machine: &Machine) -> Self {
        let text = match path.strip_prefix(&layout.dir) {
            Ok(inside) => format!("./{}", inside.display()),
            Err(_) => machine.portable(path),
        };
        let portable = Self::Portable(text);
        if portable.path(layout, machine) == path { portable } else { Self::Exact(path.into()) }
    }

    pub fn path(&self, layout: &Layout, machine: &Machine) -> PathBuf {
        match self {
            Self::Portable(text) => machine.expand(text, &layout.dir),
            Self::Exact(path) => path.into(),
        }
    }
}

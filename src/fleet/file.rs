//! An agent's file, as it was when it was read.

use std::fs::Metadata;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::frontmatter::{self, AgentText, Dialect, Header, Mention};
use crate::machine::read::{self, Fingerprint, Limit, ReadError};
use crate::model::{Finding, Source};
use crate::syntax::Encoding;

#[expect(clippy::large_enum_variant, reason = "nearly every file is of the large kind")]
pub enum FileState {
    Read(AgentFile),
    Missing,
    /// Unreadable, or its `tools:` entry is broken or ambiguous.
    Faulty(Finding, PartialFile),
}

/// The part of a faulty file that could be read.
pub enum PartialFile {
    Nothing,
    /// Only its text, which hosts may still parse.
    Text(Source, Encoding),
    /// Its entry is merely broken, and can be replaced.
    Editable(Box<AgentFile>),
}

#[derive(Clone)]
pub struct AgentFile {
    pub header: Header,
    pub mentions: Vec<Mention>,
    pub fingerprint: Fingerprint,
    /// The fingerprint of the body.
    pub prompt: Fingerprint,
    pub read_only: bool,
    pub is_hard_linked: bool,
    modified: Option<SystemTime>,
    identity: FileIdentity,
}

impl AgentFile {
    /// How much longer the file has to stay as it is before its last writer counts as done.
    pub fn time_until_stable(&self) -> Option<Duration> {
        const REST: Duration = Duration::from_millis(150);
        REST.checked_sub(self.modified?.elapsed().ok()?)
    }
}

impl FileState {
    pub(super) fn read(path: &Path, dialect: Dialect) -> Self {
        let (bytes, metadata) = match read::bytes_and_metadata(path, Limit::AGENT) {
            Ok(read) => read,
            Err(ReadError::Missing) => return Self::Missing,
            Err(error) => return Self::Faulty(error.finding(path), PartialFile::Nothing),
        };
        Self::parse(path, &bytes, dialect, Some(&metadata))
    }

    /// The state of an agent that is defined in a config file, and so has an empty header.
    pub(super) fn inline(note: &Finding) -> Self {
        let source = Source::new(note.path.clone().unwrap_or_default(), "");
        Self::Faulty(note.clone(), PartialFile::Text(source, Encoding::Utf8))
    }

    /// Without `metadata`, the file is not on disk.
    pub(super) fn parse(
        path: &Path,
        bytes: &[u8],
        dialect: Dialect,
        metadata: Option<&Metadata>,
    ) -> Self {
        let file = Header::read_for_edit(path, bytes, dialect).map(|header| AgentFile {
            mentions: frontmatter::mentions(bytes, &header),
            prompt: Fingerprint::of(bytes.get(header.size()..).unwrap_or_default()),
            header,
            fingerprint: Fingerprint::of(bytes),
            read_only: metadata.is_none_or(|it| it.permissions().readonly()),
            is_hard_linked: metadata.is_some_and(read::is_hard_linked),
            modified: metadata.and_then(|it| it.modified().ok()),
            identity: metadata.map_or_else(
                || FileIdentity::RealPath(path.to_owned()),
                |it| FileIdentity::of(path, it),
            ),
        });
        Self::of(file, || AgentText::decode(path, bytes))
    }

    /// The file as a host of another dialect reads it; `None` if nothing differs.
    pub(super) fn in_dialect(&self, dialect: Dialect) -> Option<Self> {
        let file = self.editable().filter(|file| file.header.dialect() != dialect)?;
        let header = file.header.in_dialect(dialect);
        let text = || (file.header.source().clone(), file.header.encoding());
        Some(Self::of(header.map(|header| AgentFile { header, ..file.clone() }), text))
    }

    fn of(file: Result<AgentFile, Finding>, text: impl FnOnce() -> (Source, Encoding)) -> Self {
        match file {
            Ok(file) => match file.header.damage() {
                Some(damage) => Self::Faulty(damage.clone(), PartialFile::Editable(file.into())),
                None => Self::Read(file),
            },
            Err(finding) => {
                let (source, encoding) = text();
                Self::Faulty(finding, PartialFile::Text(source, encoding))
            }
        }
    }

    /// The file, if its entry can be replaced.
    pub fn editable(&self) -> Option<&AgentFile> {
        match self {
            Self::Read(file) => Some(file),
            Self::Faulty(_, PartialFile::Editable(file)) => Some(file),
            Self::Faulty(..) | Self::Missing => None,
        }
    }

    /// What a host is given to read.
    pub fn text(&self) -> Option<AgentText<'_>> {
        match self {
            Self::Faulty(_, PartialFile::Text(source, encoding)) => {
                Some(AgentText { source, encoding: *encoding })
            }
            _ => self.editable().map(|file| file.header.text()),
        }
    }

    pub fn fault(&self) -> Option<&Finding> {
        match self {
            Self::Faulty(finding, _) => Some(finding),
            Self::Read(_) | Self::Missing => None,
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub(super) fn identity(&self) -> Option<&FileIdentity> {
        self.editable().map(|file| &file.identity)
    }
}

/// Equal for two paths that lead to one file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum FileIdentity {
    #[cfg(unix)]
    Inode {
        device: u64,
        inode: u64,
    },
    RealPath(PathBuf),
}

impl FileIdentity {
    #[cfg_attr(not(unix), expect(unused_variables))]
    fn of(path: &Path, metadata: &Metadata) -> Self {
        // Hard links are separate files to us, since replacing one leaves the other.
        #[cfg(unix)]
        if metadata.nlink() == 1 {
            return Self::Inode { device: metadata.dev(), inode: metadata.ino() };
        }
        Self::RealPath(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

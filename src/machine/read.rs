//! Reads files that could be anything: huge, a pipe, a device, in any encoding.

use std::fs::{DirEntry, File, Metadata, OpenOptions};
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::sharing::patiently;
use crate::model::{Finding, Source, codes};
use crate::syntax::{Encoding, Undecodable};

/// The most lines in a text, since placing a finding takes an index of them.
const MOST_LINES: usize = 2_000_000;

/// The most bytes that a kind of file may have.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    mebibytes: u64,
}

impl Limit {
    pub const AGENT: Self = Self { mebibytes: 8 };
    pub const DOCUMENT: Self = Self { mebibytes: 32 };
    pub const PASTE: Self = Self { mebibytes: 2 };
    /// What we wrote ourselves, such as the journal of a change to a whole fleet.
    pub const OWN_RECORD: Self = Self { mebibytes: 1024 };

    pub fn bytes(self) -> u64 {
        self.mebibytes << 20
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("no such file")]
    Missing,
    #[error("not a regular file")]
    NotAFile,
    #[error("larger than the limit of {} MiB", .0.mebibytes)]
    TooLarge(Limit),
    #[error("longer than the limit of {MOST_LINES} lines")]
    TooLong,
    #[error(transparent)]
    Encoding(#[from] Undecodable),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            // No file can have a name such as `a?.md` there.
            io::ErrorKind::InvalidFilename if cfg!(windows) => Self::Missing,
            _ => Self::Io(error),
        }
    }
}

impl ReadError {
    pub fn finding(&self, path: &Path) -> Finding {
        let finding =
            |code| Finding::new(code, format!("cannot read the file: {self}")).in_file(path);
        match self {
            Self::TooLarge(_) | Self::TooLong => finding(codes::file::TOO_LARGE),
            Self::Encoding(error) => finding(codes::file::ENCODING).on_line(error.line),
            Self::Missing | Self::NotAFile | Self::Io(_) => finding(codes::file::UNREADABLE),
        }
    }
}

/// Opens a regular file, following links.
pub fn open(path: &Path) -> Result<(File, Metadata), ReadError> {
    let mut options = OpenOptions::new();
    options.read(true);
    // Opening a pipe would otherwise wait for its writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits().cast_signed(),
    );
    let file = match patiently(&[], || options.open(path)) {
        // Windows denies access to a folder.
        Err(_) if cfg!(windows) && path.is_dir() => return Err(ReadError::NotAFile),
        opened => opened?,
    };
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(ReadError::NotAFile) }
}

pub fn bytes(path: &Path, limit: Limit) -> Result<Vec<u8>, ReadError> {
    bytes_and_metadata(path, limit).map(|(bytes, _)| bytes)
}

pub fn bytes_and_metadata(path: &Path, limit: Limit) -> Result<(Vec<u8>, Metadata), ReadError> {
    let (file, metadata) = open(path)?;
    if metadata.len() > limit.bytes() {
        return Err(ReadError::TooLarge(limit));
    }
    // A first read that leaves a byte to spare has come to the end, which saves asking again.
    let size = metadata.len() as usize;
    let mut bytes = vec![0; size + 1];
    let length = (&file).read(&mut bytes).unwrap_or_default();
    bytes.truncate(length);
    if length != size || size == 0 {
        bytes = stream(bytes.as_slice().chain(file), limit)?;
    }
    Ok((bytes, metadata))
}

/// What can be listed of a folder, in no order. There is nothing if it does not exist.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

/// Everything that a stream such as standard input holds.
pub fn stream(reader: impl Read, limit: Limit) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let mut reader = reader.take(limit.bytes() + 1);
    reader.read_to_end(&mut bytes)?;
    if reader.limit() == 0 { Err(ReadError::TooLarge(limit)) } else { Ok(bytes) }
}

/// A text file, and the encoding in which to write it back.
pub fn text(path: &Path, limit: Limit) -> Result<(Source, Encoding), ReadError> {
    let bytes = bytes(path, limit)?;
    let encoding = Encoding::of(&bytes);
    let text = encoding.decode(&bytes)?;
    if text.len() > MOST_LINES && text.lines().nth(MOST_LINES).is_some() {
        return Err(ReadError::TooLong);
    }
    Ok((Source::new(path, text), encoding))
}

/// Tells whether bytes are still the ones seen earlier, without keeping them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(bytes))
    }
}

/// Always false outside Unix.
pub fn is_hard_linked(metadata: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(metadata) > 1;
    #[cfg(not(unix))]
    {
        _ = metadata;
        false
    }
}

//! One file that a write replaces: staged beside itself, renamed into place, and read back.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{AgentChange, Edit, FileChange};
use crate::frontmatter;
use crate::machine::durable::{self, Flush};
use crate::machine::read::{self, Fingerprint, Limit, ReadError};
use crate::model::{Finding, codes};

pub struct Target<'a> {
    /// The path with its links followed, so that they stay links.
    pub real: PathBuf,
    pub change: Change<'a>,
}

#[derive(Clone, Copy)]
pub enum Change<'a> {
    Agent(&'a AgentChange, &'a Edit),
    File(&'a FileChange),
}

/// A file as it is now.
#[derive(Default)]
pub struct Present {
    pub bytes: Option<Vec<u8>>,
    metadata: Option<Metadata>,
}

impl<'a> Target<'a> {
    pub fn new(change: Change<'a>) -> Self {
        Self { real: resolve(change.path()), change }
    }

    /// Writes the new content to `temp`, and returns its fingerprint; `None` if the file is to go.
    pub fn stage(&self, temp: &Path, flush: Flush) -> Result<Option<Fingerprint>, Finding> {
        let present = self.unchanged()?;
        let edited;
        let after = match self.change {
            Change::Agent(agent, edit) => {
                let before = present.bytes.as_deref().unwrap_or_default();
                edited = edit.patch.apply(before).map_err(|_| self.raced())?;
                frontmatter::verify(before, &edited, &agent.after, edit.dialect)
                    .map_err(|error| self.failed(error))?;
                &edited
            }
            Change::File(FileChange { after: Some(after), .. }) => after,
            Change::File(_) => return Ok(None),
        };
        present.stage(temp, after, flush).map_err(|error| self.failed(error))?;
        Ok(Some(Fingerprint::of(after)))
    }

    pub fn replace(&self, temp: &Path) -> Result<(), Finding> {
        self.unchanged()?;
        let done = match self.change {
            Change::File(FileChange { after: None, .. }) => fs::remove_file(&self.real),
            _ => fs::rename(temp, &self.real),
        };
        done.map_err(|error| self.failed(error))
    }

    /// Reads the file as a host would, through its links, and compares it with the staged bytes,
    /// whose tools and other content were verified.
    pub fn verify(&self, staged: Option<Fingerprint>) -> Result<(), Finding> {
        let present = Present::read(self.change.path()).map_err(|error| self.failed(error))?;
        if present.bytes.as_deref().map(Fingerprint::of) == staged {
            Ok(())
        } else {
            Err(self.raced())
        }
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> Finding {
        write_failed(self.change.path(), cause)
    }

    /// The file, if it is still what the plan saw.
    fn unchanged(&self) -> Result<Present, Finding> {
        let present = Present::read(&self.real).map_err(|error| self.failed(error))?;
        let is_same = match self.change {
            Change::Agent(_, edit) => {
                present.bytes.as_deref().map(Fingerprint::of) == Some(edit.seen)
            }
            Change::File(file) => present.bytes == file.before,
        };
        if is_same { Ok(present) } else { Err(self.raced()) }
    }

    fn raced(&self) -> Finding {
        Finding::new(codes::change::RACED, "something else changed the file during the write")
            .in_file(self.change.path())
    }
}

impl<'a> Change<'a> {
    pub fn path(self) -> &'a Path {
        match self {
            Self::Agent(agent, _) => &agent.path,
            Self::File(file) => &file.path,
        }
    }

    pub fn agrees_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Agent(one, _), Self::Agent(other, _)) => one.after == other.after,
            (Self::File(one), Self::File(other)) => one.after == other.after,
            _ => false,
        }
    }
}

impl Present {
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        match read::bytes_and_metadata(path, Limit::DOCUMENT) {
            Ok((bytes, metadata)) => Ok(Self { bytes: Some(bytes), metadata: Some(metadata) }),
            Err(ReadError::Missing) => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }

    /// Writes this file's successor to `temp`, with the same mode and, where allowed, owner.
    pub fn stage(&self, temp: &Path, bytes: &[u8], flush: Flush) -> io::Result<()> {
        let mut file = File::create_new(temp)?;
        if let Some(metadata) = &self.metadata {
            inherit(&file, metadata)?;
        }
        file.write_all(bytes)?;
        flush.file(&file)
    }

    /// Puts `bytes` in this file's place at `real`, by way of `temp`, unless it has changed again.
    pub fn replace(&self, real: &Path, temp: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
        let Some(bytes) = bytes else { return durable::remove(real).map(drop) };
        let done = self.stage(temp, bytes, Flush::EachFile).and_then(|()| {
            let is_same = Self::read(real).is_ok_and(|now| now.bytes == self.bytes);
            if is_same {
                fs::rename(temp, real)
            } else {
                Err(io::Error::other("it is being written to"))
            }
        });
        done.inspect_err(|_| drop(fs::remove_file(temp)))
    }
}

fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    let new = file.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
            // Only root may give a file away; anyone may keep a group that they are in.
            let _ = fchown(file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(file, None, Some(old.gid())));
        }
    }
    if new.permissions() == old.permissions() {
        Ok(())
    } else {
        file.set_permissions(old.permissions())
    }
}

/// `path` with every link followed, even where it leads to nothing yet.
pub fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if let Ok(real) = path.canonicalize() {
            return real;
        }
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    let below_existing =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(below_existing).unwrap_or(path)
}

pub fn write_failed(path: &Path, cause: impl std::fmt::Display) -> Finding {
    Finding::new(codes::change::WRITE_FAILED, format!("cannot write the file: {cause}"))
        .in_file(path)
}

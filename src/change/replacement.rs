//! One file that a write replaces: staged beside itself, renamed into place, and read back.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::disk::{self, DiskFile, write_failed};
use crate::frontmatter;
use crate::machine::durable::{self, Flush};
use crate::machine::read::Fingerprint;
use crate::machine::writers::Writers;
use crate::machine::{is_respelling, resolve};
use crate::model::{Finding, codes};
use crate::plan::{AgentChange, FileChange, Splice};

pub struct Replacement<'a> {
    /// The path with its links followed, so that they stay links.
    pub real: PathBuf,
    pub write: FileWrite<'a>,
}

#[derive(Clone, Copy)]
pub enum FileWrite<'a> {
    Entry(&'a AgentChange, &'a Splice),
    Whole(&'a FileChange),
}

impl<'a> Replacement<'a> {
    pub fn new(write: FileWrite<'a>) -> Self {
        Self { real: resolve(write.path()), write }
    }

    /// The path with its name in the letter case that it has on disk, and so in git.
    pub fn path_on_disk(&self) -> Cow<'a, Path> {
        let path = self.write.path();
        match (path.file_name(), self.real.file_name()) {
            (Some(name), Some(own))
                if name != own
                    && is_respelling(name.as_ref(), own.as_ref())
                    && !path.is_symlink() =>
            {
                path.with_file_name(own).into()
            }
            _ => path.into(),
        }
    }

    /// Writes the new content to `temp`, and returns its fingerprint; `None` if the file is to go.
    pub fn stage(&self, temp: &Path, flush: Flush) -> Result<Option<Fingerprint>, Finding> {
        let file = self.unchanged(&self.real)?;
        let edited;
        let after = match self.write {
            FileWrite::Entry(agent, Splice { patch, .. }) => {
                let before = file.bytes.as_deref().unwrap_or_default();
                edited = patch.apply(before).map_err(|_| self.raced())?;
                frontmatter::verify(before, &edited, &agent.after, patch.dialect())
                    .map_err(|error| self.failed(error))?;
                &edited
            }
            FileWrite::Whole(FileChange { after: Some(after), .. }) => after,
            FileWrite::Whole(_) => return Ok(None),
        };
        file.stage(temp, after, flush).map_err(|error| self.failed(error))?;
        Ok(Some(Fingerprint::of(after)))
    }

    pub fn replace(&self, temp: &Path) -> Result<(), Finding> {
        self.unchanged(&self.real)?;
        let done = match self.write {
            FileWrite::Whole(FileChange { after: None, .. }) => {
                durable::remove(&self.real).map(drop)
            }
            _ => durable::rename(temp, &self.real),
        };
        done.map_err(|error| self.failed(error))
    }

    /// Like [`Self::replace`], but the old file lives on as `spare` where the system allows, since
    /// an installer may have opened it a moment ago. [`Self::release`] must follow.
    pub fn displace(&self, temp: &Path, spare: &Path) -> Result<(), Finding> {
        // Recovery takes a file for untouched as long as `temp` exists.
        durable::rename(temp, spare).map_err(|error| self.failed(error))?;
        self.unchanged(&self.real).inspect_err(|_| drop(durable::rename(spare, temp)))?;
        if !disk::exchange(spare, &self.real) {
            return durable::rename(spare, &self.real).map_err(|error| self.failed(error));
        }
        self.unchanged(spare).map(drop).inspect_err(|_| drop(durable::rename(spare, &self.real)))
    }

    /// Deletes the displaced file, or gives it its place back if anyone is writing to it.
    pub fn release(&self, spare: &Path, writers: &Writers) -> Result<(), Finding> {
        if !spare.exists() {
            return Ok(());
        }
        if writers.has_open(spare) || self.unchanged(spare).is_err() {
            durable::rename(spare, &self.real).map_err(|error| self.failed(error))?;
            return Err(self.raced());
        }
        durable::remove(spare).map(drop).map_err(|error| self.failed(error))
    }

    /// Reads the file as a host would, through its links, and compares it with the staged bytes,
    /// whose tools and other content were verified.
    pub fn verify(&self, staged: Option<Fingerprint>) -> Result<(), Finding> {
        let file = DiskFile::read(self.write.path()).map_err(|error| self.failed(error))?;
        if file.bytes.as_deref().map(Fingerprint::of) == staged {
            Ok(())
        } else {
            Err(self.raced())
        }
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> Finding {
        write_failed(self.write.path(), cause)
    }

    /// The file at `path`, if it is still what the plan saw.
    fn unchanged<'p>(&self, path: &'p Path) -> Result<DiskFile<'p>, Finding> {
        let file = DiskFile::read(path).map_err(|error| self.failed(error))?;
        let is_same = match self.write {
            FileWrite::Entry(_, splice) => {
                file.bytes.as_deref().map(Fingerprint::of) == Some(splice.seen)
            }
            FileWrite::Whole(change) => file.bytes == change.before,
        };
        if is_same { Ok(file) } else { Err(self.raced()) }
    }

    fn raced(&self) -> Finding {
        Finding::new(codes::change::RACED, "something else changed the file during the write")
            .in_file(self.write.path())
    }
}

impl<'a> FileWrite<'a> {
    pub fn path(self) -> &'a Path {
        match self {
            Self::Entry(agent, _) => &agent.path,
            Self::Whole(file) => &file.path,
        }
    }

    pub fn agrees_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Entry(one, _), Self::Entry(other, _)) => one.after == other.after,
            (Self::Whole(one), Self::Whole(other)) => one.after == other.after,
            _ => false,
        }
    }
}

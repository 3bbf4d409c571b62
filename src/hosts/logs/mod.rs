//! The session logs of every program whose format is known.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{ALL, Host, dsh};
use crate::machine::{Machine, Redactor};
use crate::model::Finding;
use crate::sessions::{self, Digest, Extent, Format, Log};

pub static FORMATS: LazyLock<Vec<&'static Format>> = LazyLock::new(|| {
    ALL.iter().filter_map(|host| host.logs()).chain([&dsh::logs::FORMAT]).collect()
});

/// What the log at `path` shows. It fails only if nothing of the log can be read.
pub fn read(path: &Path, extent: Extent, redactor: &Redactor) -> Result<Digest, Finding> {
    sessions::read(path, &FORMATS, extent, redactor)
}

/// Every log on this machine, newest first.
pub fn find(machine: &Machine) -> Vec<Log> {
    newest(machine, usize::MAX)
}

pub fn newest(machine: &Machine, most: usize) -> Vec<Log> {
    sessions::newest(machine, &FORMATS, most)
}

/// The host that writes `format`, unless that is a program whose agents we do not keep.
pub fn host_of(format: &Format) -> Option<&'static dyn Host> {
    ALL.iter().copied().find(|host| host.logs() == Some(format))
}

/// The main log of the session, if `log` is a subagent's.
pub fn main_of(log: &Path) -> Option<PathBuf> {
    FORMATS.iter().find_map(|format| (format.subagents.as_ref()?.main_of)(log))
}

pub fn with_subagents(log: PathBuf) -> Vec<PathBuf> {
    let layouts = FORMATS.iter().filter_map(|format| format.subagents.as_ref());
    let below: Vec<_> = layouts.flat_map(|it| (it.logs_of)(&log)).collect();
    std::iter::once(log).chain(below).collect()
}

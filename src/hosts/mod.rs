//! The programs that run agents, each behind [`Host`].

pub mod folder;
mod vscode;

use std::path::{Path, PathBuf};

use crate::frontmatter::Dialect;
use crate::machine::Machine;

pub trait Host: Sync {
    /// As `host:` and JSON spell it.
    fn id(&self) -> &'static str;

    /// As people call it.
    fn title(&self) -> &'static str;

    fn dialect(&self) -> Dialect;

    /// The names without a server that this host resolves in `tools:`.
    fn bare_names(&self) -> Vec<&'static str>;
}

pub const ALL: &[&dyn Host] = &[&vscode::VsCode];

/// The host that decides how the file at `path` is spelled.
pub fn owner(_machine: &Machine, _path: &Path) -> &'static dyn Host {
    &vscode::VsCode
}

/// The agent file at `path`, however it was come by.
pub fn at(machine: &Machine, path: PathBuf) -> Found {
    Found { host: owner(machine, &path), path }
}

/// An agent file that discovery came across.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub host: &'static dyn Host,
}

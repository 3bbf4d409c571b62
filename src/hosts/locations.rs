//! Where hosts keep agents, and which host owns a file that several read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Host, Plugin, vscode};
use crate::machine::Machine;

/// An agent file that discovery came across.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    /// Its owner.
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
}

/// Whom an agent or a server is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Workspace,
    User,
    Plugin,
    /// In no place where a host looks from this workspace.
    Elsewhere,
}

/// The host that decides how the file at `path` is spelled.
pub fn owner(_machine: &Machine, _path: &Path) -> &'static dyn Host {
    &vscode::VsCode
}

/// The agent file at `path`, however it was come by.
pub fn at(machine: &Machine, path: PathBuf) -> Found {
    Found { host: owner(machine, &path), path, scope: Scope::Elsewhere, plugin: None }
}

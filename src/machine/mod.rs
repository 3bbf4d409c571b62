//! The computer that we run on: its folders, its environment, and careful reading of its files.

pub mod durable;
mod paths;
pub mod read;
pub mod redact;
mod sharing;
pub mod writers;

pub use paths::{below, is_respelling, native, normalize, real, resolve, slashed};
pub use redact::Redactor;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The folders and environment of the process, resolved once so that no lower layer reads them
/// itself.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub home: PathBuf,
    /// The workspace.
    pub root: PathBuf,
    /// The user named the workspace, which means that the hosts are started exactly there.
    pub root_is_given: bool,
    /// The output is text for the user's own terminal, where no path is redacted.
    pub shows_paths: bool,
    /// The file by which an editor opens the workspace, if the user named that.
    pub workspace_file: Option<PathBuf>,
    /// The top of the git checkout that holds the workspace.
    pub repository: Option<PathBuf>,
    pub cwd: PathBuf,
    /// The path of the running executable.
    pub program: PathBuf,
    /// The hosts are taken to run with nobody there to trust a folder, as with `-p`.
    pub is_unattended: bool,
    pub vars: HashMap<OsString, OsString>,
}

impl Machine {
    /// The same machine with another workspace.
    pub fn at(&self, root: &Path) -> Self {
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        Self {
            workspace_file: None,
            root: root.to_owned(),
            repository: repository.map(Path::to_owned),
            ..self.clone()
        }
    }

    /// The top of the repository or, outside one, the workspace.
    pub fn project_root(&self) -> &Path {
        self.repository.as_ref().unwrap_or(&self.root)
    }

    /// The workspace and, in a repository, the folders above it up to the repository's own.
    pub fn up_to_repository(&self) -> impl Iterator<Item = &Path> {
        let top = self.project_root();
        self.root.ancestors().take_while(move |folder| folder.starts_with(top))
    }

    /// The path by which git and the hosts should start this program. One on `PATH` is preferred,
    /// since a package manager keeps that through upgrades.
    pub fn stable_program_path(&self) -> PathBuf {
        let is_this = |path: &PathBuf| path.canonicalize().ok() == self.program.canonicalize().ok();
        let on_path = which::which_in(env!("CARGO_PKG_NAME"), self.var("PATH"), &self.cwd).ok();
        on_path.filter(is_this).unwrap_or_else(|| self.program.clone())
    }

    /// An environment variable, unless it is unset or empty. Windows ignores the case of its name.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        let value = if cfg!(windows) {
            self.vars.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, it)| it)
        } else {
            self.vars.get(OsStr::new(name))
        };
        value.map(OsString::as_os_str).filter(|value| !value.is_empty())
    }
}

/// Receives progress messages, since operations never print.
pub trait Progress: Sync {
    fn note(&self, message: &str);
}

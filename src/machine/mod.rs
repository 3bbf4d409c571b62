//! The computer that we run on: its folders, its environment, and careful reading of its files.

pub mod durable;
mod paths;
pub mod read;
pub mod redact;
pub mod writers;

pub use paths::normalize;
pub use redact::Redactor;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

/// Everything ambient, resolved once by the caller so that nothing below asks the process.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub home: PathBuf,
    /// The workspace.
    pub root: PathBuf,
    pub cwd: PathBuf,
    pub vars: HashMap<OsString, OsString>,
}

impl Machine {
    /// An environment variable, unless it is unset or empty.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.vars.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }
}

/// Where long work says what it is waiting for. Operations never print.
pub trait Progress: Sync {
    fn note(&self, message: &str);
}

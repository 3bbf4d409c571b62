//! The computer that we run on: its folders, its environment, and careful reading of its files.

pub mod durable;
mod paths;
pub mod read;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

pub use paths::normalize;

/// Everything ambient, resolved once by the caller so that nothing below asks the process.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub home: PathBuf,
    /// The workspace.
    pub root: PathBuf,
    pub cwd: PathBuf,
    pub vars: HashMap<OsString, OsString>,
}

/// Where long work says what it is waiting for. Operations never print.
pub trait Progress: Sync {
    fn note(&self, message: &str);
}

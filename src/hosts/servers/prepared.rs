//! A server that is ready to be started or contacted. These types hold secrets, so none has `Debug`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use super::secrets::Secrets;
use crate::machine::{Machine, Redactor};

pub type Headers = BTreeMap<String, String>;
pub(super) type Environment = BTreeMap<OsString, OsString>;

#[derive(Clone)]
pub struct Prepared {
    pub launch: Launch,
    /// Knows every secret of this launch.
    pub redactor: Redactor,
    /// The command line or the address, without secrets.
    pub announcement: String,
    pub(super) secrets: Vec<String>,
}

#[derive(Clone)]
pub enum Launch {
    Stdio(Program),
    Remote {
        url: String,
        headers: Headers,
        /// It prints more headers.
        helper: Option<Program>,
        /// Only the legacy HTTP+SSE transport is tried.
        is_legacy: bool,
    },
}

#[derive(Clone)]
pub struct Program {
    pub path: String,
    pub args: Vec<String>,
    /// The program is cmd.exe, and the arguments are quoted for it already.
    pub is_verbatim: bool,
    /// The whole environment.
    pub env: Environment,
    pub cwd: PathBuf,
}

impl Prepared {
    /// Each of `added` replaces a header of its name, and is a secret from here on.
    pub fn add_headers(&mut self, machine: &Machine, added: &Headers) {
        let Launch::Remote { headers, .. } = &mut self.launch else { return };
        let mut secrets = Secrets::default();
        for (name, value) in added {
            headers.retain(|other, _| !other.eq_ignore_ascii_case(name));
            headers.insert(name.clone(), value.clone());
            secrets.setting(name, value);
        }
        self.hide(machine, secrets.into_values_except(""));
    }

    pub fn hide(&mut self, machine: &Machine, secrets: impl IntoIterator<Item = String>) {
        self.secrets.extend(secrets);
        self.redactor = Redactor::new(machine, self.secrets.clone());
    }
}

//! The name by which a store knows an agent.

use std::fmt;
use std::ops::Deref;
use std::path::Path;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

const SUFFIXES: [&str; 3] = [".agent.md", ".chatmode.md", ".md"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AgentId(SmolStr);

impl AgentId {
    /// The file's name without `.agent.md`, `.chatmode.md` or `.md`.
    pub fn of_file(path: &Path) -> Self {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        // An agent defined inside a settings file has the path `FILE#NAME`.
        if let Some((_, own)) = [".json#", ".jsonc#"].iter().find_map(|it| name.split_once(it)) {
            return own.into();
        }
        let stem = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));
        stem.filter(|stem| !stem.is_empty()).unwrap_or(&name).into()
    }

    pub fn in_plugin(plugin: &str, name: &str) -> Self {
        Self(SmolStr::from_iter([plugin, ":", name]))
    }

    /// Equal for ids that differ only in case, as their baselines' file names are on Windows and macOS.
    pub fn folded(&self) -> String {
        self.0.to_lowercase()
    }
}

impl Deref for AgentId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for AgentId {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

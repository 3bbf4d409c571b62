//! Where a store's files are.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::project::ProjectRoot;
use crate::machine::Machine;
use crate::model::{Finding, codes};

pub const TOOLSETS: &str = "toolsets.toolsets.jsonc";
pub const ASSIGNMENTS: &str = "assignments.yaml";
pub const BASELINES: &str = "agent-states";
pub const ROSTERS: &str = "rosters";
const CHECKS: &str = "checks.json";
/// In bytes. File systems take 255, and a temporary copy has a longer name.
const LONGEST_STEM: usize = 200;

/// Absolute paths. The two files may lie outside the store, in which case git never sees them.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub dir: PathBuf,
    pub toolsets: PathBuf,
    pub assignments: PathBuf,
    /// `None` for a personal store.
    pub project: Option<ProjectRoot>,
}

impl Layout {
    pub const ASSIGNMENTS: &str = ASSIGNMENTS;

    pub const USUAL_DIR: &str = "~/.copilot/agent-doctor";

    pub fn new(dir: PathBuf) -> Self {
        Self {
            toolsets: dir.join(TOOLSETS),
            assignments: dir.join(ASSIGNMENTS),
            dir,
            project: None,
        }
    }

    /// The path that `text` stands for in this store. A relative one starts at the assignments, so
    /// that it means the same from any folder.
    pub fn expand(&self, machine: &Machine, text: &str) -> PathBuf {
        match &self.project {
            Some(root) => root.expand(text),
            None => machine.expand(text, self.assignments.parent().unwrap_or(&self.dir)),
        }
    }

    /// `path` as this store keeps it.
    pub fn portable(&self, machine: &Machine, path: &Path) -> String {
        let in_project = self.project.as_ref().and_then(|root| root.portable(path));
        in_project.unwrap_or_else(|| machine.portable(path))
    }

    /// The name under which `path` is committed, or `None` if it is not one of the store's own files.
    pub fn tracked_name(&self, path: &Path) -> Option<String> {
        let parts: Option<Vec<&str>> =
            path.strip_prefix(&self.dir).ok()?.iter().map(|part| part.to_str()).collect();
        let parts = parts?;
        let is_own = match parts[..] {
            [TOOLSETS | ASSIGNMENTS | CHECKS] => true,
            [BASELINES | ROSTERS, file] => is_json(file),
            _ => path == self.toolsets || path == self.assignments,
        };
        is_own.then(|| parts.join("/"))
    }

    /// Whether the file of this tracked name gives tools their tiers.
    pub fn defines_tiers(name: &str) -> bool {
        name == TOOLSETS
            || name.split_once('/').is_some_and(|(folder, file)| folder == ROSTERS && is_json(file))
    }

    /// The folders whose JSON files belong to the store.
    pub fn folders(&self) -> [PathBuf; 2] {
        [BASELINES, ROSTERS].map(|name| self.dir.join(name))
    }

    /// The single files that belong to the store, whether they exist or not.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = [TOOLSETS, ASSIGNMENTS, CHECKS].map(|name| self.dir.join(name)).to_vec();
        for chosen in [&self.toolsets, &self.assignments] {
            if chosen.starts_with(&self.dir) && !files.contains(chosen) {
                files.push(chosen.clone());
            }
        }
        files
    }

    pub fn checks(&self) -> PathBuf {
        self.dir.join(CHECKS)
    }

    pub fn roster(&self, server: &str) -> PathBuf {
        self.dir.join(ROSTERS).join(json_file_name(server))
    }

    pub fn baseline(&self, id: &str) -> PathBuf {
        self.dir.join(BASELINES).join(json_file_name(id))
    }
}

/// The store's files in `folder`, which need not exist.
pub(super) fn json_files(folder: &Path) -> Result<Vec<PathBuf>, Finding> {
    let unlisted = |error| {
        let message = format!("cannot list the folder: {error}");
        Finding::new(codes::file::UNREADABLE, message).in_file(folder)
    };
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(unlisted)?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(unlisted)?;
        if entry.file_name().to_str().is_some_and(is_json) {
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

fn is_json(file: &str) -> bool {
    file.ends_with(".json") && !file.starts_with('.')
}

/// `name.json`, percent-escaped wherever Windows would refuse it or it would leave its folder. A
/// long name is truncated, with a hash to keep it unique.
pub(super) fn json_file_name(name: &str) -> String {
    let hides_or_is_device = name.starts_with('.') || is_windows_device(name);
    let mut escaped = String::with_capacity(name.len() + 5);
    for (at, c) in name.char_indices() {
        if c.is_ascii_control() || r#"<>:"/\|?*%"#.contains(c) || (at == 0 && hides_or_is_device) {
            escaped.push_str(&format!("%{:02X}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    if escaped.len() > LONGEST_STEM {
        let hash = format!("%-{:016x}", xxh3_64(name.as_bytes()));
        escaped.truncate(escaped.floor_char_boundary(LONGEST_STEM - hash.len()));
        escaped.push_str(&hash);
    }
    escaped + ".json"
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_safe_everywhere() {
        let names = ["eng", "kit:eng", "../x", "con", "aux.b", "50%", "é v1.2"].map(json_file_name);
        let safe = ["eng", "kit%3Aeng", "%2E.%2Fx", "%63on", "%61ux.b", "50%25", "é v1.2"];
        assert_eq!(names, safe.map(|stem| format!("{stem}.json")));
    }

    #[test]
    fn other_files_in_the_store_are_not_tracked() {
        let layout = Layout::new("store".into());
        let tracked = |name: &str| layout.tracked_name(&layout.dir.join(name));
        assert_eq!(tracked("agent-states/eng.json").as_deref(), Some("agent-states/eng.json"));
        for other in [".env", "agent-states/notes.txt", "agent-states/deep/eng.json"] {
            assert_eq!(tracked(other), None);
        }
    }
}

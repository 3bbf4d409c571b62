//! A place where a host looks for instruction files, skills or commands.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::hosts::folder::{Folder, Listed};
use crate::hosts::{Plugin, Scope};
use crate::model::{Finding, codes};

const SKILL_FILE: &str = "SKILL.md";
const MOST_LEVELS: usize = 8;
const MOST_ENTRIES: usize = 20_000;

/// A skill comes before a command, since it wins over one of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Instructions,
    Skill,
    Command,
}

/// A folder, or a single file.
pub struct Root {
    pub kind: Kind,
    pub scope: Scope,
    pub path: PathBuf,
    pub plugin: Option<Arc<Plugin>>,
    /// How the names of its files end.
    suffix: &'static str,
    levels: usize,
    /// The skills here, if the host has searched in its own way.
    listed: Option<Vec<Listed>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootStatus {
    Ok,
    Missing,
    /// Some of it could not be searched.
    Incomplete,
}

impl Root {
    /// A folder of skills' folders, or the folder of one skill.
    pub fn skills(scope: Scope, path: PathBuf) -> Self {
        Self {
            kind: Kind::Skill,
            scope,
            path,
            plugin: None,
            suffix: SKILL_FILE,
            levels: 2,
            listed: None,
        }
    }

    pub fn listed(scope: Scope, folder: Folder) -> Self {
        Self { listed: folder.listed, ..Self::skills(scope, folder.path) }
    }

    pub fn commands(scope: Scope, path: PathBuf, suffix: &'static str) -> Self {
        Self { kind: Kind::Command, suffix, levels: MOST_LEVELS, ..Self::skills(scope, path) }
    }

    pub fn instructions(scope: Scope, path: PathBuf, suffix: &'static str) -> Self {
        Self { kind: Kind::Instructions, ..Self::commands(scope, path, suffix) }
    }

    pub fn instruction_file(scope: Scope, path: PathBuf) -> Self {
        Self { levels: 0, ..Self::instructions(scope, path, ".md") }
    }

    /// The skills and commands of a plugin, wherever `places` has those of a manifest's key.
    pub fn of_plugin(places: impl Fn(&str) -> Vec<PathBuf>) -> Vec<Self> {
        let skills = places("skills").into_iter().map(|path| Self::skills(Scope::Plugin, path));
        let commands = places("commands").into_iter();
        skills.chain(commands.map(|path| Self::commands(Scope::Plugin, path, ".md"))).collect()
    }

    pub fn at_any_depth(self) -> Self {
        Self { levels: MOST_LEVELS, ..self }
    }

    pub fn top_level(self) -> Self {
        Self { levels: 1, ..self }
    }

    pub(super) fn within(self, plugin: &Arc<Plugin>) -> Self {
        Self { plugin: Some(Arc::clone(plugin)), ..self }
    }

    /// `name` with its plugin's prefix, if it is in a plugin.
    pub fn namespaced(&self, name: String) -> String {
        match &self.plugin {
            Some(plugin) if !name.starts_with(&format!("{}:", plugin.name)) => {
                format!("{}:{name}", plugin.name)
            }
            _ => name,
        }
    }

    /// A skill's folder, and `git:commit` for the command `git/commit.md`.
    fn name_of(&self, file: &Path) -> String {
        let last =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if self.kind == Kind::Skill {
            return file.parent().map(last).unwrap_or_default();
        }
        let inside = file.strip_prefix(&self.path).into_iter().flatten();
        let parts: Vec<_> = inside.map(|part| part.to_string_lossy()).collect();
        let name = if parts.is_empty() { last(file) } else { parts.join(":") };
        name.strip_suffix(self.suffix).unwrap_or(&name).to_owned()
    }

    /// Its files and their names in order of path, those that cannot be read included.
    pub(super) fn list(&self, findings: &mut Vec<Finding>) -> (Vec<(PathBuf, String)>, RootStatus) {
        let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
        if self.path.symlink_metadata().is_err_and(|error| is_absent(error.kind())) {
            return (Vec::new(), RootStatus::Missing);
        }
        if let Some(listed) = &self.listed {
            return (
                listed.iter().map(|it| (it.path.clone(), it.name.clone())).collect(),
                RootStatus::Ok,
            );
        }
        let walk = WalkDir::new(&self.path).max_depth(self.levels).follow_links(true);
        let mut entries = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
            entry.depth() == 0
                || !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
        });
        let (mut files, mut status) = (Vec::new(), RootStatus::Ok);
        let mut give_up = |path: &Path, cause: String| {
            status = RootStatus::Incomplete;
            let message = format!("cannot search here: {cause}");
            findings.push(Finding::new(codes::file::UNREADABLE, message).in_file(path).demoted());
        };
        for entry in entries.by_ref().take(MOST_ENTRIES) {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() && self.takes(entry.path()) => {
                    files.push(entry.into_path());
                }
                Ok(_) => {}
                // A link loop has no I/O error, and is skipped.
                Err(error) => match error.path().zip(error.io_error()) {
                    Some((path, _)) if self.takes(path) => files.push(path.to_owned()),
                    Some((path, cause)) if error.depth() <= 1 || !is_absent(cause.kind()) => {
                        give_up(path, cause.to_string());
                    }
                    _ => {}
                },
            }
        }
        if entries.next().is_some() {
            give_up(&self.path, format!("it has more than {MOST_ENTRIES} entries"));
        }
        (files.into_iter().map(|file| (file.clone(), self.name_of(&file))).collect(), status)
    }

    fn takes(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if self.kind == Kind::Skill { name == SKILL_FILE } else { name.ends_with(self.suffix) }
    }
}

impl Plugin {
    /// The places that the manifest names under `key`, if it has that key.
    pub(in crate::hosts) fn declared(&self, key: &str) -> Option<Vec<PathBuf>> {
        let manifest = self.manifest.as_ref()?;
        let value = manifest.node.get(key).filter(|value| !value.is_null())?;
        Some(manifest.paths(value.get("paths").unwrap_or(value), &self.root, &mut Vec::new()))
    }
}

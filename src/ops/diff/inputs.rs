//! Which of a project's files may bear on access or tiers.

use std::collections::BTreeSet;
use std::path::Path;

use crate::hosts::{self, folder};
use crate::machine::{Machine, slashed};
use crate::model::Source;
use crate::store::assignments::{Assignments, Target};
use crate::store::git::Files;
use crate::store::{Layout, project};
use crate::syntax::Encoding;

/// Holds the places that the project's stores name, besides those of the hosts.
#[derive(Default)]
pub struct Inputs {
    files: BTreeSet<String>,
    /// Each with a `/` at its end, or empty for the top.
    folders: BTreeSet<String>,
}

impl Inputs {
    pub fn is_assignments(name: &str) -> bool {
        Path::new(name).ends_with(Path::new(project::FOLDER).join(Layout::ASSIGNMENTS))
    }

    /// Takes in what these assignments name.
    pub fn add(&mut self, machine: &Machine, top: &Path, assignments: &Files) {
        for (name, bytes) in &assignments.bytes {
            let (path, encoding) = (top.join(name), Encoding::of(bytes));
            let layout = Layout::of_project(machine, path.ancestors().nth(2).unwrap_or(top));
            let (Some(root), Ok(text)) = (layout.project, encoding.decode(bytes)) else { continue };
            let file = Assignments::parse(Source::new(&path, text), encoding);
            let name_of = |text: &str| {
                let path = root.expand(text);
                path.strip_prefix(top).ok().map(slashed)
            };
            for record in &file.agents {
                if let Target::File(text) = &record.target {
                    self.files.extend(name_of(text));
                }
            }
            let folders = file.discover_dirs.iter().filter_map(|dir| name_of(dir));
            self.folders.extend(folders.map(|it| if it.is_empty() { it } else { it + "/" }));
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.is_agent(name) || is_config(name) || defines_tiers(name)
    }

    pub fn is_agent(&self, name: &str) -> bool {
        let path = Path::new(name);
        let is_usual = folder::is_suffixed(path)
            || (folder::is_any_markdown(path) && is_hidden(name) && name.contains("agents/"));
        (is_usual && !is_hosts_own(name)) || self.is_listed(name)
    }

    pub fn is_listed(&self, name: &str) -> bool {
        self.files.contains(name)
            || (self.folders.iter().any(|folder| name.starts_with(folder))
                && folder::is_any_markdown(Path::new(name)))
    }
}

/// Hosts keep these in hidden files and folders.
pub fn is_config(name: &str) -> bool {
    let is_ours = name.split('/').any(|part| part == project::FOLDER);
    name.ends_with(".code-workspace")
        || (name.ends_with(".json") && is_hidden(name) && !is_ours)
        || is_hosts_own(name)
}

/// Such a file may bear on other agents than its own, as a config does.
fn is_hosts_own(name: &str) -> bool {
    hosts::ALL.iter().any(|host| host.reads_in_project(name))
}

/// For a plugin's manifest, the folder of that plugin.
pub fn plugin_folder(name: &str) -> Option<&str> {
    let folder = name.strip_suffix("plugin.json")?;
    let inner = [".claude-plugin/", ".github/plugin/", ".plugin/"];
    Some(inner.iter().find_map(|it| folder.strip_suffix(it)).unwrap_or(folder))
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.contains("/.")
}

fn defines_tiers(name: &str) -> bool {
    let inside = name.strip_prefix(project::FOLDER).and_then(|it| it.strip_prefix('/'));
    inside.is_some_and(Layout::defines_tiers)
}

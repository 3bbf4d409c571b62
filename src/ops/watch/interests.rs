//! The paths that trigger a pass, and the folders to watch for their events.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::fleet::{Context, Fleet};
use crate::hosts;
use crate::machine::{Machine, normalize};
use crate::ops::heal;
use crate::store::local;

/// Outside the home folder and the workspace, how many existing folders above a file are watched.
const LEVELS: usize = 4;
const MOST_LINKS: usize = 40;

/// Paths are never removed, since a plugin vanishes briefly while it is reinstalled.
#[derive(Default)]
pub struct Interests {
    /// As they were named. A last part such as `*.md` stands for every such file of its folder.
    named: HashSet<PathBuf>,
    /// The same as events spell them: without links, and with each link on the way.
    real: BTreeSet<PathBuf>,
}

impl Interests {
    /// Adds the store, the registries and the managed agents. Says whether any is new.
    pub fn add_fleet(&mut self, fleet: &Fleet) -> bool {
        let context @ Context { machine, layout, .. } = fleet.context();
        let mut files = vec![layout.toolsets.clone(), layout.assignments.clone(), layout.checks()];
        let stored = layout.folders().into_iter().chain([local::folder(layout)]);
        files.extend(stored.map(|folder| folder.join("*.json")));
        files.extend(hosts::ALL.iter().flat_map(|host| host.registries(machine)));
        files.extend(heal::managed(fleet).filter_map(|agent| agent.path.clone()));
        files.extend(fleet.plugins().iter().map(|plugin| plugin.registry.clone()));
        if heal::managed(fleet).any(|agent| agent.path.is_none()) {
            files.extend(agent_folders(context, fleet).iter().map(|folder| folder.join("*.md")));
        }
        self.add_files(files.iter().map(PathBuf::as_path))
    }

    pub fn add_files<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> bool {
        let known = self.named.len();
        self.named.extend(files.map(Path::to_owned));
        self.named.len() > known
    }

    /// Finds where each path leads now. Says whether that has changed.
    pub fn follow_links(&mut self) -> bool {
        let real: BTreeSet<_> = self.named.iter().flat_map(|path| trail(path)).collect();
        let has_changed = real != self.real;
        self.real = real;
        has_changed
    }

    /// Whether `path` is one of them, or a folder on the way to one.
    pub fn cover(&self, path: &Path) -> bool {
        let first_below = self.real.range(path.to_owned()..).next();
        let alike = |extension| path.with_file_name("*").with_extension(extension);
        first_below.is_some_and(|it| it.starts_with(path))
            || path.extension().is_some_and(|extension| self.real.contains(&alike(extension)))
    }

    /// The folders above each path, existing or not, since an installer may swap any of them.
    pub fn folders(&self, machine: &Machine) -> BTreeSet<PathBuf> {
        let [home, root] =
            [&machine.home, &machine.root].map(|top| trail(top).pop().unwrap_or_default());
        // Only a watch above the workspace sees it being deleted and cloned again.
        let above_root = root.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&root);
        let tops = [(&*home, &*home), (&*root, above_root)];
        let parents: HashSet<&Path> = self.real.iter().filter_map(|path| path.parent()).collect();
        let mut folders = BTreeSet::new();
        for parent in parents {
            let existing = parent.ancestors().filter(|it| it.parent().is_some() && it.is_dir());
            let top = tops.iter().find(|(area, _)| parent.starts_with(area)).map(|(_, top)| *top);
            let top = top.or_else(|| existing.take(LEVELS).last()).unwrap_or(parent);
            folders.extend(
                parent.ancestors().take_while(|it| it.starts_with(top)).map(Path::to_owned),
            );
        }
        folders
    }
}

/// Where an agent that is known only by name may turn up.
fn agent_folders(context: &Context, fleet: &Fleet) -> Vec<PathBuf> {
    let usual = hosts::ALL.iter().flat_map(|host| host.folders(&context.machine));
    let mut folders: Vec<_> = usual.map(|(_, folder)| folder.path).collect();
    let listed = &fleet.store.assignments.discover_dirs;
    folders.extend(listed.iter().map(|dir| context.stored_path(dir)));
    for plugin in fleet.plugins() {
        let declared = plugin.host.plugin_folders(plugin, &mut Vec::new());
        folders.extend(declared.into_iter().map(|folder| folder.path));
    }
    folders
}

/// Each link on the way to `path`, and last where it leads, whether that exists or not.
fn trail(path: &Path) -> Vec<PathBuf> {
    let (mut trail, mut path) = (Vec::new(), path.to_owned());
    while trail.len() < MOST_LINKS
        && let Some(link) = path.ancestors().filter(|it| it.is_symlink()).last()
        && let (Some(folder), Ok(target)) = (link.parent(), fs::read_link(link))
        && let Ok(rest) = path.strip_prefix(link)
    {
        trail.push(link.to_owned());
        path = normalize(&folder.join(target).join(rest));
    }
    trail.push(path);
    trail
}

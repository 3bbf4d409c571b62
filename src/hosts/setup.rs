//! What one host finds in one workspace: its settings, its folders of agents and its plugins.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::access::Cause;
use super::folder::Folder;
use super::{Found, Host, InlineAgent, Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::model::Finding;

pub struct Setup {
    pub host: &'static dyn Host,
    pub settings: Settings,
    /// Best first.
    pub(super) folders: Vec<(Scope, Folder)>,
    /// Disabled ones too, each with the folders of its agents.
    pub(super) plugins: Vec<(Arc<Plugin>, Vec<Folder>)>,
    pub(super) inline: Vec<InlineAgent>,
    by_root: HashMap<PathBuf, Vec<usize>>,
    /// The registries and folders that could not be read, so that agents may have been missed.
    pub(super) unread: Vec<Finding>,
    /// What is wrong with the plugins and folders that were found.
    pub(super) findings: Vec<Finding>,
}

/// Where a host finds an agent.
#[derive(Clone)]
pub struct Place<'a> {
    pub settings: &'a Settings,
    pub path: &'a Path,
    /// Below the folder that holds it.
    pub relative: &'a Path,
    pub scope: Scope,
    pub plugin: Option<&'a Arc<Plugin>>,
    /// Among agents of one name, the lowest rank wins.
    pub rank: usize,
    /// Why the host does not load it from there.
    pub obstacle: Option<Cause>,
}

impl Setup {
    pub fn load(host: &'static dyn Host, machine: &Machine) -> Self {
        let settings = host.read_settings(machine);
        let (mut unread, mut findings) = (settings.unread.clone(), settings.ignored.clone());
        let folders = host.configured_folders(machine, &settings, &mut unread);
        findings.extend(folders.iter().filter_map(|(_, folder)| folder.refusal.clone()));
        let (mut plugins, mut seen) = (Vec::new(), HashSet::new());
        for listing in host.plugins(machine, &settings, &mut unread) {
            if seen.insert((listing.root.clone(), listing.name.clone())) {
                // A plugin's faults are reported only for the host that installed it.
                let faults = if listing.is_borrowed { &mut Vec::new() } else { &mut findings };
                let (plugin, folders) = listing.open(host, machine, faults);
                plugins.push((Arc::new(plugin), folders));
            }
        }
        let of_plugins =
            plugins.iter().filter(|(plugin, _)| plugin.enabled).flat_map(|(_, folders)| folders);
        let all = folders.iter().map(|(_, folder)| folder).chain(of_plugins);
        findings.extend(all.flat_map(|folder| folder.passed_over.values().cloned()));
        let mut by_root: HashMap<_, Vec<_>> = HashMap::new();
        for (at, (plugin, _)) in plugins.iter().enumerate() {
            by_root.entry(plugin.root.clone()).or_default().push(at);
        }
        let inline = host.inline_agents(&settings);
        Self { host, settings, folders, plugins, inline, by_root, unread, findings }
    }

    pub fn plugins(&self) -> impl DoubleEndedIterator<Item = &Arc<Plugin>> {
        self.plugins.iter().map(|(plugin, _)| plugin)
    }

    /// `None` if the file is nowhere that this host looks. `plugin` is the one that it was found in.
    pub fn place<'a>(&'a self, path: &'a Path, plugin: Option<&Plugin>) -> Option<Place<'a>> {
        let settings = &self.settings;
        let in_folders = self.folders.iter().enumerate().filter_map(|(rank, (scope, folder))| {
            let (relative, obstacle) =
                (folder.holds(path)?, folder.obstacle(path).map(Cause::from));
            Some(Place { settings, path, relative, scope: *scope, plugin: None, rank, obstacle })
        });
        let candidates = plugin.and_then(|it| self.by_root.get(&it.root)).into_iter().flatten();
        let in_plugins = candidates.filter_map(|&at| {
            let (plugin, folders) = &self.plugins[at];
            let (folder, relative) =
                folders.iter().find_map(|folder| Some((folder, folder.holds(path)?)))?;
            let (rank, obstacle) = (
                self.folders.len() + at,
                plugin.obstacle().or_else(|| folder.obstacle(path).map(Cause::from)),
            );
            Some(Place {
                settings,
                path,
                relative,
                scope: Scope::Plugin,
                plugin: Some(plugin),
                rank,
                obstacle,
            })
        });
        let inline = self.inline.iter().filter(|it| it.path == path).map(|it| Place {
            relative: Path::new(&it.name),
            scope: it.scope,
            ..self.assume(path, None)
        });
        in_folders.chain(in_plugins).chain(inline).min_by_key(|place| place.obstacle.is_some())
    }

    /// The place from which this host loads `found`, whether or not it owns the file.
    pub fn loads<'a>(&'a self, found: &'a Found) -> Option<Place<'a>> {
        self.place(&found.path, found.plugin.as_deref()).filter(|place| place.obstacle.is_none())
    }

    /// For a file that is kept elsewhere, and judged as if it were installed.
    pub fn assume<'a>(&'a self, path: &'a Path, plugin: Option<&'a Arc<Plugin>>) -> Place<'a> {
        let relative = path.file_name().map_or(path, Path::new);
        let settings = &self.settings;
        Place {
            settings,
            path,
            relative,
            scope: Scope::Elsewhere,
            plugin,
            rank: usize::MAX,
            obstacle: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::by_name;

    #[test]
    fn each_host_loads_its_folders_in_its_own_order() {
        let (home, root, repository) = ("/no/u".into(), "/no/ws/pkg".into(), Some("/no/ws".into()));
        let machine = Machine { home, root, repository, ..Machine::default() };
        let paths = [
            "/no/ws/pkg/.github/agents/a.md",
            "/no/ws/pkg/.github/agents/sub/a.md",
            "/no/ws/pkg/.claude/agents/a.md",
            "/no/u/.copilot/agents/a.md",
            "/no/u/.claude/agents/a.md",
            "/no/ws/.github/agents/a.md",
            "/no/.claude/agents/a.md",
        ];
        for (host, order) in
            [("vscode", &[3, 4, 0, 2][..]), ("copilot", &[3, 0, 1, 5, 2]), ("claude", &[2, 4])]
        {
            let setup = Setup::load(by_name(host).unwrap(), &machine);
            let rank = |at: &usize| Some(setup.place(Path::new(paths[*at]), None)?.rank);
            let mut loaded: Vec<usize> = (0..paths.len()).filter(|at| rank(at).is_some()).collect();
            loaded.sort_by_key(rank);
            assert_eq!(loaded, order, "{host}");
        }
    }
}

//! Every plugin and agent that the hosts on this machine would find.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet, HashSetExt};

use super::folder::{self, Folder};
use super::locations::Owners;
use super::{ALL, Found, Plugin, Scope, Setup};
use crate::machine::Machine;
use crate::model::Finding;

#[derive(Default)]
pub struct Installed {
    /// Disabled ones too, and those whose folder is gone.
    pub plugins: Vec<Arc<Plugin>>,
    /// Each path once.
    pub agents: Vec<Found>,
    /// For each of the agents that has no file, the note that says so.
    pub inline: HashMap<PathBuf, Finding>,
    /// The registries and folders that could not be read, so that agents may have been missed.
    pub unread: Vec<Finding>,
    /// What is wrong with the plugins and settings that were found.
    pub findings: Vec<Finding>,
}

/// The setup of each host, in the order of [`ALL`].
pub fn setups(machine: &Machine) -> Vec<Setup> {
    ALL.iter().map(|&host| Setup::load(host, machine)).collect()
}

/// The plugins of all hosts. One that several hosts load goes to the later in [`ALL`], since
/// earlier hosts understand some of its spelling, and not the reverse.
pub fn plugins(setups: &[Setup]) -> Vec<Arc<Plugin>> {
    let mut roots = HashSet::default();
    let all = setups.iter().rev().flat_map(Setup::plugins);
    all.filter(|plugin| roots.insert(&plugin.root) || !plugin.is_borrowed).cloned().collect()
}

pub fn survey(machine: &Machine, setups: &[Setup]) -> Installed {
    let mut installed = Installed { plugins: plugins(setups), ..Installed::default() };
    for setup in setups.iter().rev() {
        installed.unread.extend(setup.unread.iter().cloned());
        installed.findings.extend(setup.findings.iter().cloned());
        installed.add_plugins(setup);
    }
    installed.add_folders(machine, setups);
    setups.iter().for_each(|setup| installed.add_own(setup));
    let mut seen = HashSet::with_capacity(installed.agents.len());
    // As paths, not as text: on Windows two hosts may spell one file with different separators.
    installed.agents.retain(|agent| seen.insert(agent.path.clone()));
    Finding::sort(&mut installed.unread);
    Finding::sort(&mut installed.findings);
    installed
}

impl Installed {
    fn add_plugins(&mut self, setup: &Setup) {
        for (plugin, folders) in &setup.plugins {
            // A borrowed plugin's agents belong to the host that installed it, even those that only
            // the borrowing host loads.
            let installer =
                self.plugins.iter().find(|it| plugin.is_borrowed && it.root == plugin.root);
            let plugin = installer.unwrap_or(plugin);
            for folder in folders {
                let paths = folder::list(&[folder], &mut self.unread);
                self.agents.extend(paths.into_iter().map(|path| Found {
                    path,
                    host: plugin.host,
                    scope: Scope::Plugin,
                    plugin: Some(Arc::clone(plugin)),
                }));
            }
        }
    }

    /// Adds the agents that a host finds by its own scan, or defines in its settings.
    fn add_own(&mut self, setup: &Setup) {
        let found = |path, scope| Found { path, host: setup.host, scope, plugin: None };
        for (scope, folder) in setup.folders.iter().filter(|(_, folder)| folder.listed.is_some()) {
            let paths = folder::list(&[folder], &mut self.unread);
            self.agents.extend(paths.into_iter().map(|path| found(path, *scope)));
        }
        for agent in &setup.inline {
            self.agents.push(found(agent.path.clone(), agent.scope));
            self.inline.insert(agent.path.clone(), agent.note.clone());
        }
    }

    fn add_folders(&mut self, machine: &Machine, setups: &[Setup]) {
        // A folder is listed once, however many hosts read it. Links sort last, so that a file is
        // found at its real path first.
        let mut readers: BTreeMap<(bool, &Path), (Scope, Vec<&Folder>)> = BTreeMap::new();
        for (scope, folder) in
            setups.iter().flat_map(|setup| &setup.folders).filter(|(_, it)| it.listed.is_none())
        {
            let key = (folder.path.is_symlink(), &*folder.path);
            let (widest, rules) = readers.entry(key).or_insert((*scope, Vec::new()));
            *widest = (*scope).max(*widest);
            rules.push(folder);
        }
        let owners = Owners::of(machine);
        for (scope, rules) in readers.into_values() {
            let found =
                |path: PathBuf| Found { host: owners.owner(&path), path, scope, plugin: None };
            self.agents.extend(folder::list(&rules, &mut self.unread).into_iter().map(found));
        }
    }
}

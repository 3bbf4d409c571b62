//! Every plugin and agent that the hosts on this machine would find.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::folder::{self, Folder};
use super::locations::Owners;
use super::{ALL, Found, Plugin, Scope};
use crate::machine::Machine;
use crate::model::Finding;

#[derive(Default)]
pub struct Installed {
    /// Disabled ones too, and those whose folder is gone.
    pub plugins: Vec<Arc<Plugin>>,
    /// Each path once.
    pub agents: Vec<Found>,
    /// The registries and folders that could not be read, so that agents may have been missed.
    pub unread: Vec<Finding>,
    /// What is wrong with the plugins that were found.
    pub findings: Vec<Finding>,
}

pub fn survey(machine: &Machine) -> Installed {
    let mut installed = Installed::default();
    for (plugin, folders) in installed.add_plugins(machine) {
        for folder in folders {
            let paths = folder::list(&[folder], &mut installed.unread);
            installed.agents.extend(paths.into_iter().map(|path| Found {
                path,
                host: plugin.host,
                scope: Scope::Plugin,
                plugin: Some(Arc::clone(&plugin)),
            }));
        }
    }
    installed.add_folders(machine);
    let mut seen = HashSet::with_capacity(installed.agents.len());
    installed.agents.retain(|agent| seen.insert(agent.path.clone().into_os_string()));
    Finding::sort(&mut installed.unread);
    Finding::sort(&mut installed.findings);
    installed
}

/// The plugins alone, without a search for agents.
pub fn plugins(machine: &Machine) -> Vec<Arc<Plugin>> {
    let mut installed = Installed::default();
    installed.add_plugins(machine);
    installed.plugins
}

impl Installed {
    /// Also gives the folders that hold each plugin's agents.
    fn add_plugins(&mut self, machine: &Machine) -> Vec<(Arc<Plugin>, Vec<Folder>)> {
        let mut opened = Vec::new();
        // Hosts may load one folder in place. It goes to the later host, since the earlier ones
        // understand some of its spelling, and not the other way round.
        for &host in ALL.iter().rev() {
            let mut seen = HashSet::new();
            for listing in host.plugins(machine, &mut self.unread) {
                if seen.insert((listing.root.clone(), listing.name.clone())) {
                    let (plugin, folders) = listing.open(host, machine, &mut self.findings);
                    opened.push((Arc::new(plugin), folders));
                }
            }
        }
        self.plugins = opened.iter().map(|(plugin, _)| Arc::clone(plugin)).collect();
        opened
    }

    fn add_folders(&mut self, machine: &Machine) {
        // A folder is listed once, however many hosts read it. Links come last, so that a file is
        // first met where it really is.
        let mut readers: BTreeMap<(bool, PathBuf), (Scope, Vec<Folder>)> = BTreeMap::new();
        for host in ALL {
            let configured = host.configured_folders(machine, &mut self.unread);
            for (scope, folder) in host.folders(machine).into_iter().chain(configured) {
                let key = (folder.path.is_symlink(), folder.path.clone());
                let (widest, rules) = readers.entry(key).or_insert((scope, Vec::new()));
                *widest = scope.max(*widest);
                rules.push(folder);
            }
        }
        let owners = Owners::of(machine);
        for (scope, rules) in readers.into_values() {
            let found =
                |path: PathBuf| Found { host: owners.owner(&path), path, scope, plugin: None };
            self.agents.extend(folder::list(&rules, &mut self.unread).into_iter().map(found));
        }
    }
}

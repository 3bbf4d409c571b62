//! What hosts load besides agents: instruction files, skills and commands.

mod asset;
mod root;
mod toml_command;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use asset::{Asset, AssetReading, Skill, Status};
pub use root::{Kind, Root, RootStatus};

use super::{ALL, Host, Plugin};
use crate::machine::Machine;
use crate::model::Finding;

pub trait AssetLocations {
    /// Instructions in the order of loading; skills and commands best first.
    fn asset_roots(&self, _: &Machine) -> Vec<Root> {
        Vec::new()
    }

    /// Where it looks in `plugin`, which may be another host's.
    fn plugin_asset_roots(&self, _: &Machine, _plugin: &Plugin) -> Vec<Root> {
        Vec::new()
    }

    /// The roots that rank below even those of plugins.
    fn last_asset_roots(&self, _: &Machine) -> Vec<Root> {
        Vec::new()
    }

    /// The names of the skills that its settings switch off.
    fn disabled_skills(&self, _: &Machine) -> HashSet<String> {
        HashSet::new()
    }

    /// What it calls a skill or a command, given the name by its path and that in its header.
    fn asset_name(&self, _root: &Root, by_path: String, declared: Option<String>) -> String {
        declared.unwrap_or(by_path)
    }

    /// Whether a command is a single-file skill, so that skills and commands shadow each other.
    fn commands_are_skills(&self) -> bool {
        true
    }

    /// If commands are not skills, whether commands of one name still shadow each other.
    fn commands_shadow(&self) -> bool {
        false
    }

    /// Whether it reads `allowed-tools` in a command.
    fn commands_have_tools(&self) -> bool {
        true
    }

    /// Whether it reads the folders of other hosts, while none of them reads its own.
    fn only_borrows_folders(&self) -> bool {
        false
    }

    /// `None` unless it reads the header of a skill in a way of its own.
    fn read_skill(&self, _root: &Root, _path: &Path) -> Option<Skill> {
        None
    }
}

#[derive(Default)]
pub struct Assets {
    /// Each place once, however many hosts look there.
    pub roots: Vec<(Root, RootStatus)>,
    /// Each file once, however many hosts and links lead to it.
    pub all: Vec<Asset>,
    /// Folders that could not be searched to the end.
    pub findings: Vec<Finding>,
    by_real_path: HashMap<(Kind, PathBuf), usize>,
}

impl Assets {
    pub fn load(machine: &Machine, plugins: &[Arc<Plugin>]) -> Self {
        let mut assets = Self::default();
        // Earlier hosts also read the folders of later ones, so this order visits a file's owner
        // first.
        let mut hosts: Vec<_> = ALL.iter().rev().copied().collect();
        hosts.sort_by_key(|host| host.only_borrows_folders());
        for host in hosts {
            let mut roots = host.asset_roots(machine);
            for plugin in plugins {
                let inside = host.plugin_asset_roots(machine, plugin);
                roots.extend(inside.into_iter().map(|root| root.within(plugin)));
            }
            roots.extend(host.last_asset_roots(machine));
            roots.sort_by_key(|root| root.kind);
            assets.add_host(host, roots, &host.disabled_skills(machine));
        }
        assets
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Asset> {
        self.all.iter().filter(move |asset| asset.kind == kind)
    }

    pub fn skills_of(&self, plugin: &Plugin) -> usize {
        self.of(Kind::Skill).filter(|asset| asset.comes_from(plugin)).count()
    }

    pub fn commands_of(&self, plugin: &Plugin) -> usize {
        self.of(Kind::Command).filter(|asset| asset.comes_from(plugin)).count()
    }

    fn add_host(&mut self, host: &'static dyn Host, roots: Vec<Root>, off: &HashSet<String>) {
        let mut winners: HashMap<(bool, String), usize> = HashMap::new();
        for root in roots {
            let is_skill = root.kind == Kind::Skill
                || (root.kind == Kind::Command && host.commands_are_skills());
            let has_rivals = is_skill || (root.kind == Kind::Command && host.commands_shadow());
            let (files, status) = root.list(&mut self.findings);
            for (path, by_path) in files {
                let skill =
                    if root.kind == Kind::Skill { host.read_skill(&root, &path) } else { None };
                let index = self.index_of(&root, path);
                let asset = &self.all[index];
                let name = host.asset_name(&root, by_path, asset.declared_name());
                let key = (is_skill, name.clone());
                let status = if root.plugin.as_ref().is_some_and(|plugin| !plugin.enabled) {
                    Status::PluginOff
                } else if is_skill && off.contains(&name) {
                    Status::Disabled
                } else if skill.is_none() && asset.fault.as_ref().is_some_and(Finding::is_error) {
                    Status::Error
                } else if has_rivals && *winners.entry(key.clone()).or_insert(index) != index {
                    Status::Shadowed(self.all[winners[&key]].path.clone())
                } else {
                    Status::Winner
                };
                self.all[index].add(AssetReading {
                    host,
                    name,
                    status,
                    plugin: root.plugin.clone(),
                    skill,
                });
            }
            if !self.roots.iter().any(|(it, _)| it.kind == root.kind && it.path == root.path) {
                self.roots.push((root, status));
            }
        }
    }

    /// The index of the file in `all`. It is read on first use.
    fn index_of(&mut self, root: &Root, path: PathBuf) -> usize {
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        *self.by_real_path.entry((root.kind, real)).or_insert_with(|| {
            self.all.push(Asset::read(root, path));
            self.all.len() - 1
        })
    }
}

//! Where Reasonix finds instructions, skills and commands.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::config::{self, FOLDER};
use super::locations::{self, SHARED};
use super::manifest::Family;
use super::scan::{self, Kind};
use super::{Reasonix, instructions, plugins, skill};
use crate::hosts::assets::{AssetLocations, Root, Skill};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::Machine;

const COMMANDS: &str = "commands";

impl AssetLocations for Reasonix {
    fn asset_roots(&self, machine: &Machine) -> Vec<Root> {
        if !config::is_in_use(machine) {
            return Vec::new();
        }
        let files = instructions::files(machine).into_iter();
        let mut roots: Vec<_> =
            files.map(|(scope, path)| Root::instruction_file(scope, path)).collect();
        let settings = config::read(machine);
        for (scope, path) in locations::roots(machine, &settings) {
            let kind = Kind::of(&path);
            roots.push(Root::listed(
                scope,
                scan::folder(path, kind, locations::most_depth(&settings)),
            ));
        }
        for (scope, base) in command_bases(machine) {
            roots.push(Root::commands(scope, base.join(COMMANDS), ".md"));
        }
        roots
    }

    fn plugin_asset_roots(&self, machine: &Machine, plugin: &Plugin) -> Vec<Root> {
        if plugin.host.id() != self.id() {
            return Vec::new();
        }
        let depth = locations::most_depth(&config::read(machine));
        let folders = plugins::folders(plugin, depth, &mut Vec::new()).into_iter();
        let mut commands = plugins::declared(plugin, COMMANDS, &mut Vec::new()).unwrap_or_default();
        if plugin.manifest.as_ref().map(Family::of) == Some(Family::Claude) {
            commands.extend([COMMANDS, ".claude/commands"].map(|name| plugin.root.join(name)));
        }
        let commands = commands.into_iter().map(|path| Root::commands(Scope::Plugin, path, ".md"));
        folders.map(|folder| Root::listed(Scope::Plugin, folder)).chain(commands).collect()
    }

    /// A name there switches off the skills and agents of plugins too.
    fn disabled_skills(&self, machine: &Machine) -> HashSet<String> {
        let mut off = HashSet::new();
        if !config::is_in_use(machine) {
            return off;
        }
        let (settings, listings) = (config::read(machine), plugins::list(machine, &mut Vec::new()));
        for (name, _) in config::disabled_skills(&settings) {
            off.insert(name.to_owned());
            for plugin in listings.iter().filter_map(|it| it.name.as_ref()) {
                off.extend([format!("{plugin}:{name}"), format!("{plugin}:agent:{name}")]);
            }
        }
        off
    }

    /// The scan has looked at a skill's `name:` already.
    fn asset_name(&self, root: &Root, by_path: String, _: Option<String>) -> String {
        root.namespaced(if plugins::holds_agents(root) {
            format!("agent:{by_path}")
        } else {
            by_path
        })
    }

    fn commands_are_skills(&self) -> bool {
        false
    }

    fn commands_shadow(&self) -> bool {
        true
    }

    fn commands_have_tools(&self) -> bool {
        false
    }

    fn only_borrows_folders(&self) -> bool {
        true
    }

    fn read_skill(&self, root: &Root, path: &Path) -> Option<Skill> {
        Some(skill::read(root, path))
    }
}

/// Best first, which is the reverse of the order in which it reads them.
fn command_bases(machine: &Machine) -> Vec<(Scope, PathBuf)> {
    let project = config::project(machine);
    let mut bases = Vec::new();
    if project != machine.home {
        bases.extend([FOLDER].iter().chain(&SHARED).map(|it| (Scope::Workspace, project.join(it))));
    }
    bases.push((Scope::User, config::home(machine)));
    if !config::is_isolated(machine) {
        let others = SHARED.iter().chain(&[".config/reasonix"]);
        bases.extend(others.map(|it| (Scope::User, machine.home.join(it))));
    }
    bases
}

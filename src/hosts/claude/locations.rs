//! Where Claude Code keeps agents and plugins.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Claude;
use crate::hosts::folder::{Depth, Folder};
use crate::hosts::locations::folder_in;
use crate::hosts::marketplace::{self, Marketplace};
use crate::hosts::plugin::Listing;
use crate::hosts::registry::{self, Registry};
use crate::hosts::{Found, Locations, Plugin, Rank, Scope};
use crate::machine::Machine;
use crate::model::Finding;
use crate::syntax::Node;

const WORKSPACE_AGENTS: &str = ".claude/agents";

impl Locations for Claude {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        vec![
            (Scope::Workspace, agents_in(machine.root.join(WORKSPACE_AGENTS))),
            (Scope::User, agents_in(config_dir(machine).join("agents"))),
        ]
    }

    fn territory(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![WORKSPACE_AGENTS.into(), config_dir(machine), plugins_dir(machine)]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        let marks =
            [WORKSPACE_AGENTS, ".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];
        marks.iter().any(|mark| folder.join(mark).exists())
    }

    fn plugins(&self, machine: &Machine, findings: &mut Vec<Finding>) -> Vec<Listing> {
        let path = plugins_dir(machine).join("installed_plugins.json");
        let Some(installed) = Registry::read_installed(&path, findings) else { return Vec::new() };
        let settings: Vec<_> = settings_files(machine)
            .iter()
            .filter_map(|path| Registry::read(path, findings))
            .collect();
        let switches = registry::switches(&settings, findings);
        let marketplaces = marketplaces(machine, findings);

        let mut listings = Vec::new();
        for (key, value) in installed.map("plugins", findings) {
            let enabled = switches.get(&**key).is_some_and(|switch| switch.on);
            // Version 1 of the file has one install where version 2 has a list.
            let installs = value.as_list().unwrap_or(std::slice::from_ref(value));
            let install =
                nearest_install(machine, installs).or(installs.first().filter(|_| enabled));
            let Some(install) = install else { continue };
            let (name, marketplace) = registry::split_key(key);
            let known = marketplace.and_then(|name| marketplaces.get(name));
            let in_place =
                known.filter(|known| known.in_place).and_then(|known| known.index.root_of(name));
            let copy = || Some(machine.expand(install.text("installPath")?, installed.folder()));
            let Some(root) = in_place.or_else(copy) else {
                findings.push(
                    installed.fault(&key.span, format!("`{key}` has no `installPath`")).named(name),
                );
                continue;
            };
            let extra = known.map(|known| known.index.agents_of(name, &root, findings));
            listings.push(Listing {
                name: Some(name.to_owned()),
                marketplace: marketplace.map(str::to_owned),
                version: install.text("version").map(str::to_owned),
                enabled,
                extra: extra.into_iter().flatten().map(agents_in).collect(),
                ..installed.listing(&key.span, root)
            });
        }
        listings
    }

    fn registries(&self, machine: &Machine) -> Vec<PathBuf> {
        let own = ["installed_plugins.json", "known_marketplaces.json"]
            .map(|it| plugins_dir(machine).join(it));
        own.into_iter().chain([config_dir(machine).join("settings.json")]).collect()
    }

    fn manifests(&self, _root: &Path) -> &'static [&'static str] {
        &[".claude-plugin/plugin.json"]
    }

    fn plugin_folders(&self, plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
        plugin.declared_or_usual(findings).into_iter().map(agents_in).collect()
    }

    fn plugin_name<'a>(&self, _listed: &'a str, declared: &'a str) -> &'a str {
        declared
    }

    fn loads(&self, machine: &Machine, agent: &Found) -> Option<Rank> {
        Rank::of(self, machine, agent)
    }
}

pub fn config_dir(machine: &Machine) -> PathBuf {
    folder_in(machine, "CLAUDE_CONFIG_DIR").unwrap_or_else(|| machine.home.join(".claude"))
}

/// Weakest first.
pub(super) fn settings_files(machine: &Machine) -> [PathBuf; 3] {
    [
        config_dir(machine).join("settings.json"),
        machine.root.join(".claude/settings.json"),
        machine.root.join(".claude/settings.local.json"),
    ]
}

fn plugins_dir(machine: &Machine) -> PathBuf {
    folder_in(machine, "CLAUDE_CODE_PLUGIN_CACHE_DIR")
        .unwrap_or_else(|| config_dir(machine).join("plugins"))
}

fn agents_in(path: PathBuf) -> Folder {
    Folder::markdown(path, Depth::Recursive)
}

/// Of a plugin's installs, the one for this workspace, else the one for every workspace.
fn nearest_install<'a>(machine: &Machine, installs: &'a [Node]) -> Option<&'a Node> {
    // Claude Code notes a project by its real path.
    let real_root = machine.root.canonicalize().unwrap_or_default();
    let nearness = |install: &'a Node| {
        let project = install.text("projectPath").unwrap_or_default();
        let applies = machine.root.starts_with(project) || real_root.starts_with(project);
        applies.then_some(((project.len(), install.text("scope") == Some("local")), install))
    };
    installs.iter().filter_map(nearness).max_by_key(|(key, _)| *key).map(|(_, install)| install)
}

struct Known {
    index: Marketplace,
    /// Its plugins load from its own folder, not from their copies in the cache.
    in_place: bool,
}

fn marketplaces(machine: &Machine, findings: &mut Vec<Finding>) -> HashMap<String, Known> {
    let path = plugins_dir(machine).join("known_marketplaces.json");
    let Some(file) = Registry::read(&path, findings) else { return HashMap::new() };
    let entries = file.node.as_map().unwrap_or_default().iter();
    let known = entries.filter_map(|(name, entry)| {
        let local = marketplace::local_folder(entry);
        let folder = machine.expand(local.or(entry.text("installLocation"))?, file.folder());
        let index = Marketplace::read(folder, &[".claude-plugin/marketplace.json"], findings)?;
        Some((name.to_string(), Known { index, in_place: local.is_some() }))
    });
    known.collect()
}

//! Where Copilot CLI keeps agents and plugins.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Copilot;
use crate::hosts::folder::{Depth, Folder, is_markdown};
use crate::hosts::locations::folder_in;
use crate::hosts::manifest::COPILOT_NAMESPACE;
use crate::hosts::marketplace::{self, Marketplace};
use crate::hosts::plugin::Listing;
use crate::hosts::registry::{self, Registry, Switch};
use crate::hosts::{Locations, Manifest, Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::model::Finding;
use crate::syntax::Node;

const MARKETPLACE_FILES: [&str; 4] = [
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];

impl Locations for Copilot {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        // Outside a repository it searches upward, stopping before the home folder or a parent of it.
        let is_searched = |folder: &&Path| match &machine.repository {
            Some(top) => folder.starts_with(top),
            None => *folder == machine.root || !machine.home.starts_with(folder),
        };
        let parents = || machine.root.ancestors().take_while(is_searched);
        let of_projects = [".github/agents", ".claude/agents"]
            .into_iter()
            .flat_map(|name| parents().map(move |folder| (Scope::Workspace, folder.join(name))));
        let all = [(Scope::User, home(machine).join("agents"))].into_iter().chain(of_projects);
        all.map(|(scope, path)| (scope, Folder::new(path, Depth::Recursive, is_agent))).collect()
    }

    fn owned_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![home(machine)]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        let marks = [".github/agents", ".github/mcp.json", ".github/copilot"];
        marks.iter().any(|mark| folder.join(mark).exists())
    }

    fn plugins(
        &self,
        machine: &Machine,
        settings: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Vec<Listing> {
        let switches = registry::switches(settings, findings);
        let mut listings = in_place(machine, settings, &switches, findings);
        let live: HashSet<String> = listings.iter().map(key_of).collect();
        // Earlier releases kept the switch in the plugin's own record.
        let has_switches =
            settings.all(&["enabledPlugins"]).iter().any(|it| it.scope == Scope::User);
        for mut listing in copied(machine, findings) {
            let key = key_of(&listing);
            if !live.contains(&key) {
                let by_record = listing.enabled && (!has_switches || listing.marketplace.is_none());
                listing.enabled = switches.get(&*key).map_or(by_record, |switch| switch.on);
                listings.push(listing);
            }
        }
        listings
    }

    fn registries(&self, machine: &Machine) -> Vec<PathBuf> {
        ["config.json", "settings.json"].map(|name| home(machine).join(name)).into()
    }

    fn manifests(&self, _root: &Path) -> &'static [&'static str] {
        &[
            ".plugin/plugin.json",
            "plugin.json",
            ".github/plugin/plugin.json",
            ".claude-plugin/plugin.json",
        ]
    }

    fn plugin_folders(&self, plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
        let paths = if plugin.manifest.as_ref().is_some_and(Manifest::is_portable) {
            vec![plugin.root.join(COPILOT_NAMESPACE).join("agents")]
        } else {
            plugin.declared_or_usual(findings)
        };
        paths.into_iter().map(|path| Folder::new(path, Depth::TopLevel, is_agent)).collect()
    }
}

fn is_agent(path: &Path) -> bool {
    is_markdown(path) && !path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

pub fn home(machine: &Machine) -> PathBuf {
    folder_in(machine, "COPILOT_HOME").unwrap_or_else(|| machine.home.join(".copilot"))
}

/// As `enabledPlugins` names it.
fn key_of(listing: &Listing) -> String {
    let parts: Vec<_> =
        [&listing.name, &listing.marketplace].into_iter().flatten().cloned().collect();
    parts.join("@")
}

/// The plugins that were copied into the home folder, from a marketplace or directly.
fn copied(machine: &Machine, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let path = home(machine).join("config.json");
    let Some(config) = Registry::read_installed(&path, findings) else { return Vec::new() };
    // Earlier releases spell the key the second way.
    let entries = ["installedPlugins", "installed_plugins"].map(|key| config.list(key, findings));
    let mut listings = Vec::new();
    for entry in entries.into_iter().flatten() {
        let usual = || {
            let marketplace = entry.text("marketplace").unwrap_or("_direct");
            Some(format!("installed-plugins/{marketplace}/{}", entry.text("name")?))
        };
        let owned = |key| entry.text(key).map(str::to_owned);
        let Some(root) = owned("cache_path").or_else(usual) else {
            findings
                .push(config.fault(&entry.span, "a plugin has neither `name` nor `cache_path`"));
            continue;
        };
        listings.push(Listing {
            name: owned("name"),
            marketplace: owned("marketplace"),
            version: owned("version"),
            enabled: entry.get("enabled").and_then(Node::as_bool).unwrap_or(true),
            ..config.listing(&entry.span, machine.expand(&root, config.folder()))
        });
    }
    listings
}

/// The plugins of marketplaces that are local folders. Only the settings list them.
fn in_place(
    machine: &Machine,
    settings: &Settings,
    switches: &BTreeMap<&str, Switch<'_>>,
    findings: &mut Vec<Finding>,
) -> Vec<Listing> {
    let mut marketplaces = HashMap::new();
    for (_, file) in settings.files() {
        for (name, entry) in file.map("extraKnownMarketplaces", findings) {
            let Some(text) = marketplace::local_folder(entry) else { continue };
            let folder = machine.expand(text, &machine.root);
            let before = findings.len();
            let index = Marketplace::read(folder, &MARKETPLACE_FILES, findings);
            if index.is_none() && findings.len() == before {
                let message =
                    format!("the folder of the marketplace `{name}` has no marketplace.json");
                let finding = file.fault(&name.span, message).named(name);
                findings.push(finding.with_remedy("correct its path, or remove the marketplace"));
            }
            marketplaces.insert(&**name, index);
        }
    }
    let listing = |(key, switch): (&&str, &Switch<'_>)| {
        let (name, marketplace) = registry::split_key(key);
        let root = marketplaces.get(marketplace?)?.as_ref()?.root_of(name)?;
        Some(Listing {
            name: Some(name.to_owned()),
            marketplace: marketplace.map(str::to_owned),
            enabled: switch.on,
            ..switch.file.listing(switch.span, root)
        })
    };
    switches.iter().filter_map(listing).collect()
}

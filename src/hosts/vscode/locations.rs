//! Where VS Code keeps agents and plugins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::installs::{self, Platform};
use super::{VsCode, workspace};
use crate::hosts::folder::{Depth, Folder};
use crate::hosts::locations::KnownFolders;
use crate::hosts::manifest::COPILOT_NAMESPACE;
use crate::hosts::plugin::Listing;
use crate::hosts::registry::Registry;
use crate::hosts::{Found, Locations, Manifest, Plugin, Rank, Scope};
use crate::machine::Machine;
use crate::model::Finding;

const WORKSPACE_AGENTS: &str = ".github/agents";

impl Locations for VsCode {
    fn folders(&self, machine: &Machine) -> Vec<(Scope, Folder)> {
        // It does not follow the variables that move the other hosts' folders.
        let shared = [
            (Scope::Workspace, machine.root.join(WORKSPACE_AGENTS)),
            (Scope::Workspace, machine.root.join(".claude/agents")),
            (Scope::User, machine.home.join(".copilot/agents")),
            (Scope::User, machine.home.join(".claude/agents")),
        ];
        shared.map(|(scope, path)| (scope, Folder::markdown(path, Depth::TopLevel))).into()
    }

    fn configured_folders(
        &self,
        machine: &Machine,
        findings: &mut Vec<Finding>,
    ) -> Vec<(Scope, Folder)> {
        let prompts = installs::prompt_folders(machine).into_iter();
        let mut folders: Vec<_> =
            prompts.map(|path| (Scope::User, Folder::suffixed(path))).collect();
        let listed = setting(machine, "chat.agentFilesLocations", findings);
        for Listing { root: path, .. } in listed.into_iter().filter(|entry| entry.enabled) {
            let in_workspace =
                path.starts_with(&machine.root) && !machine.home.starts_with(&machine.root);
            let scope = if in_workspace { Scope::Workspace } else { Scope::User };
            let folder = if path.ends_with(WORKSPACE_AGENTS) || path.ends_with(".claude/agents") {
                Folder::markdown(path, Depth::TopLevel)
            } else {
                Folder::suffixed(path)
            };
            folders.push((scope, folder));
        }
        folders
    }

    fn territory(&self, _machine: &Machine) -> Vec<PathBuf> {
        vec![WORKSPACE_AGENTS.into()]
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        let marks = [WORKSPACE_AGENTS, ".vscode/mcp.json"];
        marks.iter().any(|mark| folder.join(mark).exists()) || !workspace::files(folder).is_empty()
    }

    fn plugins(&self, machine: &Machine, findings: &mut Vec<Finding>) -> Vec<Listing> {
        let mut listings = Vec::new();
        for folder in installs::plugin_folders(machine) {
            if let Some(index) = Registry::read_installed(&folder.join("installed.json"), findings)
            {
                listings.extend(installed(&index, findings));
            }
        }
        listings.extend(setting(machine, "chat.pluginLocations", findings));
        listings
    }

    fn registries(&self, machine: &Machine) -> Vec<PathBuf> {
        let indexes =
            installs::plugin_folders(machine).into_iter().map(|it| it.join("installed.json"));
        indexes.chain(installs::settings_files(machine)).collect()
    }

    fn toolset_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        installs::prompt_folders(machine)
    }

    fn manifests(&self, root: &Path) -> &'static [&'static str] {
        const ORDER: &[&str] = &[
            ".plugin/plugin.json",
            ".claude-plugin/plugin.json",
            "plugin.json",
            ".github/plugin/plugin.json",
        ];
        const AT_ROOT: &[&str] = &["plugin.json"];
        let portable =
            matches!(Manifest::find(root, AT_ROOT), Ok(Some(found)) if found.is_portable());
        if portable { AT_ROOT } else { ORDER }
    }

    fn plugin_folders(&self, plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
        let (base, section) = match &plugin.manifest {
            Some(manifest) if manifest.is_portable() => {
                let section =
                    manifest.node.get("extensions").and_then(|all| all.get(COPILOT_NAMESPACE));
                (plugin.root.join(COPILOT_NAMESPACE), section)
            }
            manifest => (plugin.root.clone(), manifest.as_ref().map(|manifest| &manifest.node)),
        };
        let declared = section.and_then(|section| section.get("agents"));
        let exclusive = declared.and_then(|value| value.get("exclusive")?.as_bool()) == Some(true);
        let mut paths = if exclusive { Vec::new() } else { vec![base.join("agents")] };
        if let Some((manifest, value)) = plugin.manifest.as_ref().zip(declared) {
            paths.extend(manifest.paths(value.get("paths").unwrap_or(value), &base, findings));
        }
        paths.into_iter().map(|path| Folder::markdown(path, Depth::TopLevel)).collect()
    }

    fn loads(&self, machine: &Machine, agent: &Found) -> Option<Rank> {
        Rank::of(self, machine, agent).or_else(|| match (&agent.plugin, agent.scope) {
            (Some(plugin), _) => {
                let from_cli =
                    plugin.root.starts_with(machine.home.join(".copilot/installed-plugins"));
                (from_cli && plugin.enabled).then_some(Rank::Plugin)
            }
            // Found in no host's usual folder, so through a profile or a setting of this one.
            (None, Scope::Workspace | Scope::User) => {
                KnownFolders::of(machine).scope(&agent.path).is_none().then_some(Rank::Configured)
            }
            (None, _) => None,
        })
    }
}

fn installed(index: &Registry, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let mut listings = Vec::new();
    for entry in index.list("installed", findings) {
        let root = entry.text("pluginUri").and_then(|uri| Platform::CURRENT.path_of_uri(uri));
        let Some(root) = root else {
            findings
                .push(index.fault(&entry.span, "a plugin has no `pluginUri` that is a file: URI"));
            continue;
        };
        listings.push(Listing {
            name: entry.text("name").map(str::to_owned),
            marketplace: entry.text("marketplace").map(str::to_owned),
            ..index.listing(&entry.span, root)
        });
    }
    listings
}

/// A setting that maps paths to on or off, across every profile and then the workspace.
pub(super) fn setting(machine: &Machine, key: &str, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let mut entries = BTreeMap::new();
    let mut faults = Vec::new();
    for path in installs::settings_files(machine) {
        let Some(file) = Registry::read(&path, &mut faults) else { continue };
        for (text, value) in file.map(key, &mut faults) {
            let root = machine.expand(text.trim(), &machine.root);
            let enabled = value.as_bool() != Some(false);
            entries.insert(root.clone(), Listing { enabled, ..file.listing(&text.span, root) });
        }
    }
    // VS Code itself carries on with what it can read of broken settings.
    let soften = |fault: Finding| {
        fault
            .demoted()
            .with_remedy("repair the file: agents and plugins that it lists are not seen")
    };
    findings.extend(faults.into_iter().map(soften));
    entries.into_values().collect()
}

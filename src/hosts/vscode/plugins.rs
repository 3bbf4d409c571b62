//! VS Code's plugins: its own, those that a setting names, and those of Copilot CLI.

use std::path::Path;

use super::{installs, settings};
use crate::hosts::folder::{Depth, Folder, is_any_markdown, subfolders};
use crate::hosts::manifest::COPILOT_NAMESPACE;
use crate::hosts::plugin::Listing;
use crate::hosts::registry::Registry;
use crate::hosts::{Manifest, Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::config::NEVER_READ;

const SETTING: &str = "chat.pluginLocations";

pub fn list(machine: &Machine, settings: &Settings, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let mut listings = Vec::new();
    for folder in installs::plugin_folders(machine) {
        if let Some(index) = Registry::read_installed(&folder.join("installed.json"), findings) {
            listings.extend(installed(machine, &index, findings));
        }
    }
    let mut of_scope = |scope| settings::locations(settings, Some(scope), SETTING, findings);
    for location in [of_scope(Scope::User), of_scope(Scope::Workspace)].into_iter().flatten() {
        let setting = location.setting;
        let refusal = (setting.scope == Scope::Workspace).then(|| {
            let finding =
                setting.finding(NEVER_READ, format!("VS Code ignores `{SETTING}` in a workspace"));
            finding.with_remedy("move it to your user settings")
        });
        let listing =
            setting.file.listing(&setting.value.span, location.path(machine, &machine.root));
        listings.push(Listing { enabled: location.is_on, refusal, ..listing });
    }
    // It takes every folder there, whatever Copilot CLI has listed or switched off.
    let borrowed = machine.home.join(".copilot/installed-plugins");
    for root in subfolders(&borrowed).iter().flat_map(|marketplace| subfolders(marketplace)) {
        let registry = borrowed.clone();
        listings.push(Listing {
            root,
            registry,
            enabled: true,
            is_borrowed: true,
            ..Listing::default()
        });
    }
    if settings::flags(settings, "chat.plugins.enabled").iter().all(|it| *it == Some(false)) {
        listings.iter_mut().for_each(|listing| listing.enabled = false);
    }
    listings
}

pub fn manifests(root: &Path) -> &'static [&'static str] {
    const AT_ROOT: &[&str] = &["plugin.json"];
    let portable = matches!(Manifest::find(root, AT_ROOT), Ok(Some(found)) if found.is_portable());
    if portable {
        AT_ROOT
    } else {
        &[".plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json"]
    }
}

pub fn agent_folders(plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<Folder> {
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
    paths.into_iter().map(|path| Folder::new(path, Depth::TopLevel, is_any_markdown)).collect()
}

fn installed(machine: &Machine, index: &Registry, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let mut listings = Vec::new();
    for entry in index.list("installed", findings) {
        let root = entry.text("pluginUri").and_then(|uri| installs::path_of_uri(machine, uri));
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

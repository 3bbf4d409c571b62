//! Plugins, or parts of plugins, that their host does not load.

use std::collections::HashMap;

use crate::fleet::{Agent, Fleet};
use crate::hosts::client::{self, Wanted};
use crate::hosts::{self, Host, Manifest, Plugin, Scope};
use crate::model::Finding;
use crate::model::codes::plugin::{COMPATIBILITY, DUPLICATE_AGENT, MISSING_FILE, NOT_INSTALLED};

const PARTS: [&str; 4] = ["agents", "skills", "commands", "hooks"];
const FURTHER_PATHS: [&str; 3] = ["mcpServers", "lspServers", "outputStyles"];

pub fn check(fleet: &Fleet) -> Vec<Finding> {
    let mut findings = duplicate_agents(fleet);
    // If a registry cannot be read, it is not known which plugins are installed.
    if !fleet.snapshot.installed.unread.iter().any(Finding::is_error) {
        findings.extend(hosts::ALL.iter().flat_map(|&host| not_installed(fleet, host)));
    }
    for plugin in fleet.plugins().iter().filter(|plugin| plugin.enabled) {
        let found = match &plugin.manifest {
            Some(manifest) => {
                [missing_files(plugin, manifest), misplaced(plugin, manifest)].concat()
            }
            None => Vec::from_iter(foreign_manifest(plugin)),
        };
        findings.extend(found.into_iter().map(|finding| finding.named(&plugin.name)));
    }
    findings
}

fn not_installed(fleet: &Fleet, host: &dyn Host) -> Vec<Finding> {
    let is_installed = |wanted: &Wanted| {
        fleet.plugins().iter().filter(|it| it.host == host).any(|plugin| {
            // A manifest may give the plugin another name than its folder and the settings have.
            let is_named =
                plugin.name == wanted.name || plugin.root.iter().any(|it| *it == *wanted.name);
            is_named && (wanted.marketplace.is_none() || plugin.marketplace == wanted.marketplace)
        })
    };
    let absent = client::wanted_plugins(fleet.snapshot.workspace.setup(host))
        .into_iter()
        .filter(|it| !is_installed(it));
    let findings = absent.map(|Wanted { name, path, line, .. }| {
        let message = format!("`{name}` is enabled, but {} has not installed it", host.title());
        Finding::new(NOT_INSTALLED, message).named(name).in_file(path).on_line(line)
    });
    findings.collect()
}

fn missing_files(plugin: &Plugin, manifest: &Manifest) -> Vec<Finding> {
    let mut findings = Vec::new();
    for key in PARTS.into_iter().chain(FURTHER_PATHS).filter(|_| !manifest.is_portable()) {
        let values = manifest.parts(key);
        for item in values.flat_map(|it| it.one_or_many()) {
            let item = item.get("path").unwrap_or(item);
            let text = item.as_str().filter(|text| !text.contains(['$', '*', ':']));
            if let Some(text) = text.filter(|text| !plugin.root.join(text).exists()) {
                let message = format!("`{key}` names `{text}`, which the plugin does not have");
                let finding = Finding::new(MISSING_FILE, message).in_file(&manifest.source.path);
                findings.push(finding.on_line(manifest.source.line_at(item.span.start).0));
            }
        }
    }
    findings
}

/// Parts in places where the host does not look.
fn misplaced(plugin: &Plugin, manifest: &Manifest) -> Vec<Finding> {
    let (root, title, path) = (&plugin.root, plugin.host.title(), &manifest.source.path);
    let beside_manifest = PARTS.into_iter().filter(|part| {
        let is_found = root.join(part).exists() || manifest.node.get(part).is_some();
        !is_found && path.with_file_name(part).is_dir()
    });
    let mut messages: Vec<_> = beside_manifest
        .map(|part| {
            format!("{title} looks for `{part}` at the plugin's root, not beside its manifest")
        })
        .collect();
    let folders = plugin.host.plugin_folders(plugin, &mut Vec::new());
    if manifest.is_portable()
        && root.join("agents").is_dir()
        && !folders.iter().any(|it| it.path.exists())
    {
        messages.push(format!("{title} does not read `agents` at the root of a portable plugin"));
    }
    messages.into_iter().map(|it| Finding::new(COMPATIBILITY, it).in_file(path)).collect()
}

/// A manifest that only other hosts read.
fn foreign_manifest(plugin: &Plugin) -> Option<Finding> {
    let present = |host: &dyn Host| {
        host.manifests(&plugin.root).iter().map(|it| plugin.root.join(it)).find(|it| it.is_file())
    };
    let path = hosts::ALL.iter().find_map(|&host| present(host))?;
    let message = format!("{} does not read a manifest in this place", plugin.host.title());
    present(plugin.host).is_none().then(|| Finding::new(COMPATIBILITY, message).in_file(path))
}

fn duplicate_agents(fleet: &Fleet) -> Vec<Finding> {
    if fleet.plugins().is_empty() {
        return Vec::new();
    }
    let name = |agent: &Agent| agent.readable().and(agent.stem());
    let in_workspace = fleet.agents.iter().filter(|agent| agent.scope == Scope::Workspace);
    let own: HashMap<_, _> = in_workspace.filter_map(|it| Some((name(it)?, it))).collect();
    let findings = fleet.agents.iter().filter_map(|agent| {
        let plugin = agent.plugin.as_ref().filter(|plugin| plugin.enabled)?;
        let twin = own.get(&name(agent)?).filter(|twin| twin.path != agent.path)?;
        twin.place(plugin.host)?;
        let message = format!("the plugin `{}` has an agent of the same name", plugin.name);
        Some(Finding::new(DUPLICATE_AGENT, message).about(&twin.id).in_file(twin.path.as_ref()?))
    });
    findings.collect()
}

//! Reasonix's plugins, which may be its own, Claude Code's or Codex's.

use std::path::PathBuf;

use super::config;
use super::manifest::{self, Family, MANIFESTS};
use super::scan::{self, Kind, SKILL_FILE};
use crate::hosts::Plugin;
use crate::hosts::assets::Root;
use crate::hosts::folder::{Folder, subfolders};
use crate::hosts::plugin::Listing;
use crate::hosts::registry::Registry;
use crate::machine::{Machine, normalize};
use crate::model::Finding;
use crate::model::codes::plugin::INVALID_MANIFEST;
use crate::syntax::Node;

pub fn registry(machine: &Machine) -> PathBuf {
    config::home(machine).join("plugin-packages.json")
}

/// By name, which is their precedence.
pub fn list(machine: &Machine, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let Some(file) = Registry::read_installed(&registry(machine), findings) else {
        return Vec::new();
    };
    let records = file.list("plugins", findings);
    if let Some(fault) = records.iter().find_map(|record| wrong_type(&file, record)) {
        findings.push(fault);
        return Vec::new();
    }
    let mut listings = Vec::new();
    for record in records {
        let (Some(name), Some(root)) = (record.text("name"), record.text("root")) else {
            findings.push(file.fault(&record.span, "a plugin lacks its `name` or its `root`"));
            continue;
        };
        let root = normalize(&file.folder().join(root));
        let is_bare = root.is_dir() && MANIFESTS.iter().all(|name| !root.join(name).exists());
        let refusal = is_bare.then(|| {
            Finding::new(INVALID_MANIFEST, "Reasonix loads no plugin without a manifest")
                .in_file(&root)
        });
        listings.push(Listing {
            name: Some(name.to_owned()),
            version: record.text("version").map(str::to_owned),
            enabled: record.get("enabled").and_then(Node::as_bool) == Some(true),
            refusal,
            ..file.listing(&record.span, root)
        });
    }
    listings.sort_by(|a, b| a.name.cmp(&b.name));
    listings
}

/// One such value costs the registry all of its plugins.
fn wrong_type(file: &Registry, record: &Node) -> Option<Finding> {
    record.as_map()?.iter().filter(|(_, value)| !value.is_null()).find_map(|(key, value)| {
        let (expected, fits) = match &**key {
            "enabled" => ("`true` or `false`", value.as_bool().is_some()),
            "name" | "root" | "source" | "version" | "description" | "manifestKind" => {
                ("a string", value.as_str().is_some())
            }
            _ => return None,
        };
        let message = format!("Reasonix loads no plugin at all, since `{key}` is not {expected}");
        (!fits).then(|| file.fault(&value.span, message))
    })
}

/// The places that the plugin's manifest names under `key`.
pub fn declared(plugin: &Plugin, key: &str, findings: &mut Vec<Finding>) -> Option<Vec<PathBuf>> {
    manifest::declared(plugin.manifest.as_ref()?, &plugin.root, key, findings)
}

/// Its skills, and then its agents.
pub fn folders(plugin: &Plugin, most_depth: usize, findings: &mut Vec<Finding>) -> Vec<Folder> {
    let skills = skill_roots(plugin, findings).into_iter().map(|path| (path, Kind::Skills));
    let agents = agent_roots(plugin, findings).into_iter().map(|path| (path, Kind::Agents));
    skills.chain(agents).map(|(path, kind)| scan::folder(path, kind, most_depth)).collect()
}

fn skill_roots(plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<PathBuf> {
    declared(plugin, "skills", findings).unwrap_or_else(|| {
        let is_claudes = plugin.manifest.as_ref().map(Family::of) == Some(Family::Claude);
        let has_skill =
            |root: &PathBuf| subfolders(root).iter().any(|it| it.join(SKILL_FILE).is_file());
        let usual = [".claude/skills", "skills"].map(|name| plugin.root.join(name));
        usual.into_iter().filter(|root| is_claudes && has_skill(root)).collect()
    })
}

/// No I/O. With a broken manifest it is the default folder, so that its agents are still reported.
pub fn agent_roots(plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<PathBuf> {
    match plugin.manifest.as_ref().map(Family::of) {
        Some(Family::Strict) => declared(plugin, "agents", findings).unwrap_or_default(),
        Some(Family::Claude) | None => vec![plugin.root.join("agents")],
        Some(Family::Loose | Family::Codex) => Vec::new(),
    }
}

/// Whether it is a plugin's folder of agents.
pub fn holds_agents(root: &Root) -> bool {
    root.plugin.as_ref().is_some_and(|it| agent_roots(it, &mut Vec::new()).contains(&root.path))
}

//! Reasonix's plugins, which may be its own, Claude Code's or Codex's.

use std::path::PathBuf;

use super::scan::{self, Kind, SKILL_FILE};
use super::{Reasonix, config};
use crate::hosts::document::{self, Tolerance};
use crate::hosts::folder::{Folder, subfolders};
use crate::hosts::plugin::Listing;
use crate::hosts::registry::Registry;
use crate::hosts::{Manifest, Plugin};
use crate::machine::{Machine, normalize};
use crate::model::codes::plugin::INVALID_MANIFEST;
use crate::model::{Finding, Word};
use crate::syntax::Node;

/// The first that exists counts.
pub const MANIFESTS: [&str; 3] =
    ["reasonix-plugin.json", ".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
/// All that a manifest with `apiVersion` may have at its top.
const STRICT_KEYS: &str = "apiVersion commands contributes description homepage hooks mcpServers name provides \
    repository requires runtime skills version";
/// It decodes any file, and then wants plain JSON.
pub const TOLERANCE: Tolerance = Tolerance { utf16: true, ..Tolerance::BOM };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// With `apiVersion`, so that only what the manifest names counts.
    Strict,
    /// Its own, without `apiVersion`.
    Loose,
    Codex,
    Claude,
}

impl Family {
    pub fn of(manifest: &Manifest) -> Self {
        match MANIFESTS.iter().position(|name| manifest.source.path.ends_with(name)) {
            Some(0) if manifest.node.get("apiVersion").is_some() => Self::Strict,
            Some(0) => Self::Loose,
            Some(1) => Self::Codex,
            _ => Self::Claude,
        }
    }
}

pub fn registry(machine: &Machine) -> PathBuf {
    config::home(machine).join("plugin-packages.json")
}

/// By name, which is their precedence.
pub fn list(machine: &Machine, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let Some(file) = Registry::read_installed(&registry(machine), findings) else {
        return Vec::new();
    };
    let mut listings = Vec::new();
    for record in file.list("plugins", findings) {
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

pub fn refusal(manifest: &Manifest) -> Option<Finding> {
    if let Some(key) = unknown_key(manifest) {
        let message =
            format!("Reasonix loads no plugin whose manifest has the unknown key `{key}`");
        let finding = Finding::new(INVALID_MANIFEST, message)
            .with_remedy("delete that key, or update the plugin");
        return Some(document::place(finding, &manifest.source, &key.span));
    }
    if manifest.node.text("name").is_some_and(scan::is_name) {
        return manifest.refusal(&Reasonix, TOLERANCE);
    }
    let finding = Finding::new(INVALID_MANIFEST, "Reasonix loads no plugin without a valid `name`");
    Some(document::place(finding, &manifest.source, &manifest.node.span))
}

fn unknown_key(manifest: &Manifest) -> Option<&Word> {
    let fields = manifest.node.as_map().filter(|_| Family::of(manifest) == Family::Strict)?;
    let is_known =
        |key: &Word| STRICT_KEYS.split_whitespace().any(|it| it.eq_ignore_ascii_case(key));
    fields.iter().map(|(key, _)| key).find(|key| !is_known(key))
}

/// What the manifest has under `key`, at its top or under `contributes`.
pub fn part<'a>(manifest: &'a Manifest, key: &str) -> Option<&'a Node> {
    let contributed =
        manifest.node.get("contributes").filter(|_| Family::of(manifest) == Family::Strict);
    contributed.and_then(|it| it.get(key)).or(manifest.node.get(key)).filter(|it| !it.is_null())
}

/// The places that the manifest names under `key`. Each is a path, or an object with one.
pub fn declared(plugin: &Plugin, key: &str, findings: &mut Vec<Finding>) -> Option<Vec<PathBuf>> {
    let manifest = plugin.manifest.as_ref()?;
    let value = part(manifest, key)?;
    let items = value.as_list().unwrap_or(std::slice::from_ref(value)).iter();
    let mut paths: Vec<_> = items
        .flat_map(|it| manifest.paths(it.get("path").unwrap_or(it), &plugin.root, findings))
        .collect();
    paths.sort();
    Some(paths)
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

/// No I/O. A broken manifest leaves the usual folder, so that its agents can be told of it.
pub fn agent_roots(plugin: &Plugin, findings: &mut Vec<Finding>) -> Vec<PathBuf> {
    match plugin.manifest.as_ref().map(Family::of) {
        Some(Family::Strict) => declared(plugin, "agents", findings).unwrap_or_default(),
        Some(Family::Claude) | None => vec![plugin.root.join("agents")],
        Some(Family::Loose | Family::Codex) => Vec::new(),
    }
}

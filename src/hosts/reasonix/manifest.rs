//! The manifests of Reasonix's plugins, and which of them it refuses.

use std::path::{Path, PathBuf};

use super::{Reasonix, scan};
use crate::hosts::Manifest;
use crate::hosts::document::{self, Tolerance};
use crate::hosts::manifest::CONTRIBUTES;
use crate::model::codes::plugin::INVALID_MANIFEST;
use crate::model::{Finding, Span, Word};
use crate::syntax::Node;

/// The first that exists counts.
pub const MANIFESTS: [&str; 3] =
    ["reasonix-plugin.json", ".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
/// It decodes any file, and then wants plain JSON.
pub const TOLERANCE: Tolerance = Tolerance { utf16: true, ..Tolerance::BOM };

const API_VERSION: &str = "reasonix.io/plugin/v2";
/// All that a manifest with `apiVersion` may have at its top, and under `contributes`.
const TOP_KEYS: &str = "apiVersion commands contributes description homepage hooks mcpServers \
    name provides repository requires runtime skills version";
const CONTRIBUTED_KEYS: &str = "agents commands hooks mcpServers prompts skills themes";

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
            Some(0) if api_version(manifest).is_some() => Self::Strict,
            Some(0) => Self::Loose,
            Some(1) => Self::Codex,
            _ => Self::Claude,
        }
    }

    /// Whether hooks and servers may stand in the manifest itself.
    pub fn is_native(self) -> bool {
        matches!(self, Self::Strict | Self::Loose)
    }
}

/// What the manifest has under `key`, at its top or under `contributes`.
pub fn part<'a>(manifest: &'a Manifest, key: &str) -> Option<&'a Node> {
    let contributed = contributes(manifest).and_then(|it| it.get(key));
    contributed.or(manifest.node.get(key)).filter(|it| !it.is_null())
}

/// The places under `root` that `key` names. Each is a path, or an object with one.
pub fn declared(
    manifest: &Manifest,
    root: &Path,
    key: &str,
    findings: &mut Vec<Finding>,
) -> Option<Vec<PathBuf>> {
    let value = part(manifest, key)?;
    let items = value.one_or_many().iter();
    let mut paths: Vec<_> =
        items.flat_map(|it| manifest.paths(it.get("path").unwrap_or(it), root, findings)).collect();
    paths.sort();
    Some(paths)
}

/// Why nothing of the plugin at `root` loads.
pub fn refusal(manifest: &Manifest, root: &Path) -> Option<Finding> {
    let refuse = |span: &Span, cause: String, remedy: &str| {
        let message = format!("Reasonix does not load the plugin, since {cause}");
        let finding = Finding::new(INVALID_MANIFEST, message)
            .with_remedy(format!("{remedy}, or update the plugin"));
        Some(document::place(finding, &manifest.source, span))
    };
    let is_strict = Family::of(manifest) == Family::Strict;
    if let Some(version) = api_version(manifest).filter(|_| is_strict)
        && version.as_str().map(str::trim) != Some(API_VERSION)
    {
        let cause = format!("`apiVersion` is not `{API_VERSION}`");
        return refuse(&version.span, cause, "correct that value");
    }
    if let Some(key) = unknown_key(manifest).filter(|_| is_strict) {
        let cause = format!("its manifest has the unknown key `{key}`");
        return refuse(&key.span, cause, "delete that key");
    }
    if let Some((value, cause)) = wrong_type(manifest) {
        return refuse(&value.span, cause, "correct that value");
    }
    if !manifest.node.text("name").is_some_and(scan::is_name) {
        return refuse(&manifest.node.span, "it has no valid `name`".into(), "give it one");
    }
    let mut bad_paths = Vec::new();
    for key in ["skills", "commands"].into_iter().chain(is_strict.then_some("agents")) {
        declared(manifest, root, key, &mut bad_paths);
    }
    bad_paths.into_iter().next().or_else(|| manifest.refusal(&Reasonix, TOLERANCE))
}

fn api_version(manifest: &Manifest) -> Option<&Node> {
    manifest.node.get("apiVersion").filter(|it| !it.is_null() && it.as_str() != Some(""))
}

fn contributes(manifest: &Manifest) -> Option<&Node> {
    manifest.node.get(CONTRIBUTES).filter(|_| Family::of(manifest) == Family::Strict)
}

fn unknown_key(manifest: &Manifest) -> Option<&Word> {
    let sections = [(Some(&manifest.node), TOP_KEYS), (contributes(manifest), CONTRIBUTED_KEYS)];
    sections.into_iter().find_map(|(section, known)| {
        let mut keys = section?.as_map()?.iter().map(|(key, _)| key);
        keys.find(|key| !known.split_whitespace().any(|it| it.eq_ignore_ascii_case(key)))
    })
}

fn wrong_type(manifest: &Manifest) -> Option<(&Node, String)> {
    for key in ["version", "description", "homepage", "repository"] {
        let value = manifest.node.get(key).filter(|it| !it.is_null() && it.as_str().is_none());
        if let Some(value) = value {
            return Some((value, format!("`{key}` is {}, not a string", value.kind())));
        }
    }
    if !Family::of(manifest).is_native() {
        return None;
    }
    let inline = ["hooks", "mcpServers"].map(|key| (key, part(manifest, key)));
    inline.into_iter().chain([(CONTRIBUTES, contributes(manifest))]).find_map(|(key, value)| {
        let value = value.filter(|it| !it.is_null() && it.as_map().is_none())?;
        Some((value, format!("`{key}` is {}, not a map", value.kind())))
    })
}

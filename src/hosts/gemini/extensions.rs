//! Gemini CLI's extensions. Each folder under `extensions` is one.

use std::path::{Path, PathBuf};

use super::Gemini;
use super::dirs::user_dir;
use super::settings::strict_json;
use crate::hosts::Manifest;
use crate::hosts::access::fits;
use crate::hosts::document::{self, Tolerance};
use crate::hosts::folder::subfolders;
use crate::hosts::plugin::Listing;
use crate::hosts::registry::Registry;
use crate::hosts::servers::texts;
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::plugin::INVALID_MANIFEST;
use crate::syntax::Node;

pub const MANIFEST: &str = "gemini-extension.json";

pub fn list(machine: &Machine, findings: &mut Vec<Finding>) -> Vec<Listing> {
    let (registry, mut listings) = (switch_file(machine), Vec::new());
    let folders = subfolders(&user_dir(machine).join("extensions"));
    let switches = if folders.is_empty() { None } else { strict_json(&registry) };
    for folder in folders {
        let linked = link_target(&folder, findings);
        if linked.is_none() && !folder.join(MANIFEST).exists() {
            continue;
        }
        let root = linked.unwrap_or(folder);
        let manifest = document::read(&root.join(MANIFEST)).ok().flatten();
        let switch = manifest.and_then(|(_, it)| switches.as_ref()?.node.get(it.text("name")?));
        let enabled = is_enabled(switch, &machine.root);
        let is_bare = root.is_dir() && !root.join(MANIFEST).exists();
        let refusal = is_bare.then(|| {
            let message =
                format!("the linked folder has no `{MANIFEST}`, so Gemini CLI does not load it");
            Finding::new(INVALID_MANIFEST, message).in_file(&root)
        });
        listings.push(Listing {
            refusal,
            root,
            enabled,
            registry: registry.clone(),
            line: 1,
            ..Listing::default()
        });
    }
    listings
}

pub fn switch_file(machine: &Machine) -> PathBuf {
    user_dir(machine).join("extensions").join("extension-enablement.json")
}

pub fn refusal(manifest: &Manifest) -> Option<Finding> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let cause = if !manifest.node.text("name").is_some_and(is_name) {
        "its `name` is not made of letters, digits and `-`"
    } else if manifest.node.get("version").and_then(Node::word).is_none_or(|it| it.is_empty()) {
        "it has no `version`"
    } else {
        return manifest.refusal(&Gemini, Tolerance::NONE);
    };
    Some(manifest.ignored_by(&Gemini, &(0..0), cause).with_remedy("correct the manifest"))
}

/// A linked extension's files stay where they are.
fn link_target(folder: &Path, findings: &mut Vec<Finding>) -> Option<PathBuf> {
    let install = Registry::read(&folder.join(".gemini-extension-install.json"), findings)?;
    if install.node.text("type") != Some("link") {
        return None;
    }
    install.node.text("source").map(PathBuf::from)
}

/// The last of its `overrides` that fits the workspace decides. One with `!` switches it off.
fn is_enabled(switch: Option<&Node>, workspace: &Path) -> bool {
    let path = format!("/{}/", workspace.to_string_lossy().replace('\\', "/").trim_matches('/'));
    let rules = texts(switch.and_then(|it| it.get("overrides")));
    rules
        .filter(|rule| fits(rule.trim_start_matches('!'), &path))
        .last()
        .is_none_or(|rule| !rule.starts_with('!'))
}

//! A marketplace's `marketplace.json`, which says where in its folder each plugin is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::manifest;
use super::registry::Registry;
use crate::machine::normalize;
use crate::model::Finding;
use crate::syntax::Node;

pub struct Marketplace {
    folder: PathBuf,
    file: Registry,
    entries: HashMap<String, Node>,
}

impl Marketplace {
    /// Reads the first of `candidates` that `folder` has.
    pub fn read(folder: PathBuf, candidates: &[&str], findings: &mut Vec<Finding>) -> Option<Self> {
        let path = candidates.iter().map(|name| folder.join(name)).find(|path| path.exists())?;
        let file = Registry::read(&path, findings)?;
        let named = |entry: &Node| Some((entry.text("name")?.to_owned(), entry.clone()));
        let entries = file.list("plugins", findings).iter().filter_map(named).collect();
        Some(Self { folder, file, entries })
    }

    /// The folder of a plugin, unless it is fetched from elsewhere.
    pub fn root_of(&self, plugin: &str) -> Option<PathBuf> {
        let source = self.entries.get(plugin)?.text("source")?;
        let prefix = self.file.node.get("metadata").and_then(|data| data.text("pluginRoot"));
        // Hosts differ on whether `pluginRoot` applies to a source that starts with `./`.
        let prefixed = prefix.map(|prefix| self.folder.join(prefix).join(source));
        let root =
            prefixed.filter(|root| root.is_dir()).unwrap_or_else(|| self.folder.join(source));
        Some(normalize(&root))
    }

    /// The agents that the entry of a plugin declares, under the plugin's `root`.
    pub fn agents_of(
        &self,
        plugin: &str,
        root: &Path,
        findings: &mut Vec<Finding>,
    ) -> Vec<PathBuf> {
        let declared = self.entries.get(plugin).and_then(|entry| entry.get("agents"));
        declared.map_or_else(Vec::new, |value| {
            manifest::paths_in(&self.file.source, value, root, findings)
        })
    }
}

/// The path of a marketplace that is a folder on this machine, from its entry in a host's file.
pub fn local_folder(entry: &Node) -> Option<&str> {
    entry.get("source").filter(|source| source.text("source") == Some("directory"))?.text("path")
}

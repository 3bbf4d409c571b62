//! A plugin's `plugin.json`.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::document::{self, Document};
use crate::machine::normalize;
use crate::model::{Finding, Source, codes};
use crate::syntax::{Node, Value};

/// The folder, and the key under `extensions`, for what a portable plugin gives to Copilot alone.
pub const COPILOT_NAMESPACE: &str = "com.github.copilot";

/// The key under which some manifests name their parts, instead of at the top.
pub(super) const CONTRIBUTES: &str = "contributes";

pub struct Manifest(pub Document);

impl Deref for Manifest {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.0
    }
}

impl Manifest {
    /// The first of `candidates` that the plugin at `root` has.
    pub(super) fn find(root: &Path, candidates: &[&str]) -> Result<Option<Self>, Finding> {
        let first = candidates.iter().find_map(|name| Self::read(&root.join(name)).transpose());
        first.transpose()
    }

    fn read(path: &Path) -> Result<Option<Self>, Finding> {
        Ok(Document::read_map(path, codes::plugin::INVALID_MANIFEST)?.map(Self))
    }

    /// Whether it follows the schema that hosts share, which has default folders of its own.
    pub fn is_portable(&self) -> bool {
        self.node.text("$schema").is_some_and(|url| url.contains("agent-plugins.org/"))
    }

    /// What it has under `key`, at its top and among its contributions.
    pub fn parts(&self, key: &str) -> impl Iterator<Item = &Node> {
        let contributed = self.node.get(CONTRIBUTES).and_then(|it| it.get(key));
        self.node.get(key).into_iter().chain(contributed)
    }

    /// The places that `value`, a path or a list of paths in this file, names under `base`.
    pub(super) fn paths(
        &self,
        value: &Node,
        base: &Path,
        findings: &mut Vec<Finding>,
    ) -> Vec<PathBuf> {
        paths_in(&self.source, value, base, findings)
    }
}

/// Paths that lead out of `base` are refused: a plugin must not pass off other files as its own.
pub(super) fn paths_in(
    source: &Source,
    value: &Node,
    base: &Path,
    findings: &mut Vec<Finding>,
) -> Vec<PathBuf> {
    let resolve = |item: &Node| {
        let text =
            item.as_str().ok_or_else(|| format!("{} stands in place of a path", item.kind()))?;
        let path = normalize(&base.join(text));
        if path.starts_with(base) {
            Ok(path)
        } else {
            Err(format!("`{text}` is outside the plugin"))
        }
    };
    let items = match &value.value {
        Value::Null => &[],
        Value::List(items) => items.as_slice(),
        _ => std::slice::from_ref(value),
    };
    let mut paths = Vec::new();
    for item in items {
        match resolve(item) {
            Ok(path) => paths.push(path),
            Err(message) => {
                let finding = Finding::new(codes::plugin::INVALID_MANIFEST, message);
                findings.push(document::place(finding, source, &item.span));
            }
        }
    }
    paths
}

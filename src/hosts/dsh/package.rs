//! Packages, and the files to which Node.js resolves their names.

use std::path::{Path, PathBuf};

use super::file::{self, File, Part};
use crate::machine::normalize;
use crate::model::Finding;
use crate::syntax::{Node, Value};

/// The conditions of `exports` that hold when Node.js imports a module.
const CONDITIONS: [&str; 5] = ["node", "node-addons", "import", "module-sync", "default"];

pub struct Package {
    pub folder: PathBuf,
    pub manifest: Option<File>,
}

/// Why a package has no module for a name.
pub enum ResolveError {
    NotExported,
    /// The path in the package.
    File(String),
}

/// The folder of a package, as a module in the folder `from` finds it.
pub fn find(from: &Path, name: &str) -> Option<PathBuf> {
    candidates(from, name).find(|it| it.is_dir())
}

pub(super) fn candidates(from: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    from.ancestors().map(move |it| it.join("node_modules").join(name))
}

/// `@scope/name/part` as the package `@scope/name` and the path `./part` in it.
pub fn split(name: &str) -> (&str, String) {
    let slashes_in_package = usize::from(name.starts_with('@'));
    let end = name.match_indices('/').nth(slashes_in_package).map_or(name.len(), |(at, _)| at);
    (&name[..end], format!(".{}", &name[end..]))
}

impl Package {
    pub fn read(folder: PathBuf) -> Result<Self, Finding> {
        Ok(Self { manifest: file::manifest(&folder.join("package.json"))?, folder })
    }

    pub fn get(&self, key: &str) -> Option<Part<'_>> {
        self.manifest.as_ref()?.root().get(key)
    }

    /// The file for `path`, which is `.` for the package itself.
    pub fn module(&self, path: &str) -> Result<PathBuf, ResolveError> {
        let candidates = match self.get("exports") {
            Some(exports) => vec![exported(exports.node, path).ok_or(ResolveError::NotExported)?],
            None if path == "." => {
                let main = self.get("main").and_then(|it| it.node.as_str()).unwrap_or("index.js");
                vec![
                    main.into(),
                    format!("{main}.js"),
                    format!("{main}/index.js"),
                    "index.js".into(),
                ]
            }
            None => vec![path.to_owned()],
        };
        let found = candidates.iter().map(|it| self.file(it)).find(|it| it.is_file());
        found.ok_or_else(|| ResolveError::File(candidates[0].clone()))
    }

    /// A path that the manifest names. A leading slash does not lead out of the package.
    pub fn file(&self, path: &str) -> PathBuf {
        normalize(&self.folder.join(path.trim_start_matches('/')))
    }
}

fn exported(exports: &Node, path: &str) -> Option<String> {
    let entries = exports.as_map().unwrap_or_default();
    if !entries.iter().any(|(key, _)| key.starts_with('.')) {
        return target(exports).filter(|_| path == ".").map(str::to_owned);
    }
    if let Some(exact) = exports.get(path) {
        return target(exact).map(str::to_owned);
    }
    let matches = entries.iter().filter_map(|(key, node)| {
        let (before, after) = key.split_once('*')?;
        let middle = path.strip_prefix(before)?.strip_suffix(after)?;
        Some(((before.len(), key.len()), middle, node))
    });
    let (_, middle, node) = matches.max_by_key(|(precision, ..)| *precision)?;
    Some(target(node)?.replace('*', middle))
}

fn target(node: &Node) -> Option<&str> {
    match &node.value {
        Value::String(path) => Some(path),
        Value::List(choices) => choices.iter().find_map(target),
        Value::Map(choices) => {
            let mut held = choices.iter().filter(|(key, _)| CONDITIONS.contains(&&**key));
            held.find_map(|(_, choice)| target(choice))
        }
        _ => None,
    }
}

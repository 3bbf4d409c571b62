//! `.code-workspace` files, which add folders and settings to a window.

use std::path::{Path, PathBuf};

use super::installs;
use crate::hosts::document;
use crate::hosts::folder::with_extension;
use crate::machine::{Machine, normalize};
use crate::syntax::Node;

pub fn files(folder: &Path) -> Vec<PathBuf> {
    with_extension(folder, "code-workspace")
}

/// The `.code-workspace` files with which the workspace may have been opened.
pub fn opened(machine: &Machine) -> Vec<PathBuf> {
    machine.workspace_file.clone().map_or_else(|| files(&machine.root), |file| vec![file])
}

/// The folders of the window, of which there is at least one: the workspace itself, and those that its
/// `.code-workspace` files list.
pub fn roots(machine: &Machine) -> Vec<PathBuf> {
    named_roots(machine).into_iter().map(|(_, path)| path).collect()
}

/// The same, each with the name that the window shows.
pub fn named_roots(machine: &Machine) -> Vec<(String, PathBuf)> {
    let named = |name: Option<&str>, path: PathBuf| {
        let own = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (name.map_or_else(own, str::to_owned), path)
    };
    let own = named(None, machine.root.clone());
    let mut roots = Vec::from_iter(machine.workspace_file.is_none().then(|| own.clone()));
    for (_, file) in opened(machine).iter().filter_map(|path| document::read(path).ok()?) {
        for folder in file.get("folders").and_then(Node::as_list).unwrap_or_default() {
            let path = folder.text("path").map(|path| normalize(&machine.root.join(path)));
            let Some(path) = path.or_else(|| installs::path_of_uri(machine, folder.text("uri")?))
            else {
                continue;
            };
            let root = named(folder.text("name"), path);
            match roots.iter_mut().find(|(_, path)| *path == root.1) {
                Some(same) => *same = root,
                None => roots.push(root),
            }
        }
    }
    if roots.is_empty() { vec![own] } else { roots }
}

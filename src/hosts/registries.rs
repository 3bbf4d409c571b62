//! Where the hosts would note a newly installed plugin.

use std::path::PathBuf;

use super::{ALL, vscode};
use crate::machine::Machine;

/// What Claude Code and Copilot CLI call such files in their own folders.
const NAMES: [&str; 4] =
    ["installed_plugins.json", "known_marketplaces.json", "config.json", "settings.json"];

/// The files need not exist.
pub fn all(machine: &Machine) -> Vec<PathBuf> {
    let homes = ALL.iter().flat_map(|host| host.territory(machine)).filter(|it| it.is_absolute());
    let files = homes.flat_map(|home| NAMES.map(|name| home.join(name)));
    files.chain(vscode::registries::all(machine)).collect()
}

//! The files in which VS Code lists plugins.

use std::path::PathBuf;

use super::installs;
use crate::machine::Machine;

pub fn all(machine: &Machine) -> Vec<PathBuf> {
    let indexes = installs::plugin_folders(machine).into_iter().map(|it| it.join("installed.json"));
    indexes.chain(installs::settings_files(machine)).collect()
}

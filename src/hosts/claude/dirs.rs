//! Claude Code's own folders.

use std::path::PathBuf;

use crate::hosts::folder_in;
use crate::machine::Machine;

pub fn config_dir(machine: &Machine) -> PathBuf {
    folder_in(machine, "CLAUDE_CONFIG_DIR").unwrap_or_else(|| machine.home.join(".claude"))
}

pub(super) fn plugins_dir(machine: &Machine) -> PathBuf {
    folder_in(machine, "CLAUDE_CODE_PLUGIN_CACHE_DIR")
        .unwrap_or_else(|| config_dir(machine).join("plugins"))
}

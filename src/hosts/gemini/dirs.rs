//! Gemini CLI's own folders.

use std::path::PathBuf;

use crate::hosts::folder_in;
use crate::machine::Machine;

/// What it takes for the user's home folder.
pub fn home(machine: &Machine) -> PathBuf {
    folder_in(machine, "GEMINI_CLI_HOME").unwrap_or_else(|| machine.home.clone())
}

pub fn user_dir(machine: &Machine) -> PathBuf {
    home(machine).join(".gemini")
}

/// It looks in the folder that it starts in, and in none above. The home folder is no project.
pub fn project_dir(machine: &Machine) -> Option<PathBuf> {
    (machine.root != home(machine)).then(|| machine.root.join(".gemini"))
}

pub fn is_in_use(machine: &Machine) -> bool {
    user_dir(machine).is_dir() || project_dir(machine).is_some_and(|folder| folder.is_dir())
}

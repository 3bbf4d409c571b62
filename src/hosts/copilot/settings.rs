//! Copilot CLI's settings, and the folders that its user trusts.

use std::path::{Path, PathBuf};

use super::Copilot;
use super::locations::home;
use crate::hosts::document::{self, Tolerance};
use crate::hosts::servers::texts;
use crate::hosts::{Scope, Settings};
use crate::machine::Machine;

/// Weakest first. Those of a repository are at its top.
pub fn files(machine: &Machine) -> Vec<(Scope, PathBuf)> {
    vec![
        (Scope::User, home(machine).join("settings.json")),
        (Scope::Workspace, machine.project_root().join(".github/copilot/settings.json")),
        (Scope::Workspace, machine.project_root().join(".github/copilot/settings.local.json")),
    ]
}

pub fn read(machine: &Machine) -> Settings {
    let mut settings = Settings::default();
    for (scope, path) in files(machine) {
        if scope == Scope::User {
            settings.read(&Copilot, scope, &path, Tolerance::JSONC);
        } else if !machine.is_unattended || trust(machine, machine.project_root()) == Some(true) {
            settings.read(&Copilot, scope, &path, Tolerance::NONE);
        }
    }
    settings
}

/// Whether the user has trusted `folder`. `None` if the config has no list of trusted folders.
pub fn trust(machine: &Machine, folder: &Path) -> Option<bool> {
    let home = home(machine);
    let (_, config) = document::read(&home.join("config.json")).ok()??;
    let mut trusted = texts(Some(config.get("trustedFolders").or(config.get("trusted_folders"))?));
    Some(trusted.any(|own| folder.starts_with(machine.expand(&own, &home))))
}

//! VS Code's settings. It carries on with what it can read of a broken file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{VsCode, installs, workspace};
use crate::hosts::document::{Document, Tolerance};
use crate::hosts::registry::Registry;
use crate::hosts::{Scope, Setting, Settings};
use crate::machine::Machine;
use crate::model::Finding;

/// Any profile may be the active one. Unless the user says which, the workspace may be opened as a
/// folder or by a `.code-workspace` file in it. So all of them count.
pub fn read(machine: &Machine) -> Settings {
    let mut settings = Settings::default();
    for path in installs::user_settings(machine) {
        add(&mut settings, Scope::User, &path, None);
    }
    if machine.workspace_file.is_none() {
        add(&mut settings, Scope::Workspace, &machine.root.join(".vscode/settings.json"), None);
    }
    for path in workspace::opened(machine) {
        add(&mut settings, Scope::Workspace, &path, Some("settings"));
    }
    settings
}

fn add(settings: &mut Settings, scope: Scope, path: &Path, section: Option<&str>) {
    let mut faults = Vec::new();
    let file = Registry::read(path, &mut faults)
        .or_else(|| faults.first().and_then(|_| Document::salvage(path)).map(Registry));
    settings.unread.extend(faults.into_iter().map(soften));
    let file = match section {
        Some(key) => file.and_then(|file| file.section(key)).map(Registry),
        None => file,
    };
    if let Some(file) = file {
        let refusal = file.refusal(&VsCode, Tolerance::JSONC);
        settings.add(scope, file, refusal);
    }
}

fn soften(fault: Finding) -> Finding {
    fault.demoted().with_remedy("repair the file: agents and plugins that it lists may not be seen")
}

/// One entry of a setting that maps paths to on or off.
pub struct Location<'a> {
    pub text: &'a str,
    pub is_on: bool,
    pub setting: Setting<'a>,
}

impl Location<'_> {
    pub fn path(&self, machine: &Machine, base: &Path) -> PathBuf {
        installs::local_path(machine, self.text).unwrap_or_else(|| machine.expand(self.text, base))
    }
}

/// The entries of `files`, of which a stronger overrides a weaker.
pub fn locations<'a>(
    files: impl Iterator<Item = (Scope, &'a Registry)>,
    key: &str,
    findings: &mut Vec<Finding>,
) -> Vec<Location<'a>> {
    let (mut entries, mut faults) = (BTreeMap::new(), Vec::new());
    for (scope, file) in files {
        for (text, value) in file.map(key, &mut faults) {
            let is_on = value.as_bool() != Some(false) && value.as_str() != Some("false");
            let location =
                Location { text: text.trim(), is_on, setting: Setting { value, scope, file } };
            entries.insert(location.text, location);
        }
    }
    findings.extend(faults.into_iter().map(soften));
    entries.into_values().collect()
}

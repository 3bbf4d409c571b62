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
/// folder or by a `.code-workspace` file in it. Each combination is an alternative.
pub fn read(machine: &Machine) -> Settings {
    let mut settings = Settings::default();
    let (profiles, mut servers) =
        (installs::profile_settings(machine), installs::server_settings(machine));
    servers.retain(|path| path.exists());
    for path in profiles.iter().chain(&servers) {
        add(&mut settings, Scope::User, path, None);
    }
    let mut windows = Vec::new();
    if machine.workspace_file.is_none() {
        windows.push(machine.root.join(".vscode/settings.json"));
        add(&mut settings, Scope::Workspace, &windows[0], None);
    }
    for path in workspace::opened(machine) {
        add(&mut settings, Scope::Workspace, &path, Some("settings"));
        windows.push(path);
    }
    settings.set_alternatives(combinations(&[profiles, servers, windows]));
    settings
}

/// Every way to take one path from each list that has any.
fn combinations(lists: &[Vec<PathBuf>]) -> Vec<Vec<PathBuf>> {
    let mut all = vec![Vec::new()];
    for list in lists.iter().filter(|list| !list.is_empty()) {
        let longer = |start: &Vec<PathBuf>| -> Vec<_> {
            list.iter().map(|path| [start, std::slice::from_ref(path)].concat()).collect()
        };
        all = all.iter().flat_map(longer).collect();
    }
    all
}

/// What `key` is set to in each alternative.
pub fn flags(settings: &Settings, key: &str) -> Vec<Option<bool>> {
    settings.possible(&[key]).into_iter().map(|it| it?.value.as_bool()).collect()
}

fn add(settings: &mut Settings, scope: Scope, path: &Path, section: Option<&str>) {
    let mut faults = Vec::new();
    let mut file = Registry::read(path, &mut faults);
    if !faults.is_empty() {
        file = Document::salvage(path).map(Registry);
    }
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
#[derive(Clone, Copy)]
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

/// The entries under `key`, in files of one `scope` or of all. One is off only if every alternative says so.
pub fn locations<'a>(
    settings: &'a Settings,
    scope: Option<Scope>,
    key: &str,
    findings: &mut Vec<Finding>,
) -> Vec<Location<'a>> {
    let is_in_scope = |(own, _): &(Scope, &Registry)| scope.is_none_or(|scope| scope == *own);
    let mut faults = Vec::new();
    for (_, file) in settings.files().filter(is_in_scope) {
        file.map(key, &mut faults);
    }
    findings.extend(faults.into_iter().map(soften));
    let of_stack = |stack: Vec<_>| entries(stack.into_iter().filter(is_in_scope), key);
    let stacks: Vec<_> = settings.stacks().into_iter().map(of_stack).collect();
    let is_off = |text| stacks.iter().all(|it| it.get(text).is_some_and(|entry| !entry.is_on));
    let counted = stacks.iter().flatten().filter(|(text, it)| it.is_on || is_off(**text));
    counted.collect::<BTreeMap<_, _>>().into_values().copied().collect()
}

/// A stronger file overrides a weaker, entry by entry.
fn entries<'a>(
    files: impl Iterator<Item = (Scope, &'a Registry)>,
    key: &str,
) -> BTreeMap<&'a str, Location<'a>> {
    let mut entries = BTreeMap::new();
    for (scope, file) in files {
        for (text, value) in file.map(key, &mut Vec::new()) {
            let is_on = value.as_bool() != Some(false) && value.as_str() != Some("false");
            let (text, setting) = (text.trim(), Setting { value, scope, file });
            entries.insert(text, Location { text, is_on, setting });
        }
    }
    entries
}

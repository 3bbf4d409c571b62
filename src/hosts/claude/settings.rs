//! Claude Code's settings and state, of which it ignores a whole file for one fault.

use std::path::{Path, PathBuf};

use super::Claude;
use super::dirs::{config_dir, plugins_dir};
use crate::hosts::document::{self, Document, Tolerance};
use crate::hosts::registry::Registry;
use crate::hosts::{Scope, Settings};
use crate::machine::{Machine, real};
use crate::syntax::Node;

const MODES: [&str; 7] =
    ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

type Test = fn(&Node) -> bool;

const IS_LIST: Test = |value| value.as_list().is_some();
const IS_MAP: Test = |value| value.as_map().is_some();

/// The keys whose wrong type is known to void the file.
const CHECKED: &[(&[&str], Test)] = &[
    (&["model"], |value| value.as_str().is_some()),
    (&["env"], IS_MAP),
    (&["statusLine"], IS_MAP),
    (&["cleanupPeriodDays"], Node::is_number),
    (&["includeCoAuthoredBy"], Node::is_flag),
    (&["enableAllProjectMcpServers"], Node::is_flag),
    (&["enabledPlugins"], |value| {
        value.as_map().is_some_and(|it| it.iter().all(|(_, on)| on.as_str().is_none()))
    }),
    (&["permissions", "allow"], IS_LIST),
    (&["permissions", "deny"], IS_LIST),
    (&["permissions", "additionalDirectories"], IS_LIST),
    (&["permissions", "defaultMode"], |value| value.as_str().is_some_and(|it| MODES.contains(&it))),
    (&["hooks"], are_sound_hooks),
];

/// Weakest first. Of a repository's files, only the local one reaches its subfolders.
pub fn files(machine: &Machine) -> Vec<(Scope, PathBuf)> {
    let mut files = vec![
        (Scope::User, config_dir(machine).join("settings.json")),
        (Scope::Workspace, machine.root.join(".claude/settings.json")),
        (Scope::Workspace, machine.root.join(".claude/settings.local.json")),
        (Scope::Workspace, machine.project_root().join(".claude/settings.local.json")),
    ];
    files.dedup_by(|a, b| a.1 == b.1);
    files
}

pub fn read(machine: &Machine) -> Settings {
    let mut settings = Settings::default();
    for (scope, path) in files(machine) {
        let Some(file) = Registry::read(&path, &mut settings.unread) else { continue };
        let refusal =
            file.refusal(&Claude, Tolerance { utf16: true, ..Tolerance::BOM }).or_else(|| {
                let (key, value) = wrong_type(&file)?;
                let finding = file.ignored_by(
                    &Claude,
                    &value.span,
                    &format!("`{key}` has a value that it does not accept"),
                );
                Some(finding.with_remedy(format!("correct or delete `{key}`")))
            });
        settings.add(scope, file, refusal);
    }
    // Without plugins, a broken file hides no agent. It is reported with the hooks.
    if !plugins_dir(machine).join("installed_plugins.json").exists() {
        settings.unread.clear();
    }
    settings
}

fn wrong_type(file: &Document) -> Option<(String, &Node)> {
    CHECKED.iter().find_map(|(keys, is_right)| {
        let value = keys.iter().try_fold(&file.node, |node, key| node.get(key))?;
        (!is_right(value)).then(|| (keys.join("."), value))
    })
}

/// Only hooks that could block a tool are checked so strictly.
pub fn are_sound_hooks(hooks: &Node) -> bool {
    let is_group = |group: &Node| group.get("hooks").is_some_and(IS_LIST);
    hooks
        .get("PreToolUse")
        .is_none_or(|groups| groups.as_list().is_some_and(|it| it.iter().all(is_group)))
}

/// What `env` in the user's settings adds to the variables of servers' entries.
pub fn environment(settings: &Settings) -> Vec<(String, String)> {
    let of_user = settings.all(&["env"]).into_iter().filter(|it| it.scope == Scope::User);
    let pairs = of_user.flat_map(|it| it.value.as_map().unwrap_or_default());
    pairs.filter_map(|(name, value)| Some((name.to_string(), value.word()?.to_string()))).collect()
}

/// Beside the config folder, unless that has been moved.
pub fn state_file(machine: &Machine) -> PathBuf {
    let is_moved = machine.var("CLAUDE_CONFIG_DIR").is_some();
    if is_moved { config_dir(machine) } else { machine.home.clone() }.join(".claude.json")
}

/// This project's part of the state.
pub fn project_in<'a>(state: &'a Node, machine: &Machine) -> Option<&'a Node> {
    let root = machine.project_root();
    let real_root = real(root);
    let projects = state.get("projects")?.as_map()?;
    let is_root = |path: &Path| path == root || path == real_root;
    projects.iter().find(|(path, _)| is_root(Path::new(&**path))).map(|(_, project)| project)
}

/// The user's answer on this workspace, if there is one.
pub fn trust(machine: &Machine) -> Option<bool> {
    let (_, state) = document::read(&state_file(machine)).ok()??;
    let real_root = real(&machine.root);
    let answers = state.get("projects")?.as_map()?.iter().filter_map(|(path, project)| {
        let path = Path::new(&**path);
        let applies = machine.root.starts_with(path) || real_root.starts_with(path);
        project.get("hasTrustDialogAccepted")?.as_bool().filter(|_| applies)
    });
    answers.max()
}

/// An interactive session asks for trust at its start, so only an unattended run can be untrusted.
pub fn is_trusted(machine: &Machine) -> bool {
    !machine.is_unattended || trust(machine) == Some(true)
}

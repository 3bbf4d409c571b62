//! Reasonix's home and project, and its config in each.

use std::path::{Path, PathBuf};

use super::Reasonix;
use crate::hosts::document::Document;
use crate::hosts::registry::Registry;
use crate::hosts::{Scope, Setting, Settings, folder_in};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::config::LOAD_FAILED;
use crate::syntax::Node;

pub const FOLDER: &str = ".reasonix";
pub const PROJECT_FILE: &str = "reasonix.toml";
const HOME: &str = "REASONIX_HOME";

/// Nested keys, what their value must be, and the test for that.
type Field = (&'static [&'static str], &'static str, fn(&Node) -> bool);

const TABLES: [&str; 7] = ["agent", "browser", "lsp", "permissions", "sandbox", "skills", "tools"];
const TEXTS: &str = "a list of strings";
const FLAG: &str = "`true` or `false`";
const FIELDS: &[Field] = &[
    (&["agent", "max_subagent_depth"], "a number", Node::is_number),
    (&["browser", "enabled"], FLAG, Node::is_flag),
    (&["lsp", "enabled"], FLAG, Node::is_flag),
    (&["permissions", "allow"], TEXTS, Node::is_string_list),
    (&["permissions", "ask"], TEXTS, Node::is_string_list),
    (&["permissions", "deny"], TEXTS, Node::is_string_list),
    (&["plugins"], "a list of servers, with strings in `args`, `env` and `headers`", are_servers),
    (&["skills", "disable_implicit_invocation"], FLAG, Node::is_flag),
    (&["skills", "disabled_skills"], TEXTS, Node::is_string_list),
    (&["skills", "excluded_paths"], TEXTS, Node::is_string_list),
    (&["skills", "max_depth"], "a number", Node::is_number),
    (&["skills", "paths"], TEXTS, Node::is_string_list),
    (&["tools", "enabled"], TEXTS, Node::is_string_list),
];

pub fn home(machine: &Machine) -> PathBuf {
    let roaming =
        || Some(folder_in(machine, "APPDATA").filter(|_| cfg!(windows))?.join("reasonix"));
    folder_in(machine, HOME).or_else(roaming).unwrap_or_else(|| machine.home.join(FOLDER))
}

/// With `REASONIX_HOME` set, it reads no other folder of the user's.
pub fn is_isolated(machine: &Machine) -> bool {
    machine.var(HOME).is_some()
}

/// It reads the top of the repository, and no folder between that and the current one.
pub fn project(machine: &Machine) -> &Path {
    machine.project_root()
}

/// Checks only its own folders: the shared ones do not show that Reasonix is in use.
pub fn is_in_use(machine: &Machine) -> bool {
    home(machine).is_dir()
        || [FOLDER, PROJECT_FILE].iter().any(|it| project(machine).join(it).exists())
}

/// A list in the project's file replaces the user's.
pub fn read(machine: &Machine) -> Settings {
    let mut settings = Settings::default();
    let files = [
        (Scope::User, home(machine).join("config.toml")),
        (Scope::Workspace, project(machine).join(PROJECT_FILE)),
    ];
    for (scope, path) in files {
        match Document::read_map(&path, LOAD_FAILED) {
            Ok(Some(file)) => {
                let refusal = wrong_type(&file);
                settings.add(scope, Registry(file), refusal);
            }
            Ok(None) => {}
            Err(fault) => {
                let message = format!("Reasonix ignores the whole file: {}", fault.message);
                settings.ignored.push(Finding { message, ..fault });
            }
        }
    }
    settings
}

/// The strings of the list that wins.
pub fn texts<'a>(settings: &'a Settings, keys: &[&str]) -> impl Iterator<Item = &'a str> + use<'a> {
    settings
        .get(keys)
        .into_iter()
        .flat_map(|list| list.items())
        .filter_map(|item| item.value.as_str())
}

/// Each name in `disabled_skills`, and where it stands.
pub fn disabled_skills(settings: &Settings) -> impl Iterator<Item = (&str, Setting<'_>)> {
    let items = settings.get(&["skills", "disabled_skills"]).into_iter().flat_map(Setting::items);
    items.filter_map(|item| Some((item.value.as_str()?.trim(), item)))
}

pub fn number(settings: &Settings, keys: &[&str]) -> Option<usize> {
    settings.get(keys)?.value.word()?.parse().ok()
}

/// Whether `real`, a path without links, lies in `folder`.
pub fn holds(folder: &Path, real: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))
}

pub fn link_out_of_project(machine: &Machine) -> Option<Finding> {
    let (project, cause) = (project(machine), "since this link leads to no file in the project");
    let path = project.join(PROJECT_FILE);
    if !path.is_symlink() || path.canonicalize().is_ok_and(|real| holds(project, &real)) {
        return None;
    }
    let finding = Finding::new(LOAD_FAILED, format!("Reasonix does not start, {cause}"));
    Some(finding.in_file(path).on_line(1).with_remedy("put the file itself in place of the link"))
}

fn wrong_type(file: &Document) -> Option<Finding> {
    let tables = TABLES.iter().filter_map(|key| Some((key, file.node.get(key)?)));
    let mut tables = tables
        .filter(|(_, it)| it.as_map().is_none())
        .map(|(key, it)| (it, format!("`{key}` is not a table")));
    let (value, cause) = tables.next().or_else(|| {
        FIELDS.iter().find_map(|(keys, expected, fits)| {
            let value = keys.iter().try_fold(&file.node, |node, key| node.get(key))?;
            (!fits(value)).then(|| (value, format!("`{}` is not {expected}", keys.join("."))))
        })
    })?;
    Some(file.ignored_by(&Reasonix, &value.span, &cause).with_remedy("correct that value"))
}

fn are_servers(value: &Node) -> bool {
    value.as_list().is_some_and(|entries| entries.iter().all(is_server))
}

/// Keys that it does not know pass.
fn is_server(entry: &Node) -> bool {
    let fits = |key: &str, value: &Node| match key {
        "name" | "type" | "command" | "url" => value.as_str().is_some(),
        "args" => value.is_string_list(),
        "env" | "headers" => value.is_string_map(),
        "auto_start" => value.is_flag(),
        _ => true,
    };
    entry
        .as_map()
        .is_some_and(|fields| fields.iter().all(|(key, value)| value.is_null() || fits(key, value)))
}

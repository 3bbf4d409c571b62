//! Reasonix's hooks: flat entries of its own, and in plugins also Claude Code's groups.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{self, FOLDER};
use super::manifest::{self, Family, TOLERANCE};
use super::{Reasonix, compatibility};
use crate::hosts::claude::hooks::NEVER_SET;
use crate::hosts::document::Document;
use crate::hosts::hooks::{Grammar, HookConfigs, HookFile, Matching};
use crate::hosts::{Plugin, Scope};
use crate::machine::{Machine, normalize};
use crate::model::Finding;
use crate::model::codes::config::NEVER_READ;
use crate::model::codes::hook::{MALFORMED_SETTINGS, MISSING_CONTEXT_FILE};
use crate::syntax::{Node, Value};

const SETTINGS: &str = "settings.json";
const WORKSPACE_VARIABLES: &[&str] = &["CLAUDE_PROJECT_DIR", "REASONIX_WORKSPACE_ROOT"];
const KEYS: [&str; 8] =
    ["hooks", "match", "command", "contextFile", "timeout", "env", "cwd", "description"];
const SHAPE: &str = "repair the JSON; under `hooks`, each event holds a list such as \
    `[{\"match\": \"bash\", \"command\": \"...\", \"timeout\": 5000}]`";

const IN_MANIFEST: Grammar = Grammar {
    events: "PreToolUse PostToolUse PostToolUseFailure PermissionRequest UserPromptSubmit Stop \
        StopFailure PostLLMCall SessionStart SessionEnd SubagentStop Notification PreCompact",
    observing: &["Stop", "SubagentStop"],
    matching: Matching::WholeRe2,
    is_flat: true,
    may_be_called: |_, name| !name.starts_with(char::is_uppercase),
    plugin_variables: &["CLAUDE_PLUGIN_ROOT", "REASONIX_PLUGIN_ROOT"],
    workspace_variables: WORKSPACE_VARIABLES,
    never_set: NEVER_SET,
    ..Grammar::NONE
};
const IN_SETTINGS: Grammar = Grammar { never_set: WORKSPACE_VARIABLES, ..IN_MANIFEST };
const CONVERTED: Grammar =
    Grammar { is_flat: false, needs_groups: true, translates_names: true, ..IN_MANIFEST };

impl HookConfigs for Reasonix {
    fn hook_grammar(&self) -> &'static Grammar {
        &IN_SETTINGS
    }

    fn read_hooks(&self, machine: &Machine) -> Vec<HookFile> {
        if !config::is_in_use(machine) {
            return Vec::new();
        }
        let mut places = vec![
            (Scope::User, config::home(machine).join(SETTINGS)),
            (Scope::Workspace, config::project(machine).join(FOLDER).join(SETTINGS)),
        ];
        places.dedup_by(|a, b| a.1 == b.1);
        places.into_iter().filter_map(|(scope, path)| of_settings(machine, scope, path)).collect()
    }

    fn read_plugin_hooks(&self, machine: &Machine, plugin: &Arc<Plugin>) -> Vec<HookFile> {
        let Some(manifest) = &plugin.manifest else { return Vec::new() };
        let new = |grammar, path| HookFile {
            grammar,
            ..empty(machine, Scope::Plugin, Some(Arc::clone(plugin)), path)
        };
        let (family, mut files) = (Family::of(manifest), Vec::new());
        if family.is_native()
            && let Some(events) = manifest::part(manifest, "hooks")
        {
            let file =
                new(&IN_MANIFEST, manifest.source.path.clone()).with(&manifest.source, events);
            files.push(reviewed(machine, file, &plugin.root));
        }
        if family != Family::Strict {
            for name in ["hooks/hooks.json", ".claude/settings.json"] {
                let file = new(&CONVERTED, plugin.root.join(name)).read();
                files.extend(file.map(|file| compatibility::convert(file, plugin)));
            }
        }
        files
    }
}

fn empty(machine: &Machine, scope: Scope, plugin: Option<Arc<Plugin>>, path: PathBuf) -> HookFile {
    let workspace = Some(config::project(machine).to_owned());
    HookFile { workspace, ..HookFile::new(&Reasonix, scope, plugin, path) }
}

fn of_settings(machine: &Machine, scope: Scope, path: PathBuf) -> Option<HookFile> {
    let mut file = empty(machine, scope, None, path);
    let mut refusal = None;
    match Document::read_map(&file.path, MALFORMED_SETTINGS) {
        Ok(document) => {
            let mut document = document?;
            respell(&mut document.node);
            if let Some(events) = document.node.get("hooks").filter(|it| !it.is_null()) {
                file = file.with(&document.source, events);
            }
            refusal = why_ignored(&document, &file);
        }
        Err(fault) => file.faults.push(fault),
    }
    for fault in &mut file.faults {
        fault.message = format!("Reasonix ignores the whole file: {}", fault.message);
        SHAPE.clone_into(&mut fault.remedy);
    }
    file.faults.extend(refusal.map(|it| Finding {
        code: MALFORMED_SETTINGS,
        severity: MALFORMED_SETTINGS.severity,
        ..it
    }));
    if file.events.is_empty() && file.faults.is_empty() {
        return None;
    }
    Some(reviewed(machine, file, config::project(machine)))
}

/// Go's decoder takes a key in any letter case, and null for an absent key or an empty entry.
fn respell(node: &mut Node) {
    match &mut node.value {
        Value::Null => node.value = Value::Map(Vec::new()),
        Value::List(items) => items.iter_mut().for_each(respell),
        Value::Map(entries) => {
            entries.retain(|(_, value)| !value.is_null());
            for (key, value) in entries {
                if let Some(known) = KEYS.into_iter().find(|it| it.eq_ignore_ascii_case(key)) {
                    key.text = known.into();
                }
                respell(value);
            }
        }
        _ => {}
    }
}

fn why_ignored(document: &Document, file: &HookFile) -> Option<Finding> {
    if document.source.text().trim().is_empty() {
        let finding = document.ignored_by(&Reasonix, &(0..0), "it is empty");
        return Some(finding.with_remedy("write `{}` in it, or delete it"));
    }
    document.refusal(&Reasonix, TOLERANCE).or_else(|| wrong_type(document, file))
}

/// One such value costs the file all of its hooks.
fn wrong_type(document: &Document, file: &HookFile) -> Option<Finding> {
    let entries = file.handlers().filter_map(|(.., handler)| handler.entry.as_map());
    entries.flatten().find_map(|(key, value)| {
        let (expected, fits) = match &**key {
            "timeout" => ("a whole number of milliseconds", is_whole(value)),
            "env" => ("a map of strings", value.is_string_map()),
            "command" | "contextFile" | "cwd" | "description" => {
                ("a string", value.as_str().is_some())
            }
            _ => return None,
        };
        let cause = format!("`{key}` is not {expected}");
        (!fits).then(|| {
            document.ignored_by(&Reasonix, &value.span, &cause).with_remedy("correct that value")
        })
    })
}

fn is_whole(value: &Node) -> bool {
    value.is_number() && value.word().is_some_and(|it| it.parse::<i64>().is_ok())
}

/// Adds what only flat entries can get wrong. A relative `contextFile` starts at `base`.
fn reviewed(machine: &Machine, mut file: HookFile, base: &Path) -> HookFile {
    let mut notes = Vec::new();
    for (event, group, handler) in file.handlers() {
        let mut note = |finding: Finding| {
            notes.push(finding.named(&event.name).in_file(&file.path).on_line(handler.line));
        };
        let context = handler.filled("contextFile").filter(|it| !it.contains('$'));
        if let Some(path) = context.map(|it| normalize(&base.join(it))).filter(|it| !it.is_file()) {
            let message =
                format!("the hook's `contextFile` {} is not there", machine.mention(&path));
            note(Finding::new(MISSING_CONTEXT_FILE, message));
        }
        let is_narrowed = handler.filled("matcher").is_some_and(|it| it != "*");
        let runs = handler.filled("command").is_some() && event.is_about_tools(file.grammar);
        if is_narrowed && runs && group.matcher.is_none() {
            let message = "Reasonix does not read `matcher`, so the hook runs for every tool";
            note(Finding::new(NEVER_READ, message).with_remedy("rename the key to `match`"));
        }
    }
    file.notes = notes;
    file
}

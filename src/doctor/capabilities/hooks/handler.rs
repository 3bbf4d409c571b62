//! Whether one hook has something to do, and whether this machine can do it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::doctor::capabilities::environment::script;
use crate::hosts::client::on_path;
use crate::hosts::hooks::{Handler, HookFile};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::hook::{
    MISSING_COMMAND, MISSING_SCRIPT, SHELL_UNAVAILABLE, UNDEFINED_PAYLOAD_VAR, UNKNOWN_TYPE,
};

/// `$NAME` and `${NAME}`, but not `${NAME:-default}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:\{([A-Za-z_]+)\}|([A-Za-z0-9_]+))").expect("the pattern is valid")
});

/// The first thing that keeps the hook from working.
pub fn check(machine: &Machine, file: &HookFile, handler: &Handler) -> Option<Finding> {
    if file.grammar.is_flat {
        return Hook { machine, file, handler }.flat();
    }
    let (types, kind) = (file.grammar.types, handler.kind());
    if !types.contains(&kind) {
        let message = format!("{} has no hooks of type `{kind}`", file.host.title());
        return Some(Finding::new(UNKNOWN_TYPE, message).suggesting(kind, types.iter().copied()));
    }
    let needed = match kind {
        "command" => return Hook { machine, file, handler }.command(),
        "http" => "url",
        "mcp_tool" => "tool",
        _ => "prompt",
    };
    handler.filled(needed).is_none().then(|| lacks(needed))
}

fn lacks(key: &str) -> Finding {
    Finding::new(MISSING_COMMAND, format!("the hook has no `{key}`"))
}

/// A hook of type `command`.
struct Hook<'a> {
    machine: &'a Machine,
    file: &'a HookFile,
    handler: &'a Handler,
}

impl Hook<'_> {
    fn flat(&self) -> Option<Finding> {
        if self.handler.filled("command").is_some() {
            return self.command();
        }
        if self.handler.filled("contextFile").is_some() {
            return None;
        }
        let finding = lacks("command");
        Some(match self.handler.entry.get("hooks") {
            Some(_) => finding.with_remedy(
                "this host has no inner `hooks`: put `match` and `command` in the entry itself",
            ),
            None => finding,
        })
    }

    fn workspace(&self) -> &PathBuf {
        self.file.workspace.as_ref().unwrap_or(&self.machine.root)
    }

    fn command(&self) -> Option<Finding> {
        let grammar = self.file.grammar;
        let Some(command) = self.handler.command(grammar) else {
            let key = self.handler.platform_key().filter(|_| grammar.commands_by_platform);
            return Some(key.map_or_else(
                || lacks("command"),
                |key| {
                    let message =
                        format!("the hook has only a `{key}` command, which does not run here");
                    Finding::new(SHELL_UNAVAILABLE, message)
                },
            ));
        };
        if self.handler.filled("shell") == Some("powershell") {
            let is_absent =
                ["pwsh", "powershell"].iter().all(|it| on_path(self.machine, it).is_none());
            let message = "the hook asks for PowerShell, which is not on PATH";
            return is_absent.then(|| Finding::new(SHELL_UNAVAILABLE, message));
        }
        self.unset_variable(command).or_else(|| self.files())
    }

    fn unset_variable(&self, command: &str) -> Option<Finding> {
        let is_given = |name: &str| {
            let env = self.handler.entry.get("env");
            env.is_some_and(|env| env.get(name).is_some()) || command.contains(&format!("{name}="))
        };
        let used: Vec<_> = VARIABLE.captures_iter(command).collect();
        let is_unset = |name: &&str| used.iter().any(|it| name_in(it) == *name) && !is_given(name);
        let grammar = self.file.grammar;
        if let Some(name) = grammar.plugin_variables.iter().copied().find(is_unset)
            && self.file.plugin.is_none()
        {
            let message = format!("`{name}` is set only for the hooks of a plugin");
            let remedy = "write the script's own path";
            return Some(Finding::new(UNDEFINED_PAYLOAD_VAR, message).with_remedy(remedy));
        }
        let name = grammar.never_set.iter().copied().find(is_unset)?;
        let message = format!("{} does not set `{name}`", self.file.host.title());
        Some(Finding::new(UNDEFINED_PAYLOAD_VAR, message))
    }

    fn files(&self) -> Option<Finding> {
        let line = self.handler.command_line(self.file.grammar)?;
        let is_path =
            line.program.contains(std::path::is_separator) && !line.program.contains("://");
        let path = self.resolve(line.script().or(is_path.then_some(&line.program))?)?;
        // Windows tries suffixes of its own on a program's name.
        let may_have_suffix = cfg!(windows) && path.extension().is_none();
        if !path.exists() && !may_have_suffix {
            let message =
                format!("the hook runs {}, which does not exist", self.machine.mention(&path));
            return Some(Finding::new(MISSING_SCRIPT, message));
        }
        line.script().is_none().then(|| script::cannot_run(self.machine, &path))?
    }

    /// `None` if only a shell could tell.
    fn resolve(&self, written: &str) -> Option<PathBuf> {
        let (text, cwd) =
            (self.expand(written)?, self.expand(self.handler.filled("cwd").unwrap_or("."))?);
        let from = |base: &Path| self.machine.expand(&text, &self.machine.expand(&cwd, base));
        let in_plugin = self.file.plugin.as_ref().filter(|it| it.host.starts_servers_in_plugin());
        let in_plugin = in_plugin.map(|plugin| from(&plugin.root)).filter(|path| path.exists());
        Some(in_plugin.unwrap_or_else(|| from(self.workspace())))
    }

    fn expand(&self, written: &str) -> Option<String> {
        let grammar = self.file.grammar;
        let text = VARIABLE.replace_all(written, |found: &Captures<'_>| {
            let folder = match name_in(found) {
                name if grammar.workspace_variables.contains(&name) => Some(self.workspace()),
                "HOME" => Some(&self.machine.home),
                name if grammar.plugin_variables.contains(&name) => {
                    self.file.plugin.as_ref().map(|it| &it.root)
                }
                _ => None,
            };
            folder.map_or_else(|| found[0].to_owned(), |folder| folder.display().to_string())
        });
        (!text.contains(['$', '`', '*', '?', '%', '{'])).then(|| text.into_owned())
    }
}

fn name_in<'t>(variable: &Captures<'t>) -> &'t str {
    variable.get(1).or(variable.get(2)).map_or("", |name| name.as_str())
}

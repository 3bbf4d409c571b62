//! The variables in an entry's values.
//!
//! Hosts share files, so every form in braces works for all of them. A bare `$NAME` is as often
//! part of a password or a script, and is expanded only for a host that does so itself.

use std::collections::{BTreeSet, HashMap};
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::sync::LazyLock;

use regex::Regex;

use super::launch::same_name;
use super::secrets::Secrets;
use super::{Console, Server};
use crate::machine::Machine;

const PLUGIN_ROOTS: [&str; 3] = ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT"];

/// `${{ secrets.NAME }}`, `${...}` with at most one more inside, or `$NAME`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let cloud = r"\$\{\{ *(?:secrets|vars|env)\.(?<cloud>[A-Za-z0-9_]+) *\}\}";
    let braced = r"\$\{(?<braced>(?:[^{}]|\{[^{}]*\})*)\}";
    let bare = r"\$(?<bare>[A-Za-z_][A-Za-z0-9_]*)";
    Regex::new(&[cloud, braced, bare].join("|")).expect("the pattern is a constant")
});

pub struct Variables<'a> {
    server: &'a Server,
    machine: &'a Machine,
    console: Option<&'a dyn Console>,
    answers: HashMap<String, String>,
    /// The values that came from the environment or from the user.
    pub secrets: Secrets,
    /// The names that had no value. Hosts start the server all the same.
    pub unset: BTreeSet<String>,
}

impl<'a> Variables<'a> {
    pub fn new(server: &'a Server, machine: &'a Machine, console: Option<&'a dyn Console>) -> Self {
        let (answers, secrets, unset) = Default::default();
        Self { server, machine, console, answers, secrets, unset }
    }

    /// What a variable expands to is not expanded again. An error is a cause.
    pub fn expand(&mut self, text: &str) -> Result<String, String> {
        if !text.contains('$') {
            return Ok(text.to_owned());
        }
        let (mut expanded, mut done) = (String::new(), 0);
        for found in VARIABLE.captures_iter(text) {
            let part = |name| found.name(name).map(|part| part.as_str());
            let value = match (part("cloud"), part("braced"), part("bare")) {
                (Some(name), ..) => Some(self.environment(name).ok_or_else(|| {
                    format!("`{}` exists only in the cloud: set `{name}` here", &found[0])
                })?),
                (_, Some(inner), _) => self.braced(inner)?,
                (.., Some(name)) if self.server.host.expands_bare_variables() => self.value(name),
                _ => None,
            };
            let whole = found.get_match();
            expanded.push_str(&text[done..whole.start()]);
            expanded.push_str(value.as_deref().unwrap_or(whole.as_str()));
            done = whole.end();
        }
        Ok(expanded + &text[done..])
    }

    pub fn stop_asking(&mut self) {
        self.console = None;
    }

    /// The names under which a plugin's server is told the plugin's folder.
    pub fn of_plugin(&self) -> impl Iterator<Item = (&'static str, &'a Path)> + use<'a> {
        let plugin = self.server.plugin.iter();
        plugin.flat_map(|plugin| PLUGIN_ROOTS.map(|name| (name, plugin.root.as_path())))
    }

    /// `None` leaves the variable as it is written.
    fn braced(&mut self, inner: &str) -> Result<Option<String>, String> {
        let hosts_own = || format!("only the host knows the value of `${{{inner}}}`");
        if let Some((name, default)) = inner.split_once(":-") {
            let value = self.value(name.trim_start_matches("env:")).filter(|it| !it.is_empty());
            return value.map_or_else(|| self.expand(default), Ok).map(Some);
        }
        match inner.split_once(':') {
            Some(("input", id)) => self.input(id).map(Some),
            Some(("env", name)) => Ok(Some(self.expected(name).unwrap_or_default())),
            Some(("workspaceFolder", _)) => Ok(self.value("workspaceFolder")),
            Some(("command" | "config", _)) => Err(hosts_own()),
            _ if inner.ends_with("PLUGIN_DATA") => {
                self.value(inner).map(Some).ok_or_else(hosts_own)
            }
            _ => Ok(self.expected(inner)),
        }
    }

    fn expected(&mut self, name: &str) -> Option<String> {
        let value = self.value(name);
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if value.is_none() && is_name {
            self.unset.insert(name.to_owned());
        }
        value
    }

    fn value(&mut self, name: &str) -> Option<String> {
        let (root, home) = (self.server.root(self.machine), &self.machine.home);
        let known = match name {
            "workspaceFolder" | "workspaceRoot" | "cwd" | "CLAUDE_PROJECT_DIR" => Some(root),
            "workspaceFolderBasename" => root.file_name().map(Path::new),
            "userHome" => Some(&**home),
            "pathSeparator" | "/" => Some(Path::new(MAIN_SEPARATOR_STR)),
            _ => self.of_plugin().find(|(other, _)| *other == name).map(|(_, root)| root),
        };
        known.map(|path| path.to_string_lossy().into_owned()).or_else(|| self.environment(name))
    }

    fn environment(&mut self, name: &str) -> Option<String> {
        let mut vars = self.machine.vars.iter();
        let (_, value) = vars.find(|(other, _)| same_name(&other.to_string_lossy(), name))?;
        let value = value.to_string_lossy().into_owned();
        self.secrets.setting(name, &value);
        Some(value)
    }

    fn input(&mut self, id: &str) -> Result<String, String> {
        if let Some(answer) = self.answers.get(id) {
            return Ok(answer.clone());
        }
        let input = self.server.definition.inputs.get(id);
        let answer = self.console.and_then(|console| console.ask(self.server, id, input));
        let answer = answer.or_else(|| input?.default.clone()).ok_or_else(|| {
            format!("the value of `${{input:{id}}}` is missing: it is asked for only on a terminal")
        })?;
        match input {
            Some(input) if !input.is_password => self.secrets.setting(id, &answer),
            _ => self.secrets.credential(&answer),
        }
        self.answers.insert(id.to_owned(), answer.clone());
        Ok(answer)
    }
}

impl Server {
    /// Whether the entry holds a `$NAME` that its host passes on as it is.
    pub fn leaves_variables(&self) -> bool {
        let has_bare =
            |text: &String| VARIABLE.captures_iter(text).any(|it| it.name("bare").is_some());
        let mut values = self.definition.values().filter(|text| text.contains('$'));
        !self.host.expands_bare_variables() && values.any(has_bare)
    }
}

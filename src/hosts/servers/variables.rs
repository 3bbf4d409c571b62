//! The variables in an entry's values. A form that the entry's host does not know stays as text.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::provided::Value;
use super::secrets::Secrets;
use super::{Console, Input, Server};
use crate::machine::read::{self, Limit};
use crate::machine::{Machine, native};
use crate::model::Finding;
use crate::model::codes::mcp::UNEXPANDED;

/// What a host does with an entry's values when it starts the server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LaunchRules {
    /// `${env:NAME}`, `${input:id}`, `${workspaceFolder}` and VS Code's other variables.
    pub editor_variables: bool,
    /// `${/}` and `${pathSeparator}`, without the rest of those.
    pub separators: bool,
    /// `{env:NAME}` and `{file:path}`.
    pub tagged_variables: bool,
    /// `${NAME}` and `${NAME:-default}`.
    pub shell_variables: bool,
    /// `$NAME`.
    pub bare_variables: bool,
    /// `${{ secrets.NAME }}`, which we fill from the environment.
    pub cloud_variables: bool,
    /// The names for a plugin's folder, and for the workspace.
    pub plugin_variables: &'static [&'static str],
    pub workspace_variables: &'static [&'static str],
    /// A leading `~/`.
    pub expands_home: bool,
    pub obeys_cwd: bool,
    /// Without a `cwd`, it starts in the home folder rather than the workspace.
    pub starts_in_home: bool,
    /// The entry's `PATH` comes after the inherited one, and does not replace it.
    pub appends_path: bool,
    /// It tries streamable HTTP first, even where the `type` is `sse`.
    pub prefers_streamable: bool,
    /// `unix://` and `pipe://` addresses.
    pub socket_urls: bool,
}

impl LaunchRules {
    pub const LITERAL: Self = Self {
        editor_variables: false,
        separators: false,
        tagged_variables: false,
        shell_variables: false,
        bare_variables: false,
        cloud_variables: false,
        plugin_variables: &[],
        workspace_variables: &[],
        expands_home: false,
        obeys_cwd: true,
        starts_in_home: false,
        appends_path: false,
        prefers_streamable: false,
        socket_urls: false,
    };

    fn knows(self, variable: &Captures<'_>) -> bool {
        let Some(inner) = variable.name("braced").map(|it| it.as_str()) else {
            return if variable.name("cloud").is_some() {
                self.cloud_variables
            } else if variable.name("tag").is_some() {
                self.tagged_variables
            } else {
                self.bare_variables
            };
        };
        let name = inner.split_once(":-").map_or(inner, |(name, _)| name);
        if name.contains(':') || EDITOR_NAMES.contains(&name) {
            self.editor_variables || (self.separators && ["/", "pathSeparator"].contains(&name))
        } else {
            self.shell_variables
        }
    }
}

const EDITOR_NAMES: [&str; 7] = [
    "workspaceFolder",
    "workspaceRoot",
    "workspaceFolderBasename",
    "cwd",
    "userHome",
    "pathSeparator",
    "/",
];

/// `${{ secrets.NAME }}`, `${...}` with at most one more inside, `$NAME` or `{env:NAME}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    let cloud = r"\$\{\{ *(?:secrets|vars|env)\.(?<cloud>[A-Za-z0-9_]+) *\}\}";
    let braced = r"\$\{(?<braced>(?:[^{}]|\{[^{}]*\})*)\}";
    let bare = r"\$(?<bare>[A-Za-z_][A-Za-z0-9_]*)";
    let tagged = r"\{(?<tag>env|file):(?<tagged>[^}]+)\}";
    Regex::new(&[cloud, braced, bare, tagged].join("|")).expect("the pattern is a constant")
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
        if !text.contains(['$', '{']) {
            return Ok(text.to_owned());
        }
        let (mut expanded, mut done) = (String::new(), 0);
        for found in VARIABLE.captures_iter(text) {
            let part = |name| found.name(name).map(|part| part.as_str());
            let value = match (part("cloud"), part("braced"), part("bare")) {
                _ if !self.server.launch_rules.knows(&found) => None,
                (Some(name), ..) => Some(self.environment(name).ok_or_else(|| {
                    format!("`{}` exists only in the cloud: set `{name}` here", &found[0])
                })?),
                (_, Some(inner), _) => self.braced(inner)?,
                (.., Some(name)) => self.value(name),
                _ => match (part("tag"), part("tagged")) {
                    (Some("env"), Some(name)) => Some(self.expected(name).unwrap_or_default()),
                    (_, Some(path)) => Some(self.file(path)?),
                    _ => None,
                },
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

    /// The variables that tell a plugin's server the plugin's folder.
    pub fn of_plugin(&self) -> impl Iterator<Item = (&'static str, &'a Path)> + use<'a> {
        let (plugin, names) =
            (self.server.plugin.iter(), self.server.launch_rules.plugin_variables);
        plugin.flat_map(move |plugin| names.iter().map(|&name| (name, plugin.root.as_path())))
    }

    /// `None` leaves the variable as it is written.
    fn braced(&mut self, inner: &str) -> Result<Option<String>, String> {
        let hosts_own = || format!("only the host knows the value of `${{{inner}}}`");
        if let Some((_, folder)) =
            self.server.provided.data_folder.as_ref().filter(|it| it.0 == inner)
        {
            return Ok(Some(native(folder)));
        }
        match self.server.provided.values.get(inner) {
            Some(Value::Known(value)) => {
                self.secrets.setting(inner, value);
                return Ok(Some(value.clone()));
            }
            Some(Value::Asked(input)) => return self.answer(inner, inner, Some(input)).map(Some),
            None => {}
        }
        if let Some((name, default)) = inner.split_once(":-") {
            let value = self.value(name.trim_start_matches("env:"));
            return value.map_or_else(|| self.expand(default), Ok).map(Some);
        }
        match inner.split_once(':') {
            Some(("input", id)) => {
                self.answer(inner, id, self.server.definition.inputs.get(id)).map(Some)
            }
            Some(("env", name)) => Ok(Some(self.expected(name).unwrap_or_default())),
            Some(("workspaceFolder", name)) => {
                Err(format!("the workspace has no folder named `{name}`"))
            }
            Some(("command" | "config", _)) => Err(hosts_own()),
            _ if is_hosts_own(inner) => self.value(inner).map(Some).ok_or_else(hosts_own),
            _ => Ok(self.expected(inner)),
        }
    }

    /// The text of a file. A relative path starts at the folder of the entry's config.
    fn file(&mut self, path: &str) -> Result<String, String> {
        let path = self.machine.expand(path, self.server.path.parent().unwrap_or(Path::new("")));
        let (source, _) = read::text(&path, Limit::AGENT).map_err(|error| {
            format!("{}: {}", self.machine.mention(&path), error.finding(&path).message)
        })?;
        self.secrets.credential(source.text().trim());
        Ok(source.text().trim().to_owned())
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
            "workspaceFolder" | "workspaceRoot" | "cwd" => Some(root),
            _ if self.server.launch_rules.workspace_variables.contains(&name) => Some(root),
            "workspaceFolderBasename" => root.file_name().map(Path::new),
            "userHome" => Some(&**home),
            "pathSeparator" | "/" => Some(Path::new(MAIN_SEPARATOR_STR)),
            _ => self.of_plugin().find(|(other, _)| *other == name).map(|(_, root)| root),
        };
        known.map(|path| path.to_string_lossy().into_owned()).or_else(|| self.environment(name))
    }

    fn environment(&mut self, name: &str) -> Option<String> {
        let of_host =
            self.server.provided.env.iter().rev().map(|(name, value)| (name.into(), value.into()));
        let ours = self
            .machine
            .vars
            .iter()
            .map(|(name, value)| (name.to_string_lossy(), value.to_string_lossy()));
        let value = of_host
            .chain(ours)
            .find(|(other, _): &(Cow<'_, str>, Cow<'_, str>)| same_name(other, name))?
            .1
            .into_owned();
        self.secrets.setting(name, &value);
        Some(value)
    }

    fn answer(
        &mut self,
        variable: &str,
        id: &str,
        input: Option<&Input>,
    ) -> Result<String, String> {
        if let Some(answer) = self.answers.get(id) {
            return Ok(answer.clone());
        }

        let answer = self.console.and_then(|console| console.ask(self.server, id, input));
        let answer = answer.or_else(|| input?.default.clone()).ok_or_else(|| {
            format!("the value of `${{{variable}}}` is missing: it is asked for only on a terminal")
        })?;
        match input {
            Some(input) if !input.is_password => self.secrets.setting(id, &answer),
            _ => self.secrets.credential(&answer),
        }
        self.answers.insert(id.to_owned(), answer.clone());
        Ok(answer)
    }
}

/// Whether only the host can supply this variable, rather than the environment.
fn is_hosts_own(name: &str) -> bool {
    name.ends_with("PLUGIN_DATA") || name.starts_with("user_config.")
}

impl Server {
    /// How many parts of the entry its host passes over or leaves as text.
    pub fn parts_ignored(&self) -> usize {
        let cwd = self.definition.cwd.is_some() && !self.launch_rules.obeys_cwd;
        let homes = self
            .definition
            .values()
            .filter(|it| it.starts_with("~/") && !self.launch_rules.expands_home);
        let helper = self.definition.headers_helper.is_some() && self.provided.helper.is_none();
        let braced = self.variables().filter_map(|it| it.name("braced")).map(|it| it.as_str());
        let is_provided = |name: &str| {
            self.provided.values.contains_key(name)
                || self.provided.data_folder.as_ref().is_some_and(|it| it.0 == name)
        };
        let lacking = braced.filter(|name| is_hosts_own(name) && !is_provided(name));
        self.unknown_variables().count()
            + lacking.count()
            + homes.count()
            + usize::from(cwd)
            + usize::from(helper)
    }

    /// A note for the first variable in braces that the host leaves as text. A bare `$NAME` is as
    /// often part of a password or a script, and so may be a default.
    pub(super) fn unexpanded(&self) -> Option<Finding> {
        let inner = self.unknown_variables().find_map(|it| it.name("braced"))?.as_str();
        let name = inner.split_once(":-").map_or(inner, |(name, _)| name);
        let is_name = name.len() < 64
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_:.-".contains(c));
        let message = format!("{} does not expand `${{{name}}}` in this file", self.host.title());
        is_name.then(|| Finding::new(UNEXPANDED, message))
    }

    fn unknown_variables(&self) -> impl Iterator<Item = Captures<'_>> {
        self.variables().filter(|it| !self.launch_rules.knows(it))
    }

    fn variables(&self) -> impl Iterator<Item = Captures<'_>> {
        let values = self.definition.values().filter(|text| text.contains('$'));
        values.flat_map(|text| VARIABLE.captures_iter(text))
    }
}

/// Windows ignores the case of a variable's name.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    if cfg!(windows) { a.eq_ignore_ascii_case(b) } else { a == b }
}

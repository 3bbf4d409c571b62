//! The hooks that hosts run. A file that several hosts read is here once, under its owner.
//!
//! A command may hold secrets, so only its first word is ever shown.

mod command;
mod reader;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use command::CommandLine;

use super::folder::with_extension;
use super::{ALL, Host, Plugin, Scope};
use crate::machine::{Machine, normalize};
use crate::model::Finding;
use crate::syntax::Node;

/// Where a host finds hooks beside its settings, and how it reads them.
pub trait HookConfigs {
    fn hook_grammar(&self) -> &'static Grammar {
        &Grammar::NONE
    }

    /// The folders in which every `*.json` holds hooks. No I/O.
    fn hook_folders(&self, _machine: &Machine) -> Vec<(Scope, PathBuf)> {
        Vec::new()
    }

    /// The files that it reads in a way of its own.
    fn read_hooks(&self, _machine: &Machine) -> Vec<HookFile> {
        Vec::new()
    }

    /// Those of a plugin that it has installed.
    fn read_plugin_hooks(&self, _machine: &Machine, plugin: &Arc<Plugin>) -> Vec<HookFile> {
        of_plugin(plugin)
    }

    /// Whether its user has trusted this workspace, if its files say.
    fn trusts_workspace(&self, _machine: &Machine) -> Option<bool> {
        None
    }
}

pub struct Grammar {
    /// Separated by blanks.
    pub events: &'static str,
    /// The events that can block, besides those whose names hosts share.
    pub blocking: &'static [&'static str],
    /// The events that cannot block, though in other hosts they can.
    pub observing: &'static [&'static str],
    /// The values of a handler's `type`.
    pub types: &'static [&'static str],
    pub matching: Matching,
    /// Whether handlers must be inside `{matcher, hooks: [...]}`.
    pub needs_groups: bool,
    /// Whether there are neither groups nor types. A handler then has its own `match`, counts
    /// milliseconds, and may have a `contextFile` for a `command`.
    pub is_flat: bool,
    /// Whether a matcher may have another host's names for tools.
    pub translates_names: bool,
    /// Whether keys such as `bash` and `windows` may stand for `command`.
    pub commands_by_platform: bool,
    /// Where a plugin keeps hooks without saying so; the first that exists counts.
    pub plugin_files: &'static [&'static str],
    /// If a plain name is a server's, the matcher for all of its tools.
    pub server_matcher: fn(&str) -> Option<String>,
    /// Given an event and a tool name, whether that tool can trigger the event.
    pub may_be_called: fn(&str, &str) -> bool,
    /// The variables that hold a plugin's folder, and those that hold the workspace.
    pub plugin_variables: &'static [&'static str],
    pub workspace_variables: &'static [&'static str],
    /// Variables that hooks often use but the host never sets: the event comes on standard input.
    pub never_set: &'static [&'static str],
}

impl Grammar {
    pub const NONE: Self = Self {
        events: "",
        blocking: &[],
        observing: &[],
        types: &["command"],
        matching: Matching::Ignored,
        needs_groups: false,
        is_flat: false,
        translates_names: false,
        commands_by_platform: false,
        plugin_files: &[],
        server_matcher: |_| None,
        may_be_called: |_, _| true,
        plugin_variables: &[],
        workspace_variables: &[],
        never_set: &[],
    };
}

/// What a host does with a `matcher`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    /// Plain names match exactly; anything else is an unanchored regex.
    ExactOrSearch,
    /// An unanchored regex, also where it looks like a plain name.
    Search,
    /// A regex that must match the whole name.
    Whole,
    /// The same in RE2's syntax, and only for events about tools.
    WholeRe2,
    Ignored,
}

#[derive(Default)]
pub struct Hooks {
    pub files: Vec<HookFile>,
}

/// The hooks of one file.
pub struct HookFile {
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
    pub path: PathBuf,
    pub grammar: &'static Grammar,
    /// Where its commands start, if that may be another folder than our workspace.
    pub workspace: Option<PathBuf>,
    pub events: Vec<Event>,
    /// What could not be read as hooks.
    pub faults: Vec<Finding>,
    /// Host-specific findings about the hooks that could be read.
    pub notes: Vec<Finding>,
}

pub struct Event {
    pub name: String,
    pub line: usize,
    pub groups: Vec<Group>,
}

/// Handlers that share a matcher.
pub struct Group {
    pub matcher: Option<String>,
    pub line: usize,
    pub handlers: Vec<Handler>,
}

pub struct Handler {
    pub line: usize,
    pub entry: Node,
}

const UNIX_KEYS: [&str; 2] = [if cfg!(target_os = "macos") { "osx" } else { "linux" }, "bash"];
const OWN_KEYS: [&str; 2] = if cfg!(windows) { ["windows", "powershell"] } else { UNIX_KEYS };
const PLATFORM_KEYS: [&str; 5] = ["bash", "powershell", "linux", "osx", "windows"];

impl Hooks {
    pub fn load(machine: &Machine, plugins: &[Arc<Plugin>]) -> Self {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        // Where two hosts read one file, the later owns it.
        for &host in ALL.iter().rev() {
            files.extend(host.read_hooks(machine));
            let folders = host.hook_folders(machine).into_iter();
            let in_folders = folders.flat_map(|(scope, folder)| {
                with_extension(&folder, "json").into_iter().map(move |path| (scope, path))
            });
            for (scope, path) in host.settings(machine).into_iter().chain(in_folders) {
                if seen.insert(path.clone()) {
                    files.extend(HookFile::new(host, scope, None, path).read());
                }
            }
        }
        let plugins = plugins.iter().filter(|it| !it.enabled || seen.insert(it.root.clone()));
        files.extend(plugins.flat_map(|it| it.host.read_plugin_hooks(machine, it)));
        Self { files }
    }

    /// The hook files, except those of disabled plugins.
    pub fn active(&self) -> impl Iterator<Item = &HookFile> {
        self.files.iter().filter(|file| file.plugin.as_ref().is_none_or(|plugin| plugin.enabled))
    }

    pub fn count_of(&self, plugin: &Plugin) -> usize {
        let is_own = |file: &&HookFile| {
            let own = file.plugin.as_ref();
            own.is_some_and(|own| own.root == plugin.root && own.enabled == plugin.enabled)
        };
        self.files.iter().filter(is_own).map(|file| file.handlers().count()).sum()
    }
}

impl HookFile {
    pub(super) fn new(
        host: &'static dyn Host,
        scope: Scope,
        plugin: Option<Arc<Plugin>>,
        path: PathBuf,
    ) -> Self {
        Self {
            host,
            scope,
            plugin,
            path,
            grammar: host.hook_grammar(),
            workspace: None,
            events: Vec::new(),
            faults: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn handlers(&self) -> impl Iterator<Item = (&Event, &Group, &Handler)> {
        let groups =
            self.events.iter().flat_map(|it| it.groups.iter().map(move |group| (it, group)));
        groups.flat_map(|(event, group)| group.handlers.iter().map(move |it| (event, group, it)))
    }
}

impl Event {
    /// Whether its matchers are matched against tool names.
    pub fn is_about_tools(&self, grammar: &Grammar) -> bool {
        let name = self.name.to_ascii_lowercase();
        name.contains("tooluse")
            || name.starts_with("permission")
            || (name.ends_with("tool") && self.is_of(grammar))
    }

    /// Whether a hook can stop what is about to happen.
    pub fn can_block(&self, grammar: &Grammar) -> bool {
        const NAMES: [&str; 6] = [
            "PreToolUse",
            "PermissionRequest",
            "UserPromptSubmit",
            "Stop",
            "AgentStop",
            "SubagentStop",
        ];
        let is_shared = NAMES.iter().any(|name| name.eq_ignore_ascii_case(&self.name));
        (is_shared && !grammar.observing.contains(&&*self.name))
            || grammar.blocking.contains(&&*self.name)
    }

    pub fn is_of(&self, grammar: &Grammar) -> bool {
        grammar.events.split_whitespace().any(|name| name == self.name)
    }
}

impl Handler {
    pub fn kind(&self) -> &str {
        self.entry.text("type").unwrap_or("command")
    }

    /// The text under `key`, unless it is blank.
    pub fn filled(&self, key: &str) -> Option<&str> {
        self.entry.text(key).filter(|text| !text.trim().is_empty())
    }

    /// What runs on this platform.
    pub fn command(&self, grammar: &Grammar) -> Option<&str> {
        let own = OWN_KEYS.into_iter().filter(|_| grammar.commands_by_platform);
        own.chain(["command"]).find_map(|key| self.filled(key))
    }

    /// The first key that gives a command for one platform alone.
    pub fn platform_key(&self) -> Option<&'static str> {
        PLATFORM_KEYS.into_iter().find(|key| self.filled(key).is_some())
    }

    /// With `args` there is no shell, so the command is one word.
    pub fn command_line(&self, grammar: &Grammar) -> Option<CommandLine> {
        let command = self.command(grammar)?;
        match self.entry.get("args").filter(|args| args.as_list().is_some()) {
            Some(args) => Some(CommandLine {
                program: command.to_owned(),
                args: super::servers::texts(Some(args)).collect(),
            }),
            None => CommandLine::parse(command),
        }
    }
}

/// A plugin's hooks: its default file, and what its manifest names or holds inline.
fn of_plugin(plugin: &Arc<Plugin>) -> Vec<HookFile> {
    let file = |path| HookFile::new(plugin.host, Scope::Plugin, Some(Arc::clone(plugin)), path);
    let usual = plugin.host.hook_grammar().plugin_files.iter().map(|name| plugin.root.join(name));
    let mut paths: Vec<PathBuf> = usual.filter(|path| path.exists()).take(1).collect();
    let mut files = Vec::new();
    if let Some(manifest) = &plugin.manifest
        && let Some(declared) = manifest.node.get("hooks").filter(|it| !it.is_null())
    {
        for item in declared.one_or_many() {
            let Some(text) = item.as_str() else {
                let events = item.get("hooks").unwrap_or(item);
                files.push(file(manifest.source.path.clone()).with(&manifest.source, events));
                continue;
            };
            let path = normalize(&plugin.root.join(text));
            if path.starts_with(&plugin.root) && !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    files.extend(paths.into_iter().filter_map(|path| file(path).read()));
    files
}

//! What one invocation works on, and how to build suggested commands with the same scope.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::machine::Machine;
use crate::mcp::probe::Prober;
use crate::model::words::shell_word;
use crate::store::Layout;

#[derive(Clone, Debug)]
pub struct Context {
    pub machine: Machine,
    /// The store that is worked on.
    pub layout: Layout,
    /// In a project that has a store: the other of that and the personal one.
    pub beside: Option<Layout>,
    pub stores: Stores,
    /// Confines the command to the agents of one folder.
    pub agents_dir: Option<PathBuf>,
    /// Folders to search besides the usual ones.
    pub extra_dirs: Vec<PathBuf>,
    pub strict: bool,
    /// The flags that chose the store and the workspace; a suggested command repeats them.
    pub scope_flags: Vec<(&'static str, PathBuf)>,
    /// Present only when the command line asks for servers to be started.
    pub prober: Option<Arc<Prober>>,
    /// The ids that would be ambiguous on a command line here, each with the path to use instead.
    pub paths_for_ids: OnceLock<HashMap<String, String>>,
}

/// The stores that the command line chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stores {
    /// The personal one, and the project's if there is one.
    #[default]
    Both,
    Project,
    /// One store, as if there were no other.
    Named,
}

/// The commands that work on the personal store unless they are given `--project`.
const OF_ONE_STORE: [&str; 5] = ["adopt", "fmt", "groups", "init", "onboard"];

/// The commands that also reach the personal store's agents unless they are given `--project`.
const OF_BOTH_STORES: [&str; 2] = ["assign", "restrict"];

impl Context {
    /// With the store in `layout` and no flags.
    pub fn new(machine: Machine, layout: Layout) -> Self {
        Self {
            machine,
            layout,
            beside: None,
            stores: Stores::Both,
            agents_dir: None,
            extra_dirs: Vec::new(),
            strict: false,
            scope_flags: Vec::new(),
            prober: None,
            paths_for_ids: OnceLock::new(),
        }
    }

    /// The same invocation, at work on the store in `layout`.
    pub fn on(&self, layout: &Layout) -> Self {
        let beside =
            self.layouts().find(|it| it.project.is_some() != layout.project.is_some()).cloned();
        Self { layout: layout.clone(), beside, paths_for_ids: OnceLock::new(), ..self.clone() }
    }

    /// The personal store comes first.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        let both = [Some(&self.layout), self.beside.as_ref()];
        let [first, second] = if self.layout.project.is_some() { [both[1], both[0]] } else { both };
        first.into_iter().chain(second)
    }

    /// Those of [`Self::layouts`] that the command works on.
    pub fn chosen(&self) -> impl Iterator<Item = &Layout> {
        self.layouts().filter(|it| self.stores != Stores::Project || it.project.is_some())
    }

    pub fn personal(&self) -> Option<&Layout> {
        self.layouts().find(|it| it.project.is_none())
    }

    pub fn project(&self) -> Option<&Layout> {
        self.layouts().find(|it| it.project.is_some())
    }

    pub fn stored_path(&self, text: &str) -> PathBuf {
        self.layout.expand(&self.machine, text)
    }

    /// How a command line here names the agent with this id.
    pub fn name_for(&self, id: &str) -> String {
        self.paths_for_ids
            .get()
            .and_then(|paths| paths.get(id))
            .map_or(id, String::as_str)
            .to_owned()
    }

    pub fn command<A: fmt::Display>(
        &self,
        verb: &str,
        args: impl IntoIterator<Item = A>,
    ) -> Command {
        let args = args.into_iter().map(|arg| self.name_for(&arg.to_string())).collect();
        let is_found = self.layout.project.is_some() && self.stores != Stores::Named;
        let is_confined = self.stores == Stores::Project && OF_BOTH_STORES.contains(&verb);
        let needs_flag = is_found && (is_confined || OF_ONE_STORE.contains(&verb));
        let flags = needs_flag.then(|| "--project".to_owned());
        let command = Command { verb: verb.to_owned(), args, flags: Vec::from_iter(flags) };
        self.scope_flags
            .iter()
            .fold(command, |command, (flag, path)| command.path(flag, &self.machine, path))
    }

    /// A command that works on the store as a whole, whichever agents this one was confined to.
    pub fn store_verb(&self, verb: &str) -> Command {
        let mut command = self.verb(verb);
        command.flags.retain(|flag| flag.starts_with("--store "));
        command
    }

    /// The two ways to settle a file that differs from its intent, as a remedy.
    pub fn assign_or_adopt(&self, id: &str) -> String {
        let [assign, adopt] = ["assign", "adopt"].map(|verb| self.command(verb, [id]));
        format!("`{assign}` previews writing intent back; `{adopt}` previews keeping the file")
    }

    /// A command that takes no arguments.
    pub fn verb(&self, verb: &str) -> Command {
        self.command::<&str>(verb, [])
    }
}

/// An `agent-doctor` command line, quoted for the user's shell.
#[derive(Clone, Debug)]
pub struct Command {
    verb: String,
    args: Vec<String>,
    flags: Vec<String>,
}

impl Command {
    pub fn arg(mut self, arg: &str) -> Self {
        self.args.push(arg.to_owned());
        self
    }

    pub fn option(mut self, flag: &str, value: &str) -> Self {
        let joint = if value.starts_with('-') { '=' } else { ' ' };
        self.flags.push(format!("{flag}{joint}{}", shell_word(value)));
        self
    }

    pub fn options(self, flag: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        values.into_iter().fold(self, |command, value| command.option(flag, value.as_ref()))
    }

    pub fn path(mut self, flag: &str, machine: &Machine, path: &Path) -> Self {
        let path = machine.show(path);
        // A POSIX shell expands `~/` only outside quotes. On Windows that is left to us.
        let may_split = |rest: &&str| !cfg!(windows) || shell_word(rest) == *rest;
        self.flags.push(match path.strip_prefix("~/").filter(may_split) {
            Some(rest) => format!("{flag} ~/{}", shell_word(rest)),
            None => format!("{flag} {}", shell_word(&path)),
        });
        self
    }

    pub fn flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.to_owned());
        self
    }

    pub fn write(self) -> Self {
        self.flag("--write")
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: String = self.args.iter().map(|arg| format!(" {}", shell_word(arg))).collect();
        let flags: String = self.flags.iter().map(|flag| format!(" {flag}")).collect();
        if self.args.iter().any(|arg| arg.starts_with('-')) {
            write!(f, "agent-doctor {}{flags} --{args}", self.verb)
        } else {
            write!(f, "agent-doctor {}{args}{flags}", self.verb)
        }
    }
}

//! What one invocation works on, and how to spell a next command that works on the same.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::machine::Machine;
use crate::mcp::probe::Prober;
use crate::model::words::shell_word;
use crate::store::Layout;

#[derive(Clone, Debug)]
pub struct Context {
    pub machine: Machine,
    pub layout: Layout,
    /// Confines the command to the agents of one folder.
    pub agents_dir: Option<PathBuf>,
    /// Folders to search besides the usual ones.
    pub extra_dirs: Vec<PathBuf>,
    pub strict: bool,
    /// The flags that chose the store and the workspace; a suggested command repeats them.
    pub scope_flags: Vec<(&'static str, PathBuf)>,
    /// Present only when the command line asks for servers to be started.
    pub prober: Option<Arc<Prober>>,
}

impl Context {
    pub fn command<A: fmt::Display>(
        &self,
        verb: &str,
        args: impl IntoIterator<Item = A>,
    ) -> Command {
        let args = args.into_iter().map(|arg| arg.to_string()).collect();
        let command = Command { verb: verb.to_owned(), args, flags: Vec::new() };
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
        // The shell expands `~/` only outside quotes.
        self.flags.push(match path.strip_prefix("~/") {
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

//! How a host talks to our two hooks.

use std::path::PathBuf;

use serde_json::Value;

use super::spelling::Meaning;
use super::{Host, ServerName, Speller};
use crate::machine::Machine;
use crate::model::ToolSet;

pub trait Guard: Sync {
    /// `None` unless `input` is what this host gives a hook before a tool runs.
    fn call<'a>(&self, input: &'a Value) -> Option<Call<'a>>;

    /// Whether an agent with `list` may call `tool`, which is a runtime name.
    fn permits(&self, list: &ToolSet, tool: &str) -> bool;

    /// The answer that refuses a call.
    fn denial(&self, reason: &str) -> Value;

    /// The answer that shows `text` without allowing or denying anything.
    fn notice(&self, text: &str) -> Value;

    /// The file that makes the host run `commands`. It is ours alone.
    fn hook_file(&self, machine: &Machine, commands: &HookCommands) -> (PathBuf, Value);
}

pub struct Call<'a> {
    pub agent: Option<&'a str>,
    pub tool: &'a str,
}

/// The shell command lines of the two hooks.
pub struct HookCommands {
    pub at_session_start: String,
    pub before_tool: String,
}

/// Whether `id` gives the tool that `host` calls `tool` at run time. Reads no config.
pub(super) fn gives(host: &'static dyn Host, id: &str, tool: &str) -> bool {
    let (id, called) = (host.lookup_form(id), host.lookup_form(tool));
    if id == called {
        return true;
    }
    let builtin = host.catalogue().tools().find(|it| it.name == tool);
    let full_name = |server, tool| {
        host.lookup_form(&host.full_name(&ServerName::of(server), tool)).into_owned()
    };
    match host.interpret(Speller { host, servers: &[], own_plugin: None }, &id) {
        Meaning::Everything => true,
        Meaning::McpTool { server, tool } => full_name(server.written, tool) == called,
        Meaning::Server(server) => {
            builtin.is_none() && called.starts_with(&full_name(server.written, ""))
        }
        meaning => builtin.is_some_and(|builtin| meaning.gives(builtin)),
    }
}

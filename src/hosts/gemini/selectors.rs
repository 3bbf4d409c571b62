//! Which tools a name stands for, in Gemini CLI's settings and policies.

use super::Gemini;
use super::spelling::{EVERY_SERVER, MCP};
use crate::hosts::Spelling;
use crate::hosts::access::{Selector, Terms};

/// Without it, the main agent can start no other.
pub const DELEGATION: &str = "invoke_agent";

pub const TODOS: &str = "write_todos";

/// Settings may also name a built-in by its class.
const CLASSES: [(&str, &str); 14] = [
    ("ActivateSkillTool", "activate_skill"),
    ("AgentTool", DELEGATION),
    ("AskUserTool", "ask_user"),
    ("EditTool", "replace"),
    ("EnterPlanModeTool", "enter_plan_mode"),
    ("GlobTool", "glob"),
    ("GrepTool", "grep_search"),
    ("LSTool", "list_directory"),
    ("ReadFileTool", "read_file"),
    ("ShellTool", "run_shell_command"),
    ("WebFetchTool", "web_fetch"),
    ("WebSearchTool", "google_web_search"),
    ("WriteFileTool", "write_file"),
    ("WriteTodosTool", TODOS),
];

pub fn builtin(name: &str) -> Option<&'static str> {
    let by_class = CLASSES.iter().find(|(class, _)| *class == name).map(|(_, tool)| *tool);
    by_class.or_else(|| Some(&*Gemini.catalogue().get(name)?.members().next()?.name))
}

/// What a name with `*` selects.
pub fn wildcard(terms: &Terms<'_>, name: &str) -> Vec<Selector> {
    if name == EVERY_SERVER || name == "*" {
        return vec![Selector::Pattern(name.to_owned())];
    }
    let key = name.strip_prefix(MCP).and_then(|rest| rest.strip_suffix("_*"));
    let servers = terms.servers.iter().enumerate();
    servers.filter(|(_, it)| Some(&*it.name) == key).map(|(at, _)| Selector::Server(at)).collect()
}

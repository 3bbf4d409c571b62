//! Our hooks in Copilot CLI.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::access::{STAND_INS, fallback};
use super::{Copilot, locations};
use crate::hosts::guard::{Call, Guard, HookCommands, gives};
use crate::machine::Machine;
use crate::model::ToolSet;

/// Tools that a main agent always has, and the tool search, which gives no access.
const ALWAYS: [&str; 3] = ["skill", "sql", "tool_search_tool"];

impl Guard for Copilot {
    fn call<'a>(&self, input: &'a Value) -> Option<Call<'a>> {
        Some(Call { agent: input["agentType"].as_str(), tool: input["toolName"].as_str()? })
    }

    fn permits(&self, list: &ToolSet, tool: &str) -> bool {
        // Its shell tools have another name on Windows.
        let shell = tool.strip_suffix("powershell").map(|action| format!("{action}bash"));
        let usual =
            STAND_INS.iter().filter(|(_, other)| *other == tool).flat_map(|(usual, _)| *usual);
        let mut names = [tool].into_iter().chain(shell.as_deref()).chain(usual.copied());
        let ids = || list.iter().flat_map(|id| [Some(id.as_str()), fallback(id)]).flatten();
        ALWAYS.contains(&tool) || names.any(|name| ids().any(|id| gives(&Copilot, id, name)))
    }

    fn denial(&self, reason: &str) -> Value {
        json!({"permissionDecision": "deny", "permissionDecisionReason": reason})
    }

    fn notice(&self, text: &str) -> Value {
        json!({"additionalContext": text})
    }

    fn hook_file(&self, machine: &Machine, commands: &HookCommands) -> (PathBuf, Value) {
        // PowerShell runs a quoted path only after `&`.
        let hook = |command: &str| json!([{"type": "command", "bash": command, "powershell": format!("& {command}")}]);
        let hooks = json!({
            "sessionStart": hook(&commands.at_session_start),
            "preToolUse": hook(&commands.before_tool),
        });
        let path = locations::home(machine).join("hooks").join("agent-doctor.json");
        (path, json!({"version": 1, "hooks": hooks}))
    }
}

//! Our hooks in Claude Code.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Claude;
use super::dirs::config_dir;
use super::spelling::MCP;
use crate::hosts::guard::{Call, Guard, HookCommands, gives};
use crate::machine::Machine;
use crate::model::ToolSet;

/// Internal tools that give no access of their own, and are always allowed.
const ALWAYS: [&str; 2] = ["ToolSearch", "StructuredOutput"];

const PLUGIN: &str = "agent-doctor-hooks";

impl Guard for Claude {
    fn call<'a>(&self, input: &'a Value) -> Option<Call<'a>> {
        Some(Call { agent: input["agent_type"].as_str(), tool: input["tool_name"].as_str()? })
    }

    fn permits(&self, list: &ToolSet, tool: &str) -> bool {
        // A server's name may hold `__`, so match by prefix rather than by splitting the name.
        let is_of_server = |id: &str| {
            let prefix =
                id.strip_suffix('*').filter(|it| it.len() > MCP.len() && it.ends_with("__"));
            prefix.is_some_and(|prefix| tool.starts_with(prefix))
        };
        ALWAYS.contains(&tool) || list.iter().any(|id| is_of_server(id) || gives(&Claude, id, tool))
    }

    fn denial(&self, reason: &str) -> Value {
        json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }})
    }

    fn notice(&self, text: &str) -> Value {
        json!({"systemMessage": text})
    }

    /// A plugin among the user's skills loads without any entry in the user's settings.
    fn hook_file(&self, machine: &Machine, commands: &HookCommands) -> (PathBuf, Value) {
        let group = |command: &str| json!([{"hooks": [{"type": "command", "command": command}]}]);
        let manifest = json!({
            "name": PLUGIN,
            "description": "Heals overwritten agents, and holds each to its approved tools",
            "hooks": {
                "SessionStart": group(&commands.at_session_start),
                "PreToolUse": group(&commands.before_tool),
            },
        });
        let folder = config_dir(machine).join("skills").join(PLUGIN);
        (folder.join(".claude-plugin").join("plugin.json"), manifest)
    }
}

//! Claude Code's hooks.

use super::spelling::MCP;
use super::{Claude, settings};
use crate::hosts::hooks::{Grammar, HookConfigs, Matching};
use crate::machine::Machine;

const EVENTS: &str = "PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification \
    UserPromptSubmit UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt \
    SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch \
    PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted Elicitation \
    ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged \
    FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand";

pub(in crate::hosts) const NEVER_SET: &[&str] = &[
    "CLAUDE_TOOL_NAME",
    "CLAUDE_TOOL_INPUT",
    "CLAUDE_TOOL_OUTPUT",
    "CLAUDE_FILE_PATH",
    "CLAUDE_FILE_PATHS",
];

impl HookConfigs for Claude {
    fn hook_grammar(&self) -> &'static Grammar {
        &Grammar {
            events: EVENTS,
            types: &["command", "prompt", "agent", "http", "mcp_tool"],
            matching: Matching::ExactOrSearch,
            needs_groups: true,
            plugin_files: &["hooks/hooks.json"],
            server_matcher,
            may_be_called: |_, name| name.starts_with(MCP) || !name.starts_with(char::is_lowercase),
            plugin_variables: &["CLAUDE_PLUGIN_ROOT"],
            workspace_variables: &["CLAUDE_PROJECT_DIR"],
            never_set: NEVER_SET,
            ..Grammar::NONE
        }
    }

    fn trusts_workspace(&self, machine: &Machine) -> Option<bool> {
        settings::trust(machine)
    }
}

fn server_matcher(name: &str) -> Option<String> {
    name.strip_prefix(MCP).filter(|rest| !rest.contains("__")).map(|_| format!("{name}__.*"))
}

//! Claude Code's hooks.

use std::path::Path;

use super::spelling::MCP;
use super::{Claude, servers};
use crate::hosts::document;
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
            commands_by_platform: false,
            plugin_files: &["hooks/hooks.json"],
            server_matcher,
            plugin_variables: &["CLAUDE_PLUGIN_ROOT"],
            workspace_variables: &["CLAUDE_PROJECT_DIR"],
            never_set: NEVER_SET,
        }
    }

    fn trusts_workspace(&self, machine: &Machine) -> Option<bool> {
        let (_, state) = document::read(&servers::state_file(machine)).ok()??;
        let real = machine.root.canonicalize().ok()?;
        let answers = state.get("projects")?.as_map()?.iter().filter_map(|(path, project)| {
            let path = Path::new(&**path);
            let applies = machine.root.starts_with(path) || real.starts_with(path);
            project.get("hasTrustDialogAccepted")?.as_bool().filter(|_| applies)
        });
        answers.max()
    }
}

fn server_matcher(name: &str) -> Option<String> {
    name.strip_prefix(MCP).filter(|rest| !rest.contains("__")).map(|_| format!("{name}__.*"))
}

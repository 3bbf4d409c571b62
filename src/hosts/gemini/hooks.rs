//! Gemini CLI's hooks.

use super::spelling::MCP;
use super::{Gemini, settings};
use crate::hosts::hooks::{Grammar, HookConfigs, Matching};
use crate::machine::Machine;

const EVENTS: &str = "BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel \
    BeforeToolSelection Notification PreCompress SessionStart SessionEnd";

impl HookConfigs for Gemini {
    fn hook_grammar(&self) -> &'static Grammar {
        &Grammar {
            events: EVENTS,
            blocking: &["BeforeTool", "BeforeAgent"],
            matching: Matching::Search,
            needs_groups: true,
            plugin_files: &["hooks/hooks.json"],
            // Any part of an MCP tool's name matches, and those are nearly always in lower case.
            may_be_called: |_, name| name.starts_with(MCP) || !name.starts_with(char::is_uppercase),
            plugin_variables: &["extensionPath"],
            workspace_variables: &[
                "GEMINI_PROJECT_DIR",
                "GEMINI_CWD",
                "CLAUDE_PROJECT_DIR",
                "workspacePath",
            ],
            ..Grammar::NONE
        }
    }

    fn trusts_workspace(&self, machine: &Machine) -> Option<bool> {
        *settings::state(&settings::read(machine)).trust.as_ref().ok()?
    }
}

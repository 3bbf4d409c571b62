//! Copilot CLI's hooks. VS Code reads the same folders, so its forms count here too.

use std::path::PathBuf;

use super::{Copilot, locations, settings};
use crate::hosts::hooks::{Grammar, HookConfigs, Matching};
use crate::hosts::{Scope, Spelling, claude};
use crate::machine::Machine;

pub(in crate::hosts) const GRAMMAR: Grammar = Grammar {
    events: "sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse \
        postToolUseFailure permissionRequest preCompact agentStop subagentStart subagentStop \
        notification errorOccurred SessionStart SessionEnd UserPromptSubmit PreToolUse \
        PostToolUse PostToolUseFailure PermissionRequest PreCompact Stop SubagentStart \
        SubagentStop Notification ErrorOccurred",
    types: &["command", "http", "prompt"],
    matching: Matching::Whole,
    commands_by_platform: true,
    plugin_files: &["hooks.json", "hooks/hooks.json", "com.github.copilot/hooks/hooks.json"],
    may_be_called,
    plugin_variables: &["CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "PLUGIN_ROOT"],
    workspace_variables: &["CLAUDE_PROJECT_DIR", "COPILOT_PROJECT_DIR"],
    // Hooks are often copied from Claude Code.
    never_set: claude::hooks::NEVER_SET,
    ..Grammar::NONE
};

impl HookConfigs for Copilot {
    fn hook_grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn hook_folders(&self, machine: &Machine) -> Vec<(Scope, PathBuf)> {
        vec![
            (Scope::User, locations::home(machine).join("hooks")),
            (Scope::Workspace, machine.root.join(".github/hooks")),
        ]
    }

    fn trusts_workspace(&self, machine: &Machine) -> Option<bool> {
        settings::trust(machine, &machine.root)
    }
}

/// Only events that are spelled as in Claude Code also take its names for tools.
fn may_be_called(event: &str, name: &str) -> bool {
    let catalogue = Copilot.catalogue();
    event.starts_with(char::is_uppercase)
        || catalogue.get(name).is_none()
        || catalogue.tools().any(|tool| tool.name == name)
}

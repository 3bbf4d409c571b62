//! VS Code's hooks: those of its plugins, and those in `~/.copilot/hooks`.

use std::path::PathBuf;

use super::VsCode;
use crate::hosts::hooks::{Grammar, HookConfigs, Matching};
use crate::hosts::{Scope, copilot};
use crate::machine::Machine;

impl HookConfigs for VsCode {
    fn hook_grammar(&self) -> &'static Grammar {
        &Grammar {
            matching: Matching::Ignored,
            plugin_variables: &["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"],
            ..copilot::hooks::GRAMMAR
        }
    }

    fn hook_folders(&self, machine: &Machine) -> Vec<(Scope, PathBuf)> {
        vec![(Scope::User, machine.home.join(".copilot/hooks"))]
    }
}

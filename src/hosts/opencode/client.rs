//! OpenCode as an installed program.

use super::{OpenCode, config, spelling};
use crate::hosts::client::Client;
use crate::hosts::hooks::HookConfigs;
use crate::hosts::{Server, Settings};
use crate::machine::Machine;

impl Client for OpenCode {
    fn program(&self) -> &'static str {
        "opencode"
    }

    fn package(&self) -> &'static str {
        "opencode-ai"
    }

    /// The program itself is in a package for one platform.
    fn is_package(&self, name: &str) -> bool {
        name.starts_with("opencode-") || name.starts_with("@opencode/cli")
    }

    fn read_settings(&self, machine: &Machine) -> Settings {
        config::read(machine)
    }

    fn server_prefix(&self, server: &Server) -> String {
        spelling::prefix(&server.name)
    }
}

/// Its hooks are plugins, which are code.
impl HookConfigs for OpenCode {}

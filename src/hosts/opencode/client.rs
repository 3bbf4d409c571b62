//! OpenCode as an installed program.

use super::{OpenCode, Version, config, spelling};
use crate::hosts::client::{self, Client};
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

/// The installed version, if the files around the program show it.
pub fn installed(machine: &Machine) -> Option<Version> {
    let release = client::version(&OpenCode, &client::on_path(machine, OpenCode.program())?)?;
    let major: u32 = release.split('.').next()?.parse().ok()?;
    Some(if major < 2 { Version::One } else { Version::Two })
}

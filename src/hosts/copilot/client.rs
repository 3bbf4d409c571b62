//! Copilot CLI as an installed program.

use std::path::PathBuf;

use super::{Copilot, locations};
use crate::hosts::client::Client;
use crate::hosts::{Scope, Server};
use crate::machine::Machine;

impl Client for Copilot {
    fn program(&self) -> &'static str {
        "copilot"
    }

    fn package(&self) -> &'static str {
        "@github/copilot"
    }

    fn settings(&self, machine: &Machine) -> Vec<(Scope, PathBuf)> {
        vec![
            (Scope::User, locations::home(machine).join("settings.json")),
            (Scope::Workspace, machine.root.join(".github/copilot/settings.json")),
            (Scope::Workspace, machine.root.join(".github/copilot/settings.local.json")),
        ]
    }

    fn server_prefix(&self, server: &Server) -> String {
        server.name.replace(['.', '/'], "-")
    }
}

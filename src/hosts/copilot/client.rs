//! Copilot CLI as an installed program.

use std::path::PathBuf;

use super::{Copilot, settings, spelling};
use crate::hosts::client::Client;
use crate::hosts::{Scope, Server, Settings};
use crate::machine::Machine;

impl Client for Copilot {
    fn program(&self) -> &'static str {
        "copilot"
    }

    fn package(&self) -> &'static str {
        "@github/copilot"
    }

    fn settings(&self, machine: &Machine) -> Vec<(Scope, PathBuf)> {
        settings::files(machine)
    }

    fn read_settings(&self, machine: &Machine) -> Settings {
        settings::read(machine)
    }

    fn server_prefix(&self, server: &Server) -> String {
        spelling::plain(&server.name).into_owned()
    }
}

//! VS Code as an installed program.

use super::{VsCode, settings, spelling};
use crate::hosts::client::Client;
use crate::hosts::{Server, Settings};
use crate::machine::Machine;

impl Client for VsCode {
    fn program(&self) -> &'static str {
        "code"
    }

    fn package(&self) -> &'static str {
        "Code"
    }

    fn is_graphical(&self) -> bool {
        true
    }

    fn read_settings(&self, machine: &Machine) -> Settings {
        settings::read(machine)
    }

    fn server_prefix(&self, server: &Server) -> String {
        spelling::derive(&server.name).into_owned()
    }
}

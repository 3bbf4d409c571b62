//! Gemini CLI as an installed program.

use std::path::PathBuf;

use super::{Gemini, settings, spelling};
use crate::hosts::client::Client;
use crate::hosts::{Scope, Server, Settings};
use crate::machine::Machine;

impl Client for Gemini {
    fn program(&self) -> &'static str {
        "gemini"
    }

    fn package(&self) -> &'static str {
        "@google/gemini-cli"
    }

    fn settings(&self, machine: &Machine) -> Vec<(Scope, PathBuf)> {
        settings::files(machine)
    }

    fn read_settings(&self, machine: &Machine) -> Settings {
        settings::read(machine)
    }

    fn server_prefix(&self, server: &Server) -> String {
        spelling::prefix(&server.name)
    }
}

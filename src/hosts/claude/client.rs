//! Claude Code as an installed program.

use std::path::PathBuf;

use super::{Claude, permissions, settings};
use crate::hosts::client::Client;
use crate::hosts::{Scope, Server, Settings, Speller, Spelling};
use crate::machine::Machine;
use crate::model::Finding;

impl Client for Claude {
    fn program(&self) -> &'static str {
        "claude"
    }

    fn package(&self) -> &'static str {
        "@anthropic-ai/claude-code"
    }

    fn settings(&self, machine: &Machine) -> Vec<(Scope, PathBuf)> {
        settings::files(machine)
    }

    fn read_settings(&self, machine: &Machine) -> Settings {
        settings::read(machine)
    }

    fn check_settings(&self, machine: &Machine) -> Vec<Finding> {
        permissions::check(machine)
    }

    fn server_prefix(&self, server: &Server) -> String {
        let servers = &[server.server_name()];
        let speller = Speller { host: &Claude, servers, own_plugin: None };
        self.whole_server(speller, &server.name).trim_end_matches("__*").to_owned()
    }
}

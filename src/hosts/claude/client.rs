//! Claude Code as an installed program.

use std::path::PathBuf;

use super::{Claude, locations, permissions};
use crate::hosts::client::Client;
use crate::hosts::{Scope, Server, ServerName, Speller, Spelling};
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
        let scopes = [Scope::User, Scope::Workspace, Scope::Workspace];
        scopes.into_iter().zip(locations::settings_files(machine)).collect()
    }

    fn check_settings(&self, machine: &Machine) -> Vec<Finding> {
        permissions::check(machine)
    }

    fn server_prefix(&self, server: &Server) -> String {
        let plugin = server.plugin.as_ref().map(|plugin| plugin.name.clone());
        let servers = &[ServerName { key: server.name.clone(), plugin }];
        let speller = Speller { host: &Claude, servers, own_plugin: None };
        self.whole_server(speller, &server.name).to_string()
    }
}

//! Where Copilot CLI finds MCP servers: plugins, then the workspace, then its home folder.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Copilot, locations};
use crate::hosts::servers::{Reader, ServerConfigs, Shape, texts};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::Machine;

impl ServerConfigs for Copilot {
    fn read_servers(&self, machine: &Machine, plugins: &[Arc<Plugin>], reader: &mut Reader<'_>) {
        let (root, home) = (&machine.root, locations::home(machine));
        // Among plugins the one installed last wins.
        for plugin in plugins.iter().rev().filter(|plugin| plugin.host.id() == self.id()) {
            reader.plugin(machine, plugin);
        }
        for file in [".mcp.json", ".github/mcp.json"] {
            reader.files(&[root.join(file)], Scope::Workspace, Shape::McpServersOrBare);
        }
        reader.files(&[home.join("mcp-config.json")], Scope::User, Shape::McpServers);
        if reader.servers.is_empty() {
            return;
        }

        let own = ["config.json", "settings.json"].map(|name| reader.document(&home.join(name)));
        let shared = ["settings.json", "settings.local.json"]
            .map(|name| reader.document(&root.join(".github/copilot").join(name)));
        let settings = own.iter().chain(&shared).flatten();
        let disabled: HashSet<String> =
            settings.flat_map(|file| texts(file.1.get("disabledMcpServers"))).collect();
        let mut trusted = own.iter().flatten().flat_map(|file| texts(file.1.get("trustedFolders")));
        let is_trusted = trusted.any(|folder| root.starts_with(machine.expand(&folder, &home)));
        for server in &mut reader.servers {
            server.enabled &= !disabled.contains(&server.name);
            server.awaits_approval = server.scope == Scope::Workspace && !is_trusted;
        }
    }

    fn own_server_types(&self) -> &'static [&'static str] {
        &["local"]
    }

    fn expands_bare_variables(&self) -> bool {
        true
    }

    fn agent_servers_key(&self) -> Option<&'static str> {
        Some("mcp-servers")
    }
}

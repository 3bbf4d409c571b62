//! Where Claude Code finds MCP servers: its local, project and user scopes, and plugins.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Claude;
use super::locations::{config_dir, settings_files};
use crate::hosts::servers::{Reader, Server, ServerConfigs, Shape, texts};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::Machine;
use crate::syntax::Node;

impl ServerConfigs for Claude {
    fn read_servers(&self, machine: &Machine, plugins: &[Arc<Plugin>], reader: &mut Reader<'_>) {
        let state = reader.document(&state_file(machine));
        let project = state.as_ref().and_then(|state| project_in(&state.1, &machine.root));
        let shared = machine.root.join(".mcp.json");

        if let (Some(state), Some(project)) = (&state, project) {
            reader.section(&state.0, project, Scope::Workspace, Shape::McpServers);
        }
        reader.files(&[&shared], Scope::Workspace, Shape::McpServers);
        reader.files(&[state_file(machine)], Scope::User, Shape::McpServers);
        for plugin in plugins.iter().filter(|plugin| plugin.host.id() == self.id()) {
            reader.plugin(machine, plugin);
        }
        if reader.servers.is_empty() {
            return;
        }

        let settings = settings_files(machine).map(|path| reader.document(&path));
        let settings = project.into_iter().chain(settings.iter().flatten().map(|file| &file.1));
        let choices = Choices::of(&settings.collect::<Vec<_>>());
        for server in &mut reader.servers {
            server.enabled &= !choices.switched_off.contains(&self.server_key(server));
            if server.plugin.is_none() && server.path == shared {
                server.enabled &= !choices.rejected.contains(&server.name);
                server.awaits_approval = server.enabled && !choices.approve(&server.name);
            }
        }
    }

    fn server_key(&self, server: &Server) -> String {
        match &server.plugin {
            Some(plugin) => format!("plugin:{}:{}", plugin.name, server.name),
            None => server.name.clone(),
        }
    }

    fn own_server_types(&self) -> &'static [&'static str] {
        &["ws"]
    }

    fn infers_remote_servers(&self) -> bool {
        false
    }

    fn starts_servers_in_plugin(&self) -> bool {
        false
    }

    fn agent_servers_key(&self) -> Option<&'static str> {
        Some("mcpServers")
    }
}

/// What the user has said about servers in this workspace.
struct Choices {
    switched_off: HashSet<String>,
    /// These three concern `.mcp.json` alone.
    rejected: HashSet<String>,
    approved: HashSet<String>,
    approves_all: bool,
}

impl Choices {
    /// Lists add up. For the flag, the last of `settings` that sets it decides.
    fn of(settings: &[&Node]) -> Self {
        let names = |key| settings.iter().flat_map(|file| texts(file.get(key))).collect();
        let flag = |file: &&Node| file.get("enableAllProjectMcpServers")?.as_bool();
        Self {
            switched_off: names("disabledMcpServers"),
            rejected: names("disabledMcpjsonServers"),
            approved: names("enabledMcpjsonServers"),
            approves_all: settings.iter().rev().find_map(flag).unwrap_or(false),
        }
    }

    fn approve(&self, name: &str) -> bool {
        self.approves_all || self.approved.contains(name)
    }
}

/// Beside the config folder, unless that has been moved.
pub(super) fn state_file(machine: &Machine) -> PathBuf {
    let is_moved = machine.var("CLAUDE_CONFIG_DIR").is_some();
    if is_moved { config_dir(machine) } else { machine.home.clone() }.join(".claude.json")
}

fn project_in<'a>(state: &'a Node, root: &Path) -> Option<&'a Node> {
    let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let projects = state.get("projects")?.as_map()?;
    let is_root = |path: &Path| path == root || path == real;
    projects.iter().find(|(path, _)| is_root(Path::new(&**path))).map(|(_, project)| project)
}

//! Where VS Code finds MCP servers: the workspace, then the profile, then plugins.

use std::path::PathBuf;
use std::sync::Arc;

use super::{VsCode, installs, workspace};
use crate::hosts::copilot::Copilot;
use crate::hosts::servers::{Reader, ServerConfigs, Shape};
use crate::hosts::{Host, Plugin, Scope};
use crate::machine::Machine;

impl ServerConfigs for VsCode {
    fn read_servers(&self, machine: &Machine, plugins: &[Arc<Plugin>], reader: &mut Reader<'_>) {
        let root = &machine.root;
        reader.files(&[root.join(".vscode/mcp.json")], Scope::Workspace, Shape::Servers);
        reader.files(&[root.join(".mcp.json")], Scope::Workspace, Shape::McpServersOrBare);
        for path in workspace::files(root) {
            let Some(document) = reader.document(&path) else { continue };
            let (source, file) = &*document;
            if let Some(section) = file.get("settings").and_then(|settings| settings.get("mcp")) {
                reader.section(source, section, Scope::Workspace, Shape::Servers);
            }
        }

        // Only the active profile counts, and any of them may be that.
        let profiles: Vec<PathBuf> =
            installs::profiles(machine).iter().map(|profile| profile.join("mcp.json")).collect();
        reader.files(&profiles, Scope::User, Shape::Servers);

        let copilots = machine.home.join(".copilot/installed-plugins");
        let is_loaded = |plugin: &&Arc<Plugin>| {
            let host = plugin.host.id();
            host == self.id() || (host == Copilot.id() && plugin.root.starts_with(&copilots))
        };
        plugins.iter().filter(is_loaded).for_each(|plugin| reader.plugin(machine, plugin));
    }
}

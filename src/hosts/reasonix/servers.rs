//! Reasonix's MCP servers: `[[plugins]]` in its config, `.mcp.json`, and those of plugins.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::manifest::{self, Family, TOLERANCE};
use super::{Reasonix, config};
use crate::hosts::access::Cause;
use crate::hosts::hooks::CommandLine;
use crate::hosts::servers::{LaunchRules, Reader, Server, ServerConfigs, Shape, Transport};
use crate::hosts::{Scope, Setup, document};
use crate::machine::{Machine, real};
use crate::model::Finding;
use crate::model::codes::mcp::MISSING_COMMAND;
use crate::model::codes::plugin::COMPATIBILITY;
use crate::syntax::Node;

const SHARED_FILE: &str = ".mcp.json";

impl ServerConfigs for Reasonix {
    fn read_servers(&self, machine: &Machine, setup: &Setup, reader: &mut Reader<'_>) {
        if !config::is_in_use(machine) {
            return;
        }
        let from_config = |reader: &mut Reader<'_>, scope| {
            for list in setup.settings.all(&["plugins"]).into_iter().filter(|it| it.scope == scope)
            {
                let named = list
                    .items()
                    .filter_map(|it| Some((it.value.get("name")?.word()?, it.value.clone())));
                reader.entries(&list.file.source, scope, None, &named.collect::<Vec<_>>());
            }
        };
        from_config(reader, Scope::Workspace);
        if let Some(file) = reader.document(&config::project(machine).join(SHARED_FILE)) {
            reader.section(&file, &file.node, Scope::Workspace, Shape::McpServers, TOLERANCE);
        }
        from_config(reader, Scope::User);
        for plugin in setup.plugins() {
            let Some(manifest) = &plugin.manifest else { continue };
            let family = Family::of(manifest);
            let inline = manifest::part(manifest, "mcpServers").filter(|_| family.is_native());
            reader.entries(
                &manifest.source,
                Scope::Plugin,
                Some(plugin),
                inline.and_then(Node::as_map).unwrap_or_default(),
            );
            if family != Family::Strict {
                let first = reader.servers.len();
                reader.plugin(plugin, None, &[SHARED_FILE], TOLERANCE);
                leave_out_faulty(reader, first);
            }
        }
    }

    fn review_entry(&self, entry: &Node, shape: Shape, server: &mut Server) {
        let definition = &mut server.definition;
        if entry.text("type").is_none()
            && shape == Shape::McpServers
            && definition.command.is_none()
        {
            definition.transport = Transport::Stdio;
            let fault = Finding::new(
                MISSING_COMMAND,
                "the server has no `command`, and no `type` that takes a `url`",
            );
            server.faults =
                vec![fault.named(&server.name).in_file(&server.path).on_line(server.line)];
        }
        let is_line =
            |it: &&String| definition.args.is_empty() && it.contains(' ') && !it.contains('$');
        if let Some(line) =
            definition.command.as_ref().filter(is_line).and_then(|it| CommandLine::parse(it))
        {
            (definition.command, definition.args) = (Some(line.program), line.args);
        }
        server.says_disabled = shape == Shape::McpServersOrBare
            || entry.get("auto_start").and_then(Node::as_bool) == Some(false);
        server.launch_rules = LaunchRules {
            shell_variables: true,
            obeys_cwd: false,
            plugin_variables: &["CLAUDE_PLUGIN_ROOT", "REASONIX_PLUGIN_ROOT"],
            workspace_variables: if server.plugin.is_some() {
                &["CLAUDE_PROJECT_DIR", "REASONIX_WORKSPACE_ROOT"]
            } else {
                &[]
            },
            ..LaunchRules::LITERAL
        };
    }

    /// The first entry of a name counts, even if it is off or broken.
    fn switch_servers(&self, machine: &Machine, _: &Setup, servers: &mut [Server]) {
        if servers.is_empty() {
            return;
        }
        let switches =
            document::read(&config::home(machine).join("mcp-activation.json")).ok().flatten();
        let switches = switches.as_ref().and_then(|(_, root)| root.get("overrides")?.as_list());
        let project = real(config::project(machine));
        let workspace = format!("{:x}", Sha256::digest(project.to_string_lossy().as_bytes()));
        let mut names = HashSet::new();
        for server in servers.iter_mut().filter(|it| it.enabled) {
            server.shadowed = !names.insert(server.name.clone());
            let switch =
                switches.unwrap_or_default().iter().rfind(|it| is_for(it, server, &workspace));
            if !switch.and_then(|it| it.get("enabled")?.as_bool()).unwrap_or(!server.says_disabled)
            {
                let cause =
                    Cause::new("server_disabled", format!("`{}` is not switched on", server.name));
                let remedy = format!("run `reasonix mcp enable {}`", server.name);
                server.switch_off(cause.at(&server.path, server.line).with_remedy(remedy));
            }
        }
    }
}

/// Of a plugin's `.mcp.json`, whose entries start at `first`, it converts only those that are sound.
fn leave_out_faulty(reader: &mut Reader<'_>, first: usize) {
    let mut notes = Vec::new();
    for server in reader.servers.iter_mut().skip(first).filter(|it| it.enabled) {
        let (Some(fault), Some(plugin)) = (server.faults.first(), &server.plugin) else { continue };
        let message = format!("Reasonix leaves out `{}`: {}", server.name, fault.message);
        let note =
            Finding::new(COMPATIBILITY, message).named(&plugin.name).with_remedy(&fault.remedy);
        let note = note.in_file(&server.path).on_line(server.line);
        server.switch_off((&note).into());
        notes.push(note);
    }
    for note in notes {
        reader.report(note);
    }
}

/// Whether `reasonix mcp enable` or `disable` wrote `switch` for this entry.
fn is_for(switch: &Node, server: &Server, workspace: &str) -> bool {
    let source = match server.scope {
        Scope::Plugin => "plugin_package",
        Scope::Workspace if server.path.ends_with(SHARED_FILE) => "project_mcp_json",
        Scope::Workspace => "project_config",
        Scope::User | Scope::Elsewhere => "user_config",
    };
    switch.text("server") == Some(&server.name)
        && switch.text("source") == Some(source)
        && (server.scope != Scope::Workspace || switch.text("workspace") == Some(workspace))
}

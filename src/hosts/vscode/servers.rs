//! Where VS Code finds MCP servers: the workspace, then the profile, then plugins.

use std::path::PathBuf;

use super::{VsCode, installs, tool_cache, workspace};
use crate::hosts::access::{Cause, fits};
use crate::hosts::document::Tolerance;
use crate::hosts::servers::provided::Value;
use crate::hosts::servers::{
    CachedList, LaunchRules, Reader, Server, ServerConfigs, Servers, Shape, Transport, texts,
};
use crate::hosts::{Scope, Setting, Settings, Setup, folder_in};
use crate::machine::Machine;
use crate::model::Finding;
use crate::syntax::Node;

impl ServerConfigs for VsCode {
    fn read_servers(&self, machine: &Machine, setup: &Setup, reader: &mut Reader<'_>) {
        let (roots, jsonc) = (workspace::named_roots(machine), Tolerance::JSONC);
        // In its own files a later folder wins.
        for (_, root) in roots.iter().rev() {
            let first = reader.servers.len();
            reader.files(&[root.join(".vscode/mcp.json")], Scope::Workspace, Shape::Servers, jsonc);
            reader.servers[first..]
                .iter_mut()
                .for_each(|server| server.workspace = Some(root.clone()));
        }
        for (_, root) in &roots {
            reader.files(
                &[root.join(".mcp.json")],
                Scope::Workspace,
                Shape::McpServersOrBare,
                jsonc,
            );
        }
        for file in workspace::opened(machine)
            .iter()
            .filter_map(|it| reader.document(it))
            .collect::<Vec<_>>()
        {
            if let Some(section) =
                file.node.get("settings").and_then(|settings| settings.get("mcp"))
            {
                reader.section(&file, section, Scope::Workspace, Shape::Servers, jsonc);
            }
        }

        // Only the active profile counts, but which one that is cannot be determined.
        let profiles: Vec<PathBuf> =
            installs::profiles(machine).iter().map(|profile| profile.join("mcp.json")).collect();
        reader.files(&profiles, Scope::User, Shape::Servers, jsonc);

        let mut plugins: Vec<_> = setup.plugins().collect();
        plugins.sort_by_key(|plugin| &plugin.root);
        for plugin in plugins {
            let declared = plugin.manifest.as_ref().and_then(|it| it.node.get("mcpServers"));
            let is_inline =
                declared.is_some_and(|it| it.as_map().is_some() && it.get("paths").is_none());
            reader.plugin(
                plugin,
                plugin.manifest.as_ref(),
                if is_inline { &[] } else { &[".mcp.json"] },
                Tolerance { broken_syntax: true, ..jsonc },
            );
        }
        let discovery = setup.settings.get(&["chat.mcp.discovery.enabled"]).map(|it| it.value);
        if discovery.and_then(|it| it.get("copilot").unwrap_or(it).as_bool()) == Some(true) {
            let home =
                folder_in(machine, "COPILOT_HOME").unwrap_or_else(|| machine.home.join(".copilot"));
            reader.files(
                &[home.join("mcp-config.json")],
                Scope::User,
                Shape::McpServers,
                Tolerance::NONE,
            );
        }
        for server in &mut reader.servers {
            let folders = roots.iter().map(|(name, path)| {
                (format!("workspaceFolder:{name}"), Value::Known(path.display().to_string()))
            });
            server.provided.values.extend(folders);
        }
    }

    fn review_entry(&self, _entry: &Node, shape: Shape, server: &mut Server) {
        let (is_own, in_plugin) = (shape == Shape::Servers, server.plugin.is_some());
        server.launch_rules = LaunchRules {
            editor_variables: is_own || in_plugin,
            shell_variables: in_plugin,
            plugin_variables: &["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"],
            expands_home: true,
            starts_in_home: server.scope == Scope::User,
            appends_path: true,
            prefers_streamable: true,
            socket_urls: true,
            ..LaunchRules::LITERAL
        };
        // Only in shared files does it insist on a `type` that it knows.
        if shape != Shape::McpServersOrBare
            && server.definition.command.is_some()
            && server.definition.transport != Transport::Http
        {
            server.definition.transport = Transport::Stdio;
            let faults = std::mem::take(&mut server.faults);
            if is_own {
                server.notes.extend(faults.into_iter().map(Finding::demoted));
            }
        }
    }

    fn shadowing_key(&self, setup: &Setup, server: &Server) -> String {
        if !setup.settings.get(&["chat.mcp.collisionBehavior"]).is_some_and(|it| it.is("suffix")) {
            return server.name.to_lowercase();
        }
        // Then only its own files still override each other.
        let is_own = server.plugin.is_none() && server.launch_rules.editor_variables;
        if is_own {
            server.name.clone()
        } else {
            format!("{}:{}", server.path.display(), server.name)
        }
    }

    fn oauth_redirect(&self) -> &'static str {
        "http://127.0.0.1:33418/"
    }

    fn cached_lists(
        &self,
        machine: &Machine,
        servers: &Servers,
        findings: &mut Vec<Finding>,
    ) -> Vec<CachedList> {
        tool_cache::lists(machine, servers, findings)
    }

    fn switch_servers(&self, _: &Machine, setup: &Setup, servers: &mut [Server]) {
        for server in servers {
            if let Some(cause) = policy(&setup.settings, server) {
                server.pass_over(cause);
            }
        }
    }
}

fn policy(settings: &Settings, server: &Server) -> Option<Cause> {
    let refuse = |setting: Setting<'_>, key: &str| {
        setting
            .cause("server_denied", format!("`{key}` keeps `{}` out", server.name))
            .with_remedy("change that setting")
    };
    let is_hand_written = server.plugin.is_none() && server.launch_rules.editor_variables;
    let access = settings.get(&["chat.mcp.access"]);
    if let Some(setting) =
        access.filter(|it| it.is("none") || (it.is("registry") && is_hand_written))
    {
        return Some(refuse(setting, "chat.mcp.access"));
    }
    let of_user = |key| {
        settings
            .all(&[key])
            .into_iter()
            .rfind(|it| it.scope == Scope::User && it.value.as_list().is_some())
    };
    let (denied, allowed) = ("chat.mcp.deniedServers", "chat.mcp.allowedServers");
    if let Some(item) =
        of_user(denied).and_then(|list| list.items().find(|item| names(item.value, server)))
    {
        return Some(refuse(item, denied));
    }
    of_user(allowed)
        .filter(|list| !list.items().any(|item| names(item.value, server)))
        .map(|list| refuse(list, allowed))
}

fn names(item: &Node, server: &Server) -> bool {
    let definition = &server.definition;
    let line = definition.command.iter().chain(&definition.args).cloned();
    item.text("serverName") == Some(&server.name)
        || item.get("serverCommand").is_some_and(|it| texts(Some(it)).eq(line))
        || item
            .text("serverUrl")
            .zip(definition.url.as_deref())
            .is_some_and(|(it, url)| fits(it, url))
}

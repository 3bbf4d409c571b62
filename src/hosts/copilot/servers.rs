//! Where Copilot CLI finds MCP servers: plugins, then the workspace, then its home folder.

use std::sync::Arc;

use super::{Copilot, locations, settings};
use crate::hosts::access::Cause;
use crate::hosts::document::Tolerance;
use crate::hosts::servers::{Filter, LaunchRules, Reader, Server, ServerConfigs, Shape, texts};
use crate::hosts::{Plugin, Scope, Setup};
use crate::machine::Machine;
use crate::syntax::Node;

impl ServerConfigs for Copilot {
    fn read_servers(&self, machine: &Machine, setup: &Setup, reader: &mut Reader<'_>) {
        // Among plugins the one installed last wins.
        setup.plugins().rev().for_each(|plugin| read_plugin(plugin, reader));
        let home = locations::home(machine);
        let read_users = |reader: &mut Reader<'_>| {
            reader.files(
                &[home.join("mcp-config.json")],
                Scope::User,
                Shape::McpServers,
                Tolerance::JSONC,
            );
        };
        for folder in machine.up_to_repository() {
            let (first, [usual, other]) =
                (reader.servers.len(), [".mcp.json", ".github/mcp.json"].map(|it| folder.join(it)));
            let has_usual = usual.exists();
            reader.files(
                &[if has_usual { &usual } else { &other }],
                Scope::Workspace,
                Shape::McpServersOrBare,
                Tolerance::NONE,
            );
            if reader.servers.len() > first && settings::trust(machine, folder) != Some(true) {
                reader.servers[first..]
                    .iter_mut()
                    .for_each(|server| apply_untrusted_folder(machine, server));
            }
            if has_usual {
                reader.never_read(
                    &other,
                    Scope::Workspace,
                    "move them to the `.mcp.json` that it reads instead",
                );
            }
            // With `-p`, the user's servers rank above those of the folders further up.
            if machine.is_unattended && folder == machine.root {
                read_users(reader);
            }
        }
        if !machine.is_unattended {
            read_users(reader);
        }
        reader.never_read(
            &home.join("mcp.json"),
            Scope::User,
            "rename the file to `mcp-config.json`",
        );
    }

    fn review_entry(&self, entry: &Node, shape: Shape, server: &mut Server) {
        server.launch_rules = LaunchRules {
            shell_variables: true,
            bare_variables: true,
            cloud_variables: true,
            plugin_variables: &["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT"],
            ..LaunchRules::LITERAL
        };
        let list = |key| Some((key, texts(Some(entry.get(key)?)).collect::<Vec<_>>()));
        let only = list("tools").filter(|(_, names)| names.iter().all(|name| name != "*"));
        server.filter = Filter { only, except: list("excludeTools") };
        server.says_disabled = entry.get("disabled").and_then(Node::as_bool) == Some(true);
        if let Some(fault) = entry_fault(&server.name, entry, shape == Shape::Header) {
            server.refuse(fault);
        }
    }

    fn switch_servers(&self, _: &Machine, setup: &Setup, servers: &mut [Server]) {
        let disabled = setup.settings.items(&["disabledMcpServers"]);
        for server in servers {
            let cause = Cause::new("server_disabled", format!("`{}` is switched off", server.name));
            if let Some(item) = disabled.iter().find(|item| item.is(&server.name)) {
                server.switch_off(
                    item.place(cause).with_remedy("take it out of `disabledMcpServers`"),
                );
            } else if server.says_disabled {
                server.switch_off(
                    cause
                        .at(&server.path, server.line)
                        .with_remedy("delete `disabled` from the entry"),
                );
            }
        }
    }

    fn own_server_types(&self) -> &'static [&'static str] {
        &["local"]
    }
}

/// In an untrusted folder, an interactive session asks first, and an unattended run skips the
/// server.
fn apply_untrusted_folder(machine: &Machine, server: &mut Server) {
    let is_lifted = |name| machine.var(name).is_some_and(|value| value == "true");
    if !machine.is_unattended {
        server.awaits_approval = true;
    } else if !is_lifted("GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP")
        && !is_lifted("COPILOT_ALLOW_ALL")
    {
        let cause =
            Cause::new("untrusted", "the folder is not trusted, so its servers do not start");
        server.pass_over(
            cause.at(&server.path, server.line).with_remedy("add the folder to `trustedFolders`"),
        );
    }
}

fn read_plugin(plugin: &Arc<Plugin>, reader: &mut Reader<'_>) {
    let first = reader.servers.len();
    if plugin.root.join(".mcp.json").exists() {
        reader.plugin(plugin, None, &[".mcp.json"], Tolerance::NONE);
    } else {
        reader.plugin(plugin, plugin.manifest.as_ref(), &[".github/mcp.json"], Tolerance::NONE);
    }
    let own = &mut reader.servers[first..];
    if let Some(broken) = own.iter().find(|server| !server.faults.is_empty()) {
        let message = format!(
            "Copilot CLI drops all of the plugin's servers, since `{}` is invalid",
            broken.name
        );
        let cause = Cause::new("server_dropped", message)
            .at(&broken.path, broken.line)
            .with_remedy("correct that entry");
        own.iter_mut().filter(|it| it.faults.is_empty()).for_each(|it| it.pass_over(cause.clone()));
    }
}

pub fn entry_fault(name: &str, entry: &Node, in_header: bool) -> Option<&'static str> {
    let is_wrong =
        |key, is_right: fn(&Node) -> bool| entry.get(key).is_some_and(|it| !is_right(it));
    let lacks = |key| entry.get(key).is_none();
    let is_remote = matches!(entry.text("type"), Some("http" | "sse" | "streamable-http"));
    let is_local = matches!(entry.text("type"), None | Some("local" | "stdio"));
    let faults = [
        (name.split('/').any(str::is_empty) || name.contains('}'), "its name is not allowed"),
        (!is_remote && !is_local && in_header, "its `type` is unknown"),
        (lacks("url") && (is_remote || lacks("command")), "it has neither `command` nor `url`"),
        (is_wrong("args", |it| it.as_list().is_some()), "`args` is not a list"),
        (is_wrong("env", Node::is_string_map), "a value under `env` is not a string"),
        (is_wrong("tools", Node::is_string_list), "`tools` is not a list"),
        (is_wrong("timeout", Node::is_number), "`timeout` is not a number"),
        (is_wrong("disabled", |it| it.as_bool().is_some()), "`disabled` is not true or false"),
        (in_header && lacks("tools"), "`tools` is missing"),
        (in_header && !lacks("command") && lacks("args"), "`args` is missing"),
    ];
    faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault))
}

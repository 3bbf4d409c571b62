//! Where Claude Code finds MCP servers: its local, project and user scopes, and plugins.

use super::dirs::config_dir;
use super::{Claude, provided, settings};
use crate::hosts::access::Cause;
use crate::hosts::document::Tolerance;
use crate::hosts::servers::{LaunchRules, Reader, Server, ServerConfigs, Shape, Transport, texts};
use crate::hosts::spelling::sanitized;
use crate::hosts::{Scope, Setting, Settings, Setup};
use crate::machine::Machine;
use crate::syntax::Node;

/// The kind of cause for `disabledMcpServers`, which an agent's own `mcpServers` overrides.
pub const DISABLED: &str = "server_disabled";
const RESERVED: [&str; 3] = ["workspace", "computer-use", "claude-in-chrome"];

impl ServerConfigs for Claude {
    fn read_servers(&self, machine: &Machine, setup: &Setup, reader: &mut Reader<'_>) {
        let (shape, state_file) = (Shape::McpServers, settings::state_file(machine));
        let state = reader.document(&state_file);
        let project = state.as_ref().and_then(|state| settings::project_in(&state.node, machine));
        if let (Some(state), Some(project)) = (&state, project) {
            reader.section(state, project, Scope::Workspace, shape, Tolerance::BOM);
        }
        let first_shared = reader.servers.len();
        // It searches above the repository's root too.
        for folder in machine.root.ancestors() {
            reader.files(&[folder.join(".mcp.json")], Scope::Workspace, shape, Tolerance::BOM);
        }
        let shared = first_shared..reader.servers.len();
        reader.files(&[&state_file], Scope::User, shape, Tolerance::BOM);
        for plugin in setup.plugins() {
            reader.plugin(plugin, plugin.manifest.as_ref(), &[".mcp.json"], Tolerance::NONE);
        }
        report_misplaced(machine, reader);

        let in_state = |key, server: &Server| {
            let (state, names) = (state.as_ref()?, project?.get(key)?.as_list()?);
            let name = names.iter().find(|name| name.as_str() == Some(&self.server_key(server)))?;
            Some(state.line(&name.span))
        };
        let off = |kind, key: &str, server: &Server| {
            Cause::new(kind, format!("`{key}` switches `{}` off", server.name))
                .with_remedy(format!("take it out of `{key}`"))
        };

        for (at, server) in reader.servers.iter_mut().enumerate() {
            server.provided = provided::to(server, machine, &setup.settings);
            if shared.contains(&at) {
                const KEY: &str = "disabledMcpjsonServers";
                let by_settings = rejection(&setup.settings, KEY, server)
                    .map(|it| it.place(off("server_rejected", KEY, server)));
                let by_state = || {
                    Some(
                        off("server_rejected", KEY, server).at(&state_file, in_state(KEY, server)?),
                    )
                };
                if let Some(cause) = by_settings.or_else(by_state) {
                    server.switch_off(cause);
                }
                server.awaits_approval =
                    server.enabled && !is_approved(&setup.settings, project, server);
            }
            if let Some(cause) = policy(&setup.settings, server) {
                server.pass_over(cause);
            }
            if let Some(line) = in_state("disabledMcpServers", server) {
                server
                    .switch_off(off(DISABLED, "disabledMcpServers", server).at(&state_file, line));
            }
        }
    }

    fn review_entry(&self, entry: &Node, shape: Shape, server: &mut Server) {
        let in_plugin = server.plugin.is_some();
        server.launch_rules = LaunchRules {
            shell_variables: shape != Shape::Header,
            plugin_variables: &["CLAUDE_PLUGIN_ROOT"],
            workspace_variables: if in_plugin { &["CLAUDE_PROJECT_DIR"] } else { &[] },
            obeys_cwd: false,
            ..LaunchRules::LITERAL
        };
        if !in_plugin && RESERVED.contains(&&*server.name) {
            server.refuse("its name is reserved");
        } else if let Some(fault) = entry_fault(entry) {
            server.refuse(fault);
        }
    }

    /// Claude Code skips a plugin's server that runs the same command as an earlier server.
    fn switch_servers(&self, _: &Machine, _: &Setup, servers: &mut [Server]) {
        for at in 0..servers.len() {
            let (earlier, [server, ..]) = servers.split_at_mut(at) else { break };
            let line = |it: &Server| (it.definition.command.clone(), it.definition.args.clone());
            // A variable may stand for each plugin's own folder.
            let is_comparable = server.definition.transport == Transport::Stdio
                && !server
                    .definition
                    .command
                    .iter()
                    .chain(&server.definition.args)
                    .any(|it| it.contains("PLUGIN_"));
            let is_duplicate = |it: &&Server| {
                it.works() && !it.shadowed && it.path != server.path && line(it) == line(server)
            };
            if server.plugin.is_some()
                && is_comparable
                && let Some(original) = earlier.iter().find(is_duplicate)
            {
                let message = format!(
                    "Claude Code leaves `{}` out, since `{}` runs the same command",
                    server.name, original.name
                );
                let cause =
                    Cause::new("server_duplicate", message).at(&original.path, original.line);
                server
                    .pass_over(cause.with_remedy(format!("use the tools of `{}`", original.name)));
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

    fn oauth_redirect(&self) -> &'static str {
        "http://localhost:0/callback"
    }

    fn starts_servers_in_plugin(&self) -> bool {
        false
    }
}

pub fn entry_fault(entry: &Node) -> Option<&'static str> {
    let is_wrong =
        |key, is_right: fn(&Node) -> bool| entry.get(key).is_some_and(|it| !is_right(it));
    let faults = [
        (entry.get("command").or(entry.get("url")).is_none(), "it has neither `command` nor `url`"),
        (
            entry.get("url").is_none() && is_wrong("type", |it| it.as_str() == Some("stdio")),
            "its `type` does not go with `command`",
        ),
        (is_wrong("args", Node::is_string_list), "`args` is not a list of strings"),
        (is_wrong("env", Node::is_string_map), "a value under `env` is not a string"),
        (is_wrong("timeout", Node::is_number), "`timeout` is not a number"),
    ];
    faults.into_iter().find_map(|(applies, fault)| applies.then_some(fault))
}

/// Reports servers in the files where users often put them, and Claude Code never looks.
fn report_misplaced(machine: &Machine, reader: &mut Reader<'_>) {
    let remedy = "move them to the project's `.mcp.json`, or add them with `claude mcp add`";
    let mut folders =
        vec![(Scope::User, config_dir(machine)), (Scope::Workspace, machine.root.join(".claude"))];
    folders.dedup_by(|a, b| a.1 == b.1);
    for (scope, folder) in folders {
        for name in ["settings.json", "settings.local.json", "mcp.json", ".mcp.json"] {
            reader.never_read(&folder.join(name), scope, remedy);
        }
    }
}

fn rejection<'a>(settings: &'a Settings, key: &str, server: &Server) -> Option<Setting<'a>> {
    let is_it = |name: &str| sanitized(name, '_') == sanitized(&server.name, '_');
    settings.items(&[key]).into_iter().find(|item| item.value.as_str().is_some_and(is_it))
}

fn is_approved(settings: &Settings, project: Option<&Node>, server: &Server) -> bool {
    const ALL: &str = "enableAllProjectMcpServers";
    const SOME: &str = "enabledMcpjsonServers";
    let all = settings.get(&[ALL]).map(|it| it.value).or_else(|| project?.get(ALL));
    all.and_then(Node::as_bool) == Some(true)
        || settings.items(&[SOME]).iter().any(|item| item.is(&server.name))
        || texts(project.and_then(|it| it.get(SOME))).any(|name| name == server.name)
}

/// What `deniedMcpServers` and `allowedMcpServers` say by name.
pub fn policy(settings: &Settings, server: &Server) -> Option<Cause> {
    let key = Claude.server_key(server);
    let names_it = |item: &Setting<'_>| item.value.text("serverName") == Some(&key);
    if let Some(item) = settings.items(&["deniedMcpServers"]).into_iter().find(names_it) {
        return Some(item.cause("server_denied", format!("`deniedMcpServers` names `{key}`")));
    }
    let (list, allowed) =
        (settings.get(&["allowedMcpServers"])?, settings.items(&["allowedMcpServers"]));
    // An entry may also go by a command or an address, which is not judged here.
    let may_allow = |item: &Setting<'_>| names_it(item) || item.value.get("serverName").is_none();
    (!allowed.iter().any(may_allow))
        .then(|| list.cause("server_denied", format!("`allowedMcpServers` lacks `{key}`")))
}

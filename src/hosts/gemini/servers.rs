//! Where Gemini CLI finds MCP servers: its settings, then extensions.

use super::{Gemini, settings};
use crate::hosts::access::Cause;
use crate::hosts::document::Tolerance;
use crate::hosts::servers::{
    Filter, LaunchRules, Reader, Server, ServerConfigs, Shape, Transport, texts,
};
use crate::hosts::{Setting, Settings, Setup};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::mcp::MISSING_COMMAND;
use crate::syntax::Node;

impl ServerConfigs for Gemini {
    fn read_servers(&self, _: &Machine, setup: &Setup, reader: &mut Reader<'_>) {
        for (scope, file) in setup.settings.files().rev() {
            reader.section(file, &file.node, scope, Shape::McpServers, settings::TOLERANCE);
        }
        for plugin in setup.plugins() {
            reader.plugin(plugin, plugin.manifest.as_ref(), &[], Tolerance::NONE);
        }
    }

    /// An address wins over a command, and a `type` that it does not know is passed over.
    fn review_entry(&self, entry: &Node, shape: Shape, server: &mut Server) {
        let in_header = shape == Shape::Header;
        let [http_url, include, exclude] = if in_header {
            ["http_url", "include_tools", "exclude_tools"]
        } else {
            ["httpUrl", "includeTools", "excludeTools"]
        };
        let definition = &mut server.definition;
        definition.transport = match (entry.text(http_url), &definition.url) {
            (None, None) => Transport::Stdio,
            (None, Some(_)) if entry.text("type") == Some("sse") => Transport::Sse,
            _ => Transport::Http,
        };
        definition.url = entry.text(http_url).map(str::to_owned).or(definition.url.take());
        server.faults.clear();
        if definition.url.is_none() && definition.command.is_none() {
            let fault = Finding::new(
                MISSING_COMMAND,
                format!("the server has no `command`, `url` or `{http_url}`"),
            );
            server.faults.push(server.about(fault));
        } else if definition.url.is_none()
            && entry.get("env").is_some_and(|it| it.as_map().is_some() && !it.is_string_map())
        {
            server.refuse("a value under `env` is not a string");
        }

        let list = |key| {
            Some((
                key,
                texts(Some(entry.get(key).filter(|it| it.as_list().is_some())?))
                    .collect::<Vec<_>>(),
            ))
        };
        let without_arguments =
            |name: String| name.split_once('(').map_or(name.clone(), |(name, _)| name.to_owned());
        let only = list(include)
            .map(|(key, names)| (key, names.into_iter().map(without_arguments).collect()));
        server.filter = Filter { only, except: list(exclude) };
        let in_extension = server.plugin.is_some();
        server.launch_rules = LaunchRules {
            shell_variables: true,
            bare_variables: true,
            separators: in_extension,
            plugin_variables: &["extensionPath"],
            workspace_variables: if in_extension { &["workspacePath"] } else { &[] },
            ..LaunchRules::LITERAL
        };
    }

    fn switch_servers(&self, machine: &Machine, setup: &Setup, servers: &mut [Server]) {
        for at in 0..servers.len() {
            let (stronger, [server, ..]) = servers.split_at_mut(at) else { break };
            let Some(first) =
                stronger.iter_mut().find(|it| it.name == server.name && it.enabled && !it.shadowed)
            else {
                continue;
            };
            if server.plugin.is_none() || first.faults.is_empty() {
                server.shadowed = true;
            } else if server.enabled {
                // An entry without a command narrows the extension's server of its name.
                server.filter = server.filter.and(&first.filter);
                (first.shadowed, first.faults) = (true, Vec::new());
            }
        }
        for server in servers {
            if let Some(cause) = why_not_started(machine, &setup.settings, &server.name) {
                server.pass_over(cause);
            }
        }
    }

    fn starts_servers_in_plugin(&self) -> bool {
        false
    }
}

/// Why it starts no server of this name, an agent's own included.
pub fn why_not_started(machine: &Machine, settings: &Settings, name: &str) -> Option<Cause> {
    let refuse = |setting: Setting<'_>, message| {
        setting.cause("server_denied", message).with_remedy("change that setting")
    };
    // Names add up over the files, but `*` counts only in the strongest list.
    let keys = ["mcp", "excluded"];
    let every = || settings.get(&keys)?.items().find(|it| it.is("*"));
    if let Some(item) = settings.items(&keys).into_iter().find(|it| it.is(name)).or_else(every) {
        return Some(refuse(item, format!("`mcp.excluded` keeps `{name}` out")));
    }
    if let Some(list) = allowed_without(settings, name) {
        return Some(refuse(list, format!("`mcp.allowed` lacks `{name}`")));
    }
    settings::state(settings)
        .switches
        .off(name)
        .or_else(|| settings::distrust(machine, settings).map(|it| (&it).into()))
}

/// Only names on every list are allowed, in the spelling of the first. If there are none, all are.
fn allowed_without<'a>(settings: &'a Settings, name: &str) -> Option<Setting<'a>> {
    let mut lists = settings.all(&["mcp", "allowed"]);
    lists.retain(|list| list.value.as_list().is_some());
    let has = |list: &Setting<'_>, name: &str| {
        texts(Some(list.value)).any(|it| it.trim().eq_ignore_ascii_case(name.trim()))
    };
    let allowed: Vec<_> = texts(Some(lists.first()?.value))
        .filter(|it| lists.iter().all(|list| has(list, it)))
        .collect();
    if allowed.is_empty() || allowed.iter().any(|it| it == name) {
        return None;
    }
    lists.iter().find(|list| !has(list, name)).or(lists.first()).copied()
}

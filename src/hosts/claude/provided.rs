//! What Claude Code provides to a server: variables, plugin options, and how its helper is run.

use super::dirs::{config_dir, plugins_dir};
use super::settings;
use crate::hosts::servers::provided::{HelperSetting, Provided, Value};
use crate::hosts::servers::{Input, Server, text, texts};
use crate::hosts::spelling::sanitized;
use crate::hosts::{Plugin, Scope, Settings};
use crate::machine::Machine;
use crate::syntax::Node;

pub fn to(server: &Server, machine: &Machine, settings: &Settings) -> Provided {
    let mut provided = Provided { env: settings::environment(settings), ..Provided::default() };
    provided.server_env.push(("CLAUDE_PROJECT_DIR", machine.root.clone()));
    if server.definition.headers_helper.is_some() {
        provided.helper = helper(server, machine);
    }
    if let Some(plugin) = &server.plugin {
        let id = match &plugin.marketplace {
            Some(marketplace) => format!("{}@{marketplace}", plugin.name),
            None => plugin.name.clone(),
        };
        let folder = plugins_dir(machine).join("data").join(&*sanitized(&id, '-'));
        provided.data_folder = Some(("CLAUDE_PLUGIN_DATA", folder));
        provided.values.extend(options(plugin, &id, settings));
    }
    provided
}

fn helper(server: &Server, machine: &Machine) -> Option<HelperSetting> {
    let (cwd, is_own) = match (&server.plugin, server.scope) {
        (Some(plugin), _) => (plugin.root.clone(), false),
        (None, Scope::User) => (config_dir(machine), true),
        (None, _) if settings::trust(machine) == Some(true) => (machine.root.clone(), false),
        (None, _) => return None,
    };
    let variables = ["CLAUDE_CODE_MCP_SERVER_NAME", "CLAUDE_CODE_MCP_SERVER_URL"];
    // The config folder need not exist.
    let cwd = if cwd.is_dir() { cwd } else { machine.home.clone() };
    Some(HelperSetting { cwd, is_own, variables })
}

/// Each option that the plugin's manifest declares, as `${user_config.KEY}` gives it.
fn options(plugin: &Plugin, id: &str, settings: &Settings) -> Vec<(String, Value)> {
    let declared = plugin.manifest.as_ref().and_then(|it| it.node.get("userConfig")?.as_map());
    let mut options = Vec::new();
    for (key, option) in declared.unwrap_or_default() {
        let is = |flag| option.get(flag).and_then(Node::as_bool) == Some(true);
        let set = settings.get(&["pluginConfigs", id, "options", key]).map(|it| as_text(it.value));
        let default =
            option.get("default").map(as_text).or_else(|| (!is("required")).then(String::new));
        let value = match (set, default) {
            (Some(value), _) => Value::Known(value),
            (None, Some(value)) if !is("sensitive") => Value::Known(value),
            (None, default) => Value::Asked(Input {
                description: option.text("title").map(str::to_owned),
                default,
                is_password: is("sensitive"),
                options: Vec::new(),
            }),
        };
        options.push((format!("user_config.{key}"), value));
    }
    options
}

fn as_text(value: &Node) -> String {
    text(value).unwrap_or_else(|| texts(Some(value)).collect::<Vec<_>>().join(","))
}

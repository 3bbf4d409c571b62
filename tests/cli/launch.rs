//! Which entry a server's name stands for, and how it is started.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::World;

fn world() -> World {
    let world = World::new();
    world.store_with("agents: []\n");
    world
}

fn entry(world: &World, name: &str) -> Value {
    world.server(name, &[tool("list_rows", "List the rows", json!({}))], "ok")
}

#[test]
fn different_definitions_are_listed_and_host_chooses() {
    let world = world();
    world.configure(json!({"db": entry(&world, "first")}));
    let claude = json!({"mcpServers": {"db": entry(&world, "second")}});
    world.put(world.home.join(".claude.json"), claude.to_string());

    world.run("onboard db").exits(2).says("mcp.json:3 (vscode)").says("`--host claude`");
    world.run("onboard bd").exits(2).says("did you mean `db`?");
    world.run("onboard db --host copilot").exits(2).says("`--host vscode`");
    world.run("onboard db --host claude").says("list_rows");
    assert!(world.start_of("first").is_null() && !world.start_of("second").is_null());
}

#[test]
fn an_entry_that_hosts_share_is_one_server_with_its_variables_expanded() {
    let world = world();
    let mut db = entry(&world, "db");
    db["env"] = json!({"BARE": "$HOME", "BRACED": "${HOME}"});
    world.put(".mcp.json", json!({"mcpServers": {"db": db}}).to_string());

    world.run("onboard db").says("list_rows");
    let env = &world.start_of("db")["env"];
    assert_eq!([&env["BARE"], &env["BRACED"]], [&json!(world.home); 2]);
}

#[test]
fn an_agents_own_server_is_found() {
    let world = world();
    let header = format!("mcpServers:\n  - db: {}", entry(&world, "db"));
    world.put(".claude/agents/eng.md", crate::world::agent_text("eng", &header));
    world.run("onboard db").says("list_rows");
}

#[test]
fn without_a_terminal_the_missing_input_is_named() {
    let world = world();
    let mut db = entry(&world, "db");
    db["env"] = json!({"DB_TOKEN": "${input:db-token}"});
    world.configure(json!({"db": db}));
    let run = world.run("onboard db").says("`${input:db-token}` is missing");
    assert!(run.code != Some(0) && world.start_of("db").is_null());
}

#[test]
fn vs_code_starts_a_profiles_server_at_home_with_the_path_appended() {
    let world = world();
    let mut db = entry(&world, "db");
    db["env"] = json!({"PATH": "extra", "API": "${workspaceFolder:Backend}"});
    world.put(
        world.home.join(".vscode-server/data/User/mcp.json"),
        json!({"servers": {"db": db}}).to_string(),
    );
    world.run("onboard db").exits(2).says("no folder named `Backend`");

    world.put("api/README", "");
    world.put(
        "all.code-workspace",
        json!({"folders": [{"path": "api", "name": "Backend"}]}).to_string(),
    );
    world.run("onboard db").ok();
    let start = world.start_of("db");
    assert_eq!(
        [&start["cwd"], &start["env"]["API"]],
        [&json!(world.home), &json!(world.root.join("api"))]
    );
    let path: Vec<_> = std::env::split_paths(start["env"]["PATH"].as_str().unwrap()).collect();
    assert!(path.len() > 1 && path.ends_with(&["extra".into()]), "{path:?}");
}

#[test]
fn claude_code_fills_in_a_plugins_options_and_data_folder() {
    let world = world();
    let agent = world.install("1.0.0", "tools: Read");
    let root = agent.parent().unwrap().parent().unwrap();
    let id = world.read(world.home.join(".claude/plugins/installed_plugins.json"));
    let id = serde_json::from_str::<Value>(&id).unwrap()["plugins"]
        .as_object()
        .unwrap()
        .keys()
        .next()
        .unwrap()
        .clone();
    let (name, _) = id.split_once('@').unwrap();
    let options = json!({"region": {}, "tags": {"default": ["a", "b"]}, "key": {"sensitive": true, "required": true}});
    world.put(
        root.join(".claude-plugin/plugin.json"),
        json!({"name": name, "userConfig": options}).to_string(),
    );
    let settings = json!({"enabledPlugins": {&id: true}, "pluginConfigs": {&id: {"options": {"region": "north"}}}});
    world.put(world.home.join(".claude/settings.json"), settings.to_string());
    let (mut db, mut vault) = (entry(&world, "db"), entry(&world, "vault"));
    db["env"] = json!({"WHERE": "${user_config.region} ${user_config.tags}", "DATA": "${CLAUDE_PLUGIN_DATA}"});
    vault["env"] = json!({"KEY": "${user_config.key}"});
    world
        .put(root.join(".mcp.json"), json!({"mcpServers": {"db": db, "vault": vault}}).to_string());

    world.run("onboard db").ok();
    let env = &world.start_of("db")["env"];
    let data = world.home.join(".claude").join("plugins").join("data").join(id.replace('@', "-"));
    assert_eq!([&env["WHERE"], &env["DATA"]], [&json!("north a,b"), &json!(data)]);
    assert!(data.is_dir());
    world.run("onboard vault").exits(2).says("${user_config.key}").says("only on a terminal");
}

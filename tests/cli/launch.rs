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

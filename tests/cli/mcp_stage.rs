//! The `mcp` stage: what blocks a write, and what is only said.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::{COMMON, World};

fn db_tools() -> Vec<Value> {
    ["query", "list_tables"]
        .map(|name| tool(name, "Look at rows", json!({"readOnlyHint": true})))
        .to_vec()
}

fn record(world: &World, tools: &[Value]) {
    world.put(
        world.store.join("rosters/db.json"),
        json!({"server": "db", "tools": tools}).to_string(),
    );
}

#[test]
fn a_broken_server_blocks_only_a_write_that_newly_grants_from_it() {
    let world = World::new();
    let eng = world.agent("eng", "tools: []");
    world.assign(&[("eng", "~common")]);
    world.configure(json!({"db": {"type": "stdio"}}));
    assert_eq!(world.run("assign --write --json").exits(2).codes(), ["mcp.missing_command"]);
    assert!(world.run("check --json").exits(1).json()["fix"].is_null());

    world.configure(
        json!({"db": world.server("db", &db_tools(), "ok"), "other": {"type": "stdio"}}),
    );
    world.run("assign --write --strict").ok().says("elsewhere: 1 fault (mcp.missing_command)");
    assert!(world.start_of("db").is_null(), "a server was started without --live");

    world.configure(json!({"db": {"type": "stdio"}}));
    for way_back in ["assign --write --strict", "restore eng --write --strict"] {
        world.agent("eng", "tools: []");
        world.run(way_back).ok();
        assert_eq!(world.entry(&eng), COMMON);
    }
    world.run("revoke eng db/query --write --strict").ok();
    world.run("undo --write --strict").ok();
}

#[test]
fn restricting_an_agent_that_had_every_tool_is_not_granting() {
    let world = World::new();
    world.agent("eng", "");
    world.assign(&[("eng", "read_db")]);
    world.configure(json!({"db": {"type": "stdio"}}));
    world.run("assign --write").ok().says("warning[mcp.missing_command]");
}

#[test]
fn a_roster_stops_a_typo_in_every_spelling() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.put(".claude/agents/rev.md", crate::world::agent_text("rev", "tools: Read"));
    world.run("adopt --write").ok();
    record(&world, &db_tools());
    for agent in ["eng", "rev"] {
        world
            .run(&format!("grant {agent} db/qeury --write"))
            .exits(2)
            .says("did you mean `db/query`?");
        world.run(&format!("grant {agent} db/query --write")).ok();
    }
    assert!(!world.run("doctor --json").codes().contains(&"roster.unknown_tool".to_owned()));

    record(&world, &db_tools()[1..]);
    world.run("doctor").ok().says("has no tool for `mcp__db__query`");
    world.agent("eng", "tools: []");
    world.run("assign --write").ok();
}

#[test]
fn live_asks_the_server_and_a_silent_one_does_not_block() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "write_db")]);
    world.configure(json!({"db": world.server("db", &db_tools(), "ok"), "idle": world.server("idle", &[], "ok")}));
    assert_eq!(world.run("assign --live --write --json").exits(2).codes(), ["roster.unknown_tool"]);
    assert!(world.start_of("idle").is_null());
    assert!(world.run("doctor --live --json").codes().contains(&"mcp.no_tools".to_owned()));

    world.configure(json!({"db": world.server("db", &db_tools(), "crash")}));
    assert_eq!(world.run("assign --live --write --json").ok().codes(), ["mcp.start_failed"]);
}

#[test]
fn a_group_that_is_worse_than_its_name_is_called_out() {
    let world = World::new();
    world.store_with("");
    assert_eq!(world.run("doctor --json").ok().codes(), [""; 0]);
    let toolsets = r#"{"read_db": {"tools": ["db/query", "db/delete_rows"]}}"#;
    world.put(world.store.join("toolsets.toolsets.jsonc"), toolsets);
    world
        .run("doctor")
        .ok()
        .says("`read_db` claims the tier read, but holds `db/delete_rows` (delete)");
}

#[test]
fn a_broken_roster_is_reported_and_blocks_nothing() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "read_files")]);
    world.put(world.store.join("rosters/db.json"), "{");
    assert!(world.run("doctor --json").exits(1).codes().contains(&"roster.invalid".to_owned()));
    world.run("assign --write").ok().says("roster.invalid");
}

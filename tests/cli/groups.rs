//! `groups`: tiers, leaves and users.

use serde_json::{Value, json};

use crate::world::World;

const GROUPS: &str = r#"{
  "read_db": {"tools": ["db/query"], "description": "Look at the database"},
  "read_more": {"tools": ["db/drop"]},
  "write_db_delete": {"tools": ["db/drop"]},
  "~all": {"tools": ["~inner", "write_db_delete", "odd/tool"]},
  "~inner": {"tools": ["read_db"]},
  "risky": {"tools": ["db/drop"]},
  "_extensions": {"tools": ["flash_hex"]},
}"#;

fn world() -> World {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.agent("dba", "tools: []");
    world.store_with(
        "agents:
  - filepath: '{root}/.github/agents/eng.agent.md'
    groups: [~all]
    except: [risky]
  - filepath: '{root}/.github/agents/dba.agent.md'
    groups: [read_db, ~inner]
",
    );
    world.put(world.store.join("toolsets.toolsets.jsonc"), GROUPS);
    world
}

#[test]
fn each_group_has_its_tier_leaves_and_users() {
    let report = world().run("groups --json").ok().json();
    let facts =
        |it: &Value| json!([it["name"], it["tier"], it["leaves"], it["users"], it["archived"]]);
    assert_eq!(
        report["groups"].as_array().unwrap().iter().map(facts).collect::<Value>(),
        json!([
            ["read_db", "read", ["db/query"], ["dba", "eng"], false],
            ["read_more", "read", ["db/drop"], [], true],
            ["write_db_delete", "delete", ["db/drop"], ["eng"], false],
            ["~all", "delete", ["db/drop", "db/query", "odd/tool"], ["eng"], false],
            ["~inner", "read", ["db/query"], ["dba", "eng"], false],
            ["risky", "delete", ["db/drop"], [], false],
            ["_extensions", null, ["flash_hex"], [], false],
        ])
    );
    assert_eq!(report["groups"][0]["description"], "Look at the database");
}

#[test]
fn the_list_marks_what_a_name_does_not_tell() {
    insta::assert_snapshot!(world().run("groups").ok());
}

#[test]
fn one_group_is_sorted_by_tier() {
    insta::assert_snapshot!(world().run("groups ~all").ok());
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let world = world();
    world.run("groups read_bd").exits(2).says("did you mean `read_db`?");
    world.run("groups nothing").exits(2).says("`agent-doctor groups` lists the groups");
}

#[test]
fn unreadable_assignments_do_not_make_groups_archived() {
    let world = world();
    world.put(world.store.join("assignments.yaml"), "agents: [");
    assert_eq!(world.run("groups --json").exits(2).json()["groups"], Value::Null);
}

#[test]
fn one_bad_record_does_not_hide_the_groups() {
    let world = world();
    world.assign(&[("eng", "read_bd"), ("dba", "read_db")]);
    let run = world.run("groups read_db --json").ok();
    assert_eq!(run.codes(), ["intent.unknown_entry"]);
    assert_eq!(run.json()["groups"][0]["users"], json!(["dba"]));
}

#[test]
fn without_a_store_it_says_how_to_make_one() {
    World::new().run("groups").exits(2).says("agent-doctor init");
}

#[test]
fn an_unused_group_of_the_template_is_not_archived() {
    let world = World::new();
    world.run("init").ok();
    world.run("groups").ok().lacks("archived").says("from the template");
    world.run("groups read_web --add wiki/get --write").ok();
    world.run("groups mine --add wiki/get --write").ok();
    let report = world.run("groups --json").ok().json();
    let archived = report["groups"].as_array().unwrap().iter().filter(|it| it["archived"] == true);
    assert_eq!(archived.map(|it| it["name"].clone()).collect::<Value>(), json!(["mine"]));
}

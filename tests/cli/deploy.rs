//! `deploy`, and the copies that later writes keep current.

use std::fs;

use serde_json::{Value, json};

use crate::world::{TOOLSETS, World};

const COPY: &str = "out/agent-doctor.toolsets.jsonc";

fn world() -> World {
    let world = World::new();
    world.agent("eng", "tools: [old/tool]");
    world.assign(&[("eng", "~common")]);
    world
}

fn deployed() -> World {
    let world = world();
    world.run("deploy --dir out --write").ok();
    world
}

fn edit_groups(world: &World) {
    world.put(
        world.store.join("toolsets.toolsets.jsonc"),
        TOOLSETS.replace("db/insert", "db/upsert"),
    );
}

fn content(world: &World, path: &str) -> Value {
    let text = world.read(path);
    serde_json::from_str(&text.lines().filter(|line| !line.starts_with("//")).collect::<String>())
        .unwrap()
}

#[test]
fn the_copy_holds_only_what_vs_code_loads() {
    let world = World::new();
    world.store_with("agents: []\n");
    world.put(
        world.store.join("toolsets.toolsets.jsonc"),
        r#"{"~all": {"tools": ["read", "read_db"], "icon": "eye", "description": "All \"of\" it"},
            "read": {"tools": ["read/readFile"]}, "read_db": {"tools": ["DB/get.item"]},
            "empty": {"tools": []}, "_known": {"tools": ["odd"]}}"#,
    );
    let run = world.run("deploy --dir out --write --json").ok();
    assert_eq!(run.codes(), ["deploy.blocks_picker", "deploy.built_in_name"]);
    let all = json!({"tools": ["db/get_item", "read/readFile"], "description": "All \"of\" it", "icon": "eye"});
    assert_eq!(content(&world, COPY), json!({"~all": all, "read_db": {"tools": ["db/get_item"]}}));
    world.run("deploy --dir out --write").ok().says("Nothing to change");
}

#[test]
fn every_profile_gets_a_copy_and_none_is_a_note() {
    let world = world();
    let deploy = || {
        let mut command = world.command(&["deploy", "--write", "--json"]);
        world.finish(command.env("VSCODE_PORTABLE", world.root.join("code")).output().unwrap()).ok()
    };
    assert_eq!(deploy().codes(), ["deploy.no_folder"]);
    world.put("code/user-data/User/profiles/1a/settings.json", "{}");
    deploy();
    for profile in ["User", "User/profiles/1a"] {
        let path = format!("code/user-data/{profile}/prompts/agent-doctor.toolsets.jsonc");
        assert_eq!(content(&world, &path)["write_db"], json!({"tools": ["db/insert"]}));
    }
}

#[test]
fn a_foreign_file_is_shown_before_it_is_replaced_and_undo_brings_it_back() {
    let world = world();
    world.put(COPY, "{\"mine\": {}}\n");
    let before = world.files();
    world.run("deploy --dir out").ok().says("not generated from this store").says("-{\"mine\"");
    assert!(world.files() == before && !world.store.join(".git").exists());
    world.run("deploy --dir out --write").ok();
    world.run("undo --write").ok();
    world.run("fmt --write").ok();
    assert_eq!(world.read(COPY), "{\"mine\": {}}\n");
}

#[test]
fn later_writes_refresh_the_copy() {
    for command in ["assign", "fmt", "deploy"] {
        let world = deployed();
        edit_groups(&world);
        world.run(command).ok().says("db/upsert");
        assert!(world.read(COPY).contains("db/insert"));
        world.run(&format!("{command} --write")).ok();
        assert!(world.read(COPY).contains("db/upsert"), "{command}");
        world.run("undo --write").ok();
        assert!(world.read(COPY).contains("db/insert"), "{command}");
    }
}

#[test]
fn a_copy_that_is_gone_replaced_or_out_of_reach_is_left_alone() {
    let world = deployed();
    edit_groups(&world);
    let path = world.root.join(COPY);
    let assign = || world.run("assign --write --strict --json").ok().codes();

    let mut permissions = path.metadata().unwrap().permissions();
    let writable = permissions.clone();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(assign().contains(&"deploy.not_refreshed".to_owned()));
    fs::set_permissions(&path, writable).unwrap();

    world.put(COPY, "{}");
    assign();
    assert_eq!(world.read(COPY), "{}");
    fs::remove_file(&path).unwrap();
    assign();
    assert!(!path.exists());
    fs::create_dir(&path).unwrap();
    assert!(assign().contains(&"deploy.not_refreshed".to_owned()));
}

#[test]
fn a_removed_copy_stays_away_until_the_removal_is_undone() {
    let world = deployed();
    let copy = world.read(COPY);
    world.run("deploy --remove").ok();
    assert_eq!(world.read(COPY), copy);
    world.run("deploy --remove --write").ok();
    assert!(!world.root.join(COPY).exists());
    world.run("undo --write").ok();
    assert_eq!(world.read(COPY), copy);

    world.run("deploy --remove --write").ok();
    edit_groups(&world);
    world.run("assign --write").ok();
    assert!(!world.root.join(COPY).exists());
}

//! The plugin that this repository ships.

use std::path::Path;
use std::{env, fs};

use regex::Regex;
use serde_json::{Value, json};

use crate::world::World;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn shipped(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join("plugin").join(path)).unwrap()
}

/// Both hosts as `plugin install` leaves them, with this repository as the marketplace.
fn installed() -> World {
    let world = World::new();
    let id = "agent-doctor@agent-doctor";
    let source = json!({"source": "directory", "path": REPOSITORY});
    let settings = json!({
        "enabledPlugins": {id: true},
        "extraKnownMarketplaces": {"agent-doctor": {"source": source}},
    });
    let install = json!({"scope": "user", "installPath": Path::new(REPOSITORY).join("plugin")});
    for (path, content) in [
        (".copilot/settings.json", settings),
        (".claude/settings.json", json!({"enabledPlugins": {id: true}})),
        (
            ".claude/plugins/installed_plugins.json",
            json!({"version": 2, "plugins": {id: [install]}}),
        ),
    ] {
        world.put(world.home.join(path), content.to_string());
    }
    world
}

#[test]
fn doctor_finds_nothing_wrong_with_it() {
    let world = installed();
    let program = Path::new(env!("CARGO_BIN_EXE_agent-doctor")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths(env::split_paths(&path).chain([program])).unwrap();
    let output = world.command(&["doctor", "--strict", "--json"]).env("PATH", path).output();
    let run = world.finish(output.unwrap()).ok();
    // The hosts themselves need not be installed where the tests run, and DrAgent has no list.
    let expected = ["env.client_missing", "agent.every_tool"];
    assert!(run.codes().iter().all(|code| expected.contains(&&**code)), "{run}");
    let report = run.json();
    for part in ["plugins", "skills", "mcp"] {
        assert!(report[part].to_string().contains(r#""agent-doctor""#), "{part}: {}", report[part]);
    }
    world.run("discover").ok().says("agent-doctor:dragent");
}

#[test]
fn its_version_is_the_crates() {
    let manifest: Value = serde_json::from_str(&shipped(".claude-plugin/plugin.json")).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn the_skill_names_only_real_commands() {
    let world = World::new();
    let skill = shipped("skills/agent-doctor/SKILL.md");
    let command = Regex::new("`agent-doctor ([^`]+)`").unwrap();
    let lines: Vec<_> = command.captures_iter(&skill).map(|it| it[1].to_owned()).collect();
    assert!(!lines.is_empty());
    for line in lines {
        world.run(&format!("{line} --help")).ok();
    }
}

//! Plugins, programs, scripts and names that agents rely on.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::world::{World, agent_text};

fn install(world: &World, manifest: &Value) -> PathBuf {
    let (config, root) = (world.home.join(".claude"), world.home.join("kit"));
    let installed = json!({"version": 2, "plugins": {"kit@market": [{"installPath": root}]}});
    world.put(config.join("plugins/installed_plugins.json"), installed.to_string());
    world.put(config.join("settings.json"), r#"{"enabledPlugins": {"kit@market": true}}"#);
    world.put(root.join(".claude-plugin/plugin.json"), manifest.to_string());
    root
}

#[test]
fn a_plugin_of_which_less_loads_than_expected() {
    let hooks = crate::hooks::running("sh ${CLAUDE_PLUGIN_ROOT}/a.sh");
    for (manifest, file, expected) in [
        (json!({"skills": "./more"}), "more/notes.txt", ""),
        (json!({"skills": "./more"}), "notes.txt", "plugin.missing_file"),
        (json!({}), ".claude-plugin/commands/a.md", "plugin.compatibility"),
        (hooks.clone(), "a.sh", ""),
        (hooks, "b.sh", "hook.missing_script"),
    ] {
        let world = World::new();
        world.put(install(&world, &manifest).join(file), "text");
        let codes = world.codes_of("plugin.") + &world.codes_of("hook.");
        assert_eq!(codes, expected, "{manifest} {file}");
    }
}

#[test]
fn a_plugin_that_is_absent_and_an_agent_that_is_there_twice() {
    let world = World::new();
    world.put(install(&world, &json!({})).join("agents/eng.md"), agent_text("eng", "tools: Read"));
    world.put(".claude/settings.json", r#"{"enabledPlugins": {"other@market": false}}"#);
    assert_eq!(world.codes_of("plugin."), "");
    world.put(".claude/settings.json", r#"{"enabledPlugins": {"other@market": true}}"#);
    world.put(".claude/agents/eng.md", agent_text("eng", "tools: Read"));
    assert_eq!(world.codes_of("plugin."), "plugin.not_installed plugin.duplicate_agent");
}

#[test]
fn the_files_and_names_of_servers() {
    let node = |script| json!({"command": "node", "args": [script]});
    let remote = json!({"type": "http", "url": "http://localhost/"});
    for (servers, expected) in [
        (json!({"a": node("${workspaceFolder}/lib/here.js"), "b": node("${input:dir}/x.js")}), ""),
        (json!({"a": node("lib/gone.js")}), "env.missing_file"),
        (json!({"a": {"command": "node", "envFile": ".env"}}), "env.missing_file"),
        (json!({"a": {"command": "node", "envFile": "lib"}}), "env.wrong_kind"),
        (json!({"a.b": remote, "a_b": remote}), "env.server_name_clash"),
        (json!({"search": remote}), "env.built_in_name"),
    ] {
        let world = World::new();
        world.put("lib/here.js", "");
        world.put(".mcp.json", json!({"mcpServers": servers}).to_string());
        assert_eq!(world.codes_of("env."), expected, "{servers}");
    }
}

#[test]
fn a_file_in_place_of_a_folder_and_a_store_that_is_read_only() {
    let world = World::new();
    world.run("init").ok();
    assert_eq!(world.codes_of("env."), "");
    world.put(".claude/skills", "");
    let assignments = world.store.join("assignments.yaml");
    let mut permissions = assignments.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(assignments, permissions).unwrap();
    assert_eq!(world.codes_of("env."), "env.not_writable env.wrong_kind");
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn script(world: &World, path: &str, text: &str, mode: u32) -> PathBuf {
        let path = world.put(path, text);
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        path
    }

    #[test]
    fn a_script_that_the_system_cannot_start() {
        for (text, mode, faults) in [
            ("#!/bin/sh\n", 0o755, 0),
            ("\x7fELF\0", 0o755, 0),
            ("#!/bin/sh\r\n", 0o755, 2),
            ("echo\n", 0o755, 2),
            // For the server that is `mcp.command_not_found`.
            ("#!/bin/sh\n", 0o644, 1),
        ] {
            let world = World::new();
            script(&world, "run.sh", text, mode);
            world.put(".claude/settings.json", crate::hooks::running("./run.sh").to_string());
            world.put(".mcp.json", r#"{"mcpServers": {"a": {"command": "./run.sh"}}}"#);
            assert_eq!(world.codes_of("env."), vec!["env.script_cannot_run"; faults].join(" "));
        }
    }

    #[test]
    fn a_link_that_leads_nowhere() {
        let world = World::new();
        fs::create_dir_all(world.root.join(".claude/skills")).unwrap();
        symlink("../../shared", world.root.join(".claude/skills/ship")).unwrap();
        assert_eq!(world.codes_of("env."), "env.dangling_link");
        fs::create_dir(world.root.join("shared")).unwrap();
        assert_eq!(world.codes_of("env."), "");
    }

    #[test]
    fn programs_are_looked_for_when_needed_and_never_started() {
        let world = World::new();
        let bin = world.root.join("pkg/bin");
        let codes = || {
            let output = world.command(&["doctor", "--json"]).env("PATH", &bin).output().unwrap();
            let mut codes = world.finish(output).codes();
            codes.retain(|code| code.starts_with("env."));
            codes.join(" ")
        };
        assert_eq!(codes(), "");
        world.run("init").ok();
        world.put(".claude/agents/eng.md", agent_text("eng", "tools: Read"));
        assert_eq!(codes(), "env.client_missing env.git_missing");
        for program in ["pkg/bin/git", "pkg/bin/claude"] {
            script(&world, program, "#!/bin/sh\n: > started\n", 0o755);
        }
        for (version, expected) in [("1.0.0", ""), ("10.0.0", "env.client_newer")] {
            let package = json!({"name": "@anthropic-ai/claude-code", "version": version});
            world.put("pkg/package.json", package.to_string());
            assert_eq!(codes(), expected);
        }
        assert!(!world.root.join("started").exists());
    }
}

#[test]
fn every_code_that_stands_for_another_doctors_check_exists() {
    let page = include_str!("../../docs/migrating.md");
    let section = page.split("\n## ").find(|it| it.starts_with("From other doctors")).unwrap();
    let rows = section.lines();
    let here = rows.filter_map(|row| row.strip_prefix('|')?.split('|').nth(1));
    let quoted = here.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let codes: HashSet<_> =
        quoted.filter(|it| it.contains('.') && !it.ends_with(".json")).collect();
    assert!(codes.len() > 60);
    let world = World::new();
    for code in codes {
        world.run_args(&["explain", code]).ok().says(code);
    }
}

//! What `discover` finds in each host's folders and registries.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::world::{Run, World, agent_text};

/// Makes agents at these paths under `folder`.
fn agents(world: &World, folder: &Path, paths: &[&str]) {
    for path in paths {
        world.put(folder.join(path), agent_text("a", "tools: []"));
    }
}

fn put_json(world: &World, path: impl AsRef<Path>, value: Value) {
    world.put(path, format!("// A comment\n{value:#}"));
}

fn discover(world: &World, vars: &[(&str, &Path)]) -> Run {
    let mut command = world.command(&["discover", "--json"]);
    world.finish(command.envs(vars.iter().copied()).output().unwrap())
}

/// Each agent as `host path`, with the path from the scratch folder.
#[track_caller]
fn assert_finds(world: &World, run: &Run, expected: &[&str]) {
    let line = |agent: &Value| {
        let path = Path::new(agent["path"].as_str().unwrap()).strip_prefix(&world.base).unwrap();
        format!("{} {}", agent["host"].as_str().unwrap(), path.display()).replace('\\', "/")
    };
    let mut found: Vec<_> = run.json()["agents"].as_array().unwrap().iter().map(line).collect();
    found.sort();
    assert_eq!(found, expected, "{run}");
}

fn uri(path: &Path) -> String {
    let text = path.display().to_string().replace('\\', "/").replace(' ', "%20");
    format!("file:///{}", text.trim_start_matches('/'))
}

fn claude_registry(world: &World) -> PathBuf {
    world.home.join(".claude/plugins/installed_plugins.json")
}

#[test]
fn each_folder_has_its_owner_and_its_rules_for_names() {
    let world = World::new();
    let names = ["a.md", "sub/b.md", "README.md", "c.prompt.md", "d.txt"];
    agents(&world, &world.root.join(".github/agents"), &names);
    agents(&world, &world.root, &[".claude/agents/sub/e.md", "docs/f.agent.md"]);
    agents(&world, &world.home, &[".copilot/agents/g.agent.md", ".claude/agents/h.md"]);
    world.put(".claude/agents/sub/notes.md", "# Notes\n");
    // Copilot CLI takes any file there that has a description.
    let expected = [
        "claude home/.claude/agents/h.md",
        "claude workspace/.claude/agents/sub/e.md",
        "copilot home/.copilot/agents/g.agent.md",
        "vscode workspace/.github/agents/README.md",
        "vscode workspace/.github/agents/a.md",
        "vscode workspace/.github/agents/c.prompt.md",
        "vscode workspace/.github/agents/sub/b.md",
    ];
    assert_finds(&world, &discover(&world, &[]).ok(), &expected);

    let at_home = world.run("discover --json --root ~").ok();
    assert_finds(&world, &at_home, &[expected[0], expected[2]]);
}

#[test]
fn variables_move_the_folders_and_profiles_and_settings_add_more() {
    let world = World::new();
    let (base, user) = (&world.base, world.base.join("data/Code/User"));
    agents(&world, base, &["cli/agents/a.md", "cc/agents/b.md"]);
    agents(
        &world,
        &user,
        &["prompts/c.agent.md", "prompts/plain.md", "profiles/1f/prompts/d.chatmode.md"],
    );
    agents(&world, base, &["data/Code - Insiders/User/prompts/e.agent.md"]);
    agents(
        &world,
        &world.home,
        &[".vscode-server/data/User/prompts/f.agent.md", "team/g.agent.md"],
    );
    agents(&world, &world.root, &["bots/h.agent.md", "bots/sub/deep.agent.md", "off/i.agent.md"]);
    put_json(
        &world,
        user.join("settings.json"),
        json!({"chat.agentFilesLocations": {"~/team": true, "off": true}}),
    );
    put_json(
        &world,
        ".vscode/settings.json",
        json!({"chat.agentFilesLocations": {"bots": true, "off": false}}),
    );
    let [cli, cc, data] = ["cli", "cc", "data"].map(|name| base.join(name));
    let run = discover(
        &world,
        &[("COPILOT_HOME", &cli), ("CLAUDE_CONFIG_DIR", &cc), ("VSCODE_APPDATA", &data)],
    );
    assert_finds(
        &world,
        &run.ok(),
        &[
            "claude cc/agents/b.md",
            "copilot cli/agents/a.md",
            "vscode data/Code - Insiders/User/prompts/e.agent.md",
            "vscode data/Code/User/profiles/1f/prompts/d.chatmode.md",
            "vscode data/Code/User/prompts/c.agent.md",
            "vscode home/.vscode-server/data/User/prompts/f.agent.md",
            "vscode home/team/g.agent.md",
            "vscode workspace/bots/h.agent.md",
        ],
    );
}

#[test]
fn vscode_plugins_in_every_manifest_format() {
    let world = World::new();
    let schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
    let plugins = [
        ("my kit", "plugin.json", json!({"name": "kit"})),
        ("open", ".plugin/plugin.json", json!({"agents": "more"})),
        (
            "only",
            ".claude-plugin/plugin.json",
            json!({"agents": {"paths": ["more"], "exclusive": true}}),
        ),
        ("portable", "plugin.json", json!({"$schema": schema})),
    ];
    for (folder, file, manifest) in plugins {
        let root = world.base.join(folder);
        agents(
            &world,
            &root,
            &["agents/a.md", "more/b.md", "com.github.copilot/agents/c.agent.md"],
        );
        put_json(&world, root.join(file), manifest);
    }
    let entries = ["my kit", "open", "portable"]
        .map(|folder| json!({"pluginUri": uri(&world.base.join(folder)), "marketplace": "o/r"}));
    put_json(
        &world,
        world.home.join(".vscode/agent-plugins/installed.json"),
        json!({"installed": entries}),
    );
    put_json(&world, ".vscode/settings.json", json!({"chat.pluginLocations": {"../only": false}}));
    let run = discover(&world, &[]).ok().says("\"kit:a\"");
    assert_finds(
        &world,
        &run,
        &[
            "vscode my kit/agents/a.md",
            "vscode only/more/b.md",
            "vscode open/agents/a.md",
            "vscode open/more/b.md",
            "vscode portable/com.github.copilot/agents/c.agent.md",
        ],
    );
}

#[test]
fn copilot_plugins_copied_direct_and_in_place() {
    let world = World::new();
    let (home, market) = (world.home.join(".copilot"), world.base.join("market"));
    let copies = home.join("installed-plugins");
    agents(
        &world,
        &copies,
        &[
            "m/off/agents/a.md",
            "_direct/x/agents/b.md",
            "_direct/x/own/c.md",
            "m/stale/agents/d.md",
        ],
    );
    put_json(
        &world,
        copies.join("_direct/x/plugin.json"),
        json!({"name": "direct", "agents": "own"}),
    );
    put_json(
        &world,
        home.join("config.json"),
        json!({"installedPlugins": [
            {"name": "off", "marketplace": "m", "enabled": false},
            {"name": "direct", "marketplace": "", "cache_path": copies.join("_direct/x")},
        ]}),
    );
    agents(&world, &market, &["plugins/live/agents/e.md", "plugins/unused/agents/f.md"]);
    put_json(
        &world,
        market.join(".github/plugin/marketplace.json"),
        json!({
            "metadata": {"pluginRoot": "plugins"},
            "plugins": [{"name": "live", "source": "live"}, {"name": "unused", "source": "unused"}],
        }),
    );
    put_json(
        &world,
        home.join("settings.json"),
        json!({
            "extraKnownMarketplaces": {"local": {"source": {"source": "directory", "path": market}}},
            "enabledPlugins": {"live@local": true},
        }),
    );
    assert_finds(
        &world,
        &discover(&world, &[]).ok().says("\"direct:c\""),
        // VS Code loads every folder there, and `agents/` whatever the manifest says.
        &[
            "copilot home/.copilot/installed-plugins/_direct/x/agents/b.md",
            "copilot home/.copilot/installed-plugins/_direct/x/own/c.md",
            "copilot home/.copilot/installed-plugins/m/off/agents/a.md",
            "copilot market/plugins/live/agents/e.md",
            "vscode home/.copilot/installed-plugins/m/stale/agents/d.md",
        ],
    );
}

#[test]
fn claude_plugins_by_scope_and_in_place() {
    let world = World::new();
    let (cache, market) = (world.base.join("cache"), world.base.join("market"));
    for version in ["kit/1", "kit/2", "kit/3", "old/1", "foreign/1", "live/1"] {
        agents(&world, &cache.join(version), &["agents/sub/a.md"]);
    }
    let project = |version, path: &Path| json!({"scope": "project", "projectPath": path, "installPath": cache.join(version)});
    put_json(
        &world,
        claude_registry(&world),
        json!({"plugins": {
            "kit@m": [project("kit/2", &world.root), {"scope": "user", "installPath": cache.join("kit/3")}],
            "old@m": {"installPath": cache.join("old/1")},
            "foreign@m": [project("foreign/1", &world.base.join("other"))],
            "live@local": [{"scope": "user", "installPath": cache.join("live/1")}],
        }}),
    );
    let known = json!({"local": {"source": {"source": "directory", "path": market}}});
    put_json(&world, claude_registry(&world).with_file_name("known_marketplaces.json"), known);
    let index = json!({"plugins": [{"name": "live", "source": "./live", "agents": ["./c.md"]}]});
    put_json(&world, market.join(".claude-plugin/marketplace.json"), index);
    put_json(
        &world,
        market.join("live/.claude-plugin/plugin.json"),
        json!({"name": "own", "agents": ["./b.md"]}),
    );
    agents(&world, &market.join("live"), &["agents/a.md", "b.md", "c.md"]);
    assert_finds(
        &world,
        &discover(&world, &[]).ok().says("\"own:b\""),
        &[
            "claude cache/kit/2/agents/sub/a.md",
            "claude cache/old/1/agents/sub/a.md",
            "claude market/live/b.md",
            "claude market/live/c.md",
        ],
    );
}

#[test]
fn what_is_broken_is_named_and_hides_nothing_else() {
    let world = World::new();
    agents(&world, &world.base, &["torn/agents/a.md", "greedy/b.md", "outside.md"]);
    world.put(world.base.join("torn/.claude-plugin/plugin.json"), "{\n\"name\": ");
    put_json(
        &world,
        world.base.join("greedy/.claude-plugin/plugin.json"),
        json!({"agents": ["../outside.md", "b.md"]}),
    );
    let install = |folder| json!([{"installPath": world.base.join(folder)}]);
    put_json(
        &world,
        claude_registry(&world),
        json!({"plugins": {
            "gone@m": install("gone"), "odd@m": [7], "torn@m": install("torn"), "greedy@m": install("greedy"),
        }}),
    );
    world.put(world.home.join(".copilot/config.json"), r#"{"token": "s3cret" "a": 1}"#);
    let run = discover(&world, &[]);
    assert_finds(&world, &run, &["claude greedy/b.md", "claude torn/agents/a.md"]);
    assert_eq!(
        run.codes(),
        [
            "config.ignored",
            "plugin.invalid_manifest",
            "plugin.invalid_manifest",
            "plugin.missing_root",
            "plugin.state_read_failed",
            "plugin.state_read_failed",
        ]
    );
    assert!(!world.run("discover").says("config.json").to_string().contains("s3cret"));
}

#[cfg(unix)]
#[test]
fn loops_and_pipes_end_and_a_linked_folder_is_listed_where_it_really_is() {
    use std::os::unix::fs::symlink;
    let world = World::new();
    agents(&world, &world.root, &[".github/agents/a.md", ".github/beside.md", ".claude/beside.md"]);
    let folder = world.root.join(".github/agents");
    symlink(".", folder.join("here")).unwrap();
    symlink("..", folder.join("above")).unwrap();
    symlink(&folder, world.root.join(".claude/agents")).unwrap();
    let settings = world.put(".vscode/settings.json", "");
    std::fs::remove_file(&settings).unwrap();
    assert!(world.isolated("mkfifo").arg(settings).status().unwrap().success());
    let run = discover(&world, &[]).says("not a regular file");
    assert_finds(&world, &run, &["vscode workspace/.github/agents/a.md"]);
}

#[cfg(unix)]
#[test]
fn under_wsl_the_windows_side_is_searched() {
    let world = World::new();
    let windows = world.base.join("c/Users/me");
    agents(&world, &windows, &["AppData/Roaming/Code/User/prompts/a.agent.md"]);
    agents(&world, &world.root, &["team/b.agent.md"]);
    put_json(
        &world,
        windows.join("AppData/Roaming/Code/User/settings.json"),
        json!({"chat.agentFilesLocations": {"team": true}}),
    );
    let run = discover(
        &world,
        &[("WSL_DISTRO_NAME", Path::new("Ubuntu")), ("PATH", &windows.join("bin"))],
    );
    assert_finds(
        &world,
        &run.ok(),
        &[
            "vscode c/Users/me/AppData/Roaming/Code/User/prompts/a.agent.md",
            "vscode workspace/team/b.agent.md",
        ],
    );
}

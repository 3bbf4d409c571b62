//! `doctor capabilities` on Reasonix's instructions, skills, commands, hooks, plugins and rules.

use serde_json::{Value, json};

use crate::world::{World, agent_text};

const SKILL: &str = ".reasonix/skills/eng/SKILL.md";
const SETTINGS: &str = ".reasonix/settings.json";
const KIT: &str = "../home/.reasonix/plugins/kit";
const NEEDS_DB: &str = "auto-use: require\nrequires: [mcp-server:db]";

fn in_use() -> World {
    let world = World::new();
    world.put("reasonix.toml", "");
    world
}

fn with_plugin(manifest: &str, content: Value) -> World {
    let world = World::new();
    let plugins = json!({"plugins": [{"name": "kit", "root": "plugins/kit", "enabled": true}]});
    world.put("../home/.reasonix/plugin-packages.json", plugins.to_string());
    world.put(format!("{KIT}/{manifest}"), content.to_string());
    world
}

fn with_claudes_plugin() -> World {
    with_plugin(".claude-plugin/plugin.json", json!({"name": "kit"}))
}

fn hooks(event: &str, entry: Value) -> String {
    json!({"hooks": {event: [entry]}}).to_string()
}

/// The severity, code and line of each finding that does not depend on this machine's programs.
fn found_by(world: &World, command: &str) -> Vec<String> {
    let report = world.run(&format!("{command} --json")).json();
    let issues = report["issues"].as_array().unwrap().iter();
    let text = |it: &Value, key: &str| it[key].as_str().unwrap().to_owned();
    let rows =
        issues.map(|it| format!("{} {} {}", text(it, "severity"), text(it, "code"), it["line"]));
    rows.filter(|row| !row.contains(" env.client") && !row.contains(" store.")).collect()
}

#[track_caller]
fn finds(world: &World, expected: &[&str]) {
    assert_eq!(found_by(world, "doctor capabilities"), expected);
}

#[test]
fn a_healthy_set_up_is_listed_and_has_no_finding() {
    let world = with_claudes_plugin();
    let rules = r#"["Bash(git *)", "bash=ls (x)", "Edit(src/**)", "mcp__db__query", "wait"]"#;
    let server = "[[plugins]]\nname = 'db'\ntype = 'http'\nurl = 'https://db.example.invalid'";
    world.put("reasonix.toml", format!("[permissions]\nallow = {rules}\n{server}"));
    let list = "runAs: subagent\ntools: read_file, Bash, lsp_*, mcp__db__*";
    world.put(SKILL, agent_text("eng", &format!("{list}\n{NEEDS_DB}")));
    world.put(".reasonix/skills/flat.md", "---\nmetadata:\n  Description: Nested\n---\n");
    world.put(".reasonix/commands/git/commit.md", "---\nallowed-tools: Read\n---\nCommit.");
    world.put("REASONIX.md", "@docs/style.md\n@someone\n@docs/style.md\n");
    world.put("docs/style.md", "Be brief.");
    let entry = json!({"match": "(?i)bash", "command": "true", "timeout": 5000});
    world.put(SETTINGS, hooks("PreToolUse", entry));
    world.put(
        "../home/.reasonix/settings.json",
        hooks("Stop", json!({"contextFile": "docs/style.md"})),
    );
    world.put(format!("{KIT}/agents/aide.md"), agent_text("aide", "tools: Read, Grep"));
    let group = json!({"matcher": "Bash|Edit", "hooks": [{"type": "command", "command": "true"}]});
    world.put(format!("{KIT}/hooks/hooks.json"), hooks("PreToolUse", group));
    finds(&world, &[]);

    let report = world.run("doctor capabilities --json").json();
    let column = |part: &str, key: &str| -> Value {
        report[part]["entries"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
    };
    assert_eq!(column("skills", "name"), json!(["eng", "flat", "kit:agent:aide"]));
    assert_eq!(column("skills", "run_as"), json!(["subagent", "inline", "subagent"]));
    assert_eq!(column("skills", "description")[1], "Nested");
    assert_eq!(column("commands", "name"), json!(["git:commit"]));
    assert_eq!(column("hooks", "timeout_ms"), json!([null, 5000, null]));
    assert_eq!(column("hooks", "blocking"), json!([false, true, true]));
    assert_eq!(report["instructions"]["docs"][0]["path"], "<workspace>/REASONIX.md");
}

#[test]
fn what_is_right_for_another_host_is_at_most_info() {
    let world = World::new();
    let skill = "---\ndescription: Use when: x\nallowed-tools: Read Bash(git:*)\n---\n";
    world.put(".claude/skills/ship/SKILL.md", skill);
    world.put(".claude/skills/plan/SKILL.md", agent_text("plan", "allowed-tools: Read Grep"));
    world.put(".agents/skills/README.md", "Our skills.");
    world.put("CLAUDE.md", "@~/.claude/mine.md\n```python\n@app.get\n```\n");
    world.run("doctor capabilities --json").lacks("easonix");
    finds(&world, &[]);
    world.put("reasonix.toml", "");
    let undescribed = ["info skill.missing_description 1", "info skill.missing_description 2"];
    let imports =
        ["info instruction.import_outside_source 1", "info instruction.import_unreadable 3"];
    finds(&world, &[imports, undescribed].concat());
    let report = world.run("doctor capabilities --json").json();
    assert_ne!(report["skills"]["entries"][0]["hosts"][0], "reasonix");
}

#[test]
fn imports_are_followed() {
    let world = in_use();
    world.put("REASONIX.md", "@a.md\n@gone.md\n@../home/a.md\n");
    world.put("a.md", "One\nTwo\nThree\n@REASONIX.md\n");
    world.put("../home/.reasonix/AGENTS.md", "@~/.claude/CLAUDE.md\n");
    world.put("../home/.claude/CLAUDE.md", "Be brief.");
    let expected = [
        "warning instruction.import_cycle 4",
        "warning instruction.import_outside_source 3",
        "warning instruction.import_unreadable 2",
    ];
    finds(&world, &expected);
}

#[test]
#[cfg(unix)]
fn links_may_not_leave_the_project() {
    let world = World::new();
    let outside = world.put("../home/outside", "");
    world.put("REASONIX.md", "@a.md\n");
    for name in ["reasonix.toml", "a.md", "REASONIX.local.md"] {
        std::os::unix::fs::symlink(&outside, world.root.join(name)).unwrap();
    }
    let expected = [
        "error config.load_failed 1",
        "warning instruction.document_symlink_escape 1",
        "warning instruction.import_symlink_escape 1",
    ];
    finds(&world, &expected);
}

#[test]
fn a_list_is_split_and_named_in_its_own_way() {
    for (entry, expected) in [
        ("Read", "warning skill.tool_reference_unknown 4"),
        ("grep ls", "warning skill.tool_reference_unknown 4"),
        ("bash(curl -u hunter2)", "warning skill.tool_reference_invalid 4"),
        ("mcp__db", "warning skill.tool_reference_invalid 4"),
        ("mcp-tool:db", "warning skill.tool_reference_invalid 4"),
        ("read_[", "warning skill.tool_reference_invalid 4"),
        ("mcp-tool:db/query", "info skill.tool_reference_unverified 4"),
    ] {
        let world = World::new();
        world.put(SKILL, agent_text("eng", &format!("allowed-tools: '{entry}'")));
        finds(&world, &[expected]);
        world.run("doctor capabilities --json").lacks("hunter2");
    }
}

#[test]
fn a_subagents_fault_is_told_once() {
    for entry in ["read_flie", "Read", "mcp__db", "mcp-tool:db", "bash(ls)", "jira_*", "a: b: c"] {
        let world = World::new();
        world.put(SKILL, agent_text("eng", &format!("runAs: subagent\nallowed-tools: {entry}")));
        assert_eq!(found_by(&world, "doctor capabilities").len(), 1, "{entry}");
        let mut found = found_by(&world, "doctor");
        found.retain(|row| row.ends_with(" 5"));
        assert_eq!(found.len(), 1, "{entry}: {}", world.run("doctor"));
    }
}

#[test]
fn a_shadowed_subagent_is_told_once() {
    let world = World::new();
    for base in [".reasonix", "../home/.reasonix"] {
        world.put(format!("{base}/skills/eng.md"), agent_text("eng", "runAs: subagent\ntools: ls"));
    }
    finds(&world, &["info skill.shadowed null"]);
    let found = found_by(&world, "doctor");
    assert_eq!(found.iter().filter(|row| row.contains(".shadowed")).count(), 1, "{found:?}");
}

#[test]
fn one_skill_or_command_of_a_name_is_in_use() {
    let world = World::new();
    for base in [".reasonix", "../home/.reasonix"] {
        world.put(format!("{base}/skills/eng.md"), agent_text("eng", ""));
        world.put(format!("{base}/commands/eng.md"), "Go.");
    }
    world.put(".reasonix/skills/review.md", agent_text("review", ""));
    world.put(".reasonix/skills/old.md", "No header.");
    world.put("reasonix.toml", "[skills]\ndisabled_skills = ['old']");
    let expected = [
        "info command.shadowed null",
        "info skill.disabled null",
        "info skill.shadowed null",
        "info skill.shadowed 1",
    ];
    finds(&world, &expected);
    world.run("doctor capabilities --json").says("`eng` is <workspace>/.reasonix/commands/eng.md");
}

#[test]
fn a_required_server_is_there_and_starts() {
    let world = World::new();
    world.put(SKILL, agent_text("eng", NEEDS_DB));
    finds(&world, &["warning skill.mcp_dependency_missing 5"]);
    world.put("reasonix.toml", "[[plugins]]\nname = 'db'\ncommand = 'no-such-program'");
    world.run("doctor capabilities --json").lacks("skill.mcp_dependency");
    world.run("doctor capabilities --live --json").says("skill.mcp_dependency_failed");
}

#[test]
fn hooks_are_flat_and_their_matchers_re2() {
    let matching = |matcher: &str| json!({"match": matcher, "command": "true"});
    for (entry, expected) in [
        (json!({"hooks": [{"command": "true"}]}), "error hook.missing_command 1"),
        (json!({"contextFile": "gone.md"}), "error hook.missing_context_file 1"),
        (json!({"command": "true", "timeout": "5s"}), "error hook.malformed_settings 1"),
        (json!({"command": "true", "matcher": "bash"}), "warning config.never_read 1"),
        (json!({"command": "$CLAUDE_PROJECT_DIR/x"}), "warning hook.undefined_payload_var 1"),
        (matching("(?!bash).*"), "error hook.invalid_matcher 1"),
        (matching("Edit|Write"), "warning hook.matcher_never_fires 1"),
    ] {
        let world = World::new();
        world.put(SETTINGS, hooks("PreToolUse", entry));
        finds(&world, &[expected]);
    }
    let world = World::new();
    world.put(SETTINGS, hooks("SubagentStart", matching("(")));
    finds(&world, &["warning hook.unknown_event 1"]);
}

#[test]
fn what_a_plugin_loses_is_told_once() {
    let command = json!({"type": "command", "command": "true"});
    for (event, group, severity) in [
        ("Setup", json!({"hooks": [command]}), "warning"),
        ("SessionStart", json!({"hooks": [{"type": "prompt", "prompt": "Safe?"}]}), "warning"),
        ("SessionStart", json!({"hooks": [{"command": "true", "if": "x"}]}), "warning"),
        ("PreToolUse", json!({"matcher": "WebSearch", "hooks": [command]}), "warning"),
        ("PreToolUse", json!({"hooks": [command]}), "info"),
        ("Stop", json!({"hooks": [command]}), "info"),
    ] {
        let world = with_claudes_plugin();
        world.put(format!("{KIT}/hooks/hooks.json"), hooks(event, group));
        finds(&world, &[&format!("{severity} plugin.compatibility 1")]);
    }
    let world = with_claudes_plugin();
    world.put(format!("{KIT}/.mcp.json"), r#"{"mcpServers": {"db": {"type": "ws"}}}"#);
    finds(&world, &["warning plugin.compatibility 1"]);
}

#[test]
fn its_own_manifest_has_flat_hooks_and_only_known_keys() {
    let mut manifest = json!({"apiVersion": "reasonix.io/plugin/v2", "name": "kit"});
    manifest["contributes"] = json!({"hooks": {"SessionStart": [{"contextFile": "gone.md"}]}});
    finds(
        &with_plugin("reasonix-plugin.json", manifest.clone()),
        &["error hook.missing_context_file 1"],
    );
    manifest["license"] = json!("MIT");
    finds(&with_plugin("reasonix-plugin.json", manifest), &["error plugin.invalid_manifest 1"]);
}

#[test]
fn a_rule_names_one_tool_exactly() {
    for (rule, expected, remedy) in [
        ("mcp__db__*", "warning permission.no_effect 2", "one rule for each tool"),
        ("mcp__db", "warning permission.no_effect 2", "one rule for each tool"),
        ("mcp-tool:db/get.item", "warning permission.no_effect 2", "`mcp__db__get_item_dee914`"),
        ("Read", "warning permission.unknown_tool 2", "`read_file`"),
        ("shell=curl -u hunter2", "warning permission.unknown_tool 2", "`bash`"),
        ("bash(hunter2", "error permission.malformed_specifier 2", "end the rule"),
        ("Edit(/etc/*)", "warning permission.outside_workspace 2", "config.toml"),
    ] {
        let world = World::new();
        world.put("reasonix.toml", format!("[permissions]\nallow = ['{rule}']"));
        finds(&world, &[expected]);
        world.run("doctor capabilities --json").says(remedy).lacks("hunter2");
    }
    let world = World::new();
    world.put("../home/.reasonix/config.toml", "[permissions]\ndeny = ['bash', 'grep']");
    world.put("reasonix.toml", "[permissions]\ndeny = ['grep']");
    finds(&world, &["warning permission.no_effect 2"]);
}

#[test]
fn a_folder_with_an_odd_name_does_not_name_its_skill() {
    let world = World::new();
    for folder in ["my skill", "审查"] {
        let text = "---\ndescription: Reviews\nrunAs: subagent\n---\n";
        world.put(format!(".reasonix/skills/{folder}/SKILL.md"), text);
    }
    finds(&world, &["info skill.shadowed null"]);
    world.run("doctor capabilities --json").says("`SKILL` is");
    world.run("access 审查").says("my skill/SKILL.md instead");
}

#[test]
fn a_disabled_name_may_have_blanks_around_it() {
    let world = World::new();
    world.put(SKILL, agent_text("eng", "runAs: subagent"));
    world.put("reasonix.toml", "[skills]\ndisabled_skills = [' eng ']");
    finds(&world, &["info skill.disabled null"]);
    world.run("access eng").says("switches it off");
}

#[test]
fn settings_are_read_as_go_reads_json() {
    let malformed = &["error hook.malformed_settings 1"][..];
    for (text, expected) in [
        (r#"{"Hooks": {"Stop": [{"Command": "true"}], "SessionEnd": null}}"#, &[][..]),
        (r#"{"HOOKS": {"Stop": [{"command": "true", "Timeout": "5s"}]}}"#, malformed),
        (r#"{"hooks": {"Stop": {"command": "true"}}}"#, malformed),
        ("{} // No hooks yet", malformed),
        ("", malformed),
        (r#"{"hooks": {"Stop": [null]}}"#, &["error hook.missing_command 1"]),
    ] {
        let world = World::new();
        world.put(SETTINGS, text);
        finds(&world, expected);
        if expected == malformed {
            world.run("doctor capabilities --json").says("ignores the whole file");
        }
    }
}

#[test]
fn a_matcher_of_another_dialect_is_invalid() {
    let invalid = &["error hook.invalid_matcher 1"][..];
    for (matcher, expected) in [
        (r"bash\Z", invalid),
        (r"\w++", invalid),
        ("(?x) bash", invalid),
        (r"bash\z|[*+]|a\++|\\Z|.*?", &[]),
        (r"\Q(**\E", &[]),
    ] {
        let world = World::new();
        world.put(SETTINGS, hooks("PreToolUse", json!({"match": matcher, "command": "true"})));
        finds(&world, expected);
    }
}

#[test]
fn one_bad_value_costs_the_whole_plugin() {
    for (key, value) in [
        ("apiVersion", json!("reasonix.io/plugin/v1")),
        ("repository", json!({"url": "https://example.invalid"})),
        ("contributes", json!({"agents": "agents", "tools": []})),
        ("commands", json!(1)),
        ("skills", json!("..")),
    ] {
        let mut manifest = json!({"apiVersion": "reasonix.io/plugin/v2", "name": "kit"});
        manifest["contributes"] = json!({"agents": "agents"});
        manifest[key] = value;
        let world = with_plugin("reasonix-plugin.json", manifest);
        world.put(format!("{KIT}/agents/aide.md"), agent_text("aide", ""));
        finds(&world, &["error plugin.invalid_manifest 1"]);
        let report = world.run("doctor capabilities --json").json();
        assert_ne!(report["skills"]["entries"][0]["status"], "winner", "{key}");
    }
}

#[test]
fn a_contributed_folder_is_there() {
    let mut manifest = json!({"apiVersion": "reasonix.io/plugin/v2", "name": "kit"});
    manifest["contributes"] = json!({"skills": [{"path": "gone"}]});
    finds(&with_plugin("reasonix-plugin.json", manifest), &["warning plugin.missing_file 1"]);
}

#[test]
fn one_bad_value_costs_the_registry_every_plugin() {
    let world = with_claudes_plugin();
    let plugins = json!({"plugins": [{"name": "kit", "root": "plugins/kit", "enabled": "yes"}]});
    world.put("../home/.reasonix/plugin-packages.json", plugins.to_string());
    finds(&world, &["error plugin.state_read_failed 1"]);
}

//! Skills, commands and instruction files in the capability report.

use serde_json::{Value, json};

use crate::world::World;

const GOOD: &str = "---\ndescription: Ship it\n---\nGo.\n";

fn report(world: &World) -> Value {
    world.run("doctor capabilities --json").json()
}

/// The severity, code and name of each finding about skills and commands.
fn findings(report: &Value) -> Vec<String> {
    let mut rows = rows(&report["issues"], &["severity", "code", "name"]);
    rows.retain(|row| row.contains(" skill.") || row.contains(" command."));
    rows
}

fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let row = |item: &Value| {
        keys.iter().map(|key| item[key].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn allowed_tools_resolve_in_order() {
    let world = World::new();
    world.store_with("");
    world.put(world.store.join("toolsets.toolsets.jsonc"), r#"{"_own": {"tools": ["Sparkle"]}}"#);
    for (server, tools) in [("db", ["query", "count_rows"]), ("logs", ["query", "tail"])] {
        let roster = json!({"server": server, "tools": tools.map(|name| json!({"name": name}))});
        world.put(world.store.join(format!("rosters/{server}.json")), roster.to_string());
    }
    for (value, expected) in [
        ("Read Grep, Bash(git add:*)", None),
        ("[Read, 'Bash(git:*)', shell, MultiEdit, Sparkle]", None),
        ("\n  - mcp__db__query\n  - db/query\n  - count_rows\n  - mcp__db__c*\n  - Web*", None),
        ("Raed", Some(("warning", "unknown"))),
        ("query", Some(("warning", "ambiguous"))),
        ("Bash(git", Some(("warning", "invalid"))),
        ("Re[ad", Some(("warning", "invalid"))),
        ("mcp__db__", Some(("warning", "invalid"))),
        ("mcp__jira__search", Some(("info", "unverified"))),
        ("jira/search", Some(("info", "unverified"))),
        ("Zz*", Some(("info", "unverified"))),
    ] {
        let text = format!("---\ndescription: Ship it\nallowed-tools: {value}\n---\n");
        world.put(".claude/skills/ship/SKILL.md", text);
        let expected =
            expected.map(|(level, end)| format!("{level} skill.tool_reference_{end} ship"));
        assert_eq!(findings(&report(&world)), Vec::from_iter(expected), "{value}");
    }
}

#[test]
fn each_host_has_its_own_winner() {
    let world = World::new();
    for base in [&world.root, &world.home] {
        world.put(base.join(".claude/skills/ship/SKILL.md"), GOOD);
        world.put(base.join(".claude/commands/git/commit.md"), "Commit.\n");
    }
    world.put(".github/prompts/ship.prompt.md", "Ship.\n");
    let report = report(&world);
    let skills = &report["skills"]["entries"];
    assert_eq!(rows(skills, &["scope", "status"]), ["user winner", "project shadowed"]);
    assert_eq!(skills[1]["winner_path"], "~/.claude/skills/ship/SKILL.md");
    assert_eq!(skills[1]["by_host"]["vscode"]["status"], "winner");
    assert_eq!(
        rows(&report["commands"]["entries"], &["name", "status"]),
        ["git:commit winner", "git:commit shadowed", "ship winner"]
    );
    assert_eq!(
        findings(&report),
        [
            "info command.shadowed git:commit",
            "info skill.shadowed ship",
            "info skill.shadowed ship"
        ]
    );
}

#[test]
fn a_fault_is_said_once_and_hides_no_other() {
    let world = World::new();
    world.put(".claude/skills/bare/SKILL.md", "Go.\n");
    world.put(".claude/skills/open/SKILL.md", "---\ndescription: x\n");
    world.put(".claude/commands/torn.md", "---\ndescription: x\n");
    world.put(".github/skills/off/SKILL.md", GOOD);
    world.put(world.home.join(".copilot/settings.json"), r#"{"disabledSkills": ["off"]}"#);
    assert_eq!(
        findings(&report(&world)),
        [
            "error command.read_failed torn",
            "error skill.read_failed open",
            "warning skill.missing_description bare",
            "info skill.disabled off"
        ]
    );
}

#[test]
fn a_plugins_items_have_its_name() {
    let world = World::new();
    let kit = world.home.join("kit");
    world.put(kit.join("skills/ship/SKILL.md"), GOOD);
    world.put(kit.join("commands/go.md"), GOOD);
    world.put(".claude/skills/ship/SKILL.md", GOOD);
    let installed = json!({"version": 2, "plugins": {"kit@m": [{"installPath": kit}]}});
    world.put(world.home.join(".claude/plugins/installed_plugins.json"), installed.to_string());
    for (on, status) in [(true, "winner"), (false, "disabled")] {
        world.put(".claude/settings.json", json!({"enabledPlugins": {"kit@m": on}}).to_string());
        let report = report(&world);
        let listed = |part: &str| rows(&report[part]["entries"], &["name", "status"]);
        assert_eq!(listed("skills"), ["ship winner".to_owned(), format!("kit:ship {status}")]);
        assert_eq!(listed("commands"), [format!("kit:go {status}")]);
        assert!(findings(&report).is_empty());
    }
}

#[cfg(unix)]
#[test]
fn links_count_once_and_nothing_hangs() {
    use std::os::unix::fs::symlink;
    let world = World::new();
    world.put(world.home.join(".claude/CLAUDE.md"), "Mine.\n");
    world.put("AGENTS.md", "Ours.\n");
    world.put(".github/instructions/rust/style.instructions.md", "Tidy.\n");
    world.put(".agents/skills/ship/SKILL.md", GOOD);
    world.put(".claude/commands/go.md", GOOD);
    for (target, link) in [
        ("AGENTS.md", "CLAUDE.md"),
        ("../.agents/skills", ".claude/skills"),
        (".", ".claude/commands/again"),
        ("self.md", ".claude/commands/self.md"),
    ] {
        symlink(target, world.root.join(link)).unwrap();
    }
    let pipe = world.root.join(".claude/commands/pipe.md");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());

    let report = report(&world);
    assert_eq!(
        rows(&report["instructions"]["docs"], &["scope", "path"]),
        [
            "user ~/.claude/CLAUDE.md",
            "project <workspace>/CLAUDE.md",
            "project <workspace>/.github/instructions/rust/style.instructions.md"
        ]
    );
    assert_eq!(rows(&report["skills"]["entries"], &["name", "status"]), ["ship winner"]);
    assert_eq!(
        findings(&report),
        ["error command.read_failed pipe", "error command.read_failed self"]
    );
}

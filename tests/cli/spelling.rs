//! One intent, written as each host spells it.

use std::path::PathBuf;

use crate::world::{World, agent_text};

const CLAUDE: &str = "workspace/.claude/agents/eng.md";
const COPILOT: &str = "home/.copilot/agents/eng.agent.md";
const VSCODE: &str = "workspace/.github/agents/eng.agent.md";

/// An agent at `place` that has no tools yet, and is assigned `groups`.
fn assigned(place: &str, groups: &str) -> (World, PathBuf) {
    let world = World::new();
    let path = world.put(world.base.join(place), agent_text("eng", "tools: []"));
    let filepath = path.display();
    world.store_with(&format!("agents:\n  - filepath: '{filepath}'\n    groups: [{groups}]\n"));
    (world, path)
}

#[test]
fn one_intent_is_written_for_each_host_and_reads_back() {
    for (place, entry) in [
        (CLAUDE, "tools: Read, TodoWrite, mcp__db__get_item"),
        (COPILOT, "tools: [db/get.item, read/readFile, todo]"),
        (VSCODE, "tools: [db/get_item, read/readFile, todo]"),
    ] {
        let (world, agent) = assigned(place, "read/readFile, db/get.item, todo");
        world.run("assign --write --strict").ok();
        assert_eq!(world.entry(agent), entry);
        world.run("check").ok();
    }
}

#[test]
fn a_shell_is_neither_substituted_nor_suggested() {
    let (world, agent) = assigned(CLAUDE, "read/readFile, execute/runTests");
    world.run("assign --write --strict").exits(2);
    world.run("assign --write").ok().says("execute/runTests").lacks("Bash");
    assert_eq!(world.entry(agent), "tools: Read");
}

#[test]
fn a_native_tool_granted_on_purpose_ends_the_warning() {
    let (world, agent) = assigned(CLAUDE, "Bash, execute/runTests");
    world.run("assign --write --strict").ok();
    assert_eq!(world.entry(agent), "tools: Bash");
}

#[test]
fn an_intent_with_nothing_left_writes_nothing() {
    let (world, _) = assigned(CLAUDE, "execute/runTests");
    let before = world.files();
    let codes = world.run("assign --write --json").exits(2).codes();
    assert!(codes.contains(&"intent.nothing_left".to_owned()), "{codes:?}");
    assert_eq!(world.files(), before);
}

#[test]
fn a_native_name_is_refused_for_another_host() {
    let (world, _) = assigned(VSCODE, "Bash");
    world.run("assign --write").exits(2).says("`Bash`");
}

#[test]
fn vs_code_gets_the_name_that_it_derives_from_the_key() {
    let (world, agent) = assigned(VSCODE, "My Wiki/getPage");
    world.put(".vscode/mcp.json", r#"{"servers": {"My Wiki": {"command": "git"}}}"#);
    world.run("assign --write").ok();
    assert_eq!(world.entry(agent), "tools: [my-wiki/getPage]");
}

#[test]
fn copilot_cli_cannot_create_files_through_a_directory_tool() {
    let (world, agent) = assigned(COPILOT, "edit/createDirectory, read/problems");
    world.run("assign --write").ok().says("edit/createDirectory").says("`create`");
    assert_eq!(world.entry(agent), "tools: [read/problems]");
}

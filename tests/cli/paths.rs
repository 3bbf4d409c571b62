//! Paths are printed and stored with `/`, read with either separator, and in any letter case that
//! the file system takes.

use serde_json::json;

use crate::world::{COMMON, World, agent_text};

#[test]
fn a_record_may_mix_separators() {
    let world = World::new();
    let files = ["a", "b", "c"].map(|name| world.agent(name, "tools: []"));
    let paths = [r"\.github\agents\a", r"/.github\agents/b", r"\.github/agents\c"];
    let record = |path| format!("  - filepath: '{{root}}{path}.agent.md'\n    groups: [~common]\n");
    world.store_with(&format!("agents:\n{}", paths.map(record).concat()));
    world.run("assign --write").ok().lacks("\\");
    assert_eq!(files.map(|file| world.entry(file)), [COMMON; 3]);
    assert_eq!(world.run("discover --json").json()["agents"].as_array().unwrap().len(), 3);
}

#[test]
fn people_get_slashes_and_scripts_the_systems_own_separator() {
    let world = World::new();
    let file = world.agent("eng", "tools: [todo]");
    world.install("1.0.0", "tools: Read");
    world.run("discover").ok().says(".github/agents/eng.agent.md").lacks("\\");
    world.run("adopt --write").ok().lacks("\\");
    for line in ["discover --json", "check eng --json", "assign eng --json"] {
        let report = world.run(line).ok().json();
        let agents = report["agents"].as_array().unwrap();
        assert_eq!(agents.iter().find(|it| it["id"] == "eng").unwrap()["path"], json!(file));
    }
}

#[test]
fn a_store_holds_no_backslash_and_so_opens_on_every_system() {
    let world = World::new();
    world.agent("eng", "tools: [todo]");
    world.put(world.home.join(".copilot/agents/own.agent.md"), agent_text("own", "tools: [todo]"));
    world.install("1.0.0", "tools: Read");
    world.run("adopt --write").ok();
    world.run("grant own web/fetch --write").ok();
    let assignments = world.read(world.store.join("assignments.yaml"));
    assert!(assignments.contains("~/.copilot/agents/own.agent.md"), "{assignments}");
    assert!(assignments.contains("/.github/agents/eng.agent.md"), "{assignments}");
    for (path, bytes) in world.files().iter().filter(|(path, _)| path.starts_with(&world.store)) {
        assert!(!String::from_utf8_lossy(bytes).contains(r"\\"), "{}", path.display());
        assert!(!bytes.contains(&b'\r'), "{}", path.display());
    }
    assert!(!assignments.contains('\\') && !world.git(&["ls-files"]).contains('\\'));
}

#[test]
fn a_record_in_another_case_is_the_same_agent_where_it_is_the_same_file() {
    let world = World::new();
    let file = world.claude_agent("eng", "tools: Bash");
    world.store_with("agents:\n  - filepath: '{root}/.CLAUDE/Agents/ENG.md'\n    groups: [Read]\n");
    if !world.root.join(".CLAUDE").exists() {
        world.run("assign --write").exits(2);
        return assert_eq!(world.entry(file), "tools: Bash");
    }
    world.run("assign --write").ok();
    assert_eq!(world.entry(&file), "tools: Read");
    let agents = json!([{"id": "eng", "path": file, "host": "claude", "assigned": true}]);
    let found = &world.run("discover --json").json()["agents"];
    assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
    for field in ["id", "path", "host", "assigned"] {
        assert_eq!(found[0][field], agents[0][field]);
    }
    world.run("grant .Claude/AGENTS/Eng.md Grep --write").ok();
    assert_eq!(world.entry(&file), "tools: Grep, Read");
    let names = std::fs::read_dir(file.parent().unwrap()).unwrap();
    assert_eq!(names.map(|it| it.unwrap().file_name()).collect::<Vec<_>>(), ["eng.md"]);
}

//! Reasonix's subagents, which are skills. What it offers them is replayed in `offers.rs`.

use serde_json::json;

use crate::fake::tool;
use crate::world::{World, agent_text};

const ENG: &str = ".reasonix/skills/eng/SKILL.md";

fn text(entry: &str) -> String {
    agent_text("eng", &format!("runAs: subagent\n{entry}"))
}

fn with_agent(entry: &str) -> World {
    let world = World::new();
    world.put(ENG, text(entry));
    let tools = ["query", "get.item", "drop_table"].map(|name| tool(name, "", json!({})));
    let entry = world.server("db", &tools, "ok");
    let server = format!(
        "[[plugins]]\nname = \"db\"\ncommand = {}\nargs = {}\n",
        entry["command"], entry["args"]
    );
    world.put("reasonix.toml", server);
    world
}

#[test]
fn intent_is_written_under_the_key_that_the_file_has() {
    for key in ["allowed-tools", "tools"] {
        let world = with_agent(&format!("{key}: read_file"));
        world.run("grant eng search/codebase db/get.item mcp-tool:db/query --write").ok();
        let list = "[glob, grep, 'mcp-tool:db/get.item', 'mcp-tool:db/query', read_file]";
        assert_eq!(world.read(ENG), text(&format!("{key}: {list}")));
        world.run("why eng db/get.item --live").ok();
        world.run("why eng db/drop_table").exits(1);
        world.run("rename db pg --write").ok();
        assert!(world.read(ENG).contains("'mcp-tool:pg/query'"));
    }
}

#[test]
fn no_tools_is_never_an_empty_list() {
    let world = with_agent("allowed-tools: [read_file]");
    world.run("revoke eng read_file --write").ok().says("no tools");
    assert_eq!(world.read(ENG), text("allowed-tools: [complete_subtask]"));
    world.run("why eng bash").exits(1);
    world.run("grant eng grep --write").ok();
    assert_eq!(world.read(ENG), text("allowed-tools: [grep]"));
    world.put(ENG, text("allowed-tools: []"));
    world.run("doctor").says("rule.restricts_nothing");
    world.run("why eng bash").ok();
    world.run("assign --write").ok().says("all tools ->");
}

#[test]
fn a_glob_gives_way_to_its_other_tools() {
    let world = with_agent("allowed-tools: [\"*_file\", \"mcp__db__*\"]");
    world.run("onboard db --write").ok();
    world.run("revoke eng write_file db/drop_table --write").ok();
    let list = "[edit_file, 'mcp-tool:db/get.item', 'mcp-tool:db/query', move_file, read_file]";
    assert_eq!(world.read(ENG), text(&format!("allowed-tools: {list}")));
}

#[test]
fn the_proxy_counts_as_every_tool() {
    let world = with_agent("allowed-tools: [read_file, use_capability]");
    world.run("why eng write_file").ok();
    world.run("doctor").says("rule.restricts_nothing");
    world.run("restrict eng --max-tier read --write").ok();
    world.run("why eng write_file").exits(1);
}

#[test]
fn only_subagents_are_agents_and_only_where_it_is_in_use() {
    let world = World::new();
    world.put(".claude/skills/fork/SKILL.md", agent_text("fork", "context: fork"));
    world.put(".claude/skills/plain/SKILL.md", agent_text("plain", ""));
    assert_eq!(world.run("discover --json").ok().json()["agents"], json!([]));
    world.put("reasonix.toml", "");
    let agents = world.run("discover --json").ok().json()["agents"].clone();
    assert_eq!(agents.as_array().unwrap().len(), 1);
    assert_eq!((&agents[0]["id"], &agents[0]["host"]), (&json!("fork"), &json!("reasonix")));
    world.run("restrict fork grep --write").ok();
    world.run("check").ok();
}

#[test]
fn a_plugins_agent_is_healed_after_a_reinstall() {
    let world = World::new();
    let home = world.home.join(".reasonix");
    let plugins =
        json!({"version": 1, "plugins": [{"name": "kit", "root": "plugins/kit", "enabled": true}]});
    world.put(home.join("plugin-packages.json"), plugins.to_string());
    world.put(home.join("plugins/kit/.claude-plugin/plugin.json"), r#"{"name": "kit"}"#);
    let install = || {
        world.put(home.join("plugins/kit/agents/eng.md"), agent_text("eng", "tools: Read, Bash"))
    };
    let path = install();
    world.run("why kit:eng read_file").ok();
    world.run("revoke kit:eng bash --write").ok();
    install();
    world.run("check").exits(1);
    world.run("assign --write").ok();
    assert_eq!(world.entry(&path), "tools: [Read]");
}

#[test]
fn a_config_that_it_ignores_is_an_error() {
    let world = with_agent("allowed-tools: [read_file]");
    world.put("reasonix.toml", "[skills]\npaths = \"more\"\n");
    world.run("doctor").says("`skills.paths` is not a list of strings");
    world.put("reasonix.toml", "[skills\n");
    world.run("doctor").exits(1).says("not valid TOML");
}

#[test]
fn a_group_may_have_the_name_of_one_of_its_tools() {
    let world = World::new();
    world.run("init").ok();
    world.run("groups review --add search/textSearch --write").ok();
}

#[test]
fn a_list_is_read_as_it_reads_it_or_refused() {
    for entry in ["Allowed-Tools: read_file, bash", "allowed-tools: \"[read_file, bash]\""] {
        let world = with_agent(entry);
        world.run("revoke eng bash --write").ok();
        assert_eq!(world.read(ENG), text("allowed-tools: [read_file]"));
    }
    with_agent("metadata:\n  allowed-tools: grep").run("adopt eng").exits(2).says("top level");
}

#[test]
fn a_skill_of_claude_code_is_not_told_to_change_its_names() {
    let world = with_agent("allowed-tools: [grep]");
    world.put(
        ".claude/skills/fork/SKILL.md",
        agent_text("fork", "context: fork\nallowed-tools: Read, Grep"),
    );
    world.run("doctor --all").ok().lacks("rename Read");
    world.run("restrict fork grep").ok().says("header.shared_file");
}

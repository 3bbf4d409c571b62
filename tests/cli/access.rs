//! Every command that tells or limits what an agent can do goes by what its host offers.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::{World, agent_text};

const CLAUDE: &str = ".claude/agents/eng.md";

/// A Claude Code agent with a server `db`, and a record with these fields.
fn claude(header: &str, record: &str) -> World {
    let world = World::new();
    world.put(CLAUDE, agent_text("eng", header));
    let tools = ["query", "drop_table"].map(|name| tool(name, "A tool", json!({})));
    let db = world.server("db", &tools, "ok");
    world.put(".mcp.json", json!({"mcpServers": {"db": db}}).to_string());
    world.store_with(&format!("agents: [{{filepath: '{{root}}/{CLAUDE}', {record}}}]\n"));
    world
}

fn tier(world: &World) -> Value {
    world.run("audit --json").json()["agents"][0]["tier"].clone()
}

#[test]
fn memory_adds_tools_that_the_list_cannot_take_away() {
    let world = claude("tools: Read\nmemory: project", "groups: [read/readFile], max_tier: read");
    world.run("why eng Write").ok().says("memory");
    assert_eq!(tier(&world), "write_safe");
    world.run("doctor").exits(1).says("intent.above_ceiling_beyond_list");
    let before = world.files();
    world.run("revoke eng Write --write").exits(2).says("revoke.out_of_reach").says("eng.md:5");
    assert_eq!(world.files(), before);
    // Refusing a write that adds nothing above the ceiling would help nobody.
    world.run("grant eng db/query --write").ok();
}

#[test]
fn a_subagent_gets_the_servers_that_its_header_names() {
    let header = "tools: mcp__db__drop_table, mcp__db__query\nmcpServers: [db]";
    let world = claude(header, "groups: [db/query, db/drop_table]");
    world.run("revoke eng db/drop_table --write").exits(2).says("mcpServers");

    world.put(CLAUDE, agent_text("eng", "tools: Read\nmcpServers: [db]"));
    world.run("why eng db/drop_table --live --as main").exits(1);
    world.run("why eng db/drop_table --live --as subagent").ok();
    world
        .run("access eng --host claude --live")
        .ok()
        .says("as a subagent")
        .says("mcp__db__drop_table");
}

#[test]
fn a_deny_rule_counts_only_in_a_file_that_the_host_reads() {
    let world = claude("tools: Bash", "groups: [Bash]");
    world.put(".claude/settings.json", r#"{"permissions": {"deny": ["Bash"]}}"#);
    world.run("why eng Bash").exits(1).says("settings.json:1");

    world.put(".claude/settings.json", r#"{"permissions": {"deny": ["Bash",]}}"#);
    world.run("why eng Bash").ok();
    world.run("doctor").says("config.ignored");
}

#[test]
fn a_server_that_the_host_passes_over_respells_no_file() {
    let world = World::new();
    let file = world.agent("eng", "tools: []");
    world.assign(&[("eng", "Db/query")]);
    world.configure(json!({"Db": {"command": "db"}}));
    world.run("assign --write").ok();
    assert_eq!(world.entry(&file), "tools: [db/query]");

    world.put(".vscode/settings.json", r#"{"chat.mcp.access": "none"}"#);
    world.run("why eng Db/query").exits(1).says("chat.mcp.access");
    world.run("check").ok();
}

#[test]
fn each_host_that_loads_a_file_has_its_own_answer() {
    let world = World::new();
    world.agent("eng", "tools: [jira/task]");
    let report = world.run("why eng agent/runSubagent --json").exits(1).json();
    let answers = report["hosts"].as_array().unwrap().iter().map(|it| [&it["host"], &it["usable"]]);
    assert_eq!(json!(answers.collect::<Vec<_>>()), json!([["vscode", false], ["copilot", true]]));
    world.run("why eng agent/runSubagent --host copilot").ok();
    world.run("why eng agent/runSubagent --host claude").exits(1).says("does not load");
}

#[test]
fn a_byte_order_mark_gives_a_vs_code_agent_everything() {
    let world = World::new();
    let text = agent_text("eng", "tools: [read/readFile]");
    world.put(".github/agents/eng.agent.md", format!("\u{feff}{text}"));
    world.assign(&[("eng", "read/readFile")]);
    world.run("why eng execute/runInTerminal").ok().says("byte order mark");
    world.run("check").ok().says("header.tools_lost");
    assert_eq!(tier(&world), "delete");
}

#[test]
fn a_roster_says_nothing_of_a_namesake() {
    let world = claude("tools: mcp__db__vacuum", "groups: [db/vacuum]");
    world.run("onboard db --host claude --yes --write").ok();
    world.run("why eng db/vacuum").exits(1).says("roster lacks the tool");

    let other = json!({"command": "another-program"});
    world.put(".mcp.json", "{}");
    world.put(world.home.join(".claude.json"), json!({"mcpServers": {"db": other}}).to_string());
    world.run("why eng db/vacuum").lacks("roster lacks the tool");
}

#[test]
fn the_answer_is_the_same_from_a_subfolder() {
    let world = claude("tools: Read", "groups: [read/readFile]");
    world.git_in(&world.root, &["init", "--quiet"]);
    let below = world.put("src/deep/main.rs", "");
    let mut command = world.command(&["access", "--json"]);
    let run = world.finish(command.current_dir(below.parent().unwrap()).output().unwrap()).ok();
    assert_eq!(run.json()["agents"], world.run("access --json").json()["agents"]);
    assert_eq!(run.json()["agents"][0]["id"], "eng");
}

#[test]
fn a_setting_withholds_a_tool_only_if_every_profile_and_window_has_it() {
    let world = World::new();
    world.agent("eng", "tools: [read/viewImage]");
    let off = json!({"github.copilot.chat.tools.viewImage.enabled": false});
    let usable = |flags| {
        let line = format!("why eng read/viewImage --json {flags}");
        world.run(&line).json()["usable"].clone()
    };
    world.put(
        "old.code-workspace",
        json!({"folders": [{"path": "."}], "settings": off}).to_string(),
    );
    assert_eq!(usable(""), Value::Null);
    assert_eq!(usable("--root old.code-workspace"), false);
    world.put(".vscode/settings.json", off.to_string());
    assert_eq!(usable(""), false);
}

#[test]
fn a_fallback_in_a_folder_that_is_not_trusted_counts_as_held() {
    let world = World::new();
    world.agent("eng", "tools: [db/execute]");
    world.put(".mcp.json", json!({"mcpServers": {"db": {"command": "db"}}}).to_string());
    world.run("why eng bash --host copilot").ok().says("the folder is not trusted");
}

#[test]
fn what_another_host_gives_counts_for_filters_and_ceilings() {
    let world = World::new();
    world.agent("ops", "tools: [db/execute]");
    world.put(
        world.store.join("toolsets.toolsets.jsonc"),
        r#"{"read_db": {"tools": ["db/execute"]}}"#,
    );
    let record =
        "{filepath: '{root}/.github/agents/ops.agent.md', groups: [read_db], max_tier: read}";
    world.put(world.store.join("assignments.yaml"), format!("agents: [{record}]"));
    world.run("audit --tier delete").ok().says("delete in Copilot CLI");
    world.run("doctor").exits(1).says("from Copilot CLI, which also loads the file");
}

#[test]
fn the_role_that_cannot_run_does_not_hide_the_cause() {
    let world = World::new();
    world.agent("eng", "tools: [read/readFile]\nuser-invocable: false");
    world.run("why eng edit/editFiles").exits(1).says("edit/editFiles: the file does not list it");
}

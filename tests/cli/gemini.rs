//! Gemini CLI's agents. What it offers them is replayed in `offers.rs`.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::fake::tool;
use crate::world::{World, agent_text};

const ENG: &str = ".gemini/agents/eng.md";

fn with_agent(entry: &str) -> World {
    let world = World::new();
    world.put(ENG, agent_text("eng", entry));
    let tools = ["query", "get.item", "drop_table"].map(|name| tool(name, "", json!({})));
    let servers = json!({"db": world.server("db", &tools, "ok"), "My Wiki": world.server("wiki", &tools, "ok")});
    world.put(world.home.join(".gemini/settings.json"), json!({"mcpServers": servers}).to_string());
    world
}

fn accept(world: &World) {
    let hash = format!("{:x}", Sha256::digest(world.read(ENG)));
    let accepted = json!({world.root.to_str().unwrap(): {"eng": hash}});
    world.put(world.home.join(".gemini/acknowledgments/agents.json"), accepted.to_string());
}

#[test]
fn intent_is_written_in_its_spelling_and_nothing_else_is() {
    let world = with_agent("tools: [read_file]");
    let entries = ["search/codebase", "db/get.item", "My Wiki/query"];
    world.run_args(&[&["grant", "eng", "--write"][..], &entries].concat()).ok();
    world
        .run("grant eng read/problems @acme/find --write")
        .exits(2)
        .says("`@acme/find` has an equivalent");
    assert_eq!(
        world.entry(ENG),
        "tools: [glob, grep_search, mcp_My_Wiki_query, mcp_db_get.item, read_file]"
    );
    world.run("why eng db/get.item --live").ok().lacks("main agent");
    world.run("why eng db/query").exits(1);
    world.run("why eng read_file --as main").exits(1).says("only as subagents");
}

#[test]
fn adoption_loses_nothing_through_a_scramble() {
    let world = with_agent(
        "tools: [discovered_tool_x, google_web_search, mcp_*, mcp_gone_tool, search_file_content]",
    );
    let before = world.read(ENG);
    world.run("adopt --write").ok();
    world.put(ENG, agent_text("eng", "tools: [run_shell_command]"));
    world.run("assign --write").ok();
    assert_eq!(world.read(ENG), before);
}

#[test]
fn a_name_that_unloads_the_agent_is_an_error_and_is_never_written() {
    let world = with_agent("tools: [read_file, Read]");
    world.run("doctor").exits(1).says("header.rejected");
    world.run("why eng read_file").exits(1).says("does not know the tool `Read`");
    world.run("adopt --write").ok();
    world.put(ENG, agent_text("eng", "tools: [read_file]"));
    for line in ["assign --write", "restore eng --write"] {
        world.run(line).exits(2).says("would not load `eng`");
    }
    world.run("restrict eng read_file glob --write").ok();
    world.run("doctor").ok();
}

#[test]
fn a_remote_agent_gets_no_list() {
    let world = with_agent("kind: remote\nagent_card_url: http://localhost/card");
    world.run("doctor").ok();
    world.run("restrict eng read_file --write").exits(2).says("header.rejected");
}

#[test]
fn an_edit_of_a_projects_agent_awaits_the_users_acceptance() {
    let world = with_agent("tools: [read_file]");
    accept(&world);
    let accepted = world.read(world.home.join(".gemini/acknowledgments/agents.json"));
    world.run("grant eng glob").ok().says("until you accept it again");
    world.run("grant eng glob --write").ok();
    world.run("doctor").ok().says("header.awaits_acceptance");
    world.run("why eng glob").exits(1).says("changed since you accepted it");
    assert_eq!(world.read(world.home.join(".gemini/acknowledgments/agents.json")), accepted);
    accept(&world);
    world.run("why eng glob").ok();
}

#[test]
fn revoke_unfolds_a_wildcard_and_refuses_what_the_list_cannot_take() {
    let world = with_agent("tools: [mcp_db_*]");
    world.run("onboard db --write").ok();
    world.run("revoke eng db/drop_table --write").ok();
    assert_eq!(world.entry(ENG), "tools: [mcp_db_get.item, mcp_db_query]");

    let own = format!(
        "tools: [read_file]\nmcp_servers: {}",
        json!({"db": world.server("own", &[], "ok")})
    );
    world.put(".gemini/agents/ops.md", agent_text("ops", &own));
    world.run("revoke ops db/query --write").exits(2).says("exclude_tools");
}

#[test]
fn an_extension_is_a_plugin_that_its_switch_turns_off() {
    let world = World::new();
    let folder = world.home.join(".gemini/extensions");
    world.put(folder.join("kit/gemini-extension.json"), r#"{"name": "kit", "version": "1"}"#);
    world.put(folder.join("kit/agents/eng.md"), agent_text("eng", "tools: [glob]"));
    world.run("why kit:eng glob").ok();
    world.put(folder.join("extension-enablement.json"), r#"{"kit": {"overrides": ["!/*"]}}"#);
    world.run("why kit:eng glob").exits(1).says("switched off");
}

#[test]
fn its_hooks_and_commands_are_checked() {
    let world = World::new();
    let hook = |matcher| json!([{"matcher": matcher, "hooks": [{"type": "command", "command": "git status"}]}]);
    let hooks =
        json!({"PreToolUse": hook("glob"), "BeforeTool": hook("Bash"), "AfterTool": hook("shell")});
    world.put(".gemini/settings.json", json!({"hooks": hooks}).to_string());
    world.put(".gemini/commands/good.toml", "description = 'Good'\nprompt = 'Do it'\n");
    world.put(".gemini/commands/bad.toml", "description = 'No prompt'\n");
    let codes = world.run("doctor capabilities --json").exits(1).codes();
    assert_eq!(codes.len(), 3, "{codes:?}");
    world
        .run("doctor")
        .says("no event `PreToolUse`")
        .says("no tool `Bash`")
        .says("missing field `prompt`");
}

#[test]
fn a_call_that_is_logged_several_times_counts_once() {
    let world = World::new();
    let call = |id, name, status| json!({"id": "m", "type": "gemini", "toolCalls": [{"id": id, "name": name, "status": status}]});
    let answer = |id, response| json!({"id": "a", "type": "user", "content": [{"functionResponse": {"id": id, "response": response}}]});
    let rows = [
        json!({"sessionId": "s", "projectHash": "h", "kind": "subagent"}),
        call("1", "glob", "scheduled"),
        call("1", "glob", "success"),
        answer("1", json!({"output": "a"})),
        json!({"$set": {"lastUpdated": "now"}}),
        call("2", "mcp_db_query", "scheduled"),
        answer(
            "2",
            json!({"error": "Unauthorized tool call: 'mcp_db_query' is not available to this agent."}),
        ),
    ];
    world.put(
        world.home.join(".gemini/tmp/app/chats/parent/s.jsonl"),
        rows.map(|row| format!("{row}\n")).concat(),
    );
    let report = world.run("doctor session --json").json();
    let calls = report["sessions"][0]["calls"].as_array().unwrap().iter();
    let calls: Vec<_> = calls.map(|it| json!([it["tool"], it["count"], it["failed"]])).collect();
    assert_eq!(calls, [json!(["glob", 1, 0]), json!(["mcp_db_query", 1, 1])]);
}

#[test]
fn where_it_is_not_used_it_is_never_mentioned() {
    let world = World::new();
    world.agent("eng", "tools: [read_file, mcp_db_query]");
    world.put(".agents/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\n");
    world.run("doctor --json").lacks("emini");
}

#[test]
fn one_name_for_the_tools_of_two_servers_is_no_way_past_a_ceiling() {
    let world = World::new();
    world.put(ENG, agent_text("eng", "tools: [glob]"));
    let servers = json!({
        "db": world.server("db", &[tool("admin_list", "", json!({}))], "ok"),
        "db_admin": world.server("admin", &[tool("list", "", json!({}))], "ok"),
    });
    world.put(world.home.join(".gemini/settings.json"), json!({"mcpServers": servers}).to_string());
    world.run("onboard db --tier admin_list=read --write").ok();
    world.run("onboard db_admin --tier list=delete --write").ok();
    world.run("grant eng read_db --write").exits(2).says("also spells `db_admin/list`");
    world.run("restrict eng --max-tier read --write").ok();
    world.run("grant eng read_db --write").exits(2).says("`db_admin/list` (delete)");
    assert_eq!(world.entry(ENG), "tools: [glob]");
}

#[test]
fn the_wildcard_for_every_server_unfolds_once_all_have_rosters() {
    let world = with_agent("tools: [mcp_*]");
    world.run("onboard db --write").ok();
    world.run("revoke eng db/drop_table --write").exits(2).says("is not known");
    world.run_args(&["onboard", "My Wiki", "--write"]).ok();
    world.run("revoke eng db/drop_table --write").ok().says("(MCP)");
    world.run("why eng db/drop_table").exits(1);
    world.run_args(&["why", "eng", "My Wiki/drop_table"]).ok();
}

#[test]
fn a_servers_rename_reaches_its_tools_and_no_others() {
    let world = with_agent("tools: [mcp_db_query, mcp_My_Wiki_query]");
    world.run("adopt --write").ok();
    world.run("rename db data --write").ok().lacks("newly reach");
    assert_eq!(world.entry(ENG), "tools: [mcp_My_Wiki_query, mcp_data_query]");
}

#[test]
fn a_new_ceiling_says_what_the_header_gives_above_it() {
    let world = with_agent("tools: [glob]\nmcp_servers: {own: {command: own}}");
    world.run("restrict eng --max-tier read").ok().says("the agent's own server `own`");
}

#[test]
fn a_name_that_an_update_brings_and_the_host_rejects_is_not_accepted() {
    let world = World::new();
    let folder = world.home.join(".gemini/extensions/kit");
    world.put(folder.join("gemini-extension.json"), r#"{"name": "kit", "version": "1"}"#);
    let file = folder.join("agents/eng.md");
    world.put(&file, agent_text("eng", "tools: [glob]"));
    world.run("adopt --write").ok();
    world.put(folder.join("gemini-extension.json"), r#"{"name": "kit", "version": "2"}"#);
    world.put(&file, agent_text("eng", "tools: [glob, Bash, read_file]"));
    world.run("accept kit:eng --write").exits(2).says("--tool Bash --decline");
    world.run("accept kit:eng --tool Bash --decline --write").ok();
    world.run("accept kit:eng --write").ok();
    assert_eq!(world.entry(&file), "tools: [glob, read_file]");
}

#[test]
fn a_subagents_log_gets_its_name_from_the_parents() {
    let world = World::new();
    let chats = world.home.join(".gemini/tmp/app/chats");
    let call = |id, name| json!({"id": "1", "name": "invoke_agent", "agentId": id, "args": {"agent_name": name}});
    let row = json!({"id": "m", "type": "gemini", "toolCalls": [call("other", "ops"), call("child", "eng")]});
    world.put(chats.join("session-today-12345678.jsonl"), format!("{row}\n"));
    let log = chats.join("12345678-90/child.jsonl");
    world.put(&log, format!("{}\n", json!({"sessionId": "child", "projectHash": "h"})));
    let report = world.run("doctor session --json").json();
    let agents: Vec<_> =
        report["sessions"].as_array().unwrap().iter().map(|it| &it["agents"]).collect();
    assert_eq!(agents, [&json!([]), &json!(["eng"])]);
}

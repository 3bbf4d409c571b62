//! `why`: both halves, every spelling, and fixes that work when pasted.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::{World, agent_text};

fn db(world: &World, mode: &str) -> Value {
    let tools = ["query", "list_tables", "insert"].map(|name| tool(name, "Rows", json!({})));
    world.server("db", &tools, mode)
}

/// `eng` has `~common`, and `db` is configured.
fn assigned() -> World {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "~common")]);
    world.configure(json!({"db": db(&world, "ok")}));
    world.run("assign --write").ok();
    world
}

fn claude(world: &World, entry: &str) {
    world.put(".claude/agents/rev.md", agent_text("rev", entry));
    world.put(".mcp.json", json!({"mcpServers": {"db": db(world, "ok")}}).to_string());
}

fn record(world: &World, tools: &[&str]) {
    let tools: Vec<_> = tools.iter().map(|name| json!({"name": name})).collect();
    let roster = json!({"server": "db", "title": "The Big Database", "tools": tools});
    world.put(world.store.join("rosters/db.json"), roster.to_string());
}

/// Checks `listed`, `live`, the exit status and one of the reasons.
#[track_caller]
fn ask(world: &World, question: &str, listed: bool, live: &str, kind: &str) -> Value {
    let is_usable = listed && ["available", "unknown"].contains(&live);
    let answer = world.run(&format!("why {question} --json")).exits(i32::from(!is_usable)).json();
    assert_eq!((&answer["listed"], &answer["live"]), (&json!(listed), &json!(live)), "{answer:#}");
    assert!(
        answer["reasons"].as_array().unwrap().iter().any(|it| it["kind"] == kind),
        "{answer:#}"
    );
    answer
}

#[track_caller]
fn is_fixed_by(world: &World, question: &str, kind: &str, fix: &str) {
    let answer = world.run(&format!("why {question} --json")).exits(1).says(kind).json();
    assert_eq!(answer["fix"], format!("agent-doctor {fix}"), "{answer:#}");
    world.run(fix).ok();
    assert!(world.run(&format!("why {question} --json")).ok().json()["fix"].is_null());
}

#[test]
fn every_spelling_leads_to_the_leaf_and_nothing_is_started_or_written() {
    let world = assigned();
    record(&world, &["query", "list_tables"]);
    let before = world.files();
    for name in [
        "db/list_tables",
        "list_tables",
        "mcp__db__list_tables",
        "db-list_tables",
        "mcp_db_list_tables",
        "mcp_the_big_datab_list_tables",
    ] {
        let answer = ask(&world, &format!("eng {name}"), true, "unknown", "in_roster");
        assert_eq!(answer["tool"], "db/list_tables");
        assert_eq!(answer["via"], json!(["~common", "read_db"]));
    }
    for name in ["read/readFile", "readFile", "search/readFile", "read_file", "Read", "view"] {
        let answer = ask(&world, &format!("eng {name}"), true, "available", "builtin");
        assert_eq!(answer["tool"], "read/readFile");
    }
    assert_eq!(world.files(), before);
}

#[test]
fn the_text_tells_both_halves_and_the_fix() {
    let world = assigned();
    let runs = ["db/query", "db/insert --live", "db/qurey", "search"];
    let text = runs.map(|it| world.run(&format!("why eng {it}")).out).join("\n\n");
    let line = regex::Regex::new(r"mcp\.json:\d+").unwrap();
    insta::assert_snapshot!(line.replace_all(&text, "mcp.json:[line]"));
}

#[test]
fn names_that_fit_nothing_or_several_are_refused() {
    let world = assigned();
    world.agent("two", "tools: [db/query, cache/query]");
    world.run("why two query").exits(2).says("why.ambiguous_tool").says("cache/query, db/query");
    world.run("why eng qurey").exits(2).says("why.unknown_tool").says("did you mean `db/query`?");
    world.run("why nobody db/query").exits(2).says("usage.unknown_agent");
    world.run("why eng db/query --timeout 5s").exits(2);
}

#[test]
fn fixes_work_when_pasted() {
    let world = assigned();
    is_fixed_by(&world, "eng insert", "absent", "grant eng db/insert --write");
    world.agent("eng", "tools: [todo]");
    is_fixed_by(&world, "eng db/query", "the file was overwritten", "assign eng --write");
    world.assign(&[("eng", "~common, write_db_delete")]);
    is_fixed_by(&world, "eng drop_table", "the intent changed", "assign eng --write");
    world.run("revoke eng db/query --write").ok();
    is_fixed_by(&world, "eng db/query", "except: db/query", "grant eng db/query --write");

    record(&world, &["query", "list_tables", "drop_table"]);
    assert!(ask(&world, "eng db/insert", false, "unavailable", "not_in_roster")["fix"].is_null());
    is_fixed_by(&world, "eng db/insert --live", "probed", "grant eng db/insert --live --write");
}

#[test]
fn it_works_without_a_store() {
    let world = World::new();
    world.configure(json!({"db": db(&world, "ok")}));
    for (entry, kind) in [
        ("", "no_key"),
        ("tools: ['db/*']", "in_file"),
        ("argument-hint: [a] [b]\ntools: []", "header.tools_lost"),
    ] {
        world.agent("eng", entry);
        ask(&world, "eng db/query", true, "unknown", kind);
    }
    claude(&world, "tools: read, Bash");
    ask(&world, "rev execute/runInTerminal", true, "available", "in_file");
    assert!(!world.store.exists());
    is_fixed_by(&world, "rev Read", "misspelt", "rename read Read --agent rev --write");
    is_fixed_by(&world, "rev mcp__db__query", "absent", "grant rev db/query --write");
}

#[test]
fn what_no_command_can_fix_has_no_fix() {
    let world = World::new();
    claude(&world, "tools: mcp__db\ndisallowedTools: mcp__db__insert");
    let unfixable = |question, live, kind| {
        assert!(ask(&world, question, false, live, kind)["fix"].is_null());
    };
    unfixable("rev db/insert", "unknown", "disallowed");
    unfixable("rev execute/runTests", "unavailable", "left_out");
    world.put(world.home.join(".claude/agents/other.md"), agent_text("rev", "tools: Read"));
    unfixable("other Read", "available", "agent.shadowed");
    world.put(".claude/agents/mute.md", "---\nname: mute\ntools: Read\n---\n");
    unfixable("mute Read", "available", "header.missing_key");

    let kit = world.home.join("kit");
    world.put(kit.join("agents/aide.md"), agent_text("aide", "tools: Read"));
    let plugins =
        json!({"version": 2, "plugins": {"kit@m": [{"scope": "user", "installPath": kit}]}});
    world.put(world.home.join(".claude/plugins/installed_plugins.json"), plugins.to_string());
    world.put(world.home.join(".claude/settings.json"), r#"{"enabledPlugins": {"kit@m": false}}"#);
    unfixable("kit:aide Read", "available", "plugin_disabled");
}

#[test]
fn the_live_half_goes_by_the_config_and_the_probe() {
    let world = assigned();
    ask(&world, "eng mcp_fake_server_query --live", true, "available", "probed");
    assert!(
        ask(&world, "eng db/drop_table --live", false, "unavailable", "not_offered")["fix"]
            .is_null()
    );
    world.configure(json!({"db": db(&world, "crash")}));
    ask(&world, "eng db/query --live", true, "collection_failed", "mcp.start_failed");
    world.configure(json!({"db": {"type": "stdio"}}));
    ask(&world, "eng db/query", true, "unavailable", "mcp.missing_command");
    assert!(
        ask(&world, "eng db/insert", false, "unavailable", "mcp.missing_command")["fix"].is_null()
    );
    world.configure(json!({}));
    ask(&world, "eng db/query", true, "unavailable", "not_configured");

    world.put(
        world.home.join(".copilot/agents/cli.agent.md"),
        agent_text("cli", "tools: ['db/*', read, bash]"),
    );
    let servers = json!({"mcpServers": {"db": {"command": "db", "tools": ["query"]}}});
    world.put(world.home.join(".copilot/mcp-config.json"), servers.to_string());
    ask(&world, "cli db-query", true, "unknown", "configured");
    ask(&world, "cli db-insert", true, "unavailable", "filtered");
    for builtin in ["view", "read", "bash", "read/readFile"] {
        ask(&world, &format!("cli {builtin}"), true, "available", "builtin");
    }
}

#[test]
fn a_recent_log_settles_the_live_half() {
    let world = World::new();
    claude(&world, "tools: mcp__db");
    let row = |kind: &str, part: Value| {
        let message = json!({"role": kind, "content": [part]});
        json!({"type": kind, "sessionId": "s", "cwd": world.root, "message": message})
    };
    let mut rows = vec![json!({"type": "agent-setting", "agentSetting": "rev", "sessionId": "s"})];
    let refusal = "<tool_use_error>Error: No such tool available: mcp__db__insert</tool_use_error>";
    for (name, is_error, text) in
        [("mcp__db__query", false, "1"), ("mcp__db__insert", true, refusal)]
    {
        rows.push(row("assistant", json!({"type": "tool_use", "id": name, "name": name})));
        let result = json!({"type": "tool_result", "tool_use_id": name, "is_error": is_error, "content": text});
        rows.push(row("user", result));
    }
    let log: String = rows.iter().map(|row| format!("{row}\n")).collect();
    world.put(world.home.join(".claude/projects/workspace/s.jsonl"), log);
    ask(&world, "rev db/query", true, "available", "called");
    ask(&world, "rev db/insert", true, "unavailable", "refused");
    ask(&world, "rev db/list_tables", true, "unknown", "not_checked");
    ask(&world, "rev db/insert --live", true, "available", "probed");
}

#[test]
fn its_text_shows_paths_and_its_json_does_not() {
    let world = assigned();
    world.run("why eng db/query").says("(.vscode/mcp.json:3)").lacks("<workspace>");
    world.run("why eng db/query --json").says("(<workspace>/.vscode/mcp.json:3)");
}

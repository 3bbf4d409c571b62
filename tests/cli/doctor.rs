//! `doctor` and `doctor capabilities`: the inventory, the flags and the forms of the report.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::{World, agent_text};

const SKILL: &str = "---\nname: ship\ndescription: Ship it\n---\nGo.\n";

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

fn row<'a>(rows: &'a Value, key: &str, value: &str) -> &'a Value {
    let found = rows.as_array().unwrap().iter().find(|row| row[key] == value);
    found.unwrap_or_else(|| panic!("no {key} `{value}` in {rows:#}"))
}

/// One of every kind, and one error: a server without a command.
fn furnished() -> World {
    let world = World::new();
    world.put("CLAUDE.md", "Be brief.\n");
    world.put(".claude/skills/ship/SKILL.md", SKILL);
    world.put(".claude/commands/review.md", "Review it.\n");
    let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]});
    world.put(".claude/settings.json", json!({"hooks": hooks}).to_string());
    let kit = world.home.join("kit");
    world.put(kit.join(".claude-plugin/plugin.json"), r#"{"name": "kit", "version": "2"}"#);
    world.put(kit.join("commands/pack.md"), "Pack it.\n");
    let listed = json!({"kit@market": [{"scope": "user", "installPath": kit}]});
    world.put(
        world.home.join(".claude/plugins/installed_plugins.json"),
        json!({"version": 2, "plugins": listed}).to_string(),
    );
    world.put(
        world.home.join(".claude/settings.json"),
        r#"{"enabledPlugins": {"kit@market": true}}"#,
    );
    world.configure(json!({"db": {"type": "stdio"}}));
    world
}

#[test]
fn the_inventory_counts_every_kind_and_writes_nothing() {
    let world = furnished();
    let before = world.files();
    let report = world.run("doctor capabilities --json").exits(1).json();
    assert_eq!((&report["root"], &report["live"]), (&json!("<workspace>"), &json!(false)));
    assert_eq!(column(&report["stages"], "name"), ["capabilities", "mcp"]);
    let kinds = ["errors", "instructions", "skills", "commands", "hooks", "plugins", "mcp_servers"];
    assert_eq!(json!(kinds.map(|kind| &report["summary"][kind])), json!([1, 1, 1, 2, 1, 1, 1]));
    let kit = row(&report["plugins"]["packages"], "name", "kit");
    assert_eq!(json!([kit["root"], kit["commands"], kit["status"]]), json!(["~/kit", 1, "ok"]));
    assert_eq!(world.run("doctor --json").exits(1).json()["plugins"], report["plugins"]);
    world.run("doctor capabilities").exits(1).says("MCP servers    1  db (vscode, broken)");
    assert_eq!(world.files(), before);
}

#[test]
fn a_server_is_listed_once_for_each_definition_with_who_shadows_it() {
    let world = World::new();
    let web = |url: &str| json!({"web": {"type": "http", "url": url, "headers": {"X-A": "b"}}});
    world.configure(web("https://a.test:8443/mcp"));
    world.put(".mcp.json", json!({"mcpServers": web("https://a.test:8443/mcp")}).to_string());
    let user = json!({"mcpServers": web("https://b.test/mcp")});
    world.put(world.home.join(".claude.json"), user.to_string());
    let servers = &world.run("doctor capabilities --json").ok().json()["mcp"]["servers"];
    assert_eq!(column(servers, "url_host"), ["a.test:8443", "b.test"]);
    assert_eq!(servers[0]["hosts"], json!(["vscode", "copilot", "claude"]));
    assert_eq!(servers[0]["header_keys"], json!(["X-A"]));
    assert_eq!(servers[1]["effective"], false);
    assert_eq!(
        row(&servers[1]["entries"], "host", "claude")["winner_path"],
        "<workspace>/.mcp.json"
    );
}

#[test]
fn only_live_starts_servers_and_its_flags_go_on_either_side() {
    let world = World::new();
    let tools = [tool("query", "Look at rows", json!({"readOnlyHint": true}))];
    world.configure(json!({
        "db": world.server("db", &tools, "ok"),
        "down": world.server("down", &[], "crash"),
        "empty": {"type": "stdio"},
    }));
    let still = world.run("doctor capabilities --json").exits(1);
    assert!(world.start_of("db").is_null() && still.err.is_empty());
    assert!(still.json()["mcp"]["servers"][0]["runtime_status"].is_null());
    for line in ["--live capabilities --timeout 30s", "--timeout 30s capabilities --live"] {
        let run = world.run(&format!("doctor {line} --json")).exits(1);
        assert!(run.err.contains("only on configs that you trust"), "{run}");
        let servers = &run.json()["mcp"]["servers"];
        assert_eq!(column(servers, "runtime_status"), ["probed", "failed", "skipped"]);
        assert_eq!(servers[0]["tools"][0]["read_only_hint"], true);
        assert_eq!(servers[1]["stderr"], "cannot log in with");
        assert!(servers[1]["startup_stage"].is_string());
    }
}

#[test]
fn flags_that_make_no_sense_together_are_refused() {
    let world = World::new();
    for flags in [
        "--timeout 5s",
        "--timeout 5s capabilities",
        "capabilities --live --timeout 61s",
        "--remediation",
        "--format sarif",
        "--format github --envelope",
    ] {
        let codes = world.run(&format!("doctor {flags} --json")).exits(2).codes();
        assert_eq!(codes, ["usage.invalid"], "{flags}");
    }
}

#[test]
fn annotations_are_escaped_and_point_only_into_the_workspace() {
    let world = World::new();
    world.put(".github/agents/a,b%.agent.md", agent_text("a", "tools: [read/raedFile]"));
    world.put(world.home.join(".copilot/mcp-config.json"), "{");
    world.configure(json!({"x\n::stop-commands::100%": {"type": "stdio"}}));
    let run = world.run("doctor --format github").exits(1);
    let run = run.says("::warning file=.github/agents/a%2Cb%25.agent.md,line=4,title=");
    let run = run.says("::error file=.vscode/mcp.json,line=3,title=mcp.missing_command::");
    assert!(run.out.lines().all(|line| !line.starts_with("::stop")), "{run}");
    run.says("::~/.copilot/mcp-config.json:1: ").says("%0Ahelp: ").says("store: Not checked");
}

#[test]
fn sarif_has_a_rule_and_a_place_for_every_result() {
    let world = furnished();
    world.put(".github/agents/a b.agent.md", agent_text("a", "tools: [read/raedFile]"));
    let log = world.run("doctor --format sarif").exits(1).json();
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    let mut files = Vec::new();
    for result in run["results"].as_array().unwrap() {
        let rule = row(&run["tool"]["driver"]["rules"], "id", result["ruleId"].as_str().unwrap());
        assert_ne!(rule["shortDescription"]["text"].as_str().unwrap(), "");
        let file = &result["locations"][0]["physicalLocation"]["artifactLocation"];
        assert!(run["originalUriBaseIds"][file["uriBaseId"].as_str().unwrap()].is_object());
        files.push(json!([result["level"], file["uri"]]));
    }
    assert!(files.contains(&json!(["error", ".vscode/mcp.json"])), "{files:?}");
    assert!(files.contains(&json!(["warning", ".github/agents/a%20b.agent.md"])), "{files:?}");
}

#[test]
fn the_envelope_has_its_own_exit_codes_and_skips_what_did_not_run() {
    let world = World::new();
    let clean = world.run("doctor --json --envelope").ok().json();
    assert_eq!((&clean["schema"], &clean["ok"]), (&json!("dsh-doctor/v1"), &json!(true)));
    assert_eq!(row(&clean["checks"], "name", "capabilities")["status"], "pass");
    let skipped = row(&clean["checks"], "name", "mcp");
    assert_eq!(skipped["status"], "skip");
    assert!(skipped["detail"].as_str().unwrap().contains("nothing to look at"));

    world.configure(json!({"db": {"command": "no-such-program"}}));
    let warned = world.run("doctor --json --envelope").exits(1).json();
    assert_eq!(json!([warned["ok"], warned["summary"]["warn"]]), json!([false, 1]));
    assert!(!column(&warned["checks"], "name").contains(&"mcp") && warned["remediation"].is_null());
    world.run("doctor --json --envelope --strict").exits(2);

    world.configure(json!({"db": {"type": "stdio"}}));
    let failed = world.run("doctor --envelope capabilities --json --remediation").exits(2).json();
    assert_eq!(failed["exitCode"], 2);
    assert!(failed["remediation"][0].as_str().unwrap().starts_with("[mcp.missing_command] "));
}

#[test]
fn the_formats_serve_session_too() {
    let world = World::new();
    let none = world.run("doctor --envelope session --json").ok().json();
    assert_eq!(row(&none["checks"], "name", "sessions")["status"], "skip");
    world.put("odd.jsonl", "not a log");
    let run = world.run("doctor session odd.jsonl --format github");
    run.says("::error file=odd.jsonl");
}

#[test]
fn a_broken_hook_is_mentioned_before_a_write_and_never_blocks_it() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "read_files")]);
    world
        .put(".claude/settings.json", r#"{"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}"#);
    world.run("assign --write --strict").ok().says("elsewhere: 1 fault (hook.missing_command)");
    assert_eq!(world.run("check --json").ok().codes(), [""; 0]);
}

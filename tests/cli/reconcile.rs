//! `reconcile`, and what `rename` and `revoke` do with recorded rosters.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::World;

const RECORDED: &str = "rosters/wiki.json";
const RECONCILE: &str = "reconcile --roster wiki=now.json";
const ASK: &str = "Ask a question about the pages of your team and get an answer";

fn reader(name: &str, description: &str) -> Value {
    tool(name, description, json!({"readOnlyHint": true}))
}

fn destructive(name: &str, description: &str) -> Value {
    tool(name, description, json!({"readOnlyHint": false, "destructiveHint": true}))
}

fn list_pages() -> Value {
    reader("list_pages", "List the titles of all pages")
}

/// `eng` holds `read_wiki`, whose two tools are recorded. The server now lists `tools`.
fn wiki(tools: &[Value]) -> World {
    let world = World::new();
    world.assign(&[("eng", "read_wiki")]);
    world.agent("eng", "tools: []");
    let groups = json!({"read_wiki": {"tools": ["wiki/ask_wiki", "wiki/list_pages"]}});
    world.put(world.store.join("toolsets.toolsets.jsonc"), format!("{groups:#}\n"));
    let mut recorded = [reader("ask_wiki", ASK), list_pages()];
    recorded.iter_mut().for_each(|tool| tool["tier"] = json!("read"));
    world.put(world.store.join(RECORDED), json!({"server": "wiki", "tools": recorded}).to_string());
    world.run("assign --write").ok();
    world.put("now.json", json!({"tools": tools}).to_string());
    world
}

const ENG: &str = ".github/agents/eng.agent.md";

/// Each recorded tool with its tier.
fn recorded(world: &World) -> Vec<String> {
    let roster: Value = serde_json::from_str(&world.read(world.store.join(RECORDED))).unwrap();
    let tools = roster["tools"].as_array().unwrap().iter();
    tools.map(|it| format!("{} {}", it["name"], it["tier"]).replace('"', "")).collect()
}

#[test]
fn a_sure_rename_is_followed_in_one_commit_and_a_new_tool_is_not_granted() {
    let world = wiki(&[reader("ask", ASK), list_pages(), reader("get_user", "Get a user")]);
    world.put(ENG, world.read(ENG) + "Start with #tool:wiki/ask_wiki.\n");
    let before = (world.read(ENG), recorded(&world));
    world.run(RECONCILE).ok().says("RENAME  wiki/ask_wiki -> wiki/ask").says("eng.agent.md:");
    world.run(&format!("{RECONCILE} --strict")).exits(1);

    world.run(&format!("{RECONCILE} --write")).ok();
    assert_eq!(world.entry(ENG), "tools: [wiki/ask, wiki/list_pages]");
    assert!(world.read(ENG).contains("#tool:wiki/ask_wiki"));
    assert_eq!(recorded(&world), ["ask read", "get_user null", "list_pages read"]);
    world.run("check").ok();
    assert_eq!(world.run(&format!("{RECONCILE} --json")).codes(), ["reconcile.stale_mention"]);

    world.run("undo --write").ok();
    assert_eq!((world.read(ENG), recorded(&world)), before);
}

#[test]
fn a_rename_into_a_higher_tier_waits_for_the_user() {
    let world = wiki(&[destructive("ask-wiki", ASK), list_pages()]);
    world.run(&format!("{RECONCILE} --write")).ok();
    assert_eq!(world.entry(ENG), "tools: [wiki/ask_wiki, wiki/list_pages]");
    assert_snapshot!(world.run(RECONCILE));

    world.run("rename wiki/ask_wiki wiki/ask-wiki --write").ok();
    assert_eq!(world.entry(ENG), "tools: [wiki/ask-wiki, wiki/list_pages]");
    assert_eq!(recorded(&world)[0], "ask-wiki read");
    world.run(&format!("{RECONCILE} --write --strict")).ok();
    assert_eq!(recorded(&world), ["ask-wiki read", "list_pages read"]);
}

#[test]
fn a_tool_that_turned_destructive_is_reported_with_its_holders() {
    let world = wiki(&[destructive("ask_wiki", "Delete every page for good"), list_pages()]);
    let run = world.run(&format!("{RECONCILE} --json")).ok();
    assert_eq!(run.codes(), ["reconcile.tier_rose"]);
    assert_eq!(run.json()["servers"][0]["changed"][0]["holders"], json!(["eng"]));
}

#[test]
fn a_riskier_tool_is_reported_until_the_user_speaks_on_it() {
    let world = wiki(&[destructive("ask_wiki", "Delete every page for good"), list_pages()]);
    let onboard = "onboard wiki --roster now.json --yes --write";
    for recording in [&format!("{RECONCILE} --write"), onboard] {
        world.run(recording).ok();
        assert_eq!(world.run(&format!("{RECONCILE} --json")).codes(), ["reconcile.tier_rose"]);
    }
    world.run(&format!("{onboard} --tier ask_wiki=read")).ok();
    world.run(&format!("{RECONCILE} --strict")).ok();
}

#[test]
fn the_command_of_a_preview_follows_the_rename() {
    let world = wiki(&[destructive("ask-wiki", ASK), list_pages()]);
    world.follow(&world.run(RECONCILE).ok(), "reconcile").ok().says("roster.dishonest_group");
    assert_eq!(world.entry(ENG), "tools: [wiki/ask-wiki, wiki/list_pages]");
    assert_eq!(recorded(&world), ["ask-wiki write", "list_pages read"]);
}

#[test]
fn live_starts_only_the_stores_servers_and_a_dead_one_has_lost_nothing() {
    let world = World::new();
    world.assign(&[("eng", "mail/send, jira/get_issue")]);
    world.configure(json!({
        "db": world.server("db", &[], "crash"),
        "mail": world.server("mail", &[list_pages()], "ok"),
        "other": world.server("other", &[], "ok"),
    }));
    let report = world.run("reconcile --live --json").ok().json();
    let servers = report["servers"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(servers.map(|it| json!([it["name"], it["state"], it["gone"]]))),
        json!([
            ["db", "collection_failed", []],
            ["jira", "unavailable", []],
            ["mail", "available", ["mail/send"]],
        ])
    );
    assert_eq!(report["left_out"], json!(["other"]));
    assert_eq!(world.start_of("other"), Value::Null);
}

#[test]
fn pasted_text_only_corrects_case() {
    let world = wiki(&[]);
    let before = recorded(&world);
    let text = "mcp__wiki__List_Pages\nmcp_wiki_mcp_serv_ask\nmcp_nobody_knows_this";
    let run = world.run_with_input("reconcile --write", text).ok();
    run.says("mcp_nobody_knows_this").says("wiki/list_pages -> wiki/List_Pages");
    assert_eq!(world.entry(ENG), "tools: [wiki/List_Pages, wiki/ask_wiki]");
    assert_eq!(recorded(&world).len(), before.len());
    world.run("doctor --json").ok().lacks("roster.unknown_tool");
}

#[test]
fn a_server_rename_moves_its_roster() {
    let world = wiki(&[]);
    world.run("rename wiki pages --write").ok();
    assert!(!world.store.join(RECORDED).exists());
    assert!(world.read(world.store.join("rosters/pages.json")).contains(r#""server": "pages""#));
}

#[test]
fn revoke_unfolds_the_wildcard_of_a_recorded_server() {
    let world = wiki(&[]);
    for (file, all, rest) in [
        (".github/agents/all.agent.md", "['wiki/*']", "tools: [wiki/list_pages]"),
        (".claude/agents/every.md", "mcp__wiki", "tools: mcp__wiki__list_pages"),
    ] {
        world.put(file, format!("---\nname: x\ndescription: x\ntools: {all}\n---\n"));
        world.run(&format!("revoke {file} wiki/ask_wiki --write")).ok().says("future tools");
        assert_eq!(world.entry(file), rest);
    }
}

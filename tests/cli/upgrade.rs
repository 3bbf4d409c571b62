//! Settling upgrades with flags, several servers at once, and forgetting one.

use serde_json::{Value, json};

use crate::fake;
use crate::world::World;

pub const ENG: &str = ".github/agents/eng.agent.md";
pub const OPS: &str = ".claude/agents/ops.md";

fn tool(name: &str, description: &str) -> Value {
    fake::tool(name, description, json!({}))
}

fn ask(name: &str) -> Value {
    tool(name, "Search the pages of your team with a question, and get an answer")
}

/// `eng` and `ops` hold `read_wiki`. Since then the server has renamed one tool, merged two, lost one
/// and gained two.
pub fn upgraded() -> World {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.claude_agent("ops", "tools: []");
    let old = [
        ask("search_wiki"),
        tool("get_page_title", "Get the title of a page"),
        tool("get_page_owner", "Get the owner of a page"),
        tool("list_stamps", "List postal stamps"),
    ];
    let entry = world.server("wiki", &old, "ok");
    world.put(".mcp.json", json!({"mcpServers": {"wiki": entry}}).to_string());
    for line in ["adopt", "onboard wiki", "grant eng read_wiki", "grant ops read_wiki"] {
        world.run(&format!("{line} --write")).ok();
    }
    let mut merged = tool("get_page", "Get a property of a page");
    merged["inputSchema"]["properties"] = json!({"field": {"enum": ["title", "owner"]}});
    let new = [
        ask("search-wiki"),
        merged,
        tool("list_users", "List the users"),
        tool("delete_space", "Delete a space"),
    ];
    world.server("wiki", &new, "ok");
    world
}

#[track_caller]
pub fn assert_settled(world: &World) {
    assert_eq!(world.entry(ENG), "tools: [wiki/get_page, wiki/list_users, wiki/search-wiki]");
    assert_eq!(
        world.entry(OPS),
        "tools: mcp__wiki__get_page, mcp__wiki__list_users, mcp__wiki__search-wiki"
    );
    world.run("check").ok();
    world.run("doctor --live").ok().lacks("roster.");
    world.run("reconcile --live --write --strict").ok().says("matches the store").lacks("To ");
}

const CHOICES: &str = "--follow get_page_title=get_page --follow wiki/get_page_owner=wiki/get_page \
                       --drop list_stamps --tier list_users=read --yes --write";

#[test]
fn either_command_settles_an_upgrade_in_one_commit() {
    for verb in ["reconcile --live", "onboard wiki --follow search_wiki=search-wiki"] {
        let world = upgraded();
        let before = world.entry(ENG);
        world.run(&format!("{verb} {CHOICES}")).ok();
        assert_settled(&world);
        world.run("groups write_wiki_delete").ok().says("delete_space");
        world.run("undo --write").ok();
        assert_eq!(world.entry(ENG), before);
    }
}

#[test]
fn each_prints_only_its_own_commands_and_they_settle_it() {
    for (line, verb, other) in
        [("reconcile --live", "reconcile", "onboard"), ("onboard wiki", "onboard", "reconcile")]
    {
        let world = upgraded();
        for _ in 0..4 {
            let run = world.run(&format!("{line} --write")).ok().lacks(other);
            if run.out.contains(&format!("agent-doctor {verb}")) {
                world.follow(&run, verb).ok();
            }
        }
        assert_settled(&world);
    }
}

#[test]
fn unasked_only_the_sure_rename_is_followed() {
    let world = upgraded();
    insta::assert_snapshot!(
        world.run("reconcile --live --write").ok().out.split("\n\n").next().unwrap()
    );
    assert_eq!(
        world.entry(ENG),
        "tools: [wiki/get_page_owner, wiki/get_page_title, wiki/list_stamps, wiki/search-wiki]"
    );
    world.run("doctor").says("get_page_title");
}

#[test]
fn after_a_rename_doctor_is_clean() {
    for (first, flag) in [("reconcile --live --write", ""), ("check", "--live")] {
        let world = upgraded();
        world.run(first).ok();
        world.run(&format!("rename wiki/get_page_title wiki/get_page {flag} --write")).ok();
        world.run("doctor --json").lacks("get_page_title").lacks("get_page`");
        assert!(!world.read(world.store.join("rosters/wiki.json")).contains("get_page_title"));
    }
}

#[test]
fn a_successor_that_the_user_names_is_still_under_the_ceiling() {
    let world = upgraded();
    world.run("restrict eng --max-tier read --write").ok();
    let before = world.files();
    for line in
        ["reconcile --follow list_stamps=delete_space", "rename wiki/list_stamps wiki/delete_space"]
    {
        world.run(&format!("{line} --live --write")).exits(2).says("max_tier");
    }
    assert_eq!(world.read(ENG).as_bytes(), before[&world.root.join(ENG)]);
}

#[test]
fn a_choice_that_fits_no_tool_is_refused() {
    let world = upgraded();
    for (flags, answer) in [
        ("--drop list_stamp", "did you mean `wiki/list_stamps`?"),
        ("--drop list_users", "not among the tools that are gone"),
        ("--follow list_stamps=list_user", "did you mean `list_users`?"),
        ("--follow list_stamps", "is not OLD=NEW"),
        ("--follow list_stamps=list_users --drop list_stamps", "named twice"),
    ] {
        world.run(&format!("reconcile --live {flags} --write")).exits(2).says(answer);
    }
}

#[test]
fn a_gone_tool_without_a_match_has_candidates() {
    let world = World::new();
    let lists = |tools: &[Value]| world.put("now.json", json!(tools).to_string());
    lists(&[tool("find_invoices", "Find the invoices of a customer")]);
    world.run("onboard shop --roster now.json --write").ok();
    lists(&[
        tool("find_paid_invoices", "Find the paid invoices of a customer"),
        tool("find_open_invoices", "Find the open invoices of a customer"),
        tool("ping", "Check the connection"),
    ]);
    for _ in 0..2 {
        let report = world.run("reconcile --roster shop=now.json --write --json").ok().json();
        let mut to = report["servers"][0]["candidates"][0]["to"].as_array().unwrap().clone();
        to.sort_by_key(Value::to_string);
        assert_eq!(to, ["shop/find_open_invoices", "shop/find_paid_invoices"]);
    }
}

#[test]
fn all_servers_are_one_commit_and_a_failure_hides_no_other() {
    let world = World::new();
    let tools = [tool("list_rows", "List the rows")];
    world.configure(json!({
        "my db": world.server("a", &tools, "ok"),
        "my_db": world.server("b", &tools, "ok"),
        "down": world.server("down", &[], "crash"),
        "bare": world.server("bare", &[], "ok"),
        "broken": {"args": []},
    }));
    world.run("init").ok();
    world
        .run("onboard --all --write")
        .exits(1)
        .says("Could not be listed: broken, down")
        .says("roster.empty");
    assert_eq!(world.git(&["rev-list", "--count", "HEAD"]).trim(), "2");
    assert_eq!(world.store.join("rosters").read_dir().unwrap().count(), 2);
    world.run("groups read_my_db_mcp").ok().says("list_rows");
    world.run("onboard --all --tier list_rows=write").exits(2).says("SERVER/list_rows");
}

#[test]
fn only_the_named_servers_are_started() {
    let world = upgraded();
    world.configure(json!({"db": world.server("db", &[tool("list_rows", "List the rows")], "ok")}));
    let starts = world.methods_of("wiki").len();
    world
        .run("reconcile db --live --yes --write")
        .ok()
        .says("db/list_rows -> read_db")
        .lacks("wiki/search-wiki");
    assert_eq!(world.methods_of("wiki").len(), starts);
    world.run("reconcile wkii --live").exits(2).says("did you mean `wiki`?");
}

#[test]
fn an_empty_list_or_a_mistyped_name_records_nothing() {
    let world = upgraded();
    world.put("empty.json", r#"{"tools": []}"#);
    world.put("some.json", json!([ask("search_wiki")]).to_string());
    let history = world.git(&["log", "--oneline"]);
    world.run("onboard wiki --roster empty.json --yes --write").ok().says("roster.empty");
    world.run("reconcile --roster wiki=empty.json --write").ok().says("roster.empty").lacks("GONE");
    world.run("reconcile --roster other=some.json --write").ok().says("roster.unknown_name");
    for typo in ["wikki", "Wiki"] {
        world
            .run(&format!("onboard {typo} --roster some.json --write"))
            .exits(2)
            .says("did you mean `wiki`?");
    }
    assert_eq!(world.git(&["log", "--oneline"]), history);
    world.run("onboard wikki --roster some.json --yes --write").ok().says("Recorded");
}

#[test]
fn pasted_names_are_a_roster_and_lose_no_tool() {
    let world = upgraded();
    world.put(
        "names.txt",
        "- mcp__wiki__delete_page\n- mcp__jira__get_issue\n- jira/create_issue, read/readFile\n",
    );
    let report = world.run("onboard jira --roster names.txt --write --json").ok().json();
    let tools =
        report["tools"].as_array().unwrap().iter().map(|it| json!([it["name"], it["tier"]]));
    assert_eq!(tools.collect::<Value>(), json!([["create_issue", "write"], ["get_issue", "read"]]));
    let report = world.run("onboard wiki --roster names.txt --json").ok().json();
    assert_eq!((report["tools"].as_array().unwrap().len(), &report["gone"]), (5, &json!([])));
}

#[test]
fn a_forgotten_server_leaves_no_trace_in_the_store_and_undo_brings_it_back() {
    let world = upgraded();
    world.run("groups ~docs --add read_wiki --add todo --write").ok();
    world.run("grant eng ~docs --write").ok();
    world.agent("all", "tools: ['wiki/*', todo]");
    world.run("adopt --write").ok();
    let stranger = world.agent("stranger", "tools: [wiki/list_stamps]");
    let before = world.entry(OPS);

    world.run("forget --server wikki").exits(2).says("did you mean `wiki`?");
    world.run("forget --server wiki --write").ok();
    assert_eq!([world.entry(ENG), world.entry(OPS)], ["tools: [todo]", "tools: []"]);
    assert_eq!(world.entry(stranger), "tools: [wiki/list_stamps]");
    for file in world.git(&["ls-files"]).lines() {
        assert!(!world.read(world.store.join(file)).contains("wiki"), "{file}");
    }
    world.run("check").ok();
    world.run("undo --write").ok();
    assert_eq!(world.entry(OPS), before);
}

#[test]
fn a_renamed_server_keeps_its_groups() {
    let world = upgraded();
    world.run("rename wiki pages --write").ok();
    world.put("names.txt", "list_users");
    world
        .run("onboard pages --roster names.txt")
        .ok()
        .says("to read_wiki, for ops, eng")
        .lacks("read_pages");
    world.run("forget --server pages --write").ok();
    world.run("groups read_wiki").exits(2);
}

#[test]
fn onboard_drops_a_tool_from_the_projects_store_too() {
    let world = upgraded();
    world.git_in(&world.root, &["init"]);
    world.run("adopt --project --write").ok();
    world.run("onboard wiki --drop list_stamps --write").ok();
    assert!(!world.entry(ENG).contains("list_stamps"));
    world.run("check").ok();
}

#[test]
fn a_tool_in_too_low_a_group_is_reported_until_it_moves() {
    let world = upgraded();
    let run = world.run("reconcile --live --follow list_stamps=delete_space --write").ok();
    run.says("to write_wiki_delete, for nobody: agent-doctor reconcile wiki --live --tier delete_space=delete");
    world.run("doctor").says("roster.dishonest_group");
    world.run("reconcile --live --tier delete_space=delete --write").ok();
    world.run("doctor").lacks("roster.dishonest_group");
}

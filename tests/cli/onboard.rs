//! `onboard`, without a terminal: the first run, and what later runs keep.

use serde_json::{Value, json};

use crate::fake;
use crate::world::World;

const WRITE: &str = "onboard shop --roster tools.json --write";

fn tool(name: &str, description: &str) -> Value {
    fake::tool(name, description, json!({}))
}

fn shop() -> Vec<Value> {
    vec![
        tool("list_orders", "List the orders of a customer"),
        tool("get_invoice", "Get one invoice as text, with its lines and taxes"),
        tool("create_order", "Create an order"),
        tool("delete_order", "Delete an order permanently"),
    ]
}

impl World {
    fn lists(&self, tools: &[Value]) {
        self.put("tools.json", json!({"tools": tools}).to_string());
    }

    fn lists_also(&self, extra: Value) {
        self.lists(&[shop(), vec![extra]].concat());
    }

    fn edit_groups(&self, old: &str, new: &str) {
        let path = self.store.join("toolsets.toolsets.jsonc");
        let text = self.read(&path);
        assert!(text.contains(old), "no {old} in {text}");
        self.put(&path, text.replacen(old, new, 1));
    }

    /// The status and the group of a tool, as a preview has them.
    fn place(&self, name: &str) -> String {
        let report = self.run("onboard shop --roster tools.json --json").ok().json();
        let tool =
            report["tools"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        format!("{} {}", tool["status"].as_str().unwrap(), tool["group"].as_str().unwrap_or("-"))
    }
}

/// `shop` is onboarded, and `eng` has been assigned these groups.
fn onboarded(groups: &str) -> (World, std::path::PathBuf) {
    let world = World::new();
    let eng = world.agent("eng", "tools: []");
    world.assign(&[("eng", groups)]);
    world.edit_groups(r#""~common""#, r#""~shopper": {"tools": ["read_db"]}, "~common""#);
    world.lists(&shop());
    world.run(&format!("{WRITE} --tier get_invoice=read --tier list_orders=read")).ok();
    world.edit_groups(r#"["read_db"]"#, r#"["read_shop"]"#);
    world.run("assign --write").ok();
    (world, eng)
}

#[test]
fn a_first_run_makes_the_store_and_the_groups_and_grants_nothing() {
    let world = World::new();
    let eng = world.agent("eng", "tools: []");
    world.lists(&shop());
    let before = world.files();
    insta::assert_snapshot!(world.run("onboard shop --roster tools.json").ok());
    assert_eq!(world.files(), before);

    world.run(WRITE).ok().says("agent-doctor grant AGENT read_shop --write");
    assert_eq!(world.entry(&eng), "tools: []");
    assert!(!world.read(world.store.join("toolsets.toolsets.jsonc")).contains("write_shop_safe"));
    world.run("grant eng read_shop --write").ok();
    assert_eq!(world.entry(&eng), "tools: [shop/get_invoice, shop/list_orders]");

    let history = world.git(&["log", "--oneline"]);
    world.run(WRITE).ok().says("Nothing to change.");
    assert_eq!(world.git(&["log", "--oneline"]), history);
}

#[test]
fn a_new_tool_reaches_an_agent_only_by_name() {
    let (world, eng) = onboarded("~shopper");
    let before = world.entry(&eng);
    world.lists_also(tool("list_refunds", "List the refunds"));
    insta::assert_snapshot!(world.run(&format!("{WRITE} --yes")).ok());
    assert_eq!(world.entry(&eng), before);
    assert_eq!(world.place("list_refunds"), "held_back -");
    world.run("check").ok();

    world.run(&format!("{WRITE} --tier shop/list_refunds=read")).ok().says("2 tools -> 3 tools");
    assert!(world.entry(&eng).contains("shop/list_refunds"));
    world.run("check").ok();
    world.run("undo --write").ok();
    assert_eq!(world.entry(&eng), before);
}

#[test]
fn a_group_that_intent_names_before_it_exists_is_held() {
    let world = World::new();
    let eng = world.agent("eng", "tools: []");
    world.assign(&[("eng", "read_shop, read_db")]);
    world.lists(&shop());
    world.run(WRITE).ok().says("since eng would gain them");
    assert_eq!(world.place("create_order"), "kept write_shop");
    world.run(&format!("{WRITE} --tier list_orders=read")).ok();
    assert_eq!(world.entry(&eng), "tools: [shop/list_orders]");
}

#[test]
fn a_move_changes_only_that_tool_in_a_file_that_has_drifted() {
    let (world, eng) = onboarded("read_shop, read_db");
    world.agent("eng", "tools: [mine/own, shop/get_invoice, shop/list_orders]");
    world.run(&format!("{WRITE} --tier get_invoice=write")).ok();
    assert_eq!(world.entry(&eng), "tools: [mine/own, shop/list_orders]");
    assert_eq!(world.place("get_invoice"), "kept write_shop");
    assert!(world.read(world.store.join("toolsets.toolsets.jsonc")).contains("// Who may touch"));
}

#[test]
fn later_runs_keep_hand_moves_and_what_was_taken_out() {
    let (world, _) = onboarded("read_db");
    world.edit_groups(r#""shop/delete_order""#, "");
    world.edit_groups(r#""shop/create_order""#, r#""shop/delete_order""#);
    world.run(&format!("{WRITE} --tier list_orders=none")).ok();
    world.run(WRITE).ok().says("you put it here; it seems delete").says("Nothing to change.");
    assert_eq!(world.place("delete_order"), "kept write_shop");
    assert_eq!(world.place("create_order"), "left_out -");
    world.run("reconcile --roster shop=tools.json --write").ok();
    assert_eq!(world.place("list_orders"), "left_out -");
    world.run(&format!("{WRITE} --tier create_order=write_safe")).ok();
    assert_eq!(world.place("create_order"), "kept write_shop_safe");
}

#[test]
fn a_renamed_tool_waits_until_it_is_followed() {
    let (world, _) = onboarded("read_db");
    let mut tools = shop();
    tools[1]["name"] = json!("get_invoice_text");
    world.lists(&tools);
    let run = world.run(WRITE).ok().says("seems to be get_invoice_text now");
    run.says("--follow get_invoice=get_invoice_text --write");
    assert_eq!(world.place("get_invoice_text"), "renamed -");

    world.run("reconcile --roster shop=tools.json --write").ok();
    assert_eq!(world.place("get_invoice_text"), "kept read_shop");
    world.run(WRITE).ok().says("Nothing to change.");
}

#[test]
fn a_tool_that_outgrows_its_tier_is_flagged_and_stays() {
    let (world, _) = onboarded("read_shop");
    let mut tools = shop();
    tools[0]["annotations"] = json!({"readOnlyHint": false, "destructiveHint": true});
    tools[0]["description"] = json!("List the orders, and permanently delete the old ones");
    world.lists(&tools);
    world.run(WRITE).ok().says("annotations, description changed").says("onboard.outgrown");
    assert_eq!(world.place("list_orders"), "kept read_shop");
}

#[test]
fn a_group_never_claims_another_tier_or_takes_another_name() {
    let world = World::new();
    world.lists(&[tool("create_order", "Create an order")]);
    for _ in 0..2 {
        for (server, group) in [
            ("shop", "write_shop"),
            ("shop_safe", "write_shop_safe_mcp"),
            ("delete", "write_delete_mcp"),
            ("browser", "write_browser_mcp"),
            ("io.example/my shop", "write_io_example_my_shop"),
            ("io_example_my_shop", "write_io_example_my_shop_mcp"),
        ] {
            let args = ["onboard", server, "--roster", "tools.json", "--write", "--json"];
            assert_eq!(world.run_args(&args).ok().json()["tools"][0]["group"], group);
        }
    }
}

#[test]
fn a_bad_choice_is_refused_with_what_was_meant() {
    let world = World::new();
    world.lists(&shop());
    let before = world.files();
    for (choice, answer) in [
        ("list_ordres=read", "did you mean `list_orders`?"),
        ("list_orders=raed", "did you mean `read`?"),
        ("list_orders=write_delete", "did you mean `delete`?"),
        ("list_orders", "is not TOOL=TIER"),
        ("list_orders=read --tier list_orders=write", "give each tool one tier"),
    ] {
        world.run(&format!("{WRITE} --tier {choice}")).exits(2).says(answer);
    }
    world.run("onboard sh*p --roster tools.json --write").exits(2).says("onboard.bad_name");
    assert_eq!(world.files(), before);
}

#[test]
fn a_configured_server_is_listed_and_its_secrets_stay_out_of_the_store() {
    let world = World::new();
    let mut entry = world.server("shop", &shop(), "paged");
    entry["env"] = json!({"SHOP_TOKEN": "hunter2-very-secret"});
    world.configure(json!({"shop": entry}));
    world.run("onboard shop --write").ok().says("shop lists 4 tools");
    let history = world.git(&["log", "-p"]);
    assert!(history.contains("shop/delete_order") && !history.contains("hunter2"), "{history}");
}

#[test]
fn a_server_that_cannot_be_listed_changes_nothing() {
    let world = World::new();
    world.configure(json!({"shop": world.server("shop", &shop(), "crash")}));
    world.run("onboard shop --write").exits(2).says("mcp.start_failed");
    world.run("onboard shpo --write").exits(2).says("did you mean `shop`?");
    assert!(!world.store.exists());
}

//! OpenCode's agents, whose entry is a map of rules. What it offers them is replayed in `offers.rs`.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::World;

const ENG: &str = ".opencode/agents/eng.md";
const MIXED: &str = "permission:\n  # Look before it writes.\n  edit: ask\n  bash:\n    \"*\": deny\n    \"git *\": allow # Any branch\n  webfetch: deny\n";

fn text(rules: &str) -> String {
    format!("---\ndescription: An agent\n{rules}mode: all\n---\nWork.\n")
}

fn with_agent(rules: &str) -> World {
    let world = World::new();
    world.put(ENG, text(rules));
    configure(&world, "db", json!({}));
    world
}

/// A config with `server` and `db_admin`, and with `more` keys.
fn configure(world: &World, server: &str, mut more: Value) {
    let tools = ["query", "get.item", "drop_table"].map(|name| tool(name, "", json!({})));
    let entry = world.server("db", &tools, "ok");
    let command: Vec<_> =
        [&entry["command"]].into_iter().chain(entry["args"].as_array().unwrap()).collect();
    let entry = json!({"type": "local", "command": command});
    more["mcp"] = json!({server: entry, "db_admin": entry, "My Wiki": entry});
    world.put("opencode.json", more.to_string());
}

fn assert_rules(world: &World, rules: &str) {
    assert_eq!(world.read(ENG), text(rules));
    world.run("check").ok();
}

#[test]
fn a_list_starts_with_a_denial_and_takes_the_place_of_both_maps() {
    let world = with_agent("tools:\n  write: false\npermission:\n  bash: ask\n");
    let before = world.read(ENG);
    world.run_args(&["restrict", "eng", "read/readFile", "My Wiki/get.item", "--write"]).ok();
    assert_rules(&world, "permission:\n  \"*\": deny\n  My_Wiki_get_item: allow\n  read: allow\n");
    world.run("grant eng edit/editFiles --write").ok().says("one permission for");
    world.run("revoke eng read --write").ok();
    assert_rules(&world, "permission:\n  \"*\": deny\n  My_Wiki_get_item: allow\n  edit: allow\n");
    world.run("why eng write").ok();
    world.run("why eng db_query").exits(1).says("grant eng db/query");
    (0..3).for_each(|_| _ = world.run("undo --write").ok());
    assert_eq!(world.read(ENG), before);
}

#[test]
fn any_map_comes_back_after_a_scramble() {
    for rules in [
        "permission:\n  edit: ask\n  bash:\n    \"*\": deny\n    \"git *\": allow\n",
        "tools:\n  write: false\n  \"db_*\": false\npermission:\n  bash: ask\n",
        "permission:\n  read: allow\n  \"*\": deny\n",
        "permission: deny\n",
        "permissions:\n  - action: shell\n    resource: \"rm *\"\n    effect: deny\n",
    ] {
        let world = with_agent(rules);
        world.run("adopt --write").ok();
        for (scramble, mend) in [
            ("", "assign"),
            ("tools: [Read]\n", "restore eng"),
            ("permission:\n  *: deny\n", "assign"),
        ] {
            world.put(ENG, text(scramble));
            world.run(&format!("{mend} --write")).ok();
            assert_eq!(
                world.read(ENG).replace("mode: all\n", ""),
                text(rules).replace("mode: all\n", "")
            );
            world.run("undo --write").ok();
            assert_eq!(world.read(ENG), text(scramble));
        }
    }
}

#[test]
fn a_map_is_edited_in_place_and_never_loosened() {
    let world = with_agent(MIXED);
    world.run("grant eng edit/editFiles bash --write").ok().says("already");
    assert_eq!(world.read(ENG), text(MIXED));
    world.run("grant eng web/fetch --write").ok().says("+ rule  webfetch: allow").lacks("edit");
    let granted = MIXED.replace("webfetch: deny", "webfetch: allow");
    assert_rules(&world, &granted);
    world.run("revoke eng edit db/drop_table --write").ok();
    assert_rules(&world, &(granted.replace("edit: ask", "edit: deny") + "  db_drop_table: deny\n"));
    world.run("why eng db/drop_table").exits(1).says("grant eng db/drop_table");
    world.run("revoke eng db/* --write").exits(2).says("would also reach db_admin");
}

#[test]
fn an_edit_stays_in_the_form_that_the_file_has() {
    for (before, command, after) in [
        (
            "tools:\n  write: false\n  edit: false\n",
            "grant eng edit/editFiles",
            "tools:\n  write: true\n  edit: true\n",
        ),
        (
            "tools: {write: false} # Safe\n",
            "revoke eng bash",
            "tools: {write: false, bash: false} # Safe\n",
        ),
        (
            "permission: {\n  bash: ask\n}\n",
            "revoke eng grep",
            "permission:\n  bash: ask\n  grep: deny\n",
        ),
        (
            "permission:\n  edit: ask\n",
            "restrict eng edit/editFiles grep",
            "permission:\n  \"*\": deny\n  edit: ask\n  grep: allow\n",
        ),
        (
            "permission:\n  read: allow\n  \"*\": ask\n",
            "revoke eng read/readFile",
            "permission:\n  \"*\": ask\n  read: deny\n",
        ),
        (
            "permission:\n  \"*\": deny\n  read: allow\n  bash: ask\n",
            "revoke eng bash",
            "permission:\n  \"*\": deny\n  read: allow\n",
        ),
        (
            "permission:\n  \"*\": ask\n",
            "grant eng agent/runSubagent",
            "permission:\n  \"*\": ask\n  task: ask\n",
        ),
        (
            "permission:\n  bash: ask\n  read:\n    \"*\": allow\n    \"*.env\": deny\n",
            "restrict eng --max-tier read",
            "permission:\n  \"*\": deny\n  glob: allow\n  grep: allow\n  read:\n    \"*\": allow\n    \"*.env\": deny\n  skill: allow\n  webfetch: allow\n  websearch: allow\n",
        ),
    ] {
        let world = with_agent(before);
        world.run(&format!("{command} --write")).ok();
        assert_rules(&world, after);
    }
}

#[test]
fn an_unrestricted_agent_can_lose_one_tool() {
    let world = with_agent("");
    world.run("revoke eng bash --write").ok();
    assert!(world.read(ENG).contains("permission:\n  bash: deny\n"));
    world.run("why eng read").ok();
}

#[test]
fn a_denial_follows_a_rename_and_keeps_the_old_name() {
    let world = with_agent("permission:\n  db_drop_table: deny\n  db_admin_query: ask\n");
    world.run("adopt --write").ok();
    world.run("onboard db --write").ok();
    configure(&world, "pg", json!({}));
    world.run("rename db pg --write").ok();
    assert_rules(
        &world,
        "permission:\n  db_drop_table: deny\n  pg_drop_table: deny\n  db_admin_query: ask\n",
    );
}

#[test]
fn a_namesake_can_keep_a_tool_out_of_reach() {
    let world = with_agent("permission:\n  \"*\": deny\n  bash: allow\n  read: allow\n");
    world.put(
        world.home.join(".config/opencode/agents/eng.md"),
        text("permission:\n  \"*\": ask\n  bash: allow\n"),
    );
    world
        .run(&format!("revoke {ENG} bash --write"))
        .exits(2)
        .says("revoke.out_of_reach")
        .says("merged in");
}

#[test]
fn an_agent_in_the_config_is_audited_and_left_alone() {
    let world = with_agent("");
    configure(
        &world,
        "db",
        json!({"agent": {"scout": {"permission": {"*": "deny", "read": "allow"}}}}),
    );
    let config = world.read("opencode.json");
    world.run("why scout read").ok();
    world.run("why scout bash").exits(1).says("opencode.json:1");
    let audit = world.run("audit --json").ok().json();
    let scout = audit["agents"].as_array().unwrap().iter().find(|it| it["id"] == "scout").unwrap();
    assert_eq!(scout["tier"], "read");
    world.run("grant scout bash --write").exits(2).says("agent.inline");
    world.run("adopt --write").ok().lacks("scout");
    assert_eq!(world.read("opencode.json"), config);
}

#[test]
fn rules_that_mislead_are_named() {
    for (rules, code) in [
        ("tools:\n  read: true\n", "rule.restricts_nothing"),
        ("permission:\n  read: allow\n  \"*\": deny\n", "rule.overridden"),
        ("permission:\n  bash:\n    \"git *\": allow\n    \"*\": deny\n", "rule.overridden"),
        ("permission:\n  write: deny\n", "rule.ignored"),
        ("permissions: []\n", "header.ignored_key"),
        ("permission:\n  \"*\": deny\n  \"db_*\": allow\n", "rule.reaches_further"),
        ("tools:\n  edit: true\n  write: false\n", "rule.reaches_further"),
        ("permission:\n  Bash: deny\n", "tools.denies_nothing"),
        ("tools: [read]\n", "agent.rules_form"),
        ("color: blue\n", "header.rejected"),
    ] {
        let codes = with_agent(rules).run("doctor --json").codes();
        assert!(codes.iter().any(|it| it.contains(code)), "{rules}: {codes:?}");
    }
    with_agent(MIXED).run("doctor --strict").ok();
}

#[test]
fn its_logs_are_not_read() {
    let world = with_agent(MIXED);
    let stages = world.run("doctor --json").ok().json()["stages"].clone();
    assert!(
        stages.as_array().unwrap().contains(&json!({"name": "sessions", "state": "unsupported"}))
    );
    world.claude_agent("other", "tools: Read");
    world.run("doctor --all").ok().says("session.unsupported");
}

#[test]
fn diff_tells_what_a_rule_or_the_config_gives() {
    let world = with_agent("permission:\n  edit: deny\n");
    configure(&world, "db", json!({"permission": {"bash": "deny"}}));
    world.commit();
    world.put(ENG, text("permission:\n  edit: ask\n"));
    configure(&world, "db", json!({}));
    let agents = world.run("diff HEAD --json").ok().json()["agents"].clone();
    let added = agents[0]["added"].to_string();
    assert!(
        added.contains("edit") && (added.contains("bash") || added.contains("runInTerminal")),
        "{agents}"
    );
}

#[test]
fn a_ceiling_lifts_no_rule_of_the_config() {
    let world = with_agent("");
    configure(&world, "db", json!({"permission": {"edit": "ask", "webfetch": "deny"}}));
    world.run("restrict eng --max-tier write_safe --write").ok();
    let text = world.read(ENG);
    assert!(
        text.contains("edit: ask") && text.contains("\"*.env\": ask") && !text.contains("webfetch"),
        "{text}"
    );
}

#[test]
fn no_grant_takes_a_namesake_above_its_ceiling() {
    let rules = "permission:\n  \"*\": deny\n  read: allow\n";
    let world = with_agent(rules);
    let other = world.put(world.home.join(".config/opencode/agents/eng.md"), text(rules));
    world.run(&format!("restrict {ENG} --max-tier read --write")).ok();
    world
        .run_args(&["grant", other.to_str().unwrap(), "bash", "--write"])
        .exits(2)
        .says("max_tier: read");
}

#[cfg(unix)]
#[test]
fn doctor_says_what_version_1_loses_in_a_merge() {
    use std::os::unix::fs::PermissionsExt;
    let world = with_agent("permission:\n  \"*\": deny\n  read: allow\n");
    let other = world.home.join(".config/opencode/agents/eng.md");
    world.put(other, text("permission:\n  read: allow\n"));
    let package = world.base.join("opencode-ai");
    world.put(package.join("package.json"), r#"{"name": "opencode-ai", "version": "1.19.5"}"#);
    let program = world.put(package.join("bin/opencode"), "");
    std::fs::set_permissions(program, PermissionsExt::from_mode(0o755)).unwrap();
    let doctor = world.command(&["doctor"]).env("PATH", package.join("bin")).output().unwrap();
    world.finish(doctor).says("rule.merged").says("does not get `read`");
}

#[test]
fn a_pattern_follows_a_rename_or_stops_it() {
    let world = with_agent("permission:\n  \"db_drop*\": deny\n");
    world.run("onboard db --write").ok();
    configure(&world, "pg", json!({}));
    world.run("rename db pg --write").ok();
    assert_eq!(world.read(ENG), text("permission:\n  \"db_drop*\": deny\n  \"pg_drop*\": deny\n"));
    world.put(ENG, text("permission:\n  \"p*table\": deny\n"));
    world.run("rename pg sql --write").exits(2).says("rename.denial_lost");
}

#[test]
fn a_mistyped_group_is_no_tool() {
    let world = with_agent(MIXED);
    for line in ["revoke eng write_db_delet --write", "grant eng raed_db --write"] {
        world.run(line).exits(2).says("intent.unknown_entry");
    }
}

#[test]
fn a_secret_in_a_pattern_is_not_shown() {
    let world =
        with_agent("permission:\n  bash:\n    \"PGPASSWORD=hunter2secret psql *\": allow\n");
    for line in ["adopt", "revoke eng bash", "restrict eng grep"] {
        world.run(line).ok().lacks("hunter2secret");
    }
}

#[test]
fn diff_counts_a_looser_rule_as_a_gain() {
    let world = with_agent(MIXED);
    world.commit();
    world.put(ENG, text(&MIXED.replace("git *", "g*")));
    let report = world.run("diff HEAD --strict --json").exits(1).json();
    assert_eq!(report["agents"][0]["added"], json!(["bash"]));
    world.run("why eng bash").ok().says("only some calls");
}

#[test]
fn a_list_that_version_2_would_ignore_is_refused() {
    with_agent("disabled: false\n")
        .run("restrict eng grep --write")
        .exits(2)
        .says("would keep every tool");
}

#[test]
fn a_wildcard_gives_way_to_the_tools_of_every_server_that_it_reaches() {
    let world = with_agent("permission:\n  \"*\": deny\n  \"db_*\": allow\n");
    world.run("onboard --all --write").ok();
    world.run("revoke eng db/drop_table --write").ok();
    let text = world.read(ENG);
    assert!(
        text.contains("db_admin_drop_table")
            && text.contains("db_query")
            && !text.contains("db_drop"),
        "{text}"
    );
}

#[test]
fn discover_keeps_its_columns_beside_a_host_with_a_shorter_name() {
    let world = with_agent("");
    world.agent("own", "");
    let run = world.run("discover").ok();
    run.says("opencode  .opencode/agents/eng.md").says("vscode    .github/agents/own.agent.md");
}

//! `audit`: tiers held, the filters, and unused grants.

use serde_json::{Value, json};

use crate::sessions::Fate::{Failed, Ran};
use crate::sessions::{claude_agent, claude_log, copilot_log, session};
use crate::world::World;

fn team() -> World {
    let world = World::new();
    world.agent("reader", "tools: [db/list_tables, db/query, read/readFile, search/textSearch]");
    world.agent("admin", "tools: ['db/*']");
    world.agent("odd", "tools: [db/insert, jira/frobnicate]");
    world.agent("free", "");
    world.agent("bare", "tools: []");
    world.put(".github/agents/binary.agent.md", b"---\ntools: [\xff]\n---\n");
    world.assign(&[("reader", "~common")]);
    world
}

fn agent(world: &World, id: &str) -> Value {
    let report = world.run("audit --json").ok().json();
    report["agents"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap().clone()
}

fn ids(world: &World, filter: &str, list: &str) -> String {
    let report = world.run(&format!("audit --json {filter}")).ok().json();
    let ids = report[list].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap());
    ids.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_matrix_shows_the_highest_tier_and_what_is_unknown() {
    let world = team();
    insta::assert_snapshot!(world.run("audit"));
    for (id, tier) in [
        ("reader", json!("read")),
        ("admin", json!("delete")),
        ("odd", json!("unknown")),
        ("free", json!("delete")),
        ("bare", json!(null)),
        ("binary", json!("unknown")),
    ] {
        assert_eq!(agent(&world, id)["tier"], tier, "{id}");
    }
}

#[test]
fn a_wide_matrix_becomes_a_list_and_no_store_is_needed() {
    let world = World::new();
    let tools: Vec<_> = (0..12).map(|at| format!("server_number_{at}/tool")).collect();
    world.agent("wide", &format!("tools: [read/readFile, {}]", tools.join(", ")));
    insta::assert_snapshot!(world.run("audit --strict").ok());
    assert!(!world.store.exists());
}

#[test]
fn filters_count_wildcards_and_unrestricted_agents() {
    let world = team();
    insta::assert_snapshot!(world.run("audit --tier write"));
    for (filter, sure, perhaps) in [
        ("--tier delete", "admin free", "binary odd"),
        ("--tool db/insert", "admin free odd", "binary"),
        ("--tool mcp__db__query", "reader admin free", "binary"),
        ("--tool mcp-tool:db/query", "reader admin free", "binary"),
        ("--tool db/*", "reader admin free odd", "binary"),
        ("--tool mcp__db__* --tier delete", "admin free", "binary"),
        ("--tool jira/*", "free odd", "binary"),
        ("--tool search/*", "reader free", "binary"),
        ("--tool mcp-tool:db/new_tool", "admin free", "binary"),
        ("--tool Read", "reader free", "binary"),
        ("--tool frobnicate", "free odd", "binary"),
        ("--tool read_db", "reader admin free", "binary"),
        ("--tool db/query --tier write", "", "binary"),
    ] {
        assert_eq!(ids(&world, filter, "agents"), sure, "{filter}");
        assert_eq!(ids(&world, filter, "undecided"), perhaps, "{filter}");
    }
    world.run("audit --tool nonesuch").exits(2).says("no known tool");
    world.run("audit --tool read_bd").exits(2).says("did you mean `read_db`?");
}

#[test]
fn a_name_that_one_file_lists_in_vain_still_finds_its_holders() {
    let world = team();
    claude_agent(&world, "tools: Read, db/new_tool");
    world.agent("stray", "tools: [db_other_tool]");
    // `eng` counts too, since a name that no catalogue has may be a new built-in of its host.
    assert_eq!(ids(&world, "--tool db/new_tool", "agents"), "eng admin free");
    assert_eq!(ids(&world, "--tool db_other_tool", "agents"), "admin free stray");
}

#[test]
fn a_host_gives_no_built_in_of_another() {
    let world = World::new();
    world.agent("free", "");
    claude_agent(&world, "");
    assert_eq!(ids(&world, "--tool vscode/installExtension", "agents"), "free");
}

#[test]
fn many_agents_are_folded_below_the_summary() {
    let world = team();
    for at in 0..60 {
        let entry = ["", "tools: [db/drop_table]", "tools: [execute]", "tools: [db/query]"][at % 4];
        world.agent(&format!("a{at:02}"), entry);
    }
    insta::assert_snapshot!(world.run("audit"));
    insta::assert_snapshot!(world.run("audit --tier delete"));
    for line in ["audit --all", "audit --tier read --all"] {
        let run = world.run(line).ok();
        assert!((0..60).all(|at| run.out.contains(&format!("\na{at:02} "))), "{}", run.out);
    }
}

#[test]
fn a_file_is_read_as_its_host_reads_it() {
    let world = team();
    for (entry, tier) in [
        ("tools: mcp__db__query, mcp__db__drop_table", "delete"),
        (
            "tools: mcp__db__query, mcp__db__drop_table\ndisallowedTools: mcp__db__drop_table",
            "read",
        ),
        ("tools: Read, Bash\ndisallowedTools: Bash", "read"),
    ] {
        claude_agent(&world, entry);
        assert_eq!(agent(&world, "eng")["tier"], tier, "{entry}");
    }
    world.put(".github/agents/late.agent.md", "Hello\n---\ntools: [read/readFile]\n---\n");
    assert_eq!(agent(&world, "late")["unrestricted"], true);
}

#[test]
fn the_revoke_for_unused_grants_works_when_pasted() {
    let world = World::new();
    claude_agent(&world, "tools: Read");
    world.store_with(
        "agents:\n  - filepath: '{root}/.claude/agents/eng.md'\n    groups: [~common, write_db]\n",
    );
    world.run("assign --write").ok();
    assert_eq!(agent(&world, "eng")["unused"], json!([]));

    session(&world, "one", &[("Read", Ran)]);
    session(&world, "two", &[("mcp__db__query", Failed)]);
    let other = claude_log("other", &world.root, &[("mcp__db__insert", Ran)]);
    world.put(world.home.join(".claude/projects/p/three.jsonl"), other);
    world.run("audit").says("Too few logs to go by for eng (2 logs)").lacks("revoke");
    world.run("audit --all").says("never called, in 2 logs").says("Too few logs").lacks("revoke");
    assert_eq!(agent(&world, "eng")["revoke"], json!(null));

    session(&world, "four", &[("Read", Ran)]);
    insta::assert_snapshot!(world.run("audit"));
    let eng = agent(&world, "eng");
    assert_eq!(eng["logs"], 3);
    world.run(eng["revoke"].as_str().unwrap().strip_prefix("agent-doctor ").unwrap()).ok();
    assert_eq!(world.entry(".claude/agents/eng.md"), "tools: Read, mcp__db__query");
    assert_eq!(agent(&world, "eng")["unused"], json!([]));
}

#[test]
fn nothing_is_called_unused_where_the_logs_cannot_tell() {
    for (entry, calls, unused) in [
        ("tools: Read, Grep", &[("Read", Ran)][..], json!(["search/textSearch"])),
        ("tools: Read, Grep", &[], json!([])),
        ("tools: Read, Grep", &[("Read", Ran), ("Novelty", Ran)], json!([])),
        ("tools: mcp__db__query, mcp__db__insert", &[("query", Ran)], json!(["db/insert"])),
        ("", &[("Read", Ran)], json!([])),
    ] {
        let world = World::new();
        claude_agent(&world, entry);
        session(&world, "one", calls);
        assert_eq!(agent(&world, "eng")["unused"], unused, "{entry}");
    }
}

#[test]
fn another_host_tells_only_of_mcp_tools() {
    let world = team();
    let log = copilot_log("reader", Some(&world.root));
    world.put(world.home.join(".copilot/session-state/c/events.jsonl"), log);
    assert_eq!(agent(&world, "reader")["unused"], json!(["db/list_tables"]));
}

#[test]
fn a_tool_that_only_the_owner_withholds_is_held() {
    let world = World::new();
    world.claude_agent("careful", "disallowedTools: Bash");
    world.run("audit --tool Bash").ok().says("careful").says("delete in VS Code");
}

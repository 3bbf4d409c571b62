//! `adopt` and `forget`.

use std::fs;

use serde_json::json;

use crate::world::{World, agent_text};

fn assignments(world: &World) -> String {
    world.read(world.store.join("assignments.yaml"))
}

fn claude_agent(world: &World, name: &str, entry: &str) {
    world.put(format!(".claude/agents/{name}.md"), agent_text(name, entry));
}

#[test]
fn one_command_leads_from_nothing_to_managed() {
    let world = World::new();
    let entries = [
        ("free", ""),
        ("mute", "tools: []"),
        ("odd", "tools: [codebase, 'jira/*', read, todo]"),
        ("web", "tools: [db/query, web/fetch, web/githubRepo, web/githubTextSearch]"),
        ("triage", "tools: [github/issue_read, github/list_issues, github/search_issues]"),
        ("review", "tools: [github/issue_read, github/list_issues, github/search_issues, todo]"),
    ];
    let files = entries.map(|(name, entry)| world.agent(name, entry));
    claude_agent(&world, "review", "tools: Bash, Grep, Read, mcp__db__query");
    let before = world.files();
    insta::assert_snapshot!(world.run("adopt").ok());
    assert_eq!(world.files(), before);

    world.run("adopt --write").ok().says("Adopted 7 agents");
    for ((name, entry), file) in entries.iter().zip(&files) {
        assert_eq!(world.read(file), agent_text(name, entry));
    }
    world.run("check").ok();
    world.run("adopt --write").ok().says("No new agent");

    for (name, _) in entries {
        world.agent(name, "tools: [scrambled/tool]");
    }
    claude_agent(&world, "review", "tools: Write");
    world.run("assign --write").ok();
    for ((_, entry), file) in entries.iter().zip(&files) {
        assert_eq!(world.entry(file).replace('\'', ""), entry.replace('\'', ""));
    }
    assert_eq!(world.entry(".claude/agents/review.md"), "tools: Bash, Grep, Read, mcp__db__query");
}

#[test]
fn a_file_that_cannot_be_adopted_does_not_stop_the_others() {
    let world = World::new();
    world.agent("blank", "tools:");
    world.agent("twice", "tools: [a/b]\ntools: [a/c]");
    world.run("adopt --write").exits(2).says("`blank` cannot be adopted");
    assert!(!world.store.join("assignments.yaml").exists());

    world.agent("good", "tools: [read/readFiel]");
    world.run("adopt good blank --write").exits(2);
    world.run("adopt --write").ok().says("`twice` cannot be adopted").says("Adopted 1 agent");
    world.run("adopt --write").ok().says("tools: []");
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_the_store_cannot_hold_is_skipped() {
    use std::os::unix::ffi::OsStrExt;
    let world = World::new();
    world.agent("it's: #1", "tools: [db/query]");
    for name in [&b".github/agents/caf\xE9.agent.md"[..], b".github/agents/a\nb.agent.md"] {
        world.put(std::ffi::OsStr::from_bytes(name), agent_text("odd", ""));
    }
    world.run("adopt --write").ok().says("Adopted 1 agent");
    world.run("check").ok();
}

#[test]
fn naming_an_assigned_agent_keeps_what_still_fits() {
    let world = World::new();
    let record = |lists: &str| {
        format!("agents:\n  - filepath: '{{root}}/.github/agents/eng.agent.md'\n{lists}")
    };
    world.store_with(&record(
        "    groups:\n      - read_db # why\n      - web/fetch\n    keep: [codebase]\n",
    ));
    world.agent("eng", "tools: [db/list_tables, db/query, jira/search]");
    world.run("adopt --write").ok().says("No new agent");
    world.run("adopt eng --write").ok().says("intent: 4 tools -> 3 tools");
    assert_eq!(
        assignments(&world),
        record("    groups:\n      - read_db # why\n      - jira/search\n")
    );
    world.run("check").ok();
}

#[test]
fn adoption_does_not_get_past_a_ceiling() {
    let world = World::new();
    world.store_with("agents:\n- {filepath: '{root}/.github/agents/eng.agent.md', groups: [read_db], max_tier: read}\n");
    for entry in ["tools: [db/insert, db/query]", "tools: [execute]", ""] {
        world.agent("eng", entry);
        world.run("adopt eng --write").exits(2).says("max_tier");
    }
}

#[test]
fn the_namesake_with_the_baseline_keeps_its_id() {
    let world = World::new();
    world.store_with("agents: []\n");
    world.agent("Review", "tools: [db/query]");
    world.put("team/review.agent.md", agent_text("review", ""));
    claude_agent(&world, "review", "tools: Grep");
    world.run("save .claude/agents/review.md").ok();
    let report = world.run("adopt --dir team --write --json").ok().json();
    let adopted = report["adopted"].as_array().unwrap().iter();
    let mut ids: Vec<_> =
        adopted.map(|it| format!("{} {}", it["id"], it["host"]).replace('"', "")).collect();
    ids.sort();
    assert_eq!(ids, ["Review-vscode vscode", "review claude", "review-team vscode"]);
    world.run("check").ok();
}

#[test]
fn a_flat_file_stays_flat_until_an_agent_needs_a_record() {
    let world = World::new();
    world.store_with("eng: [read_db] # mine\n");
    world.agent("eng", "tools: [db/list_tables, db/query]");
    world.agent("two", "tools: [db/query]");
    world.run("adopt --write").ok();
    assert_eq!(assignments(&world), "eng: [read_db] # mine\ntwo: [db/query]\n");

    world.put("team/far.agent.md", agent_text("far", "tools: [db/query]"));
    world.run("adopt --dir team").ok().says("into records").says("adopt --dir team --write");
    world.run("adopt --dir team --write").ok();
    assert!(assignments(&world).contains("    groups: [read_db] # mine\n"));
    let report = world.run("check --json").ok().json();
    assert_eq!(report["agents"][2]["status"], json!("in_sync"));
}

#[test]
fn forget_leaves_the_file_and_can_be_undone() {
    let world = World::new();
    let eng = world.agent("eng", "tools: [db/query]");
    let gone = world.agent("gone", "");
    world.run("adopt --write").ok();
    fs::remove_file(gone).unwrap();
    let before = assignments(&world);
    for id in ["eng", "gone"] {
        let baseline = world.store.join(format!("agent-states/{id}.json"));
        world.run(&format!("forget {id} --write")).ok().says("record and baseline");
        assert!(!baseline.exists() && !assignments(&world).contains(&format!("/{id}.agent.md")));
        world.run("undo --write").ok();
        assert!(baseline.exists() && assignments(&world) == before);
    }
    assert_eq!(world.entry(eng), "tools: [db/query]");
}

#[test]
fn forget_drops_a_baseline_without_a_record_but_never_a_namesakes() {
    let world = World::new();
    world.store_with("agents: []\n");
    let eng = world.agent("eng", "tools: [db/query]");
    world.run("save eng").ok();
    claude_agent(&world, "eng", "");
    world.run("forget .claude/agents/eng.md --write").ok().says("no record and no baseline");
    fs::remove_file(world.root.join(".claude/agents/eng.md")).unwrap();
    fs::remove_file(eng).unwrap();
    world.run("forget eng --write").ok().says("loses its baseline");
    world.run("forget eng --write").exits(2);
}

/// The shared groups that `adopt` proposes for `number` agents of each entry.
fn proposed(world: &World, kinds: &[(&str, usize, &str)]) -> Vec<String> {
    for (stem, number, tools) in kinds {
        (0..*number)
            .for_each(|n| _ = world.agent(&format!("{stem}-{n}"), &format!("tools: [{tools}]")));
    }
    let report = world.run("adopt --write --json").ok().json();
    world.run("check").ok();
    let groups = report["groups"].as_array().unwrap().iter();
    groups.map(|group| group["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_group_is_proposed_only_where_it_shortens_several_records() {
    let kinds = [
        ("pair", 2, "db/a, db/b, db/c, db/d"),
        ("short", 5, "db/a, db/b"),
        ("long", 3, "db/a, db/b, db/c, codebase, fetch, usages, problems"),
    ];
    assert_eq!(proposed(&World::new(), &kinds), [""; 0]);
}

#[test]
fn a_shared_group_is_named_for_its_purpose_and_claims_only_a_true_tier() {
    let world = World::new();
    let kinds = [
        ("a", 3, "read/readFile, search/fileSearch, search/textSearch"),
        ("b", 3, "read/readFile, edit/editFiles, execute/runInTerminal"),
        ("c", 3, "read/readFile, edit/editFiles, web/fetch"),
        ("d", 3, "github/issue_read, github/list_issues, github/search_issues"),
        ("e", 3, "read-later/get, read-later/add, read-later/purge"),
        ("tdd", 3, "read/readFile, edit/editFiles, execute/runTests"),
    ];
    let names = "read_files coder writer_with_web github_issues mcp_read_later_tools coder_for_tdd";
    assert_eq!(proposed(&world, &kinds).join(" "), names);
    let coder = world.run("groups coder --json").ok().json();
    assert_eq!(coder["groups"][0]["reach"], "delete");
    assert_eq!(world.run("groups read_files --json").json()["groups"][0]["reach"], "read");
}

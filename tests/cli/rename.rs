//! `rename`.

use std::path::PathBuf;

use crate::world::{World, agent_text};

fn claude(world: &World, name: &str, entry: &str) -> PathBuf {
    world.put(format!(".claude/agents/{name}.md"), agent_text(name, entry))
}

/// Workspace agents in sync with their lists, such as `("eng", "groups: [a], except: [b]")`.
fn managed(records: &[(&str, &str)]) -> World {
    let world = World::new();
    let record = |(name, lists): &(&str, &str)| {
        world.agent(name, "tools: []");
        let lists = lists.replace("], ", "]\n    ");
        format!("  - filepath: '{{root}}/.github/agents/{name}.agent.md'\n    {lists}\n")
    };
    world.store_with(&format!("agents:\n{}", records.iter().map(record).collect::<String>()));
    world.run("assign --write").ok();
    world
}

fn entry(world: &World, name: &str) -> String {
    world.entry(format!(".github/agents/{name}.agent.md"))
}

#[test]
fn with_no_store_only_the_files_that_it_makes_sense_for_change() {
    // The command, then a VS Code and a Claude agent, each before and after.
    for [command, code, code_after, other, other_after] in [
        ["Raed Read", "[Raed]", "[Raed]", "Raed", "Read"],
        ["read/readFile Read", "[read/readFile]", "[read/readFile]", "read/readFile", "Read"],
        ["Bash execute/runInTerminal", "[Bash]", "[execute/runInTerminal]", "Bash", "Bash"],
        ["mcp__db__a db/a", "[mcp__db__a]", "[db/a]", "mcp__db__a", "mcp__db__a"],
        ["db/a db/b", "[db/a, db/ab]", "[db/ab, db/b]", "mcp__db__a", "mcp__db__b"],
        ["codebase", "[codebase]", "[search/codebase]", "codebase", "codebase"],
        ["Task", "[todo]", "[todo]", "Task", "Agent"],
        ["db sql", "[db/*, db2/a]", "[db2/a, sql/*]", "mcp__db, mcp__db2", "mcp__db2, mcp__sql"],
    ] {
        let world = World::new();
        let files = [
            world.agent("a", &format!("tools: {code}")),
            claude(&world, "b", &format!("tools: {other}")),
        ];
        let before = files.clone().map(|file| world.read(file));
        world.run(&format!("rename {command} --write")).ok();
        let after = files.clone().map(|file| world.entry(file).replace('\'', ""));
        assert_eq!(after, [code_after, other_after].map(|it| format!("tools: {it}")), "{command}");
        world.run("undo --write").ok();
        assert_eq!(files.map(|file| world.read(file)), before);
    }
}

#[test]
fn a_server_is_renamed_everywhere_and_agents_stay_in_sync() {
    let world = managed(&[
        ("a", "groups: [read_db], except: [db/query]"),
        ("b", "groups: [], keep: ['db/*']"),
    ]);
    insta::assert_snapshot!(world.run("rename db sql"));
    world.run("rename db sql --write").ok();
    assert_eq!(entry(&world, "a"), "tools: [sql/list_tables]");
    assert!(world.files().values().all(|bytes| !String::from_utf8_lossy(bytes).contains("db/")));
    world.run("check --strict").ok();
}

#[test]
fn drift_and_pending_intent_are_left_as_they_are() {
    let world = managed(&[("a", "groups: [read_db]")]);
    world.agent("a", "tools: [db/query, todo]");
    world.run("rename db/query db/select --write").ok();
    assert_eq!(entry(&world, "a"), "tools: [db/select, todo]");
    world.run("restore a --write").ok();
    assert_eq!(entry(&world, "a"), "tools: [db/list_tables, db/select]");
}

#[test]
fn a_merge_and_a_higher_tier_are_called_out_by_agent() {
    let world = managed(&[
        ("a", "groups: [read_db]"),
        ("b", "groups: [read_db, write_db], except: [db/query]"),
    ]);
    (world.run("rename db/query db/insert --write").ok())
        .says("a step up for: a")
        .says("gained through `db/query` by: a")
        .says("withholds `db/insert` from: b");
    assert_eq!(entry(&world, "b"), "tools: [db/list_tables]");
}

#[test]
fn a_dead_name_that_becomes_a_shell_is_a_step_up() {
    let world = World::new();
    claude(&world, "b", "tools: runCommands, Raed");
    world.run("rename runCommands Bash").says("gives nothing").says("a step up for: b");
    assert!(!world.run("rename Raed Read").to_string().contains("step up"));
}

#[test]
fn one_agent_can_be_renamed_alone() {
    let world =
        managed(&[("a", "groups: [db/query]"), ("b", "groups: [read_db], except: [db/query]")]);
    world.run("rename db/query db/select --agent a --write").ok();
    assert_eq!(entry(&world, "a"), "tools: [db/select]");
    world.run("rename db/query db/select --agent b --write").exits(2);
    assert_eq!(entry(&world, "b"), "tools: [db/list_tables]");
    world.run("check").ok();
}

#[test]
fn refusals_say_why_and_write_nothing() {
    let world = managed(&[("a", "groups: [~common], keep: [runCommands]")]);
    claude(&world, "b", "tools: mcp__db\ndisallowedTools: mcp__db__drop_table");
    let before = world.files();
    for (command, reason) in [
        ("runCommands execute", "is more than `runCommands`"),
        ("read/readFile read", "is more than `read/readFile`"),
        ("db/query db/a db/b", "is more than `db/query`"),
        ("db/query db/*", "is more than `db/query`"),
        ("db sql", "`disallowedTools` withholds"),
        ("db execute", "cannot name one"),
        ("db/qeury db/select", "did you mean `db/query`?"),
        ("db/query", "not a legacy name"),
        ("db/query Raed", "did you mean"),
        ("read_db db/query", "is a group"),
    ] {
        world.run(&format!("rename {command} --write")).exits(2).says(reason);
    }
    assert_eq!(world.files(), before);
}

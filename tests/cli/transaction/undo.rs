//! `undo` takes back this machine's last change, and nothing that anyone did since.

use std::fs;

use super::{OLD, fleet, settled};
use crate::world::COMMON;

#[test]
fn repeated_undo_goes_further_back_and_keeps_hand_edits() {
    let (world, [a, ..]) = settled();
    world.assign(&[("a", "write_db"), ("b", "~common"), ("c", "~common")]);
    world.run("assign --write").ok();
    for entry in [COMMON, OLD] {
        world.run("undo --write").ok();
        assert_eq!(world.entry(&a), entry);
    }
    assert_eq!(world.run("undo --write --json").exits(2).codes(), ["undo.nothing"]);
    assert!(world.read(world.store.join("assignments.yaml")).contains("write_db"));
    assert_eq!(world.subjects().len(), 6);
    world.assert_clean();
}

#[test]
fn later_edits_to_the_rest_of_an_agent_stay() {
    let (world, [a, ..]) = settled();
    world.edit(&a, "An agent", "A better agent");
    world.run("undo --write").ok();
    assert_eq!(world.entry(&a), OLD);
    assert!(world.read(a).contains("A better agent"));
}

#[test]
fn an_entry_that_was_edited_since_refuses_with_a_command_that_goes_past_it() {
    let (world, [a, b, _]) = settled();
    world.agent("b", "tools: [mine/own]");
    let before = world.files();
    assert_eq!(world.run("undo --write --json").exits(2).codes()[0], "undo.conflict");
    assert_eq!(world.files(), before);
    world.follow(&world.run("undo --write"), "undo").ok().says("is left as it is");
    assert_eq!([world.entry(a), world.entry(b)], [OLD, "tools: [mine/own]"]);
    assert!(!world.store.join("agent-states/b.json").exists());
}

#[test]
fn an_entry_that_is_back_and_a_file_that_is_gone_are_passed_over() {
    let (world, [a, b, c]) = settled();
    world.agent("a", OLD);
    fs::remove_file(&b).unwrap();
    world.run("undo --write").ok().says("the file is gone");
    assert_eq!([world.entry(a), world.entry(c)], [OLD; 2]);
    assert!(!b.exists());
}

#[test]
fn later_edits_to_a_store_file_are_merged_or_refuse() {
    let (world, _) = fleet();
    let toolsets = world.store.join("toolsets.toolsets.jsonc");
    let original = format!("// one\n// two\n// three\n{}", world.read(&toolsets));
    world.put(&toolsets, &original);
    world.run("fmt --write").ok();
    world.edit(&toolsets, "db/insert", "db/upsert");
    assert_eq!(world.run("undo --write --json").exits(2).codes(), ["undo.conflict"]);
    world.edit(&toolsets, "db/upsert", "db/insert");
    world.edit(&toolsets, "// one", "// first");
    world.run("undo --write").ok();
    assert_eq!(world.read(toolsets), original.replace("// one", "// first"));
    world.assert_clean();
}

#[test]
fn another_machines_commits_are_not_undone() {
    let (world, _) = settled();
    world.git(&["clone", ".", "../clone"]);
    let clone = world.store.with_file_name("clone");
    let run = world.run_args(&["undo", "--write", "--json", "--store", clone.to_str().unwrap()]);
    assert_eq!(run.exits(2).codes(), ["undo.nothing"]);
}

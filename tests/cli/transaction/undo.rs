//! `undo` takes back this machine's last change, and nothing that anyone did since.

use std::fs;

use super::{OLD, fleet, settled};
use crate::world::{COMMON, World};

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

#[test]
fn a_plugin_is_followed_into_its_new_folder_and_past_a_reinstall() {
    for (is_healed, left) in [(true, "tools: Read"), (false, "tools: Glob")] {
        let world = World::new();
        world.install("1", "tools: Read");
        world.run("adopt --write").ok();
        let grant = world.run("grant kit:review Bash --write").ok();
        let file = world.install("2", "tools: Glob");
        if is_healed {
            world.run("watch --write --once").ok();
        }
        world.follow(&grant, "undo").ok();
        assert_eq!(world.entry(&file), left);
        for command in ["restore --all --write", "assign --write", "watch --write --once"] {
            world.install("2", "");
            world.run(command).ok();
            assert_eq!(world.entry(&file), "tools: Read", "{command}");
        }
    }
}

#[test]
fn a_named_change_is_taken_back_from_under_later_ones() {
    let (world, [a, _, c]) = settled();
    let first = world.run("grant a write_db --write").ok();
    world.run("grant c todo --write").ok();
    world.follow(&first, "undo").ok();
    assert_eq!((&*world.entry(a), world.entry(c).contains("todo")), (COMMON, true));
    world.follow(&first, "undo").exits(2).says("undo.nothing");
    world.run("undo nonsense").exits(2).says("git.unknown_revision");
    world.run("check").ok();
}

#[test]
fn a_later_change_of_the_same_lines_is_named_and_the_advice_ends() {
    let (world, [a, ..]) = settled();
    let first = world.run("grant a write_db --write").ok();
    world.run("grant a todo --write").ok();
    let refused = world.follow(&first, "undo").exits(2).says("grant: a todo");
    world.follow(&refused, "undo").ok();
    world.follow(&first, "undo").ok();
    assert_eq!(world.entry(a), COMMON);
}

#[test]
fn a_rebased_change_is_found_by_its_old_id_and_by_its_new_one() {
    for by_old_id in [true, false] {
        let (world, [a, ..]) = settled();
        world.teammate_commits();
        let grant = world.run("grant a write_db --write").ok();
        world.git(&["pull", "--rebase", "../theirs"]);
        if by_old_id { world.follow(&grant, "undo") } else { world.run("undo HEAD --write") }.ok();
        assert_eq!(world.entry(a), COMMON);
    }
}

#[test]
fn undoing_a_rename_does_not_get_round_a_later_revoke() {
    let (world, _) = settled();
    let rename = world.run("rename db/query db/select --write").ok();
    world.run("revoke a db/select --write").ok();
    world.follow(&rename, "undo").exits(2).says("would now gain `db/query`").says("revoke: a");
}

//! Plugin updates: what upstream changed, what the user changed, and `accept`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::world::{World, agent_text};

/// The user has taken Bash away and given WebFetch, and then `entry` arrives.
fn updated_to(entry: &str) -> (World, PathBuf) {
    let world = World::new();
    world.install("1", "tools: Read, Bash, Edit");
    world.run("adopt --write").ok();
    world.run("revoke review Bash --write").ok();
    world.run("grant review WebFetch --write").ok();
    let file = world.install("2", entry);
    (world, file)
}

fn offer(world: &World) -> Value {
    world.run("check kit:review --json").json()["agents"][0]["upstream"].clone()
}

fn change(added: &[&str], removed: &[&str]) -> Value {
    json!({"added": added, "removed": removed})
}

#[test]
fn check_tells_upstreams_changes_from_the_users_and_accept_merges_them() {
    let (world, file) = updated_to("tools: Read, Bash, SendMessage, Teleport");
    insta::assert_snapshot!("check_after_an_update", world.run("check"));
    world.heal().ok().says("SendMessage (write)");
    assert_eq!(world.entry(&file), "tools: Edit, Read, WebFetch");
    assert_eq!(world.heal().ok().out, "", "the hook tells it once");
    world.run("check --strict").ok().says("upstream changed the list");
    world.run("").says("Upstream: 1 changed (kit:review)");

    let before = world.files();
    let accepted = world.run("accept --write").ok();
    insta::assert_snapshot!("accept", accepted);
    assert_eq!(world.entry(&file), "tools: Read, SendMessage, Teleport, WebFetch");
    assert_eq!(offer(&world), change(&[], &[]));
    world.follow(&accepted, "undo").ok();
    assert_eq!(world.files(), before);
    assert_eq!(offer(&world), change(&["SendMessage", "Teleport"], &["Edit"]));
}

#[test]
fn an_offer_outlasts_other_changes_and_their_undo() {
    let (world, _) = updated_to("tools: Read, Bash, Edit, Write");
    world.run("assign --write").ok();
    for line in [
        "grant review Grep --write",
        "restore review --write",
        "undo --write",
        "undo --write",
        "undo --write",
    ] {
        world.run(line).ok();
        assert_eq!(offer(&world), change(&["Write"], &[]), "after {line}");
    }
    world.install("3", "tools: Read, Bash, Edit");
    assert_eq!(offer(&world), change(&[], &[]), "upstream took it back");
}

#[test]
fn a_part_is_taken_and_the_rest_declined_for_good() {
    let (world, file) = updated_to("tools: Read, Bash, Write, mcp__db__query");
    world.run("accept --tool Grep --write").exits(2).says("upstream.not_offered");
    world.run("accept kit:* --tool db/query --write").ok().says("Still to decide");
    assert_eq!(world.entry(&file), "tools: Edit, Read, WebFetch, mcp__db__query");
    assert_eq!(offer(&world), change(&["Write"], &["Edit"]));
    world.run("accept --decline --write").ok();
    world.install("3", "tools: Read, Bash, Write, Grep, mcp__db__query");
    assert_eq!(offer(&world), change(&["Grep"], &[]));
}

#[test]
fn the_users_grants_and_revocations_hold_through_several_versions() {
    let (world, _) = updated_to("tools: Read, Edit, WebFetch, Write");
    world.run("assign --write").ok();
    world.run("grant review Write --write").ok();
    world.run("revoke review WebFetch --write").ok();
    assert_eq!(offer(&world), change(&[], &[]));
    world.install("3", "tools: Read, Edit, Bash, WebFetch");
    assert_eq!(
        offer(&world),
        change(&[], &[]),
        "Write is the user's, and so is the lack of the others"
    );
}

#[test]
fn a_hand_edit_is_not_upstreams() {
    let (world, file) = updated_to("tools: Read, Bash, Edit");
    world.run("assign --write").ok();
    world.put(&file, agent_text("review", "tools: Read, Write"));
    assert_eq!(offer(&world), change(&[], &[]));
    world.run("check").exits(1).says("the file was overwritten");
}

#[test]
fn groups_stay_and_those_that_the_user_wrote_keep_their_tools() {
    let world = World::new();
    world.install("1", "tools: Read, Grep, Edit, mcp__db__query, mcp__db__list_tables");
    world.store_with("agents:\n  - {plugin: kit, name: review, groups: [read_files]}\n");
    world.run("assign --write").ok();
    world.install("2", "tools: Edit");
    assert_eq!(offer(&world), change(&[], &[]));

    world.run("forget review --write").ok();
    world.install("3", "tools: mcp__db__query, mcp__db__list_tables");
    world.run("adopt review --write").ok();
    let file = world.install("4", "tools: mcp__db__query");
    world.run("accept --write").ok();
    assert_eq!(world.entry(file), "tools: mcp__db__query");
    let records = world.read(world.store.join("assignments.yaml"));
    assert!(records.contains("read_db") && records.contains("except"), "{records}");
}

#[test]
fn accept_keeps_to_a_ceiling_and_gives_nothing_back() {
    let world = World::new();
    world.install("1", "tools: Read, mcp__db__query, mcp__db__drop");
    world.run("adopt --write").ok();
    world.run("revoke review db/drop --write").ok();
    let file = world.install("2", "tools: Read, Grep, mcp__db");
    world.run("accept --write").ok().says("give back what you took away");
    assert_eq!(world.entry(&file), "tools: Grep, Read, mcp__db__query");

    world.run("restrict review --max-tier read --write").ok();
    let file = world.install("3", "tools: Read, Grep, Glob, Bash");
    world.run("accept --tool Bash --write").exits(2).says("max_tier");
    world.run("accept --write").ok().says("not within `max_tier: read`");
    assert_eq!(world.entry(&file), "tools: Glob, Grep, Read");
    assert_eq!(offer(&world), change(&["Bash"], &[]));
}

#[test]
fn a_narrowed_wildcard_leaves_the_tools_that_are_still_shipped() {
    let world = World::new();
    world.install("1", "tools: Read, mcp__db");
    world.run("adopt --write").ok();
    let file = world.install("2", "tools: Read, mcp__db__query");
    world.run("accept --write").ok();
    assert_eq!(world.entry(file), "tools: Read, mcp__db__query");
}

#[test]
fn accept_never_makes_an_agent_unrestricted_and_takes_a_first_list() {
    for open in ["", "tools: '*'"] {
        let (world, file) = updated_to(open);
        assert_eq!(offer(&world)["no_list"], true);
        world.run("accept --write").ok();
        assert_eq!(world.entry(&file), "tools: Edit, Read, WebFetch");
        assert_eq!(offer(&world), change(&[], &[]));
        world.install("3", "tools: Read, Bash, Edit, Write");
        assert_eq!(offer(&world), change(&["Write"], &[]));
    }
    let world = World::new();
    world.install("1", "");
    world.run("adopt --write").ok();
    let file = world.install("2", "tools: Read");
    world.heal().says("now ships a list");
    world.run("accept --write").ok();
    assert_eq!(world.entry(file), "tools: Read");
}

#[test]
fn a_new_agent_is_reported_until_it_is_managed_or_declined() {
    let world = World::new();
    let add = |version, name: &str, entry| {
        let review = world.install(version, "tools: Read");
        world.put(review.with_file_name(format!("{name}.md")), agent_text(name, entry))
    };
    add("1", "old", "");
    world.run("adopt review --write").ok();
    assert_eq!(world.heal().out, "", "the user saw it, and left it out");
    add("2", "old", "");
    add("2", "deploy", "");
    add("2", "docs", "tools: Read");
    let hook = world
        .heal()
        .ok()
        .says("kit:deploy  ! is not managed yet")
        .says("kit:docs")
        .lacks("kit:old");
    let severities = |run: crate::world::Run| {
        let issues = run.json()["issues"].as_array().unwrap().clone();
        let new = issues.into_iter().filter(|it| it["code"] == "upstream.new_agent");
        new.map(|it| format!("{} {}", it["name"], it["severity"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(severities(world.run("check --json").ok()), ["kit:deploy warning", "kit:docs info"]);
    world.run("accept --decline --write").ok();
    world.run("accept kit:docs --decline --write").ok();
    assert_eq!(severities(world.run("doctor --json")), ["kit:deploy warning"]);
    assert!(hook.out.contains("agent-doctor restrict kit:deploy --max-tier read"), "{hook}");
}

#[test]
fn the_record_of_a_renamed_agent_moves_with_the_users_changes() {
    let (world, old) = updated_to("");
    fs::remove_file(&old).unwrap();
    let new =
        world.put(old.with_file_name("critic.md"), agent_text("critic", "tools: Read, Bash, Grep"));
    world.run("check").says("has come in place of `kit:review`");
    let before = world.files();
    let moved = world.run("accept --write").ok().says("a new name for kit:review");
    assert_eq!(world.entry(&new), "tools: Grep, Read, WebFetch");
    world.run("check --strict").ok().lacks("kit:review");
    world.follow(&moved, "undo").ok();
    assert_eq!(world.files(), before);
}

#[test]
fn agents_with_one_story_share_a_block() {
    let world = World::new();
    let install = |version, entry| {
        let review = world.install(version, entry);
        for name in ["plan", "test"] {
            world.put(review.with_file_name(format!("{name}.md")), agent_text(name, entry));
        }
    };
    install("1", "tools: Read, Bash");
    world.run("adopt --write").ok();
    world.run("revoke kit:* Bash --write").ok();
    install("2", "tools: Read, Bash, Write");
    let check = world.run("check").exits(1);
    assert_eq!(check.out.matches("kit:plan, kit:review, kit:test  ").count(), 2, "{check}");
}

/// Takes out what release 0.1.0 did not record.
fn as_first_release(world: &World) {
    let path = world.store.join("agent-states/kit%3Areview.json");
    let mut baseline: Value = serde_json::from_str(&world.read(&path)).unwrap();
    baseline.as_object_mut().unwrap().remove("upstream").unwrap();
    world.put(path, baseline.to_string());
    fs::remove_file(world.store.join(".git/agent-doctor/approvals.json")).unwrap();
}

#[test]
fn history_tells_what_was_shipped_before_upstream_was_recorded() {
    let (world, file) = updated_to("tools: Read, Bash, Write");
    as_first_release(&world);
    assert_eq!(offer(&world), change(&["Write"], &["Edit"]));
    world.run("assign --write").ok();
    world.run("accept --write").ok();
    assert_eq!(world.entry(file), "tools: Read, WebFetch, Write");
}

#[test]
fn without_history_it_says_so_and_takes_only_what_is_named() {
    let (world, file) = updated_to("tools: Read, Bash, Edit, Write");
    as_first_release(&world);
    world.remove_repository(&world.store.join(".git"));
    world.run("check").says("history does not tell");
    assert_eq!(offer(&world)["unsure"], change(&["Bash", "Write"], &["WebFetch"]));
    world.run("accept --write").ok().says("Still to decide");
    world.run("accept --tool Write --write").ok();
    assert_eq!(world.entry(file), "tools: Edit, Read, WebFetch, Write");
    world.run("accept --decline --write").ok();
    world.install("3", "tools: Read, Bash, Edit, Write, Grep");
    assert_eq!(offer(&world), change(&["Grep"], &[]));
}

#[test]
fn another_shell_is_held_back_from_an_agent_that_lost_every_shell() {
    let (world, file) = updated_to("tools: Read, Bash, Edit, PowerShell");
    let run = world.run("accept --write").ok().says("give back what you took away");
    world.follow(&run.says("still has the list that it came with"), "assign").ok();
    assert_eq!(world.entry(file), "tools: Edit, Read, WebFetch");
}

#[test]
fn declining_applies_no_pending_intent() {
    let (world, file) = updated_to("tools: Read, Bash, Edit, Write");
    let intent = world.store.join("assignments.yaml");
    world.put(&intent, world.read(&intent).replace("WebFetch", "WebFetch, WebSearch"));
    world.run("accept --decline --write").ok();
    assert_eq!(world.entry(file), "tools: Edit, Read, WebFetch");
    assert_eq!(offer(&world), change(&[], &[]));
}

#[test]
fn a_move_between_unlike_names_warns_and_is_not_declined_in_passing() {
    let (world, file) = updated_to("tools: Read");
    world.put(file.with_file_name("summarise.md"), agent_text("summarise", "tools: Read"));
    fs::remove_file(file).unwrap();
    world.run("accept").ok().says("upstream.unsure_move");
    world.run("accept --decline --write").ok();
    world.run("accept").ok().says("upstream.unsure_move");
}

#[test]
fn a_renamed_agent_keeps_its_revocation_though_a_policy_came_first() {
    let world = World::new();
    world.install("1", "tools: Read, Bash");
    world.run("restrict kit:* Read Bash --write").ok();
    world.run("revoke kit:* Bash --write").ok().says("policy.still_gives");
    let old = world.install("2", "tools: Read");
    let file = world.put(old.with_file_name("reviewer.md"), agent_text("reviewer", "tools: Read"));
    fs::remove_file(old).unwrap();
    world.heal().says("agent-doctor accept");
    world.run("accept --write").ok();
    assert_eq!(world.entry(file), "tools: Read");
    world.run("check").ok();
}

//! One entry of the approvals cannot be read, and the others can.

use std::fs;

use serde_json::{Map, Value, json};

use crate::world::{COMMON, Run, World, agent_text};

const CODE: &str = "change.bad_approvals";

fn damage(world: &World, key_ending: &str, entry: &Value) {
    let path = world.store.join(".git/agent-doctor/approvals.json");
    let mut file: Map<_, _> = serde_json::from_str(&world.read(&path)).unwrap();
    *file.iter_mut().find(|(key, _)| key.ends_with(key_ending)).unwrap().1 = entry.clone();
    world.put(path, json!(file).to_string());
}

fn call_bash(world: &World, agent: &str) -> Run {
    let call = json!({"agent_type": agent, "tool_name": "Bash", "cwd": world.root});
    world.run_with_input("guard", &call.to_string()).ok()
}

fn with_policy() -> World {
    let world = World::new();
    world.install("1", "tools: Read");
    world.run("init").ok();
    world.run("restrict kit:* Read Grep --write").ok();
    world
}

#[test]
fn it_is_reported_until_the_agent_is_approved_again() {
    // The first points past the lists, where the next write puts that of another agent.
    for entry in [json!({"tools": 1}), json!({}), json!(7), json!({"tools": [1]})] {
        let world = World::new();
        let [eng, other, _] = ["eng", "other", "third"].map(|name| world.agent(name, ""));
        world.assign(&[("eng", "~common"), ("other", "~common"), ("third", "~common")]);
        world.run("assign --write").ok();
        damage(&world, "eng.agent.md", &entry);
        world.run("doctor").exits(1).says("approved for `eng`");

        world.run("grant third write_db --write").ok();
        world.agent("eng", "tools: [todo]");
        world.agent("other", "tools: [todo]");
        world.heal().exits(1).says(CODE).says("review `agent-doctor assign eng`");
        assert_eq!([world.entry(eng), world.entry(other)], ["tools: [todo]", COMMON]);

        world.run("assign eng --write").ok();
        world.heal().ok();
    }
}

#[test]
fn a_saved_agent_is_approved_again_by_restore() {
    let world = World::new();
    world.agent("eng", "tools: [todo]");
    world.run("init").ok();
    world.run("save eng").ok();
    damage(&world, "eng.agent.md", &json!({}));
    world.heal().exits(1).says("review `agent-doctor restore eng`");
    world.run("restore eng --write").ok();
    world.heal().ok();
}

#[test]
fn the_guard_says_whose_call_it_cannot_judge() {
    let world = with_policy();
    for name in ["eng", "ops"] {
        world.put(format!(".claude/agents/{name}.md"), agent_text(name, "tools: Read"));
    }
    world.run("adopt --write").ok();
    damage(&world, "eng.md", &json!({}));
    damage(&world, "/*", &json!({}));
    world.run("grant ops Grep --write").ok();
    let expect_answers = || {
        for name in ["eng", "kit:newcomer"] {
            call_bash(&world, name).says(&format!("cannot read what was approved for `{name}`"));
        }
        for name in ["ops", "kit:review"] {
            call_bash(&world, name).says("\"deny\"");
        }
        assert_eq!(call_bash(&world, "Explore").to_string(), "[exit 0]");
    };
    expect_answers();
    fs::remove_file(world.store.join(".git/agent-doctor/callers.index")).unwrap();
    expect_answers();
}

#[test]
fn the_agent_is_not_taken_for_a_newcomer_to_its_policy() {
    let world = with_policy();
    let review = world.install("1", "tools: Read");
    world.run("save kit:review").ok();
    damage(&world, "kit/review", &json!({}));
    world.heal().exits(1).says(CODE);
    assert_eq!(world.entry(review), "tools: Read");
    // The guard still has the policy to go by.
    fs::remove_file(world.store.join(".git/agent-doctor/callers.index")).unwrap();
    call_bash(&world, "kit:review").says("\"deny\"");
}

#[test]
fn that_of_a_policy_is_reported_only_while_a_command_mends_it() {
    for is_unrestricted in [false, true] {
        let world = with_policy();
        damage(&world, "/*", &json!({}));
        if is_unrestricted {
            let intent = world.store.join("assignments.yaml");
            world.edit(intent, "groups: [read/readFile, search/textSearch]", "unrestricted: true");
        }
        world.heal().exits(1).says("approved for `kit:*`");
        world.run("assign kit:* --write").ok();
        world.heal().ok();
    }
    let world = with_policy();
    damage(&world, "/*", &json!({}));
    fs::remove_dir_all(world.home.join(".claude/plugins")).unwrap();
    world.heal().lacks(CODE);
}

//! What a heal leaves alone, and what does not stop it.

use std::fs;

use serde_json::json;

use crate::world::{COMMON, World, agent_text};

const ENG: &str = ".github/agents/eng.agent.md";
const ONCE: &str = "watch --write --once";

fn applied() -> World {
    let world = World::new();
    world.agent("eng", "");
    world.assign(&[("eng", "~common")]);
    world.run("assign --write").ok();
    world
}

fn commit_workspace(world: &World) {
    for args in [&["init"][..], &["add", "."], &["commit", "-m", "Edit the agents"]] {
        world.git_in(&world.root, args);
    }
}

#[test]
fn a_file_without_a_whole_header_is_left_alone() {
    let world = applied();
    for text in ["", "--", "---\nname: eng\n", "---\ntools: [\"todo]\n---\n", "Just a prompt.\n"] {
        world.put(ENG, text);
        world.run(ONCE).exits(1).says("eng");
        assert_eq!(world.read(ENG), text);
    }
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn a_file_that_is_open_for_writing_waits_until_it_is_closed() {
    use std::io::Write;

    let world = applied();
    let mut installer = fs::File::create(world.root.join(ENG)).unwrap();
    installer.write_all(agent_text("eng", "tools: [todo]").as_bytes()).unwrap();
    world.run(ONCE).exits(1).says("watch.in_use");
    installer.write_all(b"More.\n").unwrap();
    drop(installer);
    world.run(ONCE).ok();
    assert_eq!(world.read(ENG), agent_text("eng", COMMON) + "More.\n");
}

#[test]
fn a_list_that_the_project_committed_is_narrowed_but_never_widened() {
    let world = applied();
    commit_workspace(&world);
    world.agent("eng", "tools: [todo]");
    world.run(ONCE).ok();

    world.agent("eng", "tools: [db/query]");
    commit_workspace(&world);
    world.run(ONCE).exits(1).says("watch.committed");
    // Nor by way of an installer that comes after the commit.
    world.agent("eng", "tools: [todo]");
    world.run(ONCE).exits(1).says("watch.committed");
    assert_eq!(world.entry(ENG), "tools: [todo]");

    world.agent("eng", &COMMON.replace(']', ", execute]"));
    commit_workspace(&world);
    world.run(ONCE).ok();
    assert_eq!(world.entry(ENG), COMMON);
}

#[test]
fn what_is_staged_in_the_store_stays_staged() {
    let world = applied();
    world.assign(&[("eng", "~common, write_db")]);
    world.git(&["add", "assignments.yaml"]);
    world.agent("eng", "");
    world.run(ONCE).exits(1);
    assert_eq!(world.entry(ENG), COMMON);
    assert_eq!(world.git(&["status", "--porcelain"]), "M  assignments.yaml\n");
}

#[test]
fn a_revoke_on_a_drifted_file_approves_none_of_the_drift() {
    let world = applied();
    world.agent("eng", "tools: [db/query, db/drop_table]");
    world.run("revoke eng db/query --write").ok();
    assert_eq!(world.entry(ENG), "tools: [db/drop_table]");
    world.run(ONCE).ok();
    assert_eq!(world.entry(ENG), COMMON.replace(" db/query,", ""));
}

#[test]
fn each_checkout_has_an_approval_of_its_own() {
    let world = applied();
    let second = world.base.join("second").join(ENG);
    world.put(&second, agent_text("eng", "tools: [todo]"));
    let once_there = format!("{ONCE} --root ../second --json");
    assert_eq!(world.run(&once_there).exits(1).json()["healed"], json!([]));
    world.run("assign --write --root ../second").ok();
    for (file, line) in [(second, once_there), (world.root.join(ENG), format!("{ONCE} --json"))] {
        world.put(&file, agent_text("eng", ""));
        world.run(&line).ok();
        assert_eq!(world.entry(file), COMMON);
    }
}

#[test]
fn what_could_not_be_checked_is_told_everywhere() {
    let faults = [
        (".claude/plugins/installed_plugins.json", "{\"version\": 2, \"plug"),
        (".claude/plugins/installed_plugins.json", ""),
        (".copilot/agent-doctor/agent-states/eng.json", "<<<<<<<"),
        (".copilot/agent-doctor/.git/HEAD", ""),
        (".copilot/agent-doctor/assignments.yaml", "agents: ["),
        (".copilot/agent-doctor/.git/agent-doctor/approvals.json", "{"),
        (".copilot/agent-doctor/.git/agent-doctor/journal.json", "{}"),
    ];
    for (path, text) in faults {
        let world = applied();
        world.put(world.home.join(path), text);
        let name = path.rsplit('/').next().unwrap().replace("journal.json", "interrupted");
        let name = name.replace("HEAD", "git.broken");
        world.run(ONCE).exits(1).says(&name);
        for command in ["audit --json", "doctor --json", "--json"] {
            world.run(command).says(&name);
        }
    }
    let world = applied();
    fs::remove_file(world.store.join("assignments.yaml")).unwrap();
    world.run(ONCE).exits(1).says("does not exist");
}

#[test]
fn a_merge_that_is_not_committed_yet_counts_as_committed() {
    let world = applied();
    commit_workspace(&world);
    world.git_in(&world.root, &["switch", "--create", "theirs"]);
    world.agent("eng", "tools: [db/query]");
    commit_workspace(&world);
    world.git_in(&world.root, &["switch", "-"]);
    world.git_in(&world.root, &["merge", "--squash", "theirs"]);
    world.run(ONCE).exits(1).says("watch.committed");
}

#[test]
fn a_revoke_holds_in_every_checkout() {
    let world = applied();
    let second = world.put(world.base.join("second").join(ENG), agent_text("eng", ""));
    world.run("assign --write --root ../second").ok();
    world.run("revoke eng db/query --write").ok();
    world.put(&second, agent_text("eng", ""));
    world.run(&format!("{ONCE} --root ../second")).ok();
    assert_eq!(world.entry(second), world.entry(ENG));
}

#[test]
fn a_revoke_does_not_adopt_what_overwrote_a_saved_agent() {
    let world = World::new();
    world.agent("eng", "tools: [db/insert, db/query]");
    world.run("init").ok();
    world.run("save eng").ok();
    world.agent("eng", "tools: [db/drop_table, db/insert, db/query]");
    world.run("revoke eng db/insert --write").ok();
    world.run(ONCE).ok();
    assert_eq!(world.entry(ENG), "tools: [db/query]");
}

#[test]
fn unreadable_approvals_are_set_aside_with_a_warning() {
    for damaged in ["{", r#"{"lists": [["db/query", 1]]}"#] {
        let world = applied();
        let approvals = world.put(world.store.join(".git/agent-doctor/approvals.json"), damaged);
        world.run("assign --write").ok().says("change.bad_approvals");
        assert_eq!(world.read(approvals.with_extension("unreadable")), damaged);
        world.run(ONCE).ok();
    }
}

#[test]
fn a_broken_baseline_is_reported_beside_drift_and_does_not_hide_its_cause() {
    let world = applied();
    world.agent("eng", "tools: [todo]");
    world.put(world.store.join("agent-states/eng.json"), "{broken");
    world.run("check").exits(1).says("baseline.invalid").says("the file was overwritten");
}

#[test]
fn an_approval_that_holds_its_own_list_heals_and_outlasts_a_write() {
    let world = World::new();
    let eng = world.agent("eng", "tools: []");
    world.agent("other", "tools: []");
    world.assign(&[("eng", "read_db"), ("other", "read_db")]);
    world.run("assign eng --write").ok();
    let path = world.store.join(".git/agent-doctor/approvals.json");
    let mut file: serde_json::Value = serde_json::from_str(&world.read(&path)).unwrap();
    let lists = file.as_object_mut().unwrap().remove("lists").unwrap();
    file.as_object_mut().unwrap().values_mut().for_each(|it| it["tools"] = lists[0].clone());
    world.put(&path, file.to_string());

    world.run("assign other --write").ok();
    world.agent("eng", "tools: [todo]");
    world.heal().ok();
    assert_eq!(world.entry(eng), "tools: [db/list_tables, db/query]");
}

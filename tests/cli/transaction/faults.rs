//! A failure and a kill at each step, and others writing at the same time.
#![cfg(debug_assertions)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::{OLD, fleet, settled};
use crate::world::{COMMON, Run, World};

const KILLED: i32 = 137;

/// The steps up to the commit point, with the exit status of a failure at each.
const BEFORE_COMMIT: &[(&str, i32)] = &[
    ("lock", 4),
    ("create", 4),
    ("hand-edits-objects", 4),
    ("hand-edits", 4),
    ("hand-edits-index", 4),
    ("journal", 3),
    ("folder", 3),
    ("stage:1", 3),
    ("stage:5", 3),
    ("objects", 4),
    ("prepare", 3),
    ("replace:1", 3),
    ("replace:3", 3),
    ("replace:6", 3),
    ("verify:2", 3),
    ("commit", 4),
];
const AFTER_COMMIT: &[&str] = &["index", "applied", "close"];

impl World {
    fn with_fault(&self, line: &str, fault: &str) -> Command {
        let mut command = self.command(&line.split_whitespace().collect::<Vec<_>>());
        command.env("AGENT_DOCTOR_FAULT", fault);
        command
    }

    fn run_with_fault(&self, line: &str, fault: &str) -> Run {
        self.finish(self.with_fault(line, fault).output().unwrap())
    }

    /// Runs `line`, and `meanwhile` while it waits at `step`.
    pub fn interleave<T>(&self, line: &str, step: &str, meanwhile: impl FnOnce() -> T) -> (Run, T) {
        let paused = self.store.join(".git/agent-doctor/paused");
        let child = self.with_fault(line, &format!("{step}:pause")).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while !paused.exists() {
            assert!(Instant::now() < deadline, "`{line}` never reached {step}");
            thread::sleep(Duration::from_millis(5));
        }
        let outcome = meanwhile();
        fs::remove_file(paused).unwrap();
        (self.wait_for(child), outcome)
    }

    fn wait_for(&self, child: Child) -> Run {
        self.finish(child.wait_with_output().unwrap())
    }
}

/// A write that recovers and then changes nothing itself.
fn recover(world: &World) {
    world.run("restore nobody --write").exits(2);
}

fn is_interrupted(world: &World) -> bool {
    world.run("check --json").codes().iter().any(|code| code == "change.interrupted")
}

#[test]
fn a_failure_before_the_commit_changes_nothing() {
    for (step, status) in BEFORE_COMMIT {
        let (world, _) = fleet();
        let before = world.files();
        world
            .run_with_fault("assign --write", &format!("{step}:fail"))
            .exits(*status)
            .says("injected");
        assert_eq!(world.files(), before, "{step}");
        assert!(!world.store.join("agent-states").exists() && !is_interrupted(&world), "{step}");
        world.run("assign --write").ok();
        world.assert_clean();
    }
}

#[test]
fn a_kill_before_the_commit_is_taken_back_by_the_next_write() {
    for (step, _) in BEFORE_COMMIT {
        let (world, _) = fleet();
        let before = world.files();
        world.run_with_fault("assign --write", &format!("{step}:kill")).exits(KILLED);
        assert!(world.files() == before || is_interrupted(&world), "{step}");
        recover(&world);
        assert_eq!(world.files(), before, "{step}");
        world.run("assign --write").ok();
        assert_eq!(world.subjects().len(), 2, "{step}");
        world.assert_clean();
    }
}

#[test]
fn after_the_commit_a_change_is_completed_and_can_be_undone() {
    for step in AFTER_COMMIT {
        for (action, status) in [("fail", 0), ("kill", KILLED)] {
            let (world, agents) = fleet();
            let before = world.files();
            world.run_with_fault("assign --write", &format!("{step}:{action}")).exits(status);
            assert!(is_interrupted(&world), "{step}");
            world.run("assign --write").ok().says("was completed");
            assert_eq!(agents.map(|agent| world.entry(agent)), [COMMON; 3], "{step}");
            world.assert_clean();
            world.run("undo --write").ok();
            assert_eq!(world.files(), before, "{step}");
        }
    }
}

#[test]
fn rollback_and_recovery_can_themselves_fail_or_be_killed() {
    let (world, _) = settled();
    world.assign(&[("a", "read_db"), ("b", "read_db"), ("c", "write_db")]);
    let before = world.files();
    world
        .run_with_fault("assign --write", "commit:fail,rollback:2:fail")
        .exits(5)
        .says("cannot take");
    assert_ne!(world.files(), before);
    for (fault, status) in [
        ("recover:kill", KILLED),
        ("rollback:2:fail", 5),
        ("rollback:4:kill", KILLED),
        ("close:kill", KILLED),
    ] {
        world.run_with_fault("assign --write", fault).exits(status);
        assert!(is_interrupted(&world), "{fault}");
    }
    recover(&world);
    assert_eq!(world.files(), before);
    world.assert_clean();
}

#[test]
fn recovery_keeps_what_was_written_since_the_kill() {
    let (world, [a, b, c]) = fleet();
    world.run_with_fault("assign --write", "commit:kill").exits(KILLED);
    world.edit(&a, "Do the work.", "Do it well.");
    world.agent("b", "tools: [mine/own]");
    fs::remove_file(&c).unwrap();
    recover(&world);
    assert_eq!([world.entry(&a), world.entry(b)], [OLD, "tools: [mine/own]"]);
    assert!(world.read(a).contains("Do it well.") && !c.exists());
}

#[test]
fn the_git_locks_of_a_killed_write_do_not_stop_the_next() {
    let (world, _) = fleet();
    world.run_with_fault("assign --write", "index:kill").exits(KILLED);
    world.put(world.store.join(".git/index.lock"), "");
    world.run("assign").ok();
    world.run("assign --write").ok();
    world.assert_clean();
}

#[test]
fn partial_objects_go_only_if_a_killed_write_left_them() {
    for step in ["hand-edits-objects", "objects"] {
        let (world, _) = settled();
        let partial = [
            "tmp_object_git2_1313db4dde325442",
            "streamed_git2_1313db4dde325442",
            "pack/pack_git2_511e1b2f9981idx.lock",
        ]
        .map(|name| world.store.join(".git/objects").join(name));
        let of_git = world.put(world.store.join(".git/objects/pack/tmp_pack_Ab12Cd"), "");
        partial.iter().for_each(|path| drop(world.put(path, "")));
        recover(&world);
        assert!(partial.iter().all(|path| path.exists()), "{step}");

        world.run_with_fault("grant a todo --write", &format!("{step}:kill")).exits(KILLED);
        recover(&world);
        assert!(of_git.exists() && !partial.iter().any(|path| path.exists()), "{step}");
    }
}

#[test]
fn a_repository_whose_creation_was_killed_is_completed() {
    let (world, _) = fleet();
    world.run_with_fault("assign --write", "create:kill").exits(KILLED);
    world.put(world.store.join(".git/config.lock"), "");
    let [trial, own] = ["_git2_1313db4dde325442", "notes_git2_api.md"]
        .map(|name| world.put(world.store.join(name), ""));
    recover(&world);
    assert!(own.exists() && !trial.exists());
    world.run("assign --write").ok();
}

#[test]
fn a_lock_from_the_last_moment_of_creating_the_repository_does_not_stop_the_next_write() {
    let (world, _) = fleet();
    world.git(&["init"]);
    let git = world.store.join(".git");
    let head = world.read(git.join("HEAD"));
    fs::remove_file(git.join("HEAD")).unwrap();
    world.run_with_fault("assign --write", "create:kill").exits(KILLED);
    // libgit2 links the lock into place, and then removes it.
    for name in ["HEAD.lock", "HEAD"] {
        world.put(git.join(name), &head);
    }
    world.run("assign --write").ok();
    world.assert_clean();
}

#[test]
fn a_kill_while_a_projects_store_is_made_is_reported_and_taken_back() {
    for has_personal_store in [false, true] {
        let world = World::new();
        let eng = world.agent("eng", "tools: [todo]");
        world.git_in(&world.root, &["init"]);
        if has_personal_store {
            world.run("init").ok();
        }
        world.run_with_fault("adopt --project --write", "prepare:kill").exits(KILLED);
        assert!(is_interrupted(&world));
        world.heal().ok().says("was taken back");
        assert!(!world.root.join(".agent-doctor").exists() && !is_interrupted(&world));
        world.run("adopt --project --write").ok();
        assert_eq!(world.entry(eng), "tools: [todo]");
    }
}

#[test]
fn a_file_that_changes_during_the_write_is_not_overwritten() {
    for step in ["stage:2", "replace:2", "verify:2"] {
        let (world, agents) = fleet();
        let install = || world.agent("b", "tools: [theirs/tool]");
        let (run, _) = world.interleave("assign --write --json", step, install);
        assert!(run.exits(3).codes().contains(&"change.raced".to_owned()), "{step}");
        assert_eq!(
            agents.map(|agent| world.entry(agent)),
            [OLD, "tools: [theirs/tool]", OLD],
            "{step}"
        );
        world.assert_clean();
    }
}

#[test]
fn a_commit_made_during_the_write_is_not_lost() {
    let (world, [a, ..]) = fleet();
    let commit = || world.git(&["commit", "--allow-empty", "-m", "mine"]);
    world.interleave("assign --write", "commit", commit).0.exits(4);
    assert_eq!((&*world.subjects()[0], &*world.entry(a)), ("mine", OLD));
}

#[test]
fn a_second_writer_waits_and_plans_afresh() {
    let (world, _) = fleet();
    let (first, second) = world.interleave("assign --write", "replace:2", || {
        assert!(!is_interrupted(&world));
        let mut second = world.command(&["assign", "--write"]).spawn().unwrap();
        let mut note = String::new();
        BufReader::new(second.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
        assert!(note.contains("waiting"), "{note}");
        second
    });
    first.ok();
    world.wait_for(second).ok();
    assert_eq!(world.subjects().len(), 2);
    world.assert_clean();
}

#[test]
fn a_batch_large_enough_for_threads_and_a_pack_is_all_or_nothing() {
    let world = World::new();
    let names: Vec<String> = (0..50).map(|number| format!("agent{number}")).collect();
    names.iter().for_each(|name| drop(world.agent(name, OLD)));
    world.assign(&names.iter().map(|name| (name.as_str(), "~common")).collect::<Vec<_>>());
    let before = world.files();
    world.run_with_fault("assign --write", "replace:70:kill").exits(KILLED);
    let writers = [(); 4].map(|()| world.command(&["assign", "--write"]).spawn().unwrap());
    for writer in writers {
        world.wait_for(writer).ok();
    }
    world.run("check").ok();
    world.run("undo --write").ok();
    assert_eq!(world.files(), before);
    world.assert_clean();
}

#[test]
fn a_committed_revoke_stays_through_a_rebase() {
    let (world, [a, ..]) = settled();
    world.teammate_commits();
    world.run_with_fault("revoke a db/query --write", "applied:kill").exits(KILLED);
    world.git(&["pull", "--rebase", "../theirs"]);
    world.run("assign --write").ok().says("was completed");
    assert!(!world.entry(a).contains("db/query"));
}

#[test]
fn a_grant_is_taken_back_from_among_later_edits_of_the_store() {
    let (world, [a, ..]) = settled();
    world.teammate_commits();
    world.run_with_fault("grant a write_db --write", "commit:kill").exits(KILLED);
    world.git(&["pull", "--rebase", "--autostash", "../theirs"]);
    world.run("assign --write").ok().says("was taken back");
    assert_eq!(world.entry(a), COMMON);
    assert!(world.read(world.store.join("assignments.yaml")).contains("# Theirs"));
}

#[test]
fn a_grant_that_stays_is_not_called_taken_back() {
    let (world, _) = settled();
    world.run_with_fault("grant a write_db --write", "commit:kill").exits(KILLED);
    world.edit(world.store.join("assignments.yaml"), "write_db", "write_db, todo");
    let run = world.run("restore nobody --write").exits(2);
    run.says("only partly taken back").says("assignments.yaml").lacks("was taken back");
}

#[test]
fn a_change_that_the_user_committed_halfway_is_completed() {
    let (world, [a, ..]) = settled();
    world.run_with_fault("revoke a db/query --write", "replace:3:kill").exits(KILLED);
    world.git(&["commit", "-am", "Save my work"]);
    world.run("restore a --write").ok().says("was completed");
    assert!(!world.entry(a).contains("db/query"));
    world.run("check").ok();
}

#[test]
#[cfg(target_os = "linux")]
fn a_heal_gives_way_to_a_program_that_opens_the_file_at_the_last_moment() {
    use std::io::Write;

    let (world, [a, ..]) = settled();
    let installed = world.read(world.agent("a", OLD));
    let open = || fs::File::options().append(true).open(&a).unwrap();
    let (run, mut late) = world.interleave("watch --write --once", "replace", open);
    run.exits(1);
    late.write_all(b"Late.\n").unwrap();
    assert_eq!(world.read(&a), installed + "Late.\n");
}

#[test]
fn the_hook_recovers_first_and_says_so() {
    let (world, [a, ..]) = settled();
    world.run_with_fault("grant a todo --write", "replace:2:kill").exits(KILLED);
    world.run("watch --write --once").ok().says("was taken back").lacks("overwritten");
    assert_eq!(world.entry(a), COMMON);
}

#[test]
#[cfg(target_os = "linux")]
fn bytes_that_reach_the_old_file_after_a_killed_heal_are_kept() {
    use std::io::Write;

    let (world, [a, ..]) = settled();
    let installed = world.read(world.agent("a", OLD));
    let open = || fs::File::options().append(true).open(&a).unwrap();
    let (run, mut late) = world.interleave("watch --write --once", "release:kill,replace", open);
    run.exits(KILLED);
    late.write_all(b"Late.\n").unwrap();
    late.set_modified(std::time::SystemTime::now() + Duration::from_secs(1)).unwrap();
    recover(&world);
    assert_eq!(world.read(&a), installed + "Late.\n");
}

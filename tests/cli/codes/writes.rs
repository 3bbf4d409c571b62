//! The store's lock and journal, and the writes of `undo`, `watch`, `deploy` and `hook`.

use std::fs;

use super::Step::{Cause, File, Put, Remove, Run};
use super::{Case, ENG, Step, check, reports, world};

const GRANT: Step = Run("grant eng write_db --write");

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("undo.file_changed", 0, &[GRANT, Cause(&File("tools: [todo]"))], "undo HEAD"),
    ("undo.file_gone", 0, &[GRANT, Cause(&Remove(ENG))], "undo"),
    ("watch.undone", 0, &[Run("assign --write"), File("tools: [todo]"), Run("watch --write --once"), Cause(&Run("undo --write"))], "watch --write --once"),
    ("change.bad_record", 2, &[Run("assign --write"), Cause(&Put("../home/.copilot/agent-doctor/.git/agent-doctor/journal.json", "{"))], "grant eng write_db --write"),
    ("change.shared_file", 2, &[Put("prompts/agent-doctor.toolsets.jsonc", "{}")], "deploy --dir prompts --toolsets prompts/agent-doctor.toolsets.jsonc"),
    ("deploy.foreign_file", 0, &[Cause(&Put("prompts/agent-doctor.toolsets.jsonc", "{}"))], "deploy --dir prompts"),
    ("guard.foreign_file", 0, &[Cause(&Put("../home/.copilot/hooks/agent-doctor.json", "{}"))], "hook copilot"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    check(CASES);
}

/// This sleeps for the 30 s that a writer waits.
#[test]
fn a_write_gives_up_on_a_lock_that_is_never_released() {
    let world = world();
    world.run("assign --write").ok();
    let path = world.store.join(".git/agent-doctor/lock");
    let lock = fs::File::options().write(true).open(path).unwrap();
    lock.lock().unwrap();
    let run = world.run("grant eng write_db --write --json").exits(2);
    assert!(reports(&run, "change.busy"), "{run}");
    assert_eq!(world.entry(ENG), "tools: [db/query]");
    drop(lock);
    world.run("grant eng write_db --write").ok();
}

/// The limit leaves one free descriptor, and inotify's watcher needs several.
#[test]
#[cfg(target_os = "linux")]
fn a_watcher_without_file_events_says_so_and_ends() {
    let world = world();
    world.run("assign --write").ok();
    let mut shell = world.isolated("sh");
    let script = r#"exec 3>&-; ulimit -n 4 && exec "$0" watch"#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_agent-doctor")]);
    world.finish(shell.output().unwrap()).exits(2).says("error[watch.unavailable]");
}

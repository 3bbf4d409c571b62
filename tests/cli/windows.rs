//! What only Windows has: batch files, files that are held open, and its spellings of a path.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::{COMMON, World, agent_text, slashed};

const SHARE_NOTHING: u32 = 0;
const SHARE_READ: u32 = 1;
const OLD: &str = "tools: [todo]";

fn hold(path: &Path, sharing: u32) -> File {
    File::options().read(true).share_mode(sharing).open(path).unwrap()
}

fn fleet() -> (World, [PathBuf; 3]) {
    let world = World::new();
    let agents = ["a", "b", "c"].map(|name| world.agent(name, OLD));
    world.assign(&[("a", "~common"), ("b", "~common"), ("c", "~common")]);
    (world, agents)
}

/// A server behind `launch.cmd`, with a shell script of the same name beside it, as npm has `npx`.
/// Also gives the copy of the server that it starts.
fn behind_batch_file(world: &World, mode: &str, more: &[&str]) -> (Value, PathBuf) {
    let server = world.server("db", &[tool("list_rows", "List the rows", json!({}))], mode);
    let bin = world.base.join("my tools");
    world.put(bin.join("launch"), "#!/bin/sh\nexit 1\n");
    world.put(bin.join("launch.cmd"), "@\"%~dp0server.exe\" %*\r\n");
    fs::copy(server["command"].as_str().unwrap(), bin.join("server.exe")).unwrap();
    let mut args = server["args"].as_array().unwrap().clone();
    args.extend(more.iter().map(|arg| json!(arg)));
    let path = format!("{};{}", bin.display(), env::var("PATH").unwrap());
    (json!({"command": "launch", "args": args, "env": {"Path": path}}), bin.join("server.exe"))
}

#[test]
fn a_server_behind_a_batch_file_gets_its_arguments_as_they_are() {
    let world = World::new();
    world.store_with("agents: []\n");
    let odd = ["a b", "", "x&echo>injected", "a|b", "(c)", "a^b", r"C:\dir\", "k=v;w,z"];
    world.configure(json!({"db": behind_batch_file(&world, "ok", &odd).0}));
    world.run("onboard db").ok().says("list_rows");
    assert_eq!(world.start_of("db")["args"], json!(odd));
    assert!(!world.root.join("injected").exists());
}

#[test]
fn an_argument_that_no_batch_file_can_take_is_refused() {
    let world = World::new();
    world.store_with("agents: []\n");
    world.configure(json!({"db": behind_batch_file(&world, "ok", &["a\necho>injected"]).0}));
    world.run("onboard db").exits(2).says("cannot start");
    assert!(world.start_of("db").is_null() && !world.root.join("injected").exists());
}

#[test]
fn a_server_that_hangs_behind_a_batch_file_is_ended() {
    let world = World::new();
    let (entry, program) = behind_batch_file(&world, "hang", &[]);
    world.configure(json!({"db": entry}));
    world.run("doctor --live --timeout 5s");
    assert!(!world.start_of("db").is_null());
    // The file of a running program cannot be written. The server would go on for 90 seconds.
    let has_ended = |_| {
        thread::sleep(Duration::from_millis(100));
        File::options().write(true).open(&program).is_ok()
    };
    assert!((0..200).any(has_ended));
    let own = env::current_exe().unwrap();
    assert!(File::options().write(true).open(own).is_err(), "this system shows no running program");
}

#[test]
fn a_file_that_stays_open_fails_the_whole_write() {
    let (world, [_, b, _]) = fleet();
    world.run("save --all").ok();
    let (before, held) = (world.files(), hold(&b, SHARE_READ));
    let run = world.run("assign --write").exits(3);
    run.says(".github/agents/b.agent.md").says("another program has it open");
    assert_eq!(world.files(), before);
    drop(held);
    world.run("assign --write").ok();
    assert_eq!(world.entry(b), COMMON);
}

#[test]
fn a_file_that_cannot_even_be_read_is_named_and_nothing_is_written() {
    let (world, [a, b, _]) = fleet();
    let _held = hold(&b, SHARE_NOTHING);
    world.run("assign --write").exits(2).says("another program has it open");
    assert_eq!(world.entry(a), OLD);
}

#[test]
#[cfg(debug_assertions)]
fn a_write_waits_for_a_file_that_is_held_for_a_moment() {
    for sharing in [SHARE_READ, SHARE_NOTHING] {
        let (world, agents) = fleet();
        let (run, holder) = world.interleave("assign --write", "replace", || {
            let held = hold(&agents[0], sharing);
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(300));
                drop(held);
            })
        });
        holder.join().unwrap();
        run.ok();
        assert_eq!(agents.map(|agent| world.entry(agent)), [COMMON; 3]);
    }
}

#[test]
fn every_spelling_of_a_path_is_stored_from_the_home_folder() {
    let spellings: [fn(&Path) -> String; 4] = [
        |path| path.display().to_string(),
        slashed,
        |path| format!(r"\\?\{}", path.display()),
        |path| path.display().to_string().replace("home", "HOME"),
    ];
    for spell in spellings {
        let world = World::new();
        let file = world.put(world.home.join("team/eng.agent.md"), agent_text("eng", OLD));
        world.run_args(&["adopt", &spell(&file), "--write"]).ok();
        let assignments = world.read(world.store.join("assignments.yaml"));
        assert!(assignments.contains("~/team/eng.agent.md"), "{assignments}");
    }
}

#[test]
fn the_case_of_the_current_folder_makes_no_second_agent() {
    let world = World::new();
    let project = world.home.join("app");
    world.put(project.join(".github/agents/eng.agent.md"), agent_text("eng", OLD));
    world.run_in(&project, "adopt --write").ok();
    let shouted = PathBuf::from(project.to_str().unwrap().to_uppercase());
    let found = world.run_in(&shouted, "discover --json").json();
    assert_eq!(found["agents"].as_array().unwrap().len(), 1, "{found}");
    world.run_in(&shouted, "grant eng web/fetch --write").ok();
    world.run_in(&project, "check --strict").ok();
}

#[test]
fn a_baseline_whose_name_is_in_another_case_is_committed() {
    let (world, _) = fleet();
    world.run("assign --write").ok();
    world.git(&["mv", "agent-states/a.json", "agent-states/A.json"]);
    world.git(&["commit", "-m", "Rename"]);
    world.run("grant a web/fetch --write").ok();
    assert!(world.git(&["show", "HEAD:agent-states/A.json"]).contains("web/fetch"));
    assert_eq!(world.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_variable_is_found_in_any_case() {
    let world = World::new();
    let store = world.base.join("elsewhere");
    world.finish(world.command(&["init"]).env("Agent_Doctor_Store", &store).output().unwrap()).ok();
    assert!(store.join("assignments.yaml").exists());
}

#[test]
fn a_hook_that_is_named_with_backslashes_is_checked() {
    let world = World::new();
    let hook = json!({"type": "command", "command": r".\hooks\start.cmd now"});
    let settings = json!({"hooks": {"SessionStart": [{"hooks": [hook]}]}});
    world.put(".claude/settings.json", settings.to_string());
    world.run("doctor --json").says("<workspace>/hooks/start.cmd, which does not exist");
    world.put("hooks/start.cmd", "");
    world.run("doctor --json").lacks("does not exist");
}

#[test]
fn a_suggested_command_runs_in_cmd() {
    use std::os::windows::process::CommandExt;
    let world = World::new();
    let file = world.agent("my agent", OLD);
    world.assign(&[("my agent", "~common")]);
    let why = world.run_args(&["why", "my agent", "web/fetch", "--json"]).json();
    let program = Path::new(env!("CARGO_BIN_EXE_agent-doctor"));
    let mut cmd = world.isolated("cmd.exe");
    cmd.env("PATH", program.parent().unwrap()).raw_arg("/c").raw_arg(why["fix"].as_str().unwrap());
    world.finish(cmd.output().unwrap()).ok();
    assert!(world.entry(file).contains("web/fetch"));
}

//! `watch`: single passes, and the loop under real file events.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::world::{COMMON, World, agent_text};

const ENG: &str = ".github/agents/eng.agent.md";
const ONCE: &str = "watch --write --once";

fn applied() -> World {
    let world = World::new();
    world.agent("eng", "");
    world.agent("ops", "");
    world.assign(&[("eng", "~common"), ("ops", "~common")]);
    world.run("assign --write").ok();
    world
}

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(world: &World, flags: &[&str]) -> Self {
        let mut child = world.command(&["watch", "--json"]).args(flags).spawn().unwrap();
        let (out, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        let mut out = BufReader::new(out).lines().map_while(Result::ok);
        std::thread::spawn(move || out.try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    #[track_caller]
    fn next(&self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(Duration::from_secs(60)).unwrap()).unwrap()
    }

    #[track_caller]
    fn heals(&self, id: &str) {
        let pass = self.next();
        assert_eq!(pass["healed"], json!([id]), "{pass:#}");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_pass_is_silent_when_all_is_well() {
    for world in [World::new(), applied()] {
        let before = world.files();
        assert_eq!(world.run(ONCE).to_string(), "[exit 0]");
        assert_eq!(world.files(), before);
    }
}

#[test]
fn an_installer_can_swap_a_folder_above_a_watched_one() {
    let world = applied();
    world.agent("eng", "");
    let watcher = Watcher::start(&world, &["--write"]);
    watcher.heals("eng");
    world.put("new/agents/eng.agent.md", agent_text("eng", "tools: [todo]"));
    world.put("new/agents/ops.agent.md", agent_text("ops", COMMON));
    fs::rename(world.root.join(".github"), world.root.join("old")).unwrap();
    fs::rename(world.root.join("new"), world.root.join(".github")).unwrap();
    while watcher.next()["healed"] != json!(["eng"]) {}
    assert_eq!(world.entry(ENG), COMMON);
}

#[test]
fn a_pending_edit_is_neither_applied_nor_in_the_way() {
    let world = applied();
    world.assign(&[("eng", "~common, write_db"), ("ops", "no_such_group")]);
    let head = world.git(&["rev-parse", "HEAD"]);
    world.run(ONCE).exits(1).says("the intent changed");
    assert_eq!(world.git(&["rev-parse", "HEAD"]), head);

    world.agent("eng", "");
    assert_eq!(world.run("watch --write --once --json").exits(1).json()["healed"], json!(["eng"]));
    assert_eq!(world.entry(ENG), COMMON);
    assert_eq!(world.git(&["status", "--porcelain"]), " M assignments.yaml\n");
}

#[test]
fn tools_that_came_with_a_pull_are_only_reported() {
    let world = applied();
    world.assign(&[("eng", "~common, write_db"), ("ops", "~common")]);
    let baseline = world.store.join("agent-states/eng.json");
    let pulled = world.read(&baseline).replace("\"db/query\"", "\"db/insert\", \"db/query\"");
    world.put(&baseline, pulled);
    world.git(&["commit", "-am", "Let eng write"]);
    world.agent("eng", "tools: [todo]");
    world.run(ONCE).exits(1).says("the intent changed");
    assert_eq!(world.entry(ENG), COMMON);
}

#[test]
fn undone_and_saved_states_stay() {
    for entry in ["", "tools: []", "tools: [todo]"] {
        let world = applied();
        world.agent("eng", entry);
        world.run(ONCE).ok();
        assert_eq!(world.entry(ENG), COMMON);
        for choice in ["undo --write", "save eng"] {
            world.run(choice).ok();
            world.run(ONCE).ok();
            assert_eq!(world.entry(ENG), entry);
        }
    }
}

#[test]
fn a_broken_agent_does_not_stop_the_others() {
    let world = applied();
    world.agent("eng", "");
    world.agent("ops", "tools: [unclosed");
    world.run(ONCE).exits(1).says("ops.agent.md");
    assert_eq!(world.entry(ENG), COMMON);
}

#[test]
fn remade_folders_are_healed_until_it_is_a_fight() {
    let world = applied();
    let watcher = Watcher::start(&world, &["--write"]);
    for _ in 0..5 {
        // Windows does not remove a folder while the watcher is listing it.
        let remove = || fs::remove_dir_all(world.root.join(".github"));
        let pause = |_: &std::io::Error| std::thread::sleep(std::time::Duration::from_millis(50));
        assert!((0..100).any(|_| remove().inspect_err(pause).is_ok()));
        world.agent("eng", "");
        watcher.heals("eng");
        assert_eq!(world.entry(ENG), COMMON);
    }
    world.agent("eng", "");
    assert_eq!(watcher.next()["issues"][0]["code"], "watch.contested");
    world.agent("ops", "");
    let pass = watcher.next();
    assert_eq!((&pass["healed"], &pass["issues"]), (&json!(["ops"]), &json!([])));
}

#[test]
fn a_later_store_and_a_new_version_folder_are_followed() {
    let world = World::new();
    let watcher = Watcher::start(&world, &["--write"]);
    let plugins = world.home.join(".claude/plugins");
    let install = |version: &str| {
        let root = plugins.join("cache/market/flow").join(version);
        let file = world.put(root.join("agents/eng.md"), agent_text("eng", ""));
        let registry = json!({"version": 2, "plugins": {"flow@market": [{"installPath": root}]}});
        world.put(plugins.join("installed_plugins.json"), registry.to_string());
        file
    };
    install("1");
    world.store_with("agents:\n  - {plugin: flow, name: eng, groups: [Read]}\n");
    // On a busy machine, a pass can also fall between two files of a store or an install.
    while watcher.next()["issues"][0]["code"] != "drift.never_applied" {}
    world.run("assign --write").ok();
    let file = install("2");
    while watcher.next()["healed"] != json!(["flow:eng"]) {}
    assert_eq!(world.entry(file), "tools: Read");
}

#[cfg(unix)]
#[test]
fn drift_behind_a_link_is_told_once_and_a_signal_ends_it_cleanly() {
    use rustix::process::{Pid, Signal, kill_process};

    let world = applied();
    let target = world.put("dotfiles/eng.md", world.read(ENG));
    fs::remove_file(world.root.join(ENG)).unwrap();
    std::os::unix::fs::symlink("../../dotfiles/eng.md", world.root.join(ENG)).unwrap();
    world.agent("ops", "");
    let mut watcher = Watcher::start(&world, &[]);
    assert_eq!(watcher.next()["agents"][0]["id"], "ops");
    world.put(target, agent_text("eng", ""));
    let agents = watcher.next()["agents"].take();
    assert_eq!((agents.as_array().unwrap().len(), &agents[0]["id"]), (1, &json!("eng")));
    assert_eq!(world.entry(ENG), "");
    kill_process(Pid::from_child(&watcher.child), Signal::TERM).unwrap();
    assert_eq!(watcher.child.wait().unwrap().code(), Some(0));
}

#[test]
fn an_approval_does_not_follow_the_id_to_another_file_or_past_a_ceiling() {
    let world = applied();
    let other = world.put("other/eng.agent.md", "---\ntools: []\n---\n");
    world.store_with("agents:\n- {filepath: '{root}/other/eng.agent.md', groups: [~common]}\n");
    std::fs::remove_file(world.store.join("agent-states/eng.json")).unwrap();
    world.run(ONCE).exits(1);
    assert_eq!(world.entry(other), "tools: []");

    world.assign(&[("eng", "write_db_delete")]);
    world.run("assign --write").ok();
    world.store_with(&format!(
        "agents:\n- {{filepath: '{{root}}/{ENG}', groups: [read_db], max_tier: read}}\n"
    ));
    world.agent("eng", "tools: []");
    world.run(ONCE).exits(1);
    assert_eq!(world.entry(ENG), "tools: []");
}

#[test]
#[cfg(target_os = "linux")]
fn a_held_file_is_healed_once_it_is_closed_and_so_is_a_new_clone() {
    let world = applied();
    let watcher = Watcher::start(&world, &["--write"]);
    let installer = fs::File::options().append(true).open(world.root.join(ENG)).unwrap();
    world.agent("eng", "");
    assert_eq!(watcher.next()["issues"][0]["code"], "watch.in_use");
    drop(installer);
    watcher.heals("eng");

    fs::remove_dir_all(&world.root).unwrap();
    // Long enough for a pass to find the workspace gone; the heal must come either way.
    std::thread::sleep(Duration::from_secs(1));
    world.agent("eng", "");
    watcher.heals("eng");
}

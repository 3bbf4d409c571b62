//! The stores of past releases open whole. Their fixtures are never edited.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::world::World;

impl World {
    /// Copies the content of a folder of `fixtures/` into `target`.
    pub fn seed(&self, fixture: &str, target: &Path) {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(fixture);
        for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let path = target.join(entry.path().strip_prefix(&source).unwrap());
                self.put(path, fs::read(entry.path()).unwrap());
            }
        }
    }
}

const AGENTS: [&str; 4] = [
    "../home/.copilot/installed-plugins/team/engflow/agents/eng.agent.md",
    "../home/.claude/agents/analyst.md",
    ".github/agents/review.agent.md",
    ".github/agents/triage.agent.md",
];

fn first_release() -> World {
    let world = World::new();
    world.seed("released/0.1.0/home", &world.home);
    world.seed("released/0.1.0/workspace", &world.root);
    world.seed("released/0.1.0/store", &world.store);
    world
}

/// The same after `grant engflow:eng web/fetch --write`, with the local state that this left.
fn after_a_grant() -> World {
    let world = first_release();
    let commit =
        || [&["init"][..], &["add", "."], &["commit", "-m", "Edit"]].map(|it| world.git(it));
    commit();
    world.seed("released/0.1.0/granted/home", &world.home);
    world.seed("released/0.1.0/granted/store", &world.store);
    commit();
    world.seed("released/0.1.0/granted/local", &world.store.join(".git/agent-doctor"));
    world
}

fn assert_heals_to(world: &World, entry: &str) {
    world.put(AGENTS[0], crate::world::agent_text("eng", "tools: []"));
    world.run("watch --write --once");
    assert_eq!(world.entry(AGENTS[0]), entry);
}

#[test]
fn its_approval_heals_and_from_then_on_outlasts_an_edit_of_the_store() {
    let world = after_a_grant();
    let granted = world.entry(AGENTS[0]);
    assert_heals_to(&world, &granted);
    world.seed("released/0.1.0/store", &world.store);
    assert_heals_to(&world, &granted);
}

#[test]
fn its_change_is_undone_with_its_approval() {
    let world = after_a_grant();
    world.run("undo --write").ok();
    world.run("check --strict").ok();
    assert_heals_to(&world, &first_release().entry(AGENTS[0]));
}

#[test]
fn its_intent_is_what_its_agents_have() {
    let world = first_release();
    let report = world.run("check --strict --json").ok().json();
    let agents = report["agents"].as_array().unwrap();
    assert_eq!(agents.len(), AGENTS.len());
    assert!(agents.iter().all(|agent| agent["status"] == "in_sync"), "{report:#}");
}

#[test]
fn its_intent_and_its_baselines_each_bring_every_agent_back() {
    for command in ["assign --write", "restore --all --write"] {
        let world = first_release();
        let released = AGENTS.map(|path| world.entry(path));
        for path in AGENTS {
            world.put(path, crate::world::agent_text("overwritten", "tools: []"));
        }
        world.run(command).ok();
        assert_eq!(AGENTS.map(|path| world.entry(path)), released, "{command}");
    }
}

#[test]
fn its_ceiling_holds() {
    first_release().run("grant review write_db --write").exits(2).says("max_tier");
}

#[test]
fn its_roster_is_read() {
    let world = first_release();
    world.put("db.json", r#"{"tools": [{"name": "vacuum", "inputSchema": {"type": "object"}}]}"#);
    let report = world.run("reconcile --roster db=db.json --json").ok().json();
    assert_eq!(report["servers"][0]["new"], json!(["db/vacuum"]));
    world.run("grant eng db/vacuum --write").exits(2).says("roster");
}

#[test]
fn its_rules_run() {
    let world = first_release();
    world.run("doctor --json").ok();
    fs::remove_file(world.root.join("AGENTS.md")).unwrap();
    let codes = world.run("doctor --json").exits(1).codes();
    assert!(codes.iter().any(|code| code == "catalog.rule_failed"), "{codes:?}");
}

/// The store of release 0.2.0 and its local state, after `grant engflow:eng web/fetch --write`.
mod second_release {
    use crate::world::{World, agent_text};

    const ENG: &str = ".copilot/installed-plugins/team/engflow/agents/eng.agent.md";
    const AGENTS: [&str; 6] = [
        ENG,
        ".claude/agents/analyst.md",
        ".config/opencode/agents/planner.md",
        ".copilot/agents/review.agent.md",
        ".gemini/agents/scout.md",
        ".reasonix/skills/finder/SKILL.md",
    ];

    fn world() -> World {
        let world = World::new();
        let commit =
            || [&["init"][..], &["add", "."], &["commit", "-m", "Edit"]].map(|it| world.git(it));
        world.seed("released/0.2.0/before-the-grant", &world.store);
        commit();
        world.seed("released/0.2.0/home", &world.home);
        world.seed("released/0.2.0/store", &world.store);
        commit();
        world.seed("released/0.2.0/local", &world.store.join(".git/agent-doctor"));
        world
    }

    #[test]
    fn its_intent_its_baselines_and_its_approvals_each_bring_every_agent_back() {
        for command in ["assign --write", "restore --all --write", "watch --write --once"] {
            let world = world();
            world.run("check").ok();
            let texts = || AGENTS.map(|path| world.read(world.home.join(path)));
            let released = texts();
            for (path, text) in AGENTS.iter().zip(&released) {
                world.put(world.home.join(path), text.replace("query", "drop_table"));
            }
            assert!(texts().iter().zip(&released).all(|(now, before)| now != before));
            world.run(command).ok();
            assert_eq!(texts(), released, "{command}");
        }
    }

    #[test]
    fn its_change_is_undone_with_its_approval() {
        let world = world();
        let eng = world.home.join(ENG);
        assert!(world.entry(&eng).contains("web"));
        world.run("undo --write").ok();
        let undone = world.entry(&eng);
        assert!(!undone.contains("web"), "{undone}");
        world.put(&eng, agent_text("eng", "tools: []"));
        world.heal();
        assert_eq!(world.entry(&eng), undone);
    }

    #[test]
    fn its_ceiling_and_its_guard_hold() {
        let world = world();
        world.run("grant review write_db --write").exits(2).says("max_tier");
        let call = |tool| format!(r#"{{"agent_type": "analyst", "tool_name": "{tool}"}}"#);
        world.run_with_input("guard", &call("Bash")).says("deny");
        world.run_with_input("guard", &call("Read")).ok().lacks("deny");
    }
}

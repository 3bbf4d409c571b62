//! The everyday jobs, with what the user sees.

use insta::assert_snapshot;
use serde_json::json;

use crate::world::{COMMON, World};

/// `eng` has `~common`, applied.
fn settled() -> (World, std::path::PathBuf) {
    let world = World::new();
    let eng = world.agent("eng", "tools: [old/tool]");
    world.assign(&[("eng", "~common")]);
    world.run("assign --write").ok();
    (world, eng)
}

#[test]
#[cfg(unix)]
fn the_demo_tells_the_main_job() {
    let world = World::new();
    let mut demo = world.isolated(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo/run"));
    let run = world
        .finish(demo.env("AGENT_DOCTOR", env!("CARGO_BIN_EXE_agent-doctor")).output().unwrap());
    assert_snapshot!(run);
    assert!(world.files().is_empty());
}

#[test]
fn a_preview_calls_out_tiers_and_lost_freedom_and_writes_nothing() {
    let world = World::new();
    world.agent("eng", "tools: [db/query, old/tool]");
    world.agent("free", "");
    world.agent("mute", "");
    world.assign(&[
        ("eng", "read_db, write_db, write_db_delete, todo"),
        ("free", "read_db"),
        ("mute", ""),
    ]);
    let before = world.files();
    assert_snapshot!(world.run("assign"));
    assert_eq!(world.files(), before);
    assert!(!world.store.join(".git").exists());
}

#[test]
fn check_tells_an_overwritten_file_from_a_changed_intent() {
    let world = World::new();
    for name in ["both", "edited", "fine", "reinstalled"] {
        world.agent(name, "tools: []");
    }
    world.assign(&[
        ("both", "read_db"),
        ("edited", "read_db"),
        ("fine", "read_db"),
        ("reinstalled", "read_db"),
    ]);
    world.run("assign --write").ok();
    world.agent("both", "");
    world.agent("reinstalled", "tools: [db/query, db/explain]");
    world.assign(&[
        ("both", "write_db"),
        ("edited", "~common"),
        ("fine", "read_db"),
        ("reinstalled", "read_db"),
    ]);
    assert_snapshot!(world.run("check"));

    let agents = world.run("check reinstalled --json").exits(1).json()["agents"].clone();
    assert_eq!(
        (&agents[0]["added"], &agents[0]["removed"]),
        (&json!(["db/list_tables"]), &json!(["db/explain"]))
    );
}

#[test]
fn restore_brings_back_the_tools_and_keeps_the_new_prompt() {
    let (world, eng) = settled();
    world.put(&eng, "---\ntools: [evil/tool]\n---\nA new prompt.\n");
    assert_snapshot!(world.run("restore eng --write"));
    assert_eq!(world.read(&eng), format!("---\n{COMMON}\n---\nA new prompt.\n"));
}

#[test]
fn restore_reaches_an_earlier_baseline() {
    let (world, eng) = settled();
    let earlier = world.git(&["rev-parse", "--short", "HEAD"]);
    world.assign(&[("eng", "write_db")]);
    world.run("assign --write").ok();
    world.run(&format!("restore --all --from {earlier} --write")).ok().says("is not its intent");
    assert_eq!(world.entry(&eng), COMMON);
}

#[test]
fn restore_works_while_the_groups_are_broken() {
    let (world, eng) = settled();
    world.put(world.store.join("toolsets.toolsets.jsonc"), "{ broken");
    world.agent("eng", "");
    world.run("restore eng --write").ok();
    assert_eq!(world.entry(&eng), COMMON);
}

#[test]
fn save_keeps_no_key_apart_from_no_tools() {
    let (world, eng) = settled();
    world.agent("eng", "");
    world.run("save eng").ok();
    world.agent("eng", "tools: []");
    world.run("restore eng --write").ok().says("a list -> all tools");
    assert_eq!(world.entry(&eng), "");
}

#[test]
fn except_keep_unrestricted_and_allow_lists() {
    let world = World::new();
    let (eng, free) = (world.agent("eng", ""), world.agent("free", "tools: []"));
    world.store_with(
        "agents:
  - filepath: '{root}/.github/agents/eng.agent.md'
    groups: [~deep, special]
    except: [gone, db/b]
    keep: ['jira/*']
  - filepath: '{root}/.github/agents/free.agent.md'
    unrestricted: true
",
    );
    let toolsets = r#"{"_known": {"tools": ["special"]}, "~deep": {"tools": ["~mid"]},
        "~mid": {"tools": ["gone", "db/a", "db/b"]}, "gone": {"tools": ["db/c"]}}"#;
    world.put(world.store.join("toolsets.toolsets.jsonc"), toolsets);
    world.run("assign --write").ok();
    assert_eq!(
        (world.entry(eng), world.entry(free)),
        ("tools: [db/a, jira/*, special]".into(), String::new())
    );
}

#[test]
fn a_store_of_the_python_tool_opens_as_it_is() {
    let world = World::new();
    let eng = world.put("plugin/agents/eng.agent.md", "---\ntools: [scrambled/tool]\n---\n");
    world.put("plugin/agents/stray.agent.md", "---\ntools: []\n---\n");
    world.store_with("eng: [~common]\n");
    world.put(
        world.store.join("agent-states/eng.json"),
        r#"{"name": "eng", "tools": ["db/query"]}"#,
    );
    world.run("restore eng --agents-dir plugin/agents --write").ok();
    assert_eq!(world.entry(&eng), "tools: [db/query]");
    assert_snapshot!(world.run("check --agents-dir plugin/agents"));
    world.run("assign --agents-dir plugin/agents --write").ok();
    assert_eq!(world.entry(&eng), COMMON);
    world.run("check --agents-dir plugin/agents").exits(1).says("1 unassigned: stray");
}

#[test]
fn init_makes_a_working_store_and_never_overwrites() {
    let world = World::new();
    assert_snapshot!(world.run("init"));
    world.run("check --strict").ok();
    world.run("fmt").ok().says("Nothing to change");
    let eng = world.agent("eng", "");
    let mine =
        "agents:\n  - filepath: '{root}/.github/agents/eng.agent.md'\n    groups: [~reader]\n";
    world.put(world.store.join("assignments.yaml"), mine);
    world.run("init").ok().says("already");
    assert_eq!(world.read(world.store.join("assignments.yaml")), mine);
    world.run("assign --write").ok();
    assert!(world.entry(eng).contains("read/readFile"));
}

#[test]
fn discover_searches_listed_and_named_folders() {
    let world = World::new();
    world.put(world.home.join("team/deep/eng.agent.md"), "---\ntools: []\n---\n");
    world.put("extra/plain.md", "---\nname: plain\n---\n");
    world.put("extra/notes.md", "Not an agent.\n");
    world.store_with("discover_dirs: [~/team]\nagents:\n  - filepath: ~/team/deep/eng.agent.md\n    groups: []\n");
    assert_snapshot!(world.run("discover --dir extra"));
}

#[test]
fn log_tells_tools_gained_and_lost() {
    let (world, _) = settled();
    world.agent("eng", "");
    world.run("assign --write").ok();
    world.run("undo --write").ok();
    assert_snapshot!(world.run("log eng"));
}

#[test]
fn fmt_previews_a_diff_and_keeps_comments() {
    let world = World::new();
    world.store_with("");
    let toolsets = world.put(
        world.store.join("toolsets.toolsets.jsonc"),
        "{// why\n\"a\":{\"tools\":[\"s/t\",],},}",
    );
    assert_snapshot!(world.run("fmt"));
    world.run("fmt --write").ok();
    assert!(world.read(toolsets).contains("// why"));
    world.run("fmt").ok().says("Nothing to change");
}

#[test]
fn reconcile_compares_pasted_text_with_groups_and_raw_leaves() {
    let world = World::new();
    world.assign(&[("eng", "mail/send")]);
    let pasted = "See docs/readme.md and https://example.com/a/b\n- db/Query\n- db/list_tables\n- db/insert\n- db/explain\n- mail/post_draft\n";
    assert_snapshot!(world.run_with_input("reconcile", pasted));
    world.run_with_input("reconcile --strict", pasted).exits(1);
    world.run_with_input("reconcile", "nothing here").exits(2);
}

#[test]
fn a_file_saved_by_its_path_is_restored_by_its_id() {
    let world = World::new();
    let loose = world.put("elsewhere/loose.agent.md", "---\ntools: [db/query]\n---\n");
    world.run("save elsewhere/loose.agent.md").ok();
    world.put(&loose, "---\ntools: []\n---\n");
    world.run("restore loose --write").ok();
    assert_eq!(world.entry(loose), "tools: [db/query]");
}

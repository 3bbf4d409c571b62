//! Bad input: every fault in one run, a way forward, and nothing written.

use insta::assert_snapshot;

use crate::world::{COMMON, World};

#[test]
fn all_faults_come_in_one_run_and_nothing_is_written() {
    let world = World::new();
    for name in ["good", "typo", "wild"] {
        world.agent(name, "tools: []");
    }
    world.agent("twice", "tools: []\ntools: [a/b]");
    world.assign(&[
        ("good", "~common"),
        ("typo", "read_bd"),
        ("wild", "db/*"),
        ("twice", "read_db"),
        ("gone", "read_db"),
    ]);
    let before = world.files();
    assert_snapshot!(world.run("assign --write"));
    assert_eq!(world.files(), before);
    assert!(!world.store.join(".git").exists());
}

#[test]
fn check_recommends_only_what_would_be_accepted() {
    let world = World::new();
    let good = world.agent("good", "tools: []");
    world.agent("typo", "tools: []");
    world.assign(&[("good", "~common"), ("typo", "read_bd")]);
    let fix = world.run("check --json").exits(2).json()["fix"].as_str().unwrap().to_owned();
    assert_eq!(fix, "agent-doctor assign good --write");
    world.run(fix.trim_start_matches("agent-doctor")).ok();
    assert_eq!(world.entry(good), COMMON);

    world.agent("good", "tools: []");
    world.put(world.store.join(".git/MERGE_HEAD"), world.git(&["rev-parse", "HEAD"]));
    assert!(world.run("check good --json").exits(1).json()["fix"].is_null());
}

#[test]
fn each_doubtful_record_has_its_code() {
    let eng = "filepath: '{root}/.github/agents/eng.agent.md'";
    let cases = [
        (format!("- {eng}\n  gruops: []\n  groups: []"), "store.unknown_key"),
        (format!("- {eng}\n  groups: [_known]"), "intent.allow_list_used"),
        (format!("- {eng}\n  groups: [db/drop]\n  except: [db/dorp]"), "intent.except_unused"),
        (format!("- {eng}\n  groups: [broken]"), "intent.unknown_entry"),
        (
            format!("- {eng}\n  groups: []\n- {eng}\n  id: other\n  groups: []"),
            "intent.duplicate_file",
        ),
        (
            format!("- {eng}\n  groups: []\n- filepath: ~/ENG.md\n  groups: []"),
            "intent.duplicate_id",
        ),
    ];
    for (records, code) in cases {
        let world = World::new();
        world.agent("eng", "");
        world.put(world.home.join("ENG.md"), "");
        world.store_with(&format!("agents:\n{records}\n"));
        world.put(
            world.store.join("toolsets.toolsets.jsonc"),
            r#"{"_known": {"tools": []}, "broken": {"tools": ["nope"]}}"#,
        );
        assert_eq!(world.run("assign --write --json").exits(2).codes()[0], code);
    }
}

#[test]
fn warnings_block_only_under_strict() {
    let world = World::new();
    world.agent("eng", "");
    world.store_with("agents:\n- filepath: '{root}/.github/agents/eng.agent.md'\n  groups: [read_db]\n  except: [db/insert]\n");
    world.run("assign --strict --write").exits(2).says("takes nothing away");
    assert_eq!(world.run("assign --write --json").ok().codes()[0], "intent.except_unused");
}

#[test]
fn a_file_that_went_away_blocks_only_when_named_or_strict() {
    let world = World::new();
    let (eng, away) = (world.agent("eng", ""), world.agent("away", ""));
    world.assign(&[("eng", "~common"), ("away", "read_db")]);
    world.run("assign --write").ok();
    std::fs::remove_file(away).unwrap();
    world.agent("eng", "");
    world.run("assign away --write").exits(2);
    world.run("assign --strict --write").exits(2);
    world.run("assign --write").ok().says("`away` has no file");
    assert_eq!(world.entry(eng), COMMON);
    assert_eq!(world.run("check --json").exits(1).json()["agents"][1]["status"], "missing");
}

#[test]
fn a_baseline_is_never_written_into_a_namesake() {
    let world = World::new();
    world.put("one/eng.agent.md", "---\ntools: [db/drop_table]\n---\n");
    let other = world.put("two/eng.agent.md", "---\ntools: []\n---\n");
    world.run("save eng --agents-dir one").ok();
    assert_eq!(
        world.run("restore eng --agents-dir two --write --json").exits(2).codes(),
        ["baseline.foreign"]
    );
    assert_eq!(world.entry(other), "tools: []");
}

#[test]
fn a_baseline_without_tools_does_not_mean_all_tools() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "")]);
    world.put(world.store.join("agent-states/eng.json"), r#"{"name": "eng"}"#);
    assert_eq!(world.run("restore eng --write --json").exits(2).codes(), ["baseline.invalid"]);
}

#[test]
fn failures_are_json_too() {
    let world = World::new();
    assert_eq!(world.run("assign --json").exits(2).codes(), ["usage.no_store"]);
    assert_eq!(world.run("--json restore").exits(2).codes(), ["usage.invalid"]);
    assert_eq!(world.run("check --agents-dir nowhere --json").exits(2).codes(), ["usage.invalid"]);
}

#[test]
#[cfg(unix)]
fn odd_names_stay_text_in_the_terminal_and_in_commands() {
    let world = World::new();
    world.put("my agents/it's $(x).agent.md", "---\ntools: [\"a/\\e[2Jb\"]\n---\n");
    world.store_with("it's $(x): [read_db]\n");
    let run = world.run_args(&["check", "it's $(x)", "--agents-dir", "my agents"]).exits(1);
    assert!(!run.out.contains('\x1b'));
    let command = run.out.split_once("agent-doctor ").unwrap().1;
    let script = format!("{} {command}", env!("CARGO_BIN_EXE_agent-doctor"));
    world
        .finish(world.isolated("sh").args(["-c", &script]).output().unwrap())
        .ok()
        .says("Changed 1 agent file");
}

#[test]
fn an_emptied_toolsets_file_does_not_turn_groups_into_host_sets() {
    let world = World::new();
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "execute")]);
    world.put(world.store.join("toolsets.toolsets.jsonc"), "");
    world.run("assign --write").exits(2).says("the file is empty");
}

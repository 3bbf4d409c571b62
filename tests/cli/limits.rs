//! Files that are too large, or that are not what they should be.

use crate::world::{World, agent_text};

const AGENT: &str = ".github/agents/eng.agent.md";

fn adopted() -> World {
    let world = World::new();
    world.agent("eng", "tools: [db/query]");
    world.run("adopt --write").ok();
    world
}

#[test]
fn a_store_file_past_a_limit_is_refused_with_its_name_and_the_limit() {
    let values = format!("[{}1]", "1,".repeat(1_000_000));
    let level = |n| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n}, ").repeat(9));
    let aliases = "a0: &a0 x\n".to_owned() + &(0..30).map(level).collect::<String>();
    for (file, text, limit) in [
        ("assignments.yaml", " ".repeat((32 << 20) + 1), "limit of 32 MiB"),
        ("assignments.yaml", "\n".repeat(2_000_001), "limit of 2000000 lines"),
        ("assignments.yaml", format!("agents: {values}"), "limit of 1000000 values"),
        ("assignments.yaml", aliases, "the limit is 250000"),
        ("assignments.yaml", "[".repeat(1000), "more than 64 deep"),
        ("toolsets.toolsets.jsonc", values.clone(), "limit of 1000000 values"),
        ("agent-states/eng.json", values, "limit of 1000000 values"),
    ] {
        let world = adopted();
        world.put(world.store.join(file), text);
        world.run("check").says(file.rsplit('/').next().unwrap()).says(limit);
    }
}

#[test]
fn the_limit_of_a_header_does_not_count_the_body() {
    let world = adopted();
    let filler = "# filler\n".repeat(120_000);
    world.put(AGENT, agent_text("eng", "tools: [db/query]") + &filler);
    world.run("check").ok();
    world.agent("eng", &format!("{filler}tools: [db/query]"));
    world.run("check").says("eng.agent.md").says("limit of 1 MiB");
}

#[test]
fn bare_carriage_returns_are_named() {
    let world = adopted();
    world.put(AGENT, world.read(AGENT).replace('\n', "\r"));
    world.run("check").says("line endings").says("LF or CRLF");
}

#[test]
fn baselines_and_rosters_take_comments_and_trailing_commas() {
    let world = adopted();
    world.put("list.json", r#"[{"name": "query"}]"#);
    world.run("onboard db --roster list.json --yes --write").ok();
    let codes = || ["check --json", "doctor --json"].map(|line| world.run(line).codes());
    let before = codes();
    for file in ["agent-states/eng.json", "rosters/db.json"].map(|it| world.store.join(it)) {
        world.put(&file, format!("// A note\n{}", world.read(&file).replace("\n}", ",\n}")));
    }
    world.git(&["commit", "-am", "Annotate"]);
    assert_eq!(codes(), before);
}

#[test]
fn any_name_of_a_server_gets_its_own_file_in_the_store() {
    let world = adopted();
    world.put("list.json", r#"[{"name": "query"}]"#);
    for last in ["a", "b"] {
        let server = "s".repeat(300) + last;
        world.run_args(&["onboard", &server, "--roster", "list.json", "--yes", "--write"]).ok();
    }
    assert_eq!(world.git(&["ls-files", "rosters"]).lines().count(), 2);
}

#[cfg(unix)]
#[test]
fn pipes_devices_and_loops_are_refused_unread() {
    use std::os::unix::fs::symlink;

    for kind in ["pipe", "device", "loop"] {
        for file in ["assignments.yaml", "toolsets.toolsets.jsonc", "agent-states/eng.json", AGENT]
        {
            let world = adopted();
            let path = if file == AGENT { &world.root } else { &world.store }.join(file);
            std::fs::remove_file(&path).unwrap();
            match kind {
                "pipe" => assert!(world.isolated("mkfifo").arg(&path).status().unwrap().success()),
                "device" => symlink("/dev/zero", &path).unwrap(),
                _ => symlink(&path, &path).unwrap(),
            }
            world.run("check").says(file.rsplit('/').next().unwrap()).says("cannot read");
        }
    }
}

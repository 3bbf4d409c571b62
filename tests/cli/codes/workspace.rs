//! What is said about the files of a workspace.

use super::Step::{Cause, Commit, File};
use super::{Case, check, reports};
use crate::world::{World, agent_text};

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("project.access_gained", 0, &[Commit, Cause(&File("tools: [db/query, db/insert]"))], "diff HEAD"),
    ("project.access_lost", 0, &[Commit, Cause(&File("tools: []"))], "diff HEAD"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    check(CASES);
}

#[test]
fn a_paste_above_the_limit_is_refused() {
    let world = super::world();
    for (mebibytes, is_refused) in [(1_usize, false), (3, true)] {
        world.put("list.txt", format!("db/query{}", " ".repeat(mebibytes << 20)));
        let run = world.run("reconcile --ui list.txt --json");
        assert_eq!(reports(&run, "file.too_large"), is_refused, "{run}");
    }
}

#[test]
fn a_workspace_that_gemini_does_not_trust() {
    let world = World::new();
    world.put(".gemini/agents/gem.md", agent_text("gem", "tools: [read_file]"));
    for is_trusted in [true, false] {
        let mut doctor = world.command(&["doctor", "--json"]);
        doctor.env("GEMINI_CLI_TRUST_WORKSPACE", is_trusted.to_string());
        let run = world.finish(doctor.output().unwrap()).ok();
        assert_eq!(reports(&run, "config.untrusted_workspace"), !is_trusted, "{run}");
    }
}

/// On Windows, it takes a privilege to make a link.
#[test]
#[cfg(unix)]
fn an_agent_of_gemini_that_is_a_link() {
    let world = World::new();
    let agent = world.put(".gemini/agents/gem.md", agent_text("gem", "tools: [read_file]"));
    let is_reported = || reports(&world.run("doctor --json").ok(), "header.linked");
    assert!(!is_reported());
    let moved = world.root.join("gem.md");
    std::fs::rename(&agent, &moved).unwrap();
    std::os::unix::fs::symlink(&moved, &agent).unwrap();
    assert!(is_reported());
}

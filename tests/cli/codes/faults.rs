//! Writes that fail or are killed halfway. Only debug builds can inject a fault.

use super::world;
use crate::world::{Run, World};

fn grant_with(fault: &str) -> (World, Run) {
    let world = world();
    world.run("assign --write").ok();
    let mut grant = world.command(&["grant", "eng", "write_db", "--write", "--json"]);
    let run = world.finish(grant.env("AGENT_DOCTOR_FAULT", fault).output().unwrap());
    (world, run)
}

fn about_the_change(run: &Run) -> String {
    let mut codes = run.codes();
    codes.retain(|code| code.starts_with("change."));
    codes.join(" ")
}

#[test]
fn a_failure_is_named_after_its_step() {
    for (fault, status, expected) in [
        ("", 0, ""),
        ("replace:fail", 3, "change.write_failed"),
        ("commit:fail", 4, "change.commit_failed"),
        ("commit:fail,rollback:fail", 5, "change.commit_failed change.rollback_failed"),
    ] {
        let (_world, run) = grant_with(fault);
        assert_eq!(about_the_change(&run.exits(status)), expected, "{fault}");
    }
}

#[test]
fn the_next_write_says_how_far_it_recovered() {
    for (is_edited, expected) in
        [(false, "change.recovered"), (true, "change.partly_recovered change.recovered")]
    {
        let (world, killed) = grant_with("commit:kill");
        killed.exits(137);
        if is_edited {
            world.agent("eng", "tools: [todo]");
        }
        assert_eq!(about_the_change(&world.run("assign --write --json").ok()), expected);
    }
}

//! The steps of the GitHub Action, run as a runner would in the shallow clone of a pull request.
#![cfg(unix)]

use std::collections::HashMap;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::world::{Run, World};

/// The last step that ran, and the job's summary.
fn run_action(world: &World, inputs: &[(&str, &str)]) -> (Run, String) {
    let action: Value = serde_saphyr::from_str(include_str!("../../action.yml")).unwrap();
    let defaults =
        [("base", ""), ("fail-on-gain", "false"), ("program", env!("CARGO_BIN_EXE_agent-doctor"))];
    let given = defaults.iter().chain(inputs);
    let mut values: HashMap<_, _> =
        given.map(|(name, it)| (format!("inputs.{name}"), it.to_string())).collect();
    let clone = tempfile::tempdir_in(&world.base).unwrap();
    let url = format!("file://{}", world.root.display());
    world.git_in(clone.path(), &["clone", "--depth=1", &url, "."]);

    let (summary, expression) =
        (world.put("../summary", ""), Regex::new(r"\$\{\{ (\S+) \}\}").unwrap());
    let mut last = None;
    for step in action["runs"]["steps"].as_array().unwrap() {
        let (mut bash, output) = (world.isolated("bash"), world.put("../output", ""));
        bash.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]).current_dir(&clone);
        bash.env("GITHUB_OUTPUT", &output)
            .env("GITHUB_STEP_SUMMARY", &summary)
            .env("RUNNER_TEMP", &world.base);
        for (name, text) in step["env"].as_object().unwrap() {
            let value = |found: &Captures| values.get(&found[1]).cloned().unwrap_or_default();
            bash.env(name, &*expression.replace_all(text.as_str().unwrap(), value));
        }
        let run = last.insert(world.finish(bash.output().unwrap()));
        if run.code != Some(0) {
            break;
        }
        for (name, value) in world.read(output).lines().filter_map(|line| line.split_once('=')) {
            values.insert(
                format!("steps.{}.outputs.{name}", step["id"].as_str().unwrap()),
                value.to_owned(),
            );
        }
    }
    (last.unwrap(), world.read(summary))
}

#[test]
fn it_reports_a_gain_and_fails_on_drift_or_when_asked_to() {
    let world = World::new();
    world.agent("eng", "tools: [todo]");
    world.run("adopt --project --write").ok();
    world.commit();
    let base = world.git_in(&world.root, &["rev-parse", "HEAD"]);
    let base = ("base", base.trim());
    world.run("grant eng web/fetch --write").ok();
    world.commit();

    let (run, summary) = run_action(&world, &[base]);
    run.ok().says("::warning file=.github/agents/eng.agent.md,line=4");
    assert!(summary.contains("**Gains** (read): `web/fetch`"), "{summary}");
    run_action(&world, &[base, ("fail-on-gain", "true")]).0.exits(1).says("::error");
    run_action(&world, &[]).0.ok().lacks("access_gained");

    world.agent("eng", "tools: []");
    world.commit();
    run_action(&world, &[base]).0.exits(1).says("out of sync");
}

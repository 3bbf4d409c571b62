//! Codes that a small situation provokes, each with the exit status that goes with it.

mod coverage;
#[cfg(debug_assertions)]
mod faults;
mod grants;
mod intent;
mod logs;
#[cfg(unix)]
mod menus;
mod plugins;
mod servers;
mod workspace;
mod writes;

use std::fs;

use serde_json::{Value, json};

use crate::world::{Run, World};

const ENG: &str = ".github/agents/eng.agent.md";
const ASSIGNMENTS: &str = "../home/.copilot/agent-doctor/assignments.yaml";

/// The code, the exit status, what happens to a [`world`], and the command that reports the code.
type Case = (&'static str, i32, &'static [Step], &'static str);

enum Step {
    Run(&'static str),
    /// The `tools:` entry of `eng` is overwritten.
    File(&'static str),
    /// Its record gets these fields; with none, it has no record.
    Record(&'static str),
    /// A file gets this text. Paths start in the workspace.
    Put(&'static str, &'static str),
    Remove(&'static str),
    /// The workspace is committed.
    Commit,
    /// This version of the plugin `kit` is installed, with this entry in its agent `review`.
    Install(&'static str, &'static str),
    /// The server `db` lists the tool `query`, whose one parameter has this schema.
    Serve(&'static str),
    /// The case runs a second time without this step, and must then not give the code.
    Cause(&'static Step),
}

/// A world in which the file and the record of the agent `eng` both give `db/query`.
fn world() -> World {
    let world = World::new();
    Step::File("tools: [db/query]").take(&world);
    Step::Record("groups: [db/query]").take(&world);
    world
}

fn check(cases: &[Case]) {
    for &(code, status, steps, command) in cases {
        let run = run_after(steps.iter(), command).exits(status);
        assert!(reports(&run, code), "`{command}` gave no {code}:\n{run}");
        if steps.iter().any(Step::is_cause) {
            let run = run_after(steps.iter().filter(|step| !step.is_cause()), command);
            assert!(!reports(&run, code), "`{command}` gave {code} without its cause:\n{run}");
        }
    }
}

fn run_after<'a>(steps: impl Iterator<Item = &'a Step>, command: &str) -> Run {
    let world = world();
    steps.for_each(|step| step.take(&world));
    world.run(&format!("{command} --json"))
}

fn reports(run: &Run, code: &str) -> bool {
    run.codes().iter().any(|it| it == code)
}

impl Step {
    fn is_cause(&self) -> bool {
        matches!(self, Self::Cause(_))
    }

    fn take(&self, world: &World) {
        match *self {
            Self::Run(line) => _ = world.run(line).ok(),
            Self::File(entry) => _ = world.agent("eng", entry),
            Self::Record("") => world.store_with("agents: []\n"),
            Self::Record(fields) => {
                world.store_with(&format!("agents: [{{filepath: '{{root}}/{ENG}', {fields}}}]\n"));
            }
            Self::Put(path, text) => _ = world.put(path, text),
            Self::Remove(path) => fs::remove_file(world.root.join(path)).unwrap(),
            Self::Commit => world.commit(),
            Self::Install(version, entry) => _ = world.install(version, entry),
            Self::Serve(schema) => {
                let rows: Value = serde_json::from_str(schema).unwrap();
                let input = json!({"type": "object", "properties": {"rows": rows}});
                let tools = [json!({"name": "query", "inputSchema": input})];
                let entry = world.server("db", &tools, "ok");
                world.configure(json!({"db": entry}));
            }
            Self::Cause(step) => step.take(world),
        }
    }
}

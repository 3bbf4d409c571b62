//! What the bare command and `doctor` lead with, and what they leave for `--all`.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::world::{Run, World, agent_text, slashed};

const BOTH: [&str; 2] = ["", "doctor"];

/// Installs a plugin of Copilot CLI with `open` agents that have no list, and `listed` that have `entry`.
fn plugin(world: &World, name: &str, open: usize, listed: usize, entry: &str) -> PathBuf {
    let root = world.home.join(".copilot/installed-plugins/market").join(name);
    world.put(root.join("plugin.json"), json!({"name": name}).to_string());
    for number in 0..open + listed {
        let (id, entry) = (format!("{name}{number}"), if number < open { "" } else { entry });
        world.put(root.join(format!("agents/{id}.agent.md")), agent_text(&id, entry));
    }
    root
}

/// 100 agents, 34 of them with every tool, and a few kinds of small faults.
fn fleet() -> World {
    let world = World::new();
    plugin(&world, "alpha", 16, 0, "");
    plugin(&world, "beta", 10, 10, "tools: [edit, openSimpleBrowser]");
    plugin(&world, "gamma", 6, 0, "");
    plugin(&world, "delta", 2, 30, "tools: [codebase, terminalCommand]");
    (0..26).for_each(|n| _ = world.agent(&format!("own{n}"), &format!("tools: [read/stray{n}]")));
    world
}

/// Without a PATH, so that the hosts on this machine play no part.
fn at_width(world: &World, line: &str, columns: usize) -> Run {
    let mut command = world.command(&line.split_whitespace().collect::<Vec<_>>());
    command.env_remove("PATH").env("COLUMNS", columns.to_string());
    world.finish(command.output().unwrap())
}

#[track_caller]
fn assert_fits(world: &World, line: &str) {
    for columns in [80, 100] {
        let run = at_width(world, line, columns);
        let rows = run.out.lines().chain(run.err.lines());
        let rows: usize = rows.map(|it| it.chars().count().div_ceil(columns).max(1)).sum();
        assert!(rows <= 25, "{rows} rows at {columns} columns:\n{run}");
    }
}

fn exposed(world: &World) -> Vec<String> {
    let report = world.run("doctor --json").json();
    let issues = report["issues"].as_array().unwrap().iter();
    let issues = issues.filter(|issue| issue["code"] == "agent.every_tool");
    issues.map(|issue| issue["name"].as_str().unwrap().to_owned()).collect()
}

/// Runs, with `--write`, the command on the line that has `lead_in`.
#[track_caller]
fn apply(world: &World, run: &Run, lead_in: &str) {
    let lead_in = format!("{lead_in}: agent-doctor ");
    let line = run.out.lines().find_map(|line| line.trim().strip_prefix(&lead_in));
    let line = line.unwrap_or_else(|| panic!("no {lead_in:?} in:\n{run}"));
    world.run(&format!("{} --write", line.replace(['\'', '"'], ""))).ok();
}

#[test]
fn a_hundred_agents_fit_on_one_screen_with_the_risk_first() {
    let world = fleet();
    for line in BOTH {
        assert_fits(&world, line);
        let run = world.run(line).ok();
        let first = run.out.lines().next().unwrap();
        assert!(first.ends_with("34 agents in 4 plugins have every tool"), "{run}");
    }
    insta::assert_snapshot!(at_width(&world, "", 100));
    world.run("doctor --all").says("read/stray25").says("delta:delta1").lacks("To see");
}

#[test]
fn each_command_mends_just_the_agents_that_it_counts() {
    let world = fleet();
    let listed = plugin(&world, "beta", 10, 10, "tools: [edit]").join("agents/beta19.agent.md");
    let screen = world.run("").ok();
    apply(&world, &screen, "16 agents");
    assert_eq!(exposed(&world).len(), 18);
    apply(&world, &screen, "10 agents");
    assert_eq!(exposed(&world).len(), 8);
    apply(&world, &world.run("doctor"), "8 at once");
    world.run("doctor").lacks("every tool");
    assert_eq!(world.entry(listed), "tools: [edit]");
    // Only a plugin that was open throughout gets a policy for its future agents.
    assert_eq!(
        world.read(world.store.join("assignments.yaml")).matches("\n    name: '*'").count(),
        1
    );
    let again = world.run("restrict * --with-every-tool --max-tier read").exits(2);
    again.says("no agent that fits").says("audit --all");
}

#[test]
fn every_way_to_every_tool_counts_and_a_declared_one_does_not() {
    let world = World::new();
    world.agent("keyless", "");
    world.agent("broken", "argument-hint: [a] [b]\ntools: [read]");
    world.agent("star-in-a-guest", "tools: ['*']");
    world.claude_agent("star", "tools: '*'");
    world.agent("meant", "");
    world.agent("lost", "");
    world.agent("listed", "tools: [read]");
    world.put(world.home.join(".gemini/agents/wild.md"), agent_text("wild", "tools: ['*']"));
    let denying = "---\ndescription: An agent\npermission: {bash: deny}\n---\n";
    world.put(".opencode/agents/careful.md", denying);
    world.store_with(
        "agents:
  - {filepath: '{root}/.github/agents/meant.agent.md', unrestricted: true}
  - {filepath: '{root}/.github/agents/lost.agent.md', groups: [read_files]}
",
    );
    assert_eq!(exposed(&world), ["broken", "keyless", "lost", "star", "star-in-a-guest", "wild"]);
    let all = world.run("doctor --all").says("6 agents have every tool");
    let all = all.says("see header.tools_lost").says("see drift.never_applied");
    apply(&world, &all, "3 at once");
    assert_eq!(exposed(&world), ["broken", "lost", "star-in-a-guest"]);
    assert_eq!(world.entry(".github/agents/meant.agent.md"), "");
}

#[test]
fn an_agent_with_every_tool_fails_nothing() {
    let world = World::new();
    world.agent("eng", "");
    world.run("doctor --strict").ok().says("1 agent has every tool");
    world.run("doctor --json --envelope").ok();
    world.run("adopt").ok().says("1 agent keeps every tool");
    world.run("adopt --write").ok();
    world.run("").ok().lacks("every tool").says("1 recorded as unrestricted");
}

#[test]
fn a_namesake_is_named_by_its_path() {
    let world = World::new();
    let file = world.agent("review", "");
    world.install("1", "tools: Read");
    apply(&world, &world.run("doctor"), "1 agent");
    assert_ne!(world.entry(file), "");
}

#[test]
fn many_errors_stay_on_one_screen_and_are_counted() {
    let world = fleet();
    (0..40).for_each(|n| _ = plugin(&world, &format!("pack{n}"), 1, 0, ""));
    for n in 0..30 {
        world.agent(&format!("bad{n}"), &format!("key{n}: [a] [b]\ntools: [read]"));
    }
    world.put(".vscode/mcp.json", json!({"servers": {"db": {"type": "stdio"}}}).to_string());
    for line in BOTH {
        assert_fits(&world, line);
        // Thirty errors of one kind do not crowd out the one of another.
        world.run(line).says("error[mcp.missing_command]").says("more errors").lacks("warning[");
    }
    world.run("doctor").exits(1).says("31 errors");
}

#[test]
fn a_broken_store_comes_first() {
    let world = fleet();
    world.store_with("agents: [");
    for line in BOTH {
        let run = world.run(line).says("Not checked, because of errors: intent");
        assert!(run.out.starts_with("error[store.syntax]"), "{run}");
    }
}

#[test]
fn one_cause_is_told_once() {
    let world = World::new();
    let root = plugin(&world, "kit", 0, 30, "tools: [read]");
    world.run("adopt --write").ok();
    plugin(&world, "kit", 0, 30, "tools: [edit]");
    let hook = |name: &str| json!([{"type": "command", "bash": root.join(name), "powershell": root.join(name)}]);
    let hooks = json!({"sessionStart": hook("a.sh"), "sessionEnd": hook("b.sh")});
    world.put(root.join("hooks.json"), json!({"version": 1, "hooks": hooks}).to_string());
    let run =
        world.run("doctor").ok().says("each of 30 agents is out of sync").says("30 agents in kit");
    let run = run.says("more like it in the plugin kit");
    for code in ["warning[drift.file_overwritten]", "warning[hook.missing_script]"] {
        assert_eq!(run.out.matches(code).count(), 1, "{run}");
    }
    world.follow(&run, "assign").ok().says("30 agent files");
}

#[test]
fn what_needs_nothing_done_waits_unless_it_fails_the_command() {
    let world = World::new();
    world.agent("old", "tools: [codebase]");
    let row = json!({
        "type": "user", "uuid": "a", "parentUuid": null, "sessionId": "s", "cwd": world.root,
        "message": {"role": "user", "content": "Hello"},
    });
    world.put(world.home.join(".claude/projects/p/s.jsonl"), format!("{row}\n{{oops\n{row}\n"));
    for line in BOTH {
        world.run(line).ok().lacks("warning[").lacks("info[").says("more warning");
    }
    world.run("doctor --strict").exits(1).says("warning[session.");
    world.run("doctor --all").says("warning[session.").says("info[tools.legacy]");
}

#[test]
fn the_command_for_an_unknown_tool_settles_it() {
    let world = World::new();
    world.agent("eng", "tools: [terminalCommand, read/mind]");
    let run = world.run("doctor");
    let command = run.out.split('`').find_map(|it| it.strip_prefix("agent-doctor groups"));
    world.run(&format!("groups {} --write", command.unwrap())).ok();
    world.run("doctor --strict").ok();
}

#[test]
fn paths_are_whole_on_the_terminal_and_redacted_in_reports() {
    let world = World::new();
    let script = world.base.join("elsewhere/hooks/gone.sh");
    let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": script}]}]});
    world.put(".claude/settings.json", json!({"hooks": hooks}).to_string());
    let folder = world.base.join("elsewhere/agents");
    fs::create_dir_all(&folder).unwrap();
    let file = world.put(folder.join("far.agent.md"), agent_text("far", "tools: [read/readFiel]"));
    world.store_with(&format!("agents: []\ndiscover_dirs: ['{}']\n", folder.display()));
    for line in BOTH {
        let run = world.run(line).lacks("<external>");
        run.says(&slashed(&script)).says(&slashed(&file));
    }
    for form in ["--json", "--format json", "--format sarif", "--format github", "--envelope"] {
        world.run(&format!("doctor {form}")).says("<external>/gone.sh").lacks("elsewhere");
    }
    world.run("audit --html page.html").ok();
    assert!(!world.read("page.html").contains("elsewhere/hooks"));
}

#[test]
fn a_command_for_the_project_leaves_personal_agents_alone() {
    let world = World::new();
    world.agent("eng", "tools: [read]");
    world.commit();
    world.run("adopt --project --write").ok();
    let open = [world.agent("one", ""), world.agent("two", "")];
    let own = world.put(world.home.join(".copilot/agents/own.agent.md"), agent_text("own", ""));
    apply(&world, &world.run("--project"), "2 at once");
    assert!(open.iter().all(|file| !world.entry(file).is_empty()));
    assert_eq!(world.entry(own), "");
}

#[test]
fn every_tool_in_another_host_names_that_host() {
    let world = World::new();
    world.claude_agent("careful", "disallowedTools: Bash, write");
    let run =
        world.run("doctor --all").says("only when loaded by").lacks("see tools.denies_nothing");
    apply(&world, &run, "1 agent");
    assert!(exposed(&world).is_empty());
    world.run("doctor").says("replace `write` with `Write`").lacks("in the agent's intent");
}

#[test]
fn an_agent_outside_every_host_keeps_its_id_under_agents_dir() {
    let world = World::new();
    world.put("../far/lone.agent.md", crate::world::agent_text("lone", ""));
    world.run("doctor --json --agents-dir ../far").says("restrict lone ");
}

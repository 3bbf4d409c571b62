//! `guard`, and `hook`, which installs it.

use std::fs;

use serde_json::{Value, json};

use crate::world::{Run, World, agent_text};

fn ask(world: &World, input: &Value) -> Run {
    world.run_with_input("guard", &input.to_string()).ok().lacks("\"allow\"")
}

/// Those of `tools` that Claude Code is told to refuse.
fn refused<'t>(world: &World, agent: &str, tools: &'t str) -> Vec<&'t str> {
    let is_refused = |tool: &&str| {
        let run = ask(world, &json!({"agent_type": agent, "tool_name": tool, "cwd": world.root}));
        assert_eq!(run.err, "");
        !run.out.is_empty() && run.json()["hookSpecificOutput"]["permissionDecision"] == "deny"
    };
    tools.split(' ').filter(is_refused).collect()
}

#[test]
fn an_overwritten_agent_is_held_to_its_approval_until_the_named_command_runs() {
    let world = World::new();
    world.install("1", "tools: Read, Task, mcp__db__query, mcp__wiki, mcp__a__b__*");
    world.run("adopt --write").ok();
    world.install("2", "");
    let tools = "Read Agent ToolSearch mcp__db__query mcp__wiki__find mcp__a__b__c Bash Novel mcp__db__drop mcp__wikis__find";
    assert_eq!(
        refused(&world, "kit:review", tools),
        ["Bash", "Novel", "mcp__db__drop", "mcp__wikis__find"]
    );
    assert!(refused(&world, "Explore", "Bash").is_empty());
    assert_eq!(ask(&world, &json!({"tool_name": "Bash"})).out, "");

    let denial = ask(&world, &json!({"agent_type": "kit:review", "tool_name": "Bash"})).json();
    let reason = denial["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    world.run(reason.rsplit_once("agent-doctor ").unwrap().1).ok();
    assert!(refused(&world, "kit:review", "Bash").is_empty());
    world.run("undo --write").ok();
    assert_eq!(refused(&world, "kit:review", "Bash"), ["Bash"]);
    world.run("forget review --write").ok();
    assert!(refused(&world, "kit:review", "Bash").is_empty());
}

#[test]
fn pulled_intent_and_other_keys_of_the_header_give_nothing() {
    let world = World::new();
    world.put(".claude/agents/notes.md", agent_text("scribe", "tools: Read\nmemory: project"));
    world.run("adopt --write").ok();
    let path = world.store.join("assignments.yaml");
    world.put(&path, world.read(&path).replace("read/readFile", "read/readFile, Write"));
    assert_eq!(refused(&world, "scribe", "Read Write"), ["Write"]);
    let elsewhere = json!({"agent_type": "scribe", "tool_name": "Write", "cwd": world.home});
    assert_eq!(ask(&world, &elsewhere).out, "", "there the name means another agent");
}

#[test]
fn a_projects_agent_takes_the_place_of_the_users() {
    let world = World::new();
    world.put(world.home.join(".claude/agents/eng.md"), agent_text("eng", "tools: Read"));
    world.run("adopt --write").ok();
    assert_eq!(refused(&world, "eng", "Bash"), ["Bash"]);
    world.put(".claude/agents/eng.md", agent_text("eng", "tools: Bash"));
    assert!(refused(&world, "eng", "Bash").is_empty());
    world.run("adopt --write").ok();
    assert_eq!(refused(&world, "eng", "Read Bash"), ["Read"]);
}

#[test]
fn a_policy_holds_an_agent_that_was_never_seen() {
    for (terms, expected) in
        [("read/readFile", &["Grep", "Bash"][..]), ("--max-tier read", &["Bash"])]
    {
        let world = World::new();
        world.install("1", "");
        world.run(&format!("restrict kit:* {terms} --write")).ok();
        assert_eq!(refused(&world, "kit:deploy", "Read Grep Bash"), expected);
    }
}

#[test]
fn copilot_is_answered_in_its_own_form_and_by_its_runtime_names() {
    let world = World::new();
    world.agent("eng", "tools: [read/readFile, edit, Db/get.item, 'wiki/*', github/get_me]");
    world.run("adopt --write").ok();
    let is_refused = |tool: &&str| {
        let run = ask(&world, &json!({"agentType": "eng", "toolName": tool, "cwd": world.root}));
        !run.out.is_empty() && run.json()["permissionDecision"] == "deny"
    };
    let tools = "view create apply_patch skill Db-get-item wiki-find github-mcp-server-get_me bash powershell rg Db-drop";
    assert_eq!(
        tools.split(' ').filter(is_refused).collect::<Vec<_>>(),
        ["bash", "powershell", "rg", "Db-drop"]
    );
}

#[test]
fn what_it_cannot_read_it_says_and_leaves_to_the_host() {
    let world = World::new();
    assert!(refused(&world, "kit:review", "Bash").is_empty(), "there is no store");
    world.install("1", "tools: Read");
    world.run("adopt --write").ok();
    for input in ["", "{", "[]", r#"{"tool_name": 7}"#] {
        let run = world.run_with_input("guard", input).ok().says("did not check this call");
        assert_eq!(run.out, "");
    }
    let index = world.store.join(".git/agent-doctor/callers.index");
    let whole = fs::read(&index).unwrap();
    for damaged in [&b""[..], b"not an index at all", &whole[..whole.len() - 1]] {
        world.put(&index, damaged);
        assert_eq!(refused(&world, "kit:review", "Read Bash"), ["Bash"]);
    }
    fs::remove_file(&index).unwrap();
    assert_eq!(refused(&world, "kit:review", "Read Bash"), ["Bash"]);
    world.put(index.with_file_name("approvals.json"), "{");
    let run = ask(&world, &json!({"agent_type": "kit:review", "tool_name": "Bash"}));
    run.says("cannot read").says("systemMessage").lacks("permissionDecision");
}

#[test]
fn hook_installs_both_hooks_and_removes_them_without_a_trace() {
    for (host, file, notice) in [
        ("claude", ".claude/skills/agent-doctor-hooks/.claude-plugin/plugin.json", "systemMessage"),
        ("copilot", ".copilot/hooks/agent-doctor.json", "additionalContext"),
    ] {
        let world = World::new();
        world.install("1", "tools: Read");
        world.run("adopt --write").ok();
        let before = world.files();
        world.run(&format!("hook {host}")).ok().says("before each tool");
        assert_eq!(world.files(), before);
        world.run(&format!("hook {host} --write")).ok();
        assert!(world.read(world.home.join(file)).contains(&format!("guard --host {host}")));
        world.run("doctor capabilities").ok().lacks("hook.");

        let at_start = format!("watch --write --once --hook {host}");
        assert_eq!(world.run(&at_start).ok().out, "");
        let review = world.install("2", "tools: Read, Bash");
        assert!(
            world.run(&at_start).ok().json()[notice].as_str().unwrap().contains("+ Bash (delete)")
        );
        assert_eq!(world.entry(review), "tools: Read");

        world.run(&format!("hook {host} --remove --write")).ok();
        assert!(!world.home.join(file).parent().unwrap().exists());
    }
}

#[test]
fn neither_odd_arguments_nor_a_new_name_lets_a_call_through() {
    let world = World::new();
    world.install("1", "tools: Read");
    world.run("adopt --write").ok();
    let odd =
        r#"{"agent_type": "kit:review", "tool_name": "Write", "tool_input": ["\ud83d", 1e999]}"#;
    world.run_with_input("guard", odd).ok().says("\"deny\"");

    let file = world.install("2", "tools: Read");
    world.put(file, agent_text("alpha", "tools: Read\nmemory: user"));
    assert_eq!(world.heal().ok().out, "");
    assert_eq!(refused(&world, "kit:alpha", "Read Write"), ["Write"]);
}

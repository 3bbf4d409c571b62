//! From session logs back to agents and leaves: `doctor session`, and the `sessions` stage.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::world::{Run, World, agent_text};

const PRIVATE: &str = "private words";
const SECRET: &str = "hunter2-very-secret";
const IN_USE: &str = "session.tool_in_use";

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Ran,
    Failed,
    Denied,
    Refused,
}
use Fate::{Denied, Failed, Ran, Refused};

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

pub fn claude_log(agent: &str, cwd: &Path, calls: &[(&str, Fate)]) -> String {
    let mut rows = vec![json!({"type": "agent-setting", "agentSetting": agent, "sessionId": "s"})];
    let mut say = |role: &str, content: Value| {
        let at = rows.len();
        rows.push(json!({
            "type": role, "uuid": at.to_string(), "parentUuid": (at > 1).then(|| (at - 1).to_string()),
            "sessionId": "s", "cwd": cwd, "message": {"role": role, "content": content},
        }));
    };
    say("user", json!(PRIVATE));
    for (id, (tool, fate)) in calls.iter().enumerate() {
        let id = format!("call{id}");
        say(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": tool, "input": {"q": PRIVATE}}]),
        );
        let text = match fate {
            Ran | Failed => format!("{PRIVATE} {SECRET}"),
            Denied => "The user doesn't want to proceed with this tool use.".to_owned(),
            Refused => {
                format!("<tool_use_error>Error: No such tool available: {tool}</tool_use_error>")
            }
        };
        let result = json!({"type": "tool_result", "tool_use_id": id, "is_error": *fate != Ran, "content": text});
        say("user", json!([result]));
    }
    lines(&rows)
}

/// A log in which `agent` called `db/query` with success.
pub fn copilot_log(agent: &str, cwd: Option<&Path>) -> String {
    let events = [
        ("session.start", json!({"sessionId": "c", "context": {"cwd": cwd}})),
        ("subagent.selected", json!({"agentName": agent})),
        (
            "tool.execution_start",
            json!({"toolCallId": "1", "toolName": "db-query", "mcpServerName": "db", "mcpToolName": "query"}),
        ),
        ("tool.execution_complete", json!({"toolCallId": "1", "success": true})),
    ];
    let row = |(at, (kind, data)): (usize, (&str, Value))| {
        let parent = at.checked_sub(1).map(|it| it.to_string());
        json!({"type": kind, "data": data, "id": at.to_string(), "parentId": parent})
    };
    lines(&events.into_iter().enumerate().map(row).collect::<Vec<_>>())
}

fn age(path: &Path, minutes: u64) {
    let then = SystemTime::now() - Duration::from_secs(60 * minutes);
    File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
}

pub fn session(world: &World, id: &str, calls: &[(&str, Fate)]) -> PathBuf {
    let path = world.home.join(format!(".claude/projects/p/{id}.jsonl"));
    world.put(path, claude_log("eng", &world.root, calls))
}

pub fn claude_agent(world: &World, entry: &str) -> PathBuf {
    world.put(".claude/agents/eng.md", agent_text("eng", entry))
}

fn issue(run: &Run, code: &str) -> Option<Value> {
    run.json()["issues"].as_array().unwrap().iter().find(|it| it["code"] == code).cloned()
}

fn stage(run: &Run) -> Value {
    let stages = run.json()["stages"].take();
    stages.as_array().unwrap().iter().find(|it| it["name"] == "sessions").unwrap()["state"].clone()
}

#[test]
fn a_session_is_told_with_its_subagents_and_the_grant_that_was_missing() {
    let world = World::new();
    claude_agent(&world, "tools: Read, Bash");
    let calls = [("Read", Ran), ("Read", Failed), ("Bash", Denied), ("mcp__db__insert", Refused)];
    age(&session(&world, "abc", &calls), 1);
    session(&world, "abc/subagents/agent-1", &[("Read", Ran)]);
    insta::assert_snapshot!(world.run("doctor session"));
    let report = world.run("doctor session --json --strict").exits(1).json();
    assert_eq!(
        report["sessions"][0]["calls"][1],
        json!({"tool": "Read", "count": 2, "failed": 1, "refused": 0, "denied": 0, "agents": ["eng"]})
    );
    world.run("grant eng db/insert --write").ok();
    world.run("doctor session --strict").ok().says("gives the tool now");
}

#[test]
fn a_refusal_says_what_stands_in_the_way() {
    let failed = json!({"type": "attachment", "attachment":
        {"type": "deferred_tools_delta", "failedMcpServers": [{"name": "db", "error": SECRET}]}});
    for (entry, tool, extra, advice) in [
        ("tools: Read", "Bash", None, "grant eng execute/runInTerminal --write"),
        ("disallowedTools: Bash", "Bash", None, "`disallowedTools` withholds it"),
        ("tools: Read", "Invented", None, "no known tool has this name"),
        ("tools: mcp__db__query", "mcp__db__query", None, "why eng db/query --live"),
        ("tools: mcp__db__query", "mcp__db__query", Some(failed), "the server `db` had failed"),
    ] {
        let world = World::new();
        age(&claude_agent(&world, entry), 1);
        let log = session(&world, "abc", &[(tool, Refused)]);
        world.put(&log, world.read(&log) + &lines(extra.as_slice()));
        for command in ["doctor session --json", "doctor --json"] {
            let run = world.run(command).ok();
            let refusal = issue(&run, "session.tool_unavailable").unwrap();
            assert!(refusal["remediation"].as_str().unwrap().contains(advice), "{refusal}");
            assert_eq!(issue(&run, "session.server_failed").is_some(), extra.is_some());
        }
    }
}

#[test]
fn a_log_is_chosen_by_age_path_or_id() {
    let world = World::new();
    for (minutes, id) in [(1, "abc"), (2, "abcd"), (3, "xyz")] {
        age(&session(&world, id, &[(id, Ran)]), minutes);
    }
    for (choice, tools) in [
        ("", &["abc"][..]),
        ("abc", &["abc"]),
        ("x", &["xyz"]),
        ("~/.claude/projects/p/abcd.jsonl", &["abcd"]),
        ("--all", &["abc", "abcd", "xyz"]),
    ] {
        let report = world.run(&format!("doctor session --json {choice}")).ok().json();
        let sessions = report["sessions"].as_array().unwrap().iter();
        assert_eq!(sessions.map(|it| &it["calls"][0]["tool"]).collect::<Vec<_>>(), tools);
        assert_eq!(report["issues"], json!([]));
    }
    for (choice, code) in [
        ("ab", "session.ambiguous_log"),
        ("q", "session.not_found"),
        ("no/such", "session.unreadable"),
    ] {
        assert_eq!(world.run(&format!("doctor session --json {choice}")).exits(1).codes(), [code]);
    }
}

#[test]
fn no_logs_is_not_fine_and_only_a_log_that_was_asked_for_is_an_error() {
    let world = World::new();
    world.run("doctor session").ok().says("Not checked");
    let states = || ["doctor --json", "doctor session --json"].map(|it| stage(&world.run(it).ok()));
    assert_eq!(states(), ["unavailable"; 2]);
    world.put(world.home.join(".claude/projects/p/junk.jsonl"), "no log\n");
    assert_eq!(states(), ["collection_failed"; 2]);
    world.run("doctor session junk").exits(1).says("session.unknown_format");
}

#[test]
fn doctor_says_when_it_leaves_logs_unread() {
    let world = World::new();
    for number in 1..=9 {
        session(&world, &number.to_string(), &[]);
        let run = world.run("doctor --json").ok();
        assert_eq!(issue(&run, "session.partly_read").is_some(), number == 9);
    }
}

#[test]
fn prompts_arguments_results_and_secrets_never_leave_a_log() {
    let world = World::new();
    world.put(
        ".mcp.json",
        json!({"mcpServers": {"db": {"command": "git", "env": {"TOKEN": SECRET}}}}).to_string(),
    );
    claude_agent(&world, "tools: Read, Bash");
    session(&world, "abc", &[("Read", Ran), ("Bash", Failed), (SECRET, Refused)]);
    for command in ["doctor session", "doctor --all", "revoke eng read/readFile"] {
        for form in ["", "--json"] {
            let run =
                world.run(&format!("{command} {form}")).ok().says("session.tool_").to_string();
            assert!(!run.contains(PRIVATE) && !run.contains("hunter2"), "{run}");
        }
    }
    assert!(!world.run("doctor session --json").to_string().contains("[base]"));
}

#[test]
fn taking_a_used_tool_away_warns_and_never_blocks() {
    for (entry, groups, warns) in [
        ("tools: [db/query, db/insert]", "db/insert, todo", true),
        ("", "db/insert", true),
        ("tools: ['db/*']", "db/insert", true),
        ("tools: ['db/*']", "db/query", false),
        ("tools: [db/query, db/insert]", "db/query", false),
        ("tools: [db/insert]", "todo", false),
    ] {
        let world = World::new();
        world.agent("eng", entry);
        world.assign(&[("eng", groups)]);
        world.put(".vscode/mcp.json", json!({"servers": {"db": {"command": "git"}}}).to_string());
        assert_eq!(stage(&world.run("assign --json")), "unavailable");
        let log = copilot_log("eng", Some(&world.root));
        world.put(world.home.join(".copilot/session-state/c/events.jsonl"), log);
        let run = world.run("assign --write --strict --json").ok();
        assert_eq!(stage(&run), "available");
        assert_eq!(issue(&run, IN_USE).is_some(), warns, "{entry} to {groups}: {run}");
    }
}

#[test]
fn a_log_counts_only_for_the_agent_that_its_host_ran() {
    const OURS: &str = "workspace/.github/agents/eng.agent.md";
    const USERS: &str = "home/.copilot/agents/eng.agent.md";
    const FAR: &str = "other/.github/agents/eng.agent.md";
    for (file, namesake, logged, cwd, counts) in [
        (OURS, None, "eng", Some("workspace/src"), true),
        (OURS, None, "Engineer", None, true),
        (OURS, None, "eng", Some("other"), false),
        (OURS, None, "kit:eng", None, false),
        (USERS, None, "eng", Some("other"), true),
        (FAR, None, "eng", Some("other"), true),
        (FAR, None, "eng", Some("workspace"), false),
        ("home/.claude/agents/eng.md", None, "eng", None, false),
        (USERS, Some(OURS), "eng", Some("workspace"), true),
        (OURS, Some(USERS), "eng", Some("workspace"), false),
        (USERS, Some(OURS), "eng", None, false),
    ] {
        let world = World::new();
        for file in [file].into_iter().chain(namesake) {
            world.put(world.base.join(file), agent_text("Engineer", ""));
        }
        let record = json!({"filepath": world.base.join(file), "groups": ["read_files"]});
        world.store_with(&format!("agents:\n  - {record}\n"));
        let log = copilot_log(logged, cwd.map(|cwd| world.base.join(cwd)).as_deref());
        world.put(world.home.join(".copilot/session-state/c/events.jsonl"), log);
        let run = world.run("assign --json").ok();
        assert_eq!(issue(&run, IN_USE).is_some(), counts, "{file} as {logged} in {cwd:?}");
    }
}

#[test]
fn a_secret_of_the_settings_or_of_an_agent_does_not_leave_a_log() {
    let settings = json!({"env": {"API_KEY": SECRET}}).to_string();
    let servers = json!([{"db": {"command": "db", "env": {"API_KEY": SECRET}}}]);
    let agent = agent_text("other", &format!("mcpServers: {servers}"));
    for (path, text) in [(".claude/settings.json", settings), (".claude/agents/other.md", agent)] {
        let world = World::new();
        world.put(path, text);
        session(&world, "abc", &[(SECRET, Ran)]);
        let report = world.run("doctor session --json").ok().json();
        assert_eq!(report["sessions"][0]["calls"][0]["tool"], "[redacted]", "{path}");
    }
}

#[test]
fn only_a_huge_log_is_oversized() {
    let world = World::new();
    let log = session(&world, "abc", &[("Read", Ran)]);
    let oversized = || issue(&world.run("doctor session --json").ok(), "session.oversized");
    assert_eq!(oversized(), None);
    File::options().write(true).open(log).unwrap().set_len(101 << 20).unwrap();
    assert!(oversized().is_some());
}

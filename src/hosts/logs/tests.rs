//! Reads logs made of rows written here.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use super::{newest, read};
use crate::hosts::dsh::logs::tests::HEADER as DSH_HEADER;
use crate::machine::Machine;
use crate::model::State;
use crate::sessions::*;
use crate::syntax::{Encoding, fuzz};

fn try_read(bytes: &[u8], extent: Extent) -> Result<Digest, Finding> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    fs::write(&path, bytes).unwrap();
    read(&path, extent, &Redactor::new(&Machine::default(), ["hunter2-secret".to_owned()]))
}

fn text(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn digest(rows: &[Value]) -> Digest {
    try_read(text(rows).as_bytes(), Extent::Whole).unwrap()
}

/// Each as `code@line`.
fn faults(digest: &Digest) -> String {
    let show = |f: &Finding| format!("{}@{}", &f.code.id["session.".len()..], f.line.unwrap_or(0));
    digest.findings.iter().map(show).collect::<Vec<_>>().join(" ")
}

/// Each as `agent:tool count/failed/unavailable/denied`.
fn calls(digest: &Digest) -> Vec<String> {
    let show = |Calls { agent, tool, count, failed, unavailable, denied, .. }: &Calls| {
        format!("{}:{tool} {count}/{failed}/{unavailable}/{denied}", agent.as_deref().unwrap_or(""))
    };
    digest.calls.iter().map(show).collect()
}

fn state(digest: &Digest, class: Class) -> State {
    digest.signals.iter().find(|signal| signal.class == class).unwrap().state
}

fn with(mut row: Value, more: Value) -> Value {
    row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    row
}

/// A row of Claude Code. Row 0 is nobody's parent.
fn row(kind: &str, id: u32, parent: u32, content: Value) -> Value {
    let parent = (parent > 0).then(|| parent.to_string());
    let message = json!({"id": format!("m{id}"), "content": content});
    json!({"parentUuid": parent, "type": kind, "uuid": id.to_string(), "message": message})
}

fn prompt(id: u32, parent: u32) -> Value {
    row("user", id, parent, json!("Error: No such tool available: Read"))
}

fn call(id: u32, parent: u32, call: &str, tool: &str) -> Value {
    let input = json!({"subagent_type": "scout"});
    row(
        "assistant",
        id,
        parent,
        json!([{"type": "tool_use", "id": call, "name": tool, "input": input}]),
    )
}

fn result(id: u32, parent: u32, call: &str, error: Option<Value>) -> Value {
    let is_error = error.is_some();
    let content = error.unwrap_or(json!("No such tool available: Read"));
    let block = json!({"type": "tool_result", "tool_use_id": call, "is_error": is_error, "content": content});
    row("user", id, parent, json!([block]))
}

/// Rows of Copilot CLI, each the child of the one before.
fn events(rows: &[(&str, Value)]) -> Vec<Value> {
    let event = |(index, (kind, data)): (usize, &(&str, Value))| {
        let parent = index.checked_sub(1).map(|parent| parent.to_string());
        json!({"type": kind, "data": data, "id": index.to_string(), "parentId": parent, "agentId": data["by"]})
    };
    rows.iter().enumerate().map(event).collect()
}

#[test]
fn claude_integrity_tells_faults_from_ordinary_disorder() {
    let (read, done) = (call(2, 1, "a", "Read"), result(3, 2, "a", None));
    let same_reply = with(call(3, 2, "b", "Read"), json!({"message": {"id": "m2", "content": []}}));
    let compaction = |last| json!({"type": "system", "uuid": "9", "logicalParentUuid": last});
    for (rows, expected) in [
        (vec![read.clone(), done.clone(), prompt(4, 3)], ""),
        (vec![read.clone(), same_reply], ""),
        (vec![read.clone(), prompt(4, 1), call(5, 4, "b", "Read")], ""),
        (vec![done.clone(), read.clone(), prompt(4, 3)], ""),
        (vec![compaction("1")], ""),
        (vec![read.clone(), prompt(4, 2)], "orphan_call@2"),
        (vec![result(3, 1, "a", None)], "orphan_result@2"),
        (vec![prompt(4, 7), prompt(5, 8)], "broken_chain@2"),
        (vec![read.clone(), done.clone(), read, done], "repeated_row@4"),
        (vec![compaction("7")], "broken_reference@2"),
        (vec![json!({"type": "novelty"}), json!([1]), json!(7)], "unknown_type@2"),
    ] {
        let rows = [vec![prompt(1, 99)], rows].concat();
        let digest = digest(&rows);
        assert_eq!(faults(&digest), expected, "{}", text(&rows));
        assert!(expected != "repeated_row@4" || calls(&digest) == [":Read 1/0/0/0"]);
    }
}

#[test]
fn claude_refusals_count_only_at_the_start_of_an_error() {
    let refusal = "<tool_use_error>Error: No such tool available: X</tool_use_error>";
    for (error, expected) in [
        (None, ":X 1/0/0/0"),
        (Some(json!(refusal)), ":X 1/1/1/0"),
        (Some(json!([{"type": "text", "text": refusal}])), ":X 1/1/1/0"),
        (Some(json!(format!("Exit code 1\n{refusal}"))), ":X 1/1/0/0"),
        (Some(json!("The user doesn't want to proceed.")), ":X 1/1/0/1"),
    ] {
        let rows = [prompt(1, 0), call(2, 1, "a", "X"), result(3, 2, "a", error)];
        assert_eq!(calls(&digest(&rows)), [expected]);
    }
}

#[test]
fn claude_calls_go_to_the_agent_that_made_them() {
    let aside = |row| with(row, json!({"isSidechain": true}));
    let named = json!({"isSidechain": true, "agentId": "x", "attributionAgent": "kit:critic"});
    let digest = digest(&[
        json!({"type": "agent-setting", "agentSetting": "lead", "sessionId": "s"}),
        call(1, 0, "a", "Task"),
        aside(call(2, 0, "b", "Grep")),
        with(call(3, 0, "c", "Read"), named),
    ]);
    assert_eq!(
        calls(&digest),
        ["lead:Task 1/0/0/0", "scout:Grep 1/0/0/0", "kit:critic:Read 1/0/0/0"]
    );
    assert_eq!(digest.agents, ["lead", "scout", "kit:critic"]);
    assert_eq!(faults(&digest), "");
}

#[test]
fn claude_offers_and_servers_are_folded_in_order() {
    let delta = |more| {
        let attachment = with(json!({"type": "deferred_tools_delta"}), more);
        json!({"type": "attachment", "sessionId": "s", "attachment": attachment})
    };
    let digest = digest(&[
        delta(json!({"addedNames": ["A", "B"], "pendingMcpServers": ["my db", "web"]})),
        delta(
            json!({"addedNames": ["mcp__my_db__q"], "removedNames": ["A"], "failedMcpServers": [{"name": "web"}]}),
        ),
    ]);
    assert_eq!(digest.offered, ["B", "mcp__my_db__q"]);
    let servers = [("my db".into(), ServerStatus::Connected), ("web".into(), ServerStatus::Failed)];
    assert_eq!(digest.servers, servers);
}

#[test]
fn copilot_calls_have_their_agent_server_and_outcome() {
    let start = |id, tool| json!({"toolCallId": id, "toolName": tool});
    let failure =
        |id, error| json!({"toolCallId": id, "success": false, "error": {"message": error}});
    let mcp = json!({"by": "t", "mcpServerName": "my-db", "mcpToolName": "q"});
    let digest = digest(&events(&[
        ("subagent.selected", json!({"agentName": "lead", "tools": ["gone"]})),
        ("subagent.started", json!({"agentName": "scout", "toolCallId": "t"})),
        ("tool.execution_start", with(start("a", "my-db-q"), mcp)),
        ("permission.completed", json!({"toolCallId": "a", "result": {"kind": "denied-by-rules"}})),
        ("tool.execution_complete", failure("a", "no")),
        ("assistant.message", json!({"toolRequests": [{"toolCallId": "b", "name": "edit"}]})),
        (
            "tool.execution_complete",
            failure(
                "b",
                "Tool 'edit' does not exist. Available tools that can be called are view, grep.",
            ),
        ),
        ("tool.user_requested", start("c", "bash")),
        ("tool.execution_complete", json!({"toolCallId": "c", "success": true})),
    ]));
    assert_eq!(calls(&digest), ["scout:my-db-q 1/1/0/1", "lead:edit 1/1/1/0"]);
    assert_eq!(digest.calls[0].mcp, Some(("my-db".into(), "q".into())));
    assert_eq!(digest.offered, ["view", "grep"]);
    assert_eq!(faults(&digest), "");
}

#[test]
fn copilot_turns_and_calls_may_be_open_only_at_the_end() {
    let (begin, end) = (("assistant.turn_start", json!({})), ("assistant.turn_end", json!({})));
    let call = ("tool.execution_start", json!({"toolCallId": "a", "toolName": "task"}));
    let inner = ("assistant.turn_start", json!({"by": "a"}));
    for (rows, expected) in [
        (vec![&begin, &end, &begin, &call, &inner], ""),
        (vec![&begin, &("abort", json!({})), &begin], ""),
        (vec![&begin, &begin], "unclosed_turn@1"),
        (vec![&begin, &call, &end, &begin], "orphan_call@2"),
        (vec![&begin, &("novel.event", json!({}))], "unknown_type@2"),
    ] {
        let rows = events(&rows.into_iter().cloned().collect::<Vec<_>>());
        assert_eq!(faults(&digest(&rows)), expected, "{}", text(&rows));
    }
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let log = text(&[call(1, 0, "a", "é🩺"), result(2, 1, "a", None)]).replace('\n', "\r\n\r\n");
    let log = log.replace("No such", r"half a pair \ud83d");
    let utf16 = |big_endian, bom| Encoding::Utf16 { big_endian, bom };
    for encoding in [Encoding::Utf8, Encoding::Utf8Bom, utf16(true, true), utf16(false, false)] {
        let digest = try_read(&encoding.encode(&log), Extent::Whole).unwrap();
        assert_eq!((calls(&digest), faults(&digest)), (vec![":é🩺 1/0/0/0".into()], "".into()));
    }
}

#[test]
fn lines_that_cannot_be_read_are_counted_and_hide_no_others() {
    let (long, row) = ("x".repeat((16 << 20) + 1), call(1, 0, "a", "Read"));
    let log = format!("oops\n{row}\n{long}\n{{]\n{{\"type\":\"assi");
    let digest = try_read(log.as_bytes(), Extent::Whole).unwrap();
    assert_eq!(faults(&digest), "unparsable_line@1 torn_line@5 line_too_long@3");
    assert!(digest.findings[0].message.contains("2 lines"));
    assert_eq!(calls(&digest), [":Read 1/0/0/0"]);
    assert_eq!(state(&digest, Class::ToolTrace), State::CollectionFailed);
}

#[test]
fn signals_are_decided_for_each_log() {
    let digest =
        digest(&[row("assistant", 1, 0, json!([{"type": "redacted_thinking"}, {"type": "text"}]))]);
    for (class, expected) in [
        (Class::FinalResponse, State::Available),
        (Class::RawReasoning, State::Redacted),
        (Class::ToolInvocation, State::Unavailable),
        (Class::TokenLogprobs, State::Unsupported),
    ] {
        assert_eq!(state(&digest, class), expected, "{class}");
    }
}

#[test]
fn a_bounded_read_sees_both_ends_and_judges_nothing() {
    let mut rows = vec![json!({"type": "agent-setting", "agentSetting": "lead", "sessionId": "s"})];
    rows.extend(
        (1..200).map(|id| if id == 100 { call(id, 7, "m", "Middle") } else { prompt(id, 999) }),
    );
    rows.push(call(200, 199, "z", "Last"));
    let digest = try_read(text(&rows).as_bytes(), Extent::Bounded(2000)).unwrap();
    assert_eq!((calls(&digest), faults(&digest)), (vec!["lead:Last 1/0/0/0".into()], "".into()));
    assert_eq!((digest.calls[0].line, state(&digest, Class::ToolTrace)), (None, State::Unknown));
}

#[test]
fn names_are_redacted_and_bounded() {
    let odd = format!("hunter2-secret\u{1b}[2J{}", "x".repeat(5000));
    let tool = |id| if id == 1 { odd.clone() } else { format!("tool{id}") };
    let digest = digest(
        &(1..2100).map(|id| call(id, id + 5000, &id.to_string(), &tool(id))).collect::<Vec<_>>(),
    );
    let name = &digest.calls[0].tool;
    assert!(!name.contains("hunter2") && !name.contains('\u{1b}') && name.len() < 210, "{name}");
    assert_eq!(digest.calls.len(), 2000);
    assert!(faults(&digest).contains("too_many_names"));
}

#[test]
fn other_files_are_not_logs() {
    for other in ["", "words\n", "{\"type\":\"module\"}", "[1]", "\0\0\0\0"] {
        let finding = try_read(other.as_bytes(), Extent::Whole).unwrap_err();
        assert_eq!(finding.code.id, "session.unknown_format", "{other:?}");
    }
}

#[test]
fn logs_are_found_newest_first_and_a_subagent_has_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let vars = [("CLAUDE_CONFIG_DIR", "c"), ("VSCODE_PORTABLE", "v")];
    let vars = vars.map(|(name, folder)| (name.into(), home.join(folder).into())).into();
    let machine = Machine { home: home.into(), vars, ..Machine::default() };
    let put = |path: &str, text: &str, age: usize| {
        let path = home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        let modified = SystemTime::now() - Duration::from_secs(60 * age as u64);
        File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
    };
    let logs = [
        "c/projects/p/one/subagents/agent-a.jsonl",
        "c/projects/p/one.jsonl",
        ".copilot/session-state/two/events.jsonl",
        ".copilot/session-state/three.jsonl",
        "v/user-data/User/workspaceStorage/w/chatSessions/four.json",
        ".dsh/sessions/p/five/session.jsonl.zstd",
    ];
    for (age, log) in logs.into_iter().enumerate() {
        put(log, &text(&[call(1, 0, "a", "Read")]), age);
    }
    put("c/projects/p/one/subagents/agent-a.meta.json", r#"{"agentType":"scout"}"#, 0);
    let found = find(&machine);
    let ids: Vec<_> = found.iter().map(|log| log.id.as_str()).collect();
    assert_eq!(ids, ["agent-a", "one", "two", "three", "four", "five"]);
    assert_eq!(newest(&machine, 2), found[..2]);
    let digest = read(&found[0].path, Extent::Whole, &Redactor::new(&machine, [])).unwrap();
    assert_eq!(calls(&digest), ["scout:Read 1/0/0/0"]);
}

/// A sound log of each format, with a call in it.
fn samples() -> Vec<String> {
    let invocation = json!({"kind": "toolInvocationSerialized", "toolId": "a"});
    let chat = json!({"sessionId": "s", "requests": [{"response": [invocation]}]});
    let block = json!({"type": "tool-call", "id": "c", "name": "bash"});
    vec![
        text(&[prompt(1, 0), call(2, 1, "a", "Task"), result(3, 2, "a", Some(json!("denied")))]),
        text(&events(&[
            ("session.start", json!({"sessionId": "s"})),
            ("tool.execution_start", json!({"toolCallId": "a", "toolName": "view"})),
            ("tool.execution_complete", json!({"toolCallId": "a", "success": false})),
        ])),
        chat.to_string(),
        text(&[
            json!({"kind": 0, "v": chat}),
            json!({"kind": 2, "k": ["requests", 0, "response"], "v": [invocation], "i": 1}),
            json!({"kind": 1, "k": ["requests", 0, "response", 1], "v": invocation}),
        ]),
        DSH_HEADER.to_owned()
            + &text(&[
                json!({"type": "assistant/message", "seq": 0, "data": {"message": {"content": [block]}}}),
            ]),
    ]
}

#[test]
fn every_sample_has_calls() {
    for sample in samples() {
        assert!(!try_read(sample.as_bytes(), Extent::Whole).unwrap().calls.is_empty(), "{sample}");
    }
}

proptest! {
    #![proptest_config(fuzz::config())]

    #[test]
    fn a_damaged_log_is_refused_or_counted_soundly(
        bytes in fuzz::mutated(samples()),
        extent in prop_oneof![Just(Extent::Whole), (0..900u64).prop_map(Extent::Bounded)],
    ) {
        let Ok(digest) = try_read(&bytes, extent) else { return Ok(()) };
        let lines = bytes.split(|&byte| byte == b'\n').count();
        prop_assert!(digest.findings.iter().all(|finding| finding.line <= Some(lines)));
        for calls in &digest.calls {
            prop_assert!(!calls.tool.contains(char::is_control), "{:?}", calls.tool);
        }
    }
}

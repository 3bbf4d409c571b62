use serde_json::{Value, json};

use super::replay::HELD;
use crate::hosts::dsh::logs::tests::{codes, digest};
use crate::model::State;
use crate::sessions::{Class, Digest, Extent};

fn call(tool: &str) -> Value {
    json!({"kind": "toolInvocationSerialized", "toolId": tool, "isConfirmed": {"type": 1}})
}

fn log(mutations: &[Value]) -> String {
    let start =
        json!({"kind": 0, "v": {"sessionId": "s", "requests": [{"response": [call("a")]}]}});
    std::iter::once(&start).chain(mutations).map(|row| format!("{row}\n")).collect()
}

fn whole(text: &str) -> Digest {
    digest(text.as_bytes(), Extent::Whole).unwrap()
}

fn tools(digest: &Digest) -> String {
    digest.calls.iter().map(|calls| calls.tool.repeat(calls.count as usize)).collect()
}

#[test]
fn mutations_are_replayed_before_counting() {
    let parts = json!(["requests", 0, "response"]);
    let long = json!({"value": "x".repeat(HELD)});
    let pending = json!({"modelState": {"value": 0}});
    let cases = [
        (json!({"kind": 2, "k": parts, "v": [call("b")]}), "ab", ""),
        (json!({"kind": 2, "k": parts, "v": [call("a"), call("b")], "i": 0}), "ab", ""),
        (json!({"kind": 2, "k": parts, "v": [long, call("b")], "i": 0}), "b", ""),
        (json!({"kind": 2, "k": parts, "i": 0}), "", ""),
        (json!({"kind": 2, "k": parts, "i": 9}), "a", ""),
        (json!({"v": call("b"), "k": ["requests", 0, "response", 0], "kind": 1}), "b", ""),
        (json!({"kind": 1, "k": ["inputState", "text"], "v": long}), "a", ""),
        (json!({"kind": 3, "k": parts}), "", ""),
        (json!({"kind": 0, "v": {"requests": [{"response": [long, call("c")]}]}}), "c", ""),
        (json!({"kind": 2, "k": ["requests"], "v": [pending]}), "a", ""),
        (json!({"kind": 2, "k": ["requests"], "v": [pending, {}]}), "a", "unclosed_turn"),
        (json!({"kind": 1, "k": ["requests", 4, "title"], "v": 1}), "a", "broken_chain"),
        (json!({"kind": 7, "k": parts}), "a", "unknown_type"),
    ];
    for (number, (mutation, called, faults)) in cases.into_iter().enumerate() {
        let digest = whole(&log(&[mutation]));
        assert_eq!((&*tools(&digest), &*codes(&digest)), (called, faults), "case {number}");
    }
}

#[test]
fn a_bad_line_hides_no_other() {
    for (before, after, faults) in [
        ("{\"_comment\":\"hello\"}\n", "", "unknown_type"),
        ("", "{\"kind\":1,\n", "unparsable_line"),
        ("", "{\"kind\":1,", "torn_line"),
        ("{\"kind\":3,\"k\":[\"title\"]}\n", "", "broken_chain"),
    ] {
        let digest = whole(&format!("{before}{}{after}", log(&[])));
        assert_eq!((&*tools(&digest), &*codes(&digest)), ("a", faults));
    }
}

#[test]
fn a_document_gives_agents_servers_and_outcomes() {
    let source = json!({"type": "mcp", "label": "db", "serverLabel": "My Big Database"});
    let refusal = "Tool edit is currently disabled by the user, and cannot be called.";
    let chat = json!({"requests": [{
        "modeInfo": {"isBuiltin": false, "modeInstructions": {"name": "planner"}},
        "response": [
            {"toolId": "mcp_my_big_databa_run_sql", "source": source, "resultDetails": {"isError": true}},
            {"toolId": "run", "isConfirmed": false},
            {"toolId": "spawn", "toolCallId": "1", "toolSpecificData": {"agentName": "scout"}},
            {"toolId": "find", "subAgentInvocationId": "1"},
        ],
        "result": {"metadata": {"toolCallResults": {
            "x": {"content": [{"value": {"node": {"children": [{"text": refusal}]}}}]},
            "y": {"content": [{"value": format!("notes.md: {refusal}")}]},
        }}},
    }]});
    for (text, is_one_line) in [(format!("{chat}"), true), (format!("{chat:#}"), false)] {
        let digest = whole(&text);
        let seen = digest.calls.iter().map(|calls| {
            (calls.agent.as_deref().unwrap(), calls.failed, calls.denied, calls.unavailable)
        });
        let planner = |failed, denied, unavailable| ("planner", failed, denied, unavailable);
        assert_eq!(
            seen.collect::<Vec<_>>(),
            [
                planner(1, 0, 0),
                planner(1, 1, 0),
                planner(0, 0, 0),
                ("scout", 0, 0, 0),
                planner(1, 0, 1)
            ]
        );
        assert_eq!(digest.calls[0].mcp, Some(("db".into(), "run_sql".into())));
        assert_eq!(digest.calls[0].line == Some(1), is_one_line);
        assert_eq!(codes(&digest), "");
        assert_eq!(codes(&whole(&text[..text.len() - 2])), "damaged");
    }
}

#[test]
fn what_a_bounded_read_does_not_reach_is_unknown() {
    let text = log(&[json!({"kind": 1, "k": ["requests", 0, "modelState"], "v": {"value": 1}})]);
    let cut = Extent::Bounded(text.len() as u64 - 9);
    for (extent, state) in [(Extent::Whole, State::Available), (cut, State::Unknown)] {
        let signals = digest(text.as_bytes(), extent).unwrap().signals;
        let lifecycle = signals.iter().find(|signal| signal.class == Class::SessionLifecycle);
        assert_eq!(lifecycle.unwrap().state, state);
    }
}

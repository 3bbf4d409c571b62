//! What `doctor session` says about a log.

use std::path::Path;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::sessions::{Fate, claude_log};
use crate::world::World;

/// A log of DeepSeek Harness, in which one turn begins and ends.
const SOUND: &str = r#"{"type": "session", "version": 0, "id": "s", "createdAt": 1}
{"type": "turn/start", "seq": 0, "data": {"turn": 1}}
{"type": "turn/end", "seq": 1, "data": {"turn": 1}}
"#;

/// The code, and the rows that follow a sound log.
#[rustfmt::skip]
const ROWS: &[(&str, &[&str])] = &[
    ("", &[r#"{"type": "step/end", "seq": 2}"#]),
    ("session.unparsable_line", &["{"]),
    ("session.broken_chain", &[r#"{"type": "step/end", "seq": 9}"#]),
    ("session.broken_reference", &[r#"{"type": "step/end", "seq": 2, "sourceEventSeqs": [7]}"#]),
    ("session.broken_chain session.repeated_row", &[r#"{"type": "session/end-seed", "seq": 2}"#, r#"{"type": "step/end", "seq": 0}"#]),
    ("session.unclosed_turn", &[r#"{"type": "turn/start", "seq": 2, "data": {"turn": 2}}"#, r#"{"type": "turn/start", "seq": 3, "data": {"turn": 3}}"#]),
    ("session.orphan_call", &[r#"{"type": "tool/call", "seq": 2, "data": {"callId": "c", "name": "bash"}}"#, r#"{"type": "step/end", "seq": 3}"#]),
    ("session.orphan_result", &[r#"{"type": "tool/result", "seq": 2, "data": {"message": {"content": [{"type": "tool-result", "toolCallId": "c"}]}}}"#]),
];

fn codes(log: impl AsRef<[u8]>) -> String {
    let world = World::new();
    world.put("log.jsonl", log);
    world.run("doctor session ./log.jsonl --json").ok().codes().join(" ")
}

#[test]
fn faulty_rows() {
    for &(expected, rows) in ROWS {
        assert_eq!(codes(format!("{SOUND}{}\n", rows.join("\n"))), expected, "{rows:?}");
    }
    assert_eq!(codes(format!("{SOUND}{{")), "session.torn_line");
}

#[test]
fn rows_above_the_limits() {
    assert_eq!(codes(format!("{SOUND}{}\n", "x".repeat(17 << 20))), "session.line_too_long");
    let tools: Vec<Value> = (0..2100).map(|at| json!({"name": format!("tool{at}")})).collect();
    let offer = json!({"type": "request/header", "seq": 2, "data": {"header": {"tools": tools}}});
    assert_eq!(codes(format!("{SOUND}{offer}\n")), "session.too_many_names");
}

#[test]
fn faulty_frames() {
    let frame = |text: &str| compress_to_vec(text.as_bytes(), CompressionLevel::Fastest);
    let framed: Vec<u8> = SOUND.split_inclusive('\n').flat_map(frame).collect();
    assert_eq!(codes(&framed), "");
    assert_eq!(codes(frame(SOUND)), "session.single_frame");
    assert_eq!(codes([framed, b"not a frame".to_vec()].concat()), "session.damaged");
}

#[test]
fn calls_that_did_not_succeed() {
    for (fate, expected) in [
        (Fate::Ran, ""),
        (Fate::Failed, "session.tool_failed"),
        (Fate::Denied, "session.tool_denied"),
    ] {
        assert_eq!(codes(claude_log("eng", Path::new("work"), &[("Read", fate)])), expected);
    }
}

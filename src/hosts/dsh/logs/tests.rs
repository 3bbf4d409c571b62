use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::hosts::logs;
use crate::machine::{Machine, Redactor};
use crate::model::Finding;
use crate::sessions::{Digest, Extent};

pub const HEADER: &str =
    "{\"type\":\"session\",\"id\":\"s\",\"createdAt\":1,\"agentPreset\":\"coder\"}\n";

pub fn digest(bytes: &[u8], extent: Extent) -> Result<Digest, Finding> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let machine = Machine::default();
    logs::read(file.path(), extent, &Redactor::new(&machine, []))
}

pub fn codes(digest: &Digest) -> String {
    let ids = digest.findings.iter().map(|it| it.code.id.trim_start_matches("session."));
    ids.collect::<Vec<_>>().join(" ")
}

/// Numbers the rows that have no number of their own by their position.
fn events(rows: &[Value]) -> String {
    let numbered = rows.iter().cloned().enumerate().map(|(position, mut row)| {
        row.as_object_mut().unwrap().entry("seq").or_insert(position.into());
        format!("{row}\n")
    });
    numbered.collect()
}

fn plain(rows: &[Value]) -> Digest {
    digest(format!("{HEADER}{}", events(rows)).as_bytes(), Extent::Whole).unwrap()
}

fn event(kind: &str, data: Value) -> Value {
    json!({"type": kind, "data": data})
}

fn block(kind: &str, block: Value) -> Value {
    event(kind, json!({"message": {"content": [block]}}))
}

fn call() -> Value {
    block("assistant/message", json!({"type": "tool-call", "id": "c", "name": "bash"}))
}

fn answer() -> Value {
    block("tool/result", json!({"type": "tool-result", "toolCallId": "c", "isError": true}))
}

#[test]
fn each_fault_of_the_events_is_told_from_its_sound_twin() {
    let bare = |kind| event(kind, json!({}));
    let turn = |kind, turn: u8| event(kind, json!({"turn": turn}));
    let at = |seq: u8| json!({"type": "todo/write", "seq": seq});
    let chunks = || json!({"type": "text-chunks", "seq0": 0, "data": {"texts": ["a", "b", "c"]}});
    let derived = |from: u8| json!({"type": "user/message", "sourceEventSeqs": [from]});
    let cases = [
        (vec![call(), answer(), bare("step/end")], ""),
        (vec![call(), bare("hook/invoked"), bare("hook/result"), bare("approval/asked")], ""),
        (vec![call(), bare("step/end")], "orphan_call"),
        (vec![answer()], "orphan_result"),
        (vec![turn("turn/start", 1), turn("turn/end", 1), turn("turn/start", 2)], ""),
        (vec![turn("turn/start", 1), turn("turn/start", 2)], "unclosed_turn"),
        (vec![json!({"type": "turn/start", "turn": 1}), turn("turn/start", 2)], "unclosed_turn"),
        (vec![chunks(), at(3)], ""),
        (vec![chunks(), at(1)], "broken_chain"),
        (vec![at(0), bare("session/end-seed"), at(2)], ""),
        (vec![at(0), bare("session/end-seed"), at(0)], "broken_chain repeated_row"),
        (vec![json!({"type": "new/thing", "ignorable": true})], ""),
        (vec![bare("new/thing")], "unknown_type"),
        (vec![at(0), derived(0)], ""),
        (vec![at(0), derived(1)], "broken_reference"),
        (vec![event("todo/write", "x".repeat(super::MANY_BYTES).into())], "oversized"),
    ];
    for (number, (rows, faults)) in cases.iter().enumerate() {
        assert_eq!(codes(&plain(rows)), *faults, "case {number}");
    }
}

#[test]
fn a_call_counts_once_and_the_last_offer_stands() {
    let offer = |tool| event("request/header", json!({"header": {"tools": [{"name": tool}]}}));
    let again = event("tool/call", json!({"callId": "c", "name": "bash"}));
    let digest = plain(&[offer("edit"), offer("bash"), call(), again, answer()]);
    assert_eq!(digest.offered, ["bash"]);
    let calls = &digest.calls[0];
    assert_eq!((calls.agent.as_deref(), calls.count, calls.failed), (Some("coder"), 1, 1));
}

#[test]
fn frames_are_walked() {
    let pack = |text: &str| compress_to_vec(text.as_bytes(), CompressionLevel::Fastest);
    let rows = events(&[call(), answer()]);
    let (header, body) = (pack(HEADER), pack(&rows));
    let both = pack(&format!("{HEADER}{rows}"));
    // It holds a frame's magic number, which is no frame.
    let skippable = b"\x50\x2A\x4D\x18\x04\0\0\0\x28\xB5\x2F\xFD";
    let wide_window = b"\x28\xB5\x2F\xFD\x00\x88";
    // Each block of four bytes stands for 128 KiB of one letter.
    let bomb = [&b"\x28\xB5\x2F\xFD\x00\x38"[..], &b"\x02\x00\x10x".repeat(100_000)].concat();
    let cases: [(&[&[u8]], usize, &str); 8] = [
        (&[&header], 0, ""),
        (&[&header, &body], 1, ""),
        (&[skippable, &header, skippable, &body], 1, ""),
        (&[&both, skippable], 1, "single_frame"),
        (&[&header, &body, &body[..body.len() / 2]], 1, "torn_line"),
        (&[&header, &body, b"not a frame"], 1, "damaged"),
        (&[&header, &body, wide_window], 1, "damaged"),
        (&[&header, &body, &bomb], 1, "line_too_long damaged"),
    ];
    for (number, (frames, calls, faults)) in cases.into_iter().enumerate() {
        let digest = digest(&frames.concat(), Extent::Whole).unwrap();
        assert_eq!((digest.calls.len(), &*codes(&digest)), (calls, faults), "case {number}");
    }
    assert_eq!(digest(&header[..9], Extent::Whole).unwrap_err().code.id, "session.unreadable");
}

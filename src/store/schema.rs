//! JSON Schemas of the store's files, for editors.
//!
//! The parsers read spans rather than serde types, so the shapes are stated here. The tests hold
//! them to the keys that the parsers know, and to the files that the program writes.

use serde_json::{Value, json};

use super::checks::{PROBE_TYPES, SECTIONS};
use crate::hosts;
use crate::model::Tier;

pub fn assignments() -> Value {
    let hosts: Vec<_> = hosts::names().collect();
    let mut record = closed(json!({
        "filepath": text("The agent's file. It may start with ~/ or {root}/"),
        "plugin": text("The plugin that brings the agent"),
        "name": text("The agent's name in its plugin"),
        "marketplace": text("Tells plugins of one name apart"),
        "id": text("Another id than the file's name"),
        "host": {"description": "The host that decides the spelling", "enum": hosts},
        "groups": names("The groups and leaves that the agent gets"),
        "except": names("Groups and leaves that are taken away again"),
        "keep": names("Entries that are written as they stand"),
        "unrestricted": flag("The file has no tools: key, and so every tool"),
        "max_tier": tier("Intent above this tier is an error"),
    }));
    record["oneOf"] = json!([{"required": ["filepath"]}, {"required": ["plugin", "name"]}]);
    let records = closed(json!({
        "agents": {"type": ["array", "null"], "items": record},
        "discover_dirs": {
            "description": "More folders to search for agents",
            "type": ["array", "null"],
            "items": {"type": "string"},
        },
    }));
    let flat = json!({"type": "object", "additionalProperties": names("The agent's groups")});
    document("assignments.yaml", json!({"anyOf": [records, flat, {"type": "null"}]}))
}

pub fn toolsets() -> Value {
    let group = closed(json!({
        "tools": names("Leaves, spelled server/tool, and other groups"),
        "description": text("What the group is for"),
        "icon": text("The icon that VS Code shows"),
    }));
    document("toolsets.toolsets.jsonc", json!({"type": "object", "additionalProperties": group}))
}

pub fn baseline() -> Value {
    let origin = json!({
        "filepath": text("The file that it was taken from"),
        "plugin": text("The plugin that it was taken from"),
        "name": text("The agent's name in that plugin"),
        "host": text("The host of that plugin"),
        "marketplace": text("The marketplace of that plugin"),
    });
    let upstream = json!({
        "tools": {
            "description": "What the plugin shipped, as far as it is accepted or declined",
            "type": ["array", "null"],
            "items": {"type": "string"},
        },
        "is_guess": flag("What it shipped is not known, so the user's list stands in"),
        "list_dropped": flag("The user knows that the plugin now ships no list"),
    });
    let properties = json!({
        "name": text("The agent's id"),
        "tools": {
            "description": "As the file spells them; null for no tools: key",
            "type": ["array", "null"],
            "items": {"type": "string"},
        },
        "assignment": {
            "description": "The groups that the agent had then",
            "type": ["array", "null"],
            "items": {"type": "string"},
        },
        "differs_from_intent": flag("It was saved or restored although intent said otherwise"),
        "origin": open(origin, &[]),
        "upstream": open(upstream, &["tools"]),
    });
    document("agent-states/AGENT.json", open(properties, &["name", "tools"]))
}

pub fn roster() -> Value {
    let hints = json!({
        "readOnlyHint": flag("It changes nothing"),
        "destructiveHint": flag("It may destroy something"),
        "idempotentHint": flag("A second call changes nothing more"),
        "openWorldHint": flag("It reaches outside the server"),
    });
    let tool = json!({
        "name": text("The tool's name on its server"),
        "tier": tier("The tier that onboarding gave it"),
        "title": text("Its name for people"),
        "description": text("What the server says that it does"),
        "annotations": open(hints, &[]),
        "inputSchema": {"description": "The schema of its arguments"},
    });
    let properties = json!({
        "server": text("The server's key in the hosts' configs"),
        "title": text("What the server calls itself"),
        "tools": {"type": "array", "items": open(tool, &["name"])},
    });
    document("rosters/SERVER.json", open(properties, &["server", "tools"]))
}

pub fn checks() -> Value {
    let mut probe = closed(json!({
        "type": {"enum": PROBE_TYPES},
        "cmd": text("The command to find on PATH"),
        "path": text("A path, which may hold {home}, {root} or {store}"),
        "required": flag("A missing file fails the rule"),
        "pattern": text("A JavaScript regex; for glob-count, a glob"),
        "flags": text("The flags of the regex"),
        "minBytes": count("A larger file fails the rule"),
        "base": text("The folder in which the glob is matched"),
        "min": count("The fewest matches"),
        "max": count("The most matches"),
    }));
    probe["required"] = json!(["type"]);
    let rule = json!({
        "id": text("Unique in this file"),
        "section": {"enum": SECTIONS},
        "severity": {"enum": ["error", "warn"]},
        "title": text("What the rule expects"),
        "detailFail": text("The message when it fails"),
        "fix": text("The remedy when it fails"),
        "when": closed(json!({"os": names("Systems as Node.js names them: linux, darwin, win32")})),
        "probe": probe,
        "discussion": {}, "detailOk": {}, "anchor": {}, "description": {},
    });
    let properties = json!({
        "$schema": {}, "description": {},
        "schemaVersion": {"const": 1},
        "checks": {"type": "array", "items": open(rule, &["id", "probe"])},
    });
    document("checks.json", open(properties, &["checks"]))
}

fn document(title: &str, mut body: Value) -> Value {
    body["title"] = json!(title);
    body["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    body
}

/// A map in which another key is an error.
fn closed(properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn open(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

fn text(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

fn flag(description: &str) -> Value {
    json!({"description": description, "type": "boolean"})
}

fn count(description: &str) -> Value {
    json!({"description": description, "type": "integer", "minimum": 0})
}

fn names(description: &str) -> Value {
    json!({"description": description, "type": "array", "items": {"type": "string"}})
}

fn tier(description: &str) -> Value {
    json!({"description": description, "enum": Tier::ALL.map(Tier::name)})
}

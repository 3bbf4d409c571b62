//! Every kind of write, each with a fleet in which it has work to do.

use std::path::PathBuf;

use super::scene::run;
use super::setting;
use crate::world::{World, agent_text};

pub struct Write {
    pub name: &'static str,
    pub line: &'static str,
    pub prepare: fn(&World),
}

pub const ASSIGN: Write = Write { name: "assign", line: "assign --write", prepare: intent_edited };

pub const WRITES: [Write; 16] = [
    ASSIGN,
    Write { name: "assign, CRLF", line: "assign --write", prepare: edited_on_windows },
    Write { name: "first write", line: "assign --write", prepare: fleet },
    Write { name: "restore", line: "restore --all --write", prepare: overwritten },
    Write { name: "heal", line: "watch --once --write", prepare: overwritten },
    Write { name: "save", line: "save --all", prepare: overwritten },
    Write { name: "adopt", line: "adopt --write", prepare: agents },
    Write { name: "grant", line: "grant a1 write_db --write", prepare: settled },
    Write { name: "revoke", line: "revoke a1 db/query --write", prepare: settled },
    Write { name: "rename", line: "rename db pg --write", prepare: deployed },
    Write { name: "forget", line: "forget a1 --write", prepare: settled },
    Write { name: "fmt", line: "fmt --write", prepare: settled },
    Write { name: "deploy", line: "deploy --dir prompts --write", prepare: settled },
    Write { name: "onboard", line: "onboard wiki --roster list.json -y --write", prepare: listed },
    Write { name: "reconcile", line: "reconcile --roster db=list.json --write", prepare: listed },
    Write { name: "undo", line: "undo --write", prepare: renamed },
];

/// There is one agent at least for each of eight writers.
pub fn names() -> Vec<String> {
    (0..setting("STRESS_AGENTS", 8).max(8)).map(|number| format!("a{number}")).collect()
}

pub fn path(world: &World, name: &str) -> PathBuf {
    world.root.join(format!(".github/agents/{name}.agent.md"))
}

/// Their sizes differ, so that a limit on size stops a batch halfway.
fn agents(world: &World) {
    for (number, name) in names().iter().enumerate() {
        let body = "Take care.\n".repeat(number % 8 * 100);
        world.put(path(world, name), agent_text(name, "tools: [old/tool]") + &body);
    }
}

fn intend(world: &World, groups: &str) {
    world.assign(&names().iter().map(|name| (name.as_str(), groups)).collect::<Vec<_>>());
}

/// The store has no repository yet.
pub fn fleet(world: &World) {
    agents(world);
    intend(world, "~common");
}

pub fn settled(world: &World) {
    fleet(world);
    run(world, "assign --write").ok();
}

fn intent_edited(world: &World) {
    settled(world);
    intend(world, "~common, write_db");
}

/// Git takes in a file with CRLF in another way.
fn edited_on_windows(world: &World) {
    intent_edited(world);
    let intent = world.store.join("assignments.yaml");
    world.put(&intent, world.read(&intent).replace('\n', "\r\n"));
}

fn overwritten(world: &World) {
    settled(world);
    agents(world);
}

fn deployed(world: &World) {
    settled(world);
    run(world, "deploy --dir prompts --write").ok();
}

fn renamed(world: &World) {
    settled(world);
    run(world, "rename db pg --write").ok();
}

fn listed(world: &World) {
    settled(world);
    let tools = ["query", "list_tables", "insert", "drop_table", "get_row"]
        .map(|name| serde_json::json!({"name": name, "inputSchema": {"type": "object"}}));
    world.put("list.json", serde_json::json!({"tools": tools}).to_string());
}

//! The resolver, on one snapshot whose files are gone before anything is resolved.

use std::fs;

use tempfile::TempDir;

use super::{Agent, Context, Fleet};
use crate::machine::Machine;
use crate::model::{Tools, words};
use crate::store::{Layout, Store};

const TOOLSETS: &str = r#"{
  "read_db": {"tools": ["TeamDb/query"]},
  "write_db": {"tools": ["TeamDb/insert"]},
  "write_db_delete": {"tools": ["TeamDb/drop"]},
  "~all": {"tools": ["read_db", "write_db"]}
}"#;

/// A home folder with a store, and a workspace `app` in it that configures the server `TeamDb`.
pub struct Disk {
    _folder: TempDir,
    pub context: Context,
}

impl Disk {
    pub fn new(assignments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().to_owned();
        let root = home.join("app");
        let layout = Layout::new(home.join("store"));
        let context =
            Context::new(Machine { cwd: root.clone(), home, root, ..Machine::default() }, layout);
        let disk = Self { _folder: folder, context };
        disk.put("store/toolsets.toolsets.jsonc", TOOLSETS);
        disk.put("store/assignments.yaml", assignments);
        disk.put("app/.vscode/mcp.json", r#"{"servers": {"TeamDb": {"command": "db"}}}"#);
        disk
    }

    pub fn put(&self, path: &str, text: &str) {
        let path = self.context.machine.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn agent(&self, path: &str, entry: &str) {
        self.put(path, &format!("---\nname: A\ndescription: An agent\n{entry}\n---\n"));
    }
}

pub fn with_assignments(fleet: &Fleet, text: &str) -> Store {
    let (mut store, layout) = (Store::clone(&fleet.store), &fleet.context().layout);
    store.set_file(layout, &layout.assignments, Some(text.as_bytes()));
    store
}

pub fn show(tools: &Tools) -> String {
    tools.listed().map_or("all".to_owned(), |ids| format!("[{}]", words::join(ids)))
}

/// Read in the folder `root`, and perhaps confined to `agents_dir`.
fn snapshot(root: &str, agents_dir: Option<&str>) -> Fleet {
    let mut disk = Disk::new("agents: []");
    disk.agent("app/.github/agents/eng.agent.md", "tools: [teamdb/query]");
    disk.agent("app/.claude/agents/review.md", "tools: Read");
    disk.agent(".copilot/agents/ops.agent.md", "tools: []");
    disk.agent(".copilot/agents/twin.agent.md", "tools: []");
    disk.agent(".claude/agents/twin.md", "tools: Read");
    disk.put(
        "store/assignments.yaml",
        "agents: [{filepath: ~/app/.github/agents/eng.agent.md, groups: []}]",
    );
    let home = disk.context.machine.home.clone();
    disk.context.machine.root = home.join(root);
    disk.context.agents_dir = agents_dir.map(|dir| home.join(dir));
    Fleet::load(&disk.context)
}

/// The id, status, intent and faults of each assigned agent.
fn resolved(fleet: &Fleet, assignments: &str) -> String {
    let describe = |agent: &Agent| {
        let (intent, status) = (agent.intent().map_or("-".to_owned(), show), agent.status());
        let faults: String = agent.intent_errors().map(|it| format!(" {}", it.code.id)).collect();
        format!("{} {status:?} {intent}{faults}", agent.id)
    };
    let fleet = fleet.with_store(with_assignments(fleet, assignments));
    let assigned = fleet.agents.iter().filter(|agent| agent.assignment.is_some());
    assigned.map(describe).collect::<Vec<_>>().join("; ")
}

const ENG: &str = "filepath: ~/app/.github/agents/eng.agent.md";

#[test]
fn a_record_resolves_to_the_ids_of_its_host() {
    let fleet = snapshot("app", None);
    let review = "filepath: '{root}/.claude/agents/review.md'";
    for (target, rest, expected) in [
        (ENG, "groups: [read_db]", "eng InSync [teamdb/query]"),
        (ENG, "groups: [~all], except: [read_db]", "eng OutOfSync [teamdb/insert]"),
        (ENG, "groups: [], keep: ['Jira/*'], id: main", "main OutOfSync [Jira/*]"),
        (ENG, "unrestricted: true", "eng OutOfSync all"),
        (ENG, "groups: [read_db], host: claude", "eng OutOfSync [mcp__TeamDb__query]"),
        (review, "groups: [read/readFile]", "review InSync [Read]"),
        (ENG, "groups: [raed_db]", "eng Invalid - intent.unknown_entry"),
        (ENG, "groups: [], host: vim", "eng Invalid - intent.unknown_host"),
        (
            ENG,
            "groups: [], keep: ['teamdb/*'], except: [read_db]",
            "eng Invalid - intent.except_defeated",
        ),
        // The intent stays known, so that a revoke can bring it under the ceiling.
        (
            ENG,
            "groups: [write_db], max_tier: read",
            "eng OutOfSync [teamdb/insert] intent.above_max_tier",
        ),
        ("filepath: ~/gone.agent.md", "groups: []", "gone Missing []"),
        ("plugin: kit, name: eng", "groups: []", "kit:eng Missing []"),
    ] {
        assert_eq!(
            resolved(&fleet, &format!("agents: [{{{target}, {rest}}}]")),
            expected,
            "{rest}"
        );
    }
}

#[test]
fn a_flat_name_must_lead_to_one_file() {
    for (agents_dir, entry, expected) in [
        (None, "eng: [read_db]", "eng InSync [teamdb/query]"),
        (None, "twin: []", "twin Invalid - intent.ambiguous_agent"),
        (Some(".copilot/agents"), "twin: []", "twin InSync []"),
        (Some(".copilot/agents"), "eng: []", "eng Missing []"),
    ] {
        assert_eq!(resolved(&snapshot("app", agents_dir), entry), expected, "{entry}");
    }
}

#[test]
fn neither_the_current_folder_nor_agents_dir_changes_an_intent() {
    let record = format!("agents: [{{{ENG}, groups: [read_db]}}]");
    for (root, agents_dir) in [("app", None), (".copilot", None), ("app", Some(".copilot/agents"))]
    {
        let fleet = snapshot(root, agents_dir);
        assert_eq!(resolved(&fleet, &record), "eng InSync [teamdb/query]", "{root} {agents_dir:?}");
        assert_eq!(fleet.find("eng").is_ok(), agents_dir.is_none());
    }
}

#[test]
fn a_key_finds_an_agent_whatever_its_record_and_position() {
    let fleet = snapshot("app", None);
    let key = fleet.find("ops").ok().unwrap().key();
    let records = format!(
        "agents: [{{filepath: ~/.copilot/agents/ops.agent.md, id: new, groups: []}}, {{{ENG}, groups: []}}]"
    );
    let edited = fleet.with_store(with_assignments(&fleet, &records));
    assert_eq!(&*edited.get(&key).unwrap().id, "new");
}

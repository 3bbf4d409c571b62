//! Records, baselines and drift.

use super::Step::{Cause, File, Put, Record, Remove, Run};
use super::{ASSIGNMENTS, Case, ENG, check};

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("forget.not_managed", 0, &[Record("")], "forget eng"),
    ("intent.unassigned", 2, &[Record("")], "assign eng"),
    ("intent.unknown_host", 2, &[Record("groups: [db/query], host: emacs")], "assign"),
    ("intent.except_defeated", 2, &[Record("groups: [read_db], keep: ['db/*'], except: [db/query]")], "assign"),
    ("baseline.absent", 2, &[], "restore eng"),
    ("baseline.differs_from_intent", 0, &[Record("groups: [read_db]")], "save eng"),
    ("git.unknown_revision", 2, &[Run("save eng")], "restore eng --from nowhere"),
    ("drift.unassigned", 0, &[Record("")], "check"),
    ("drift.file_overwritten", 1, &[Run("assign --write"), File("tools: [todo]")], "check"),
    ("drift.intent_changed", 1, &[Run("assign --write"), Record("groups: [read_db]")], "check"),
    ("drift.saved", 1, &[Record("groups: [read_db]"), Run("assign --write"), File("tools: [todo]"), Run("save eng")], "check"),
    ("adopt.not_adopted", 2, &[Record(""), Cause(&File("tools:"))], "adopt eng"),
    ("baseline.replaced", 0, &[Cause(&Put("../home/.copilot/agent-doctor/agent-states/eng.json", "{"))], "save eng"),
    ("intent.file_not_found", 2, &[Cause(&Remove(ENG))], "assign"),
    ("intent.wildcard", 2, &[Cause(&Record("groups: ['db/*']"))], "assign"),
    ("store.becomes_records", 0, &[Record("groups: [read_db]"), Cause(&Put(ASSIGNMENTS, "eng: [read_db]\n"))], "revoke eng db/query"),
    ("store.assignments_not_editable", 2, &[Put(ASSIGNMENTS, "eng: [read_db]\n"), Cause(&Put(ASSIGNMENTS, "eng: [read_db]\nlost: [read_db]\n"))], "revoke eng db/query"),
    ("usage.ambiguous_agent", 2, &[Record(""), Cause(&Put(".claude/agents/eng.md", "---\nname: eng\ndescription: An agent\n---\n"))], "adopt eng"),
    ("usage.folder", 0, &[Cause(&Put(ASSIGNMENTS, "discover_dirs: [~/absent]\nagents: []\n"))], "discover"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    check(CASES);
}

//! Codes that a small situation provokes, each with the exit status that goes with it.

use Step::{File, Paste, Record, Run};

use crate::world::World;

/// The code, the exit status, the `tools:` entry and the record of `eng`, what happens next, and
/// the command that reports the code.
type Case = (&'static str, i32, &'static str, &'static str, &'static [Step], &'static str);

enum Step {
    Run(&'static str),
    /// The agent's `tools:` entry is overwritten.
    File(&'static str),
    /// Its record gets these fields; with none, it has no record.
    Record(&'static str),
    /// `list.txt` gets this text.
    Paste(&'static str),
}

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("forget.not_managed", 0, "tools: [db/query]", "", &[], "forget eng"),
    ("intent.unassigned", 2, "tools: [db/query]", "", &[], "assign eng"),
    ("intent.unknown_host", 2, "tools: [db/query]", "groups: [db/query], host: emacs", &[], "assign"),
    ("intent.except_defeated", 2, "tools: [db/query]", "groups: [read_db], keep: ['db/*'], except: [db/query]", &[], "assign"),
    ("baseline.absent", 2, "tools: [db/query]", "groups: [db/query]", &[], "restore eng"),
    ("baseline.differs_from_intent", 0, "tools: [db/query]", "groups: [read_db]", &[], "save eng"),
    ("git.unknown_revision", 2, "tools: [db/query]", "groups: [db/query]", &[Run("save eng")], "restore eng --from nowhere"),
    ("drift.unassigned", 0, "tools: [db/query]", "", &[], "check"),
    ("drift.file_overwritten", 1, "tools: [db/query]", "groups: [db/query]", &[Run("assign --write"), File("tools: [todo]")], "check"),
    ("grant.already_held", 0, "tools: [db/query]", "groups: [db/query]", &[], "grant eng db/query"),
    ("grant.adopted", 0, "tools: [db/query]", "", &[], "grant eng read_db"),
    ("grant.likely_typo", 0, "tools: [db/query]", "groups: [db/query]", &[], "grant eng db/insret"),
    ("grant.drift_applied", 0, "tools: [todo]", "groups: [db/query]", &[], "grant eng write_db"),
    ("grant.removes_list", 2, "tools: [db/query]", "unrestricted: true", &[], "grant eng write_db"),
    ("revoke.not_held", 0, "tools: [db/query]", "groups: [db/query]", &[], "revoke eng write_db"),
    ("revoke.unrestricted", 2, "", "unrestricted: true", &[], "revoke eng db/query"),
    ("revoke.through_wildcard", 2, "tools: ['db/*']", "groups: [], keep: ['db/*']", &[], "revoke eng db/query"),
    ("revoke.drift_stays", 0, "tools: [db/query, todo]", "groups: [read_db]", &[], "revoke eng db/query"),
    ("revoke.stays", 0, "tools: [db/query]", "groups: ['~common', read_db]", &[], "revoke eng ~common"),
    ("rename.not_found", 2, "tools: [db/query]", "groups: [db/query]", &[], "rename db/absent db/other"),
    ("rename.bad_name", 2, "tools: [db/query]", "groups: [db/query]", &[], "rename db/query read_db"),
    ("rename.grants_more", 2, "tools: [db/query]", "groups: [db/query]", &[], "rename db/query db/*"),
    ("rename.higher_tier", 0, "tools: [db/query]", "groups: [db/query]", &[], "rename db/query db/drop_table"),
    ("rename.merges", 0, "tools: [db/query]", "groups: [db/query]", &[], "rename db/query db/list_tables"),
    ("mcp.unknown_server", 2, "tools: [db/query]", "groups: [db/query]", &[], "onboard absent"),
    ("reconcile.server_not_configured", 0, "tools: [db/query]", "groups: [db/query]", &[], "reconcile --live"),
    ("file.unreadable", 2, "tools: [db/query]", "groups: [db/query]", &[], "reconcile --ui absent.txt"),
    ("reconcile.no_tools", 2, "tools: [db/query]", "groups: [db/query]", &[Paste("nothing here")], "reconcile --ui list.txt"),
    ("reconcile.new", 0, "tools: [db/query]", "groups: [db/query]", &[Paste("db/query, db/list_tables, db/insert, db/drop_table, db/vacuum")], "reconcile --ui list.txt"),
    ("reconcile.gone", 0, "tools: [db/query]", "groups: [db/query]", &[Paste("db/query, db/list_tables, db/insert")], "reconcile --ui list.txt"),
    ("reconcile.case_mismatch", 0, "tools: [db/query]", "groups: [db/query]", &[Paste("db/Query, db/list_tables, db/insert, db/drop_table")], "reconcile --ui list.txt"),
    ("reconcile.server_not_listed", 0, "tools: [db/query]", "groups: [db/query]", &[Paste("jira/search")], "reconcile --ui list.txt"),
    ("reconcile.unresolved_name", 0, "tools: [db/query]", "groups: [db/query]", &[Paste("db/query, mcp_jira_search")], "reconcile --ui list.txt"),
    ("drift.intent_changed", 1, "tools: [db/query]", "groups: [db/query]", &[Run("assign --write"), Record("groups: [read_db]")], "check"),
    ("drift.saved", 1, "tools: [db/query]", "groups: [read_db]", &[Run("assign --write"), File("tools: [todo]"), Run("save eng")], "check"),
    ("rename.denial_lost", 2, "tools: mcp__db__query\ndisallowedTools: mcp__db__insert", "groups: [db/query], host: claude", &[], "rename db/insert db/add"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    for &(code, status, entry, record, steps, command) in CASES {
        let world = World::new();
        for step in [File(entry), Record(record)].iter().chain(steps) {
            step.take(&world);
        }
        let run = world.run(&format!("{command} --json")).exits(status);
        assert!(run.codes().iter().any(|it| it == code), "`{command}` gave no {code}:\n{run}");
    }
}

impl Step {
    fn take(&self, world: &World) {
        match *self {
            Run(line) => _ = world.run(line).ok(),
            File(entry) => _ = world.agent("eng", entry),
            Record("") => world.store_with("agents: []\n"),
            Record(fields) => world.store_with(&format!(
                "agents: [{{filepath: '{{root}}/.github/agents/eng.agent.md', {fields}}}]\n"
            )),
            Paste(text) => _ = world.put("list.txt", text),
        }
    }
}

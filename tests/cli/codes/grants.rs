//! Changes of intent: `grant`, `revoke`, `rename` and `groups`.

use super::Step::{Cause, File, Put, Record, Run};
use super::{Case, Step, check};

const CLAUDE: Step = Record("groups: [db/query], host: claude");
const CLAUDE_LIST: Step = File("tools: mcp__db__query");

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("grant.already_held", 0, &[], "grant eng db/query"),
    ("grant.adopted", 0, &[Record("")], "grant eng read_db"),
    ("grant.likely_typo", 0, &[], "grant eng db/insret"),
    ("grant.drift_applied", 0, &[File("tools: [todo]")], "grant eng write_db"),
    ("grant.removes_list", 2, &[Record("unrestricted: true")], "grant eng write_db"),
    ("grant.disallowed", 0, &[CLAUDE, CLAUDE_LIST, Cause(&File("tools: mcp__db__query\ndisallowedTools: mcp__db__insert"))], "grant eng db/insert"),
    ("grant.withheld", 0, &[CLAUDE, CLAUDE_LIST, Cause(&Put(".claude/settings.json", r#"{"permissions": {"deny": ["WebFetch"]}}"#))], "grant eng web/fetch"),
    ("grant.unreachable", 2, &[Cause(&CLAUDE)], "grant eng execute/runTests"),
    ("grant.joint", 0, &[Put(".opencode/agents/open.md", "---\ndescription: An agent\npermission:\n  '*': deny\n  read: allow\n---\n")], "grant open edit/editFiles"),
    ("grant.wider_elsewhere", 0, &[Put(".claude/agents/both.md", "---\nname: both\ndescription: An agent\ntools: Read\n---\n")], "grant both execute/runInTerminal"),
    ("revoke.not_held", 0, &[], "revoke eng write_db"),
    ("revoke.unrestricted", 2, &[File(""), Record("unrestricted: true")], "revoke eng db/query"),
    ("revoke.through_wildcard", 2, &[File("tools: ['db/*']"), Record("groups: [], keep: ['db/*']")], "revoke eng db/query"),
    ("revoke.drift_stays", 0, &[File("tools: [db/query, todo]"), Record("groups: [read_db]")], "revoke eng db/query"),
    ("revoke.stays", 0, &[Record("groups: ['~common', read_db]")], "revoke eng ~common"),
    ("revoke.shell_stays", 0, &[Record("groups: [], keep: [Bash], host: claude"), Cause(&Record("groups: [], keep: [Bash, PowerShell], host: claude")), Run("assign --write")], "revoke eng Bash"),
    ("revoke.stays_elsewhere", 0, &[File("tools: [db/query, skill]"), Record("groups: [db/query], keep: [skill], host: copilot")], "revoke eng skill"),
    ("revoke.unfolded", 0, &[File("tools: ['db/*']"), Record("groups: [], keep: ['db/*']"), Put("list.txt", "db/query, db/insert"), Cause(&Run("onboard db --roster list.txt --yes --write"))], "revoke eng db/query"),
    ("rename.not_found", 2, &[], "rename db/absent db/other"),
    ("rename.bad_name", 2, &[], "rename db/query read_db"),
    ("rename.grants_more", 2, &[], "rename db/query db/*"),
    ("rename.higher_tier", 0, &[], "rename db/query db/drop_table"),
    ("rename.merges", 0, &[], "rename db/query db/list_tables"),
    ("rename.denial_lost", 2, &[File("tools: mcp__db__query\ndisallowedTools: mcp__db__insert"), Record("groups: [db/query], host: claude")], "rename db/insert db/add"),
    ("rename.still_intended", 0, &[Record("groups: [db/query]"), Cause(&Record("groups: [read_db, db/query]")), Run("assign --write")], "rename db/query db/select --agent eng"),
    ("project.namesake_group", 0, &[Record(""), Run("adopt --project --write"), Cause(&Run("groups read_db --add db/count --project --write"))], "groups read_db --add db/peek"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    check(CASES);
}

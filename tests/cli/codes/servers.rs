//! Servers, their rosters, and what is judged by those.

use super::Step::{Cause, Put, Run, Serve};
use super::{Case, Step, check};

const SAVED: &str = "db.json";
const ONBOARD: Step = Run("onboard db --roster db.json --yes --write");
const QUERY: Step = Put(SAVED, r#"[{"name": "query", "description": "Read rows of a table"}]"#);

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("mcp.unknown_server", 2, &[], "onboard absent"),
    ("reconcile.server_not_configured", 0, &[], "reconcile --live"),
    ("file.unreadable", 2, &[], "reconcile --ui absent.txt"),
    ("reconcile.no_tools", 2, &[Put("list.txt", "nothing here")], "reconcile --ui list.txt"),
    ("reconcile.new", 0, &[Put("list.txt", "db/query, db/list_tables, db/insert, db/drop_table, db/vacuum")], "reconcile --ui list.txt"),
    ("reconcile.gone", 0, &[Put("list.txt", "db/query, db/list_tables, db/insert")], "reconcile --ui list.txt"),
    ("reconcile.case_mismatch", 0, &[Put("list.txt", "db/Query, db/list_tables, db/insert, db/drop_table")], "reconcile --ui list.txt"),
    ("reconcile.server_not_listed", 0, &[Put("list.txt", "jira/search")], "reconcile --ui list.txt"),
    ("reconcile.unresolved_name", 0, &[Put("list.txt", "db/query, mcp_jira_search")], "reconcile --ui list.txt"),
    ("reconcile.changed", 0, &[QUERY, ONBOARD, Cause(&Put(SAVED, r#"[{"name": "query", "description": "Read rows of a view"}]"#))], "reconcile --roster db=db.json"),
    ("reconcile.renamed", 0, &[QUERY, ONBOARD, Cause(&Put(SAVED, r#"[{"name": "query_rows", "description": "Read rows of a table"}]"#))], "reconcile --roster db=db.json"),
    ("reconcile.not_followed", 0, &[QUERY, ONBOARD, Cause(&Put(SAVED, r#"[{"name": "query_rows", "description": "Read rows of a table", "annotations": {"destructiveHint": true}}]"#))], "reconcile --roster db=db.json"),
    ("reconcile.server_left_out", 0, &[Cause(&Put(".vscode/mcp.json", r#"{"servers": {"mail": {"command": "absent-server"}}}"#))], "reconcile --live"),
    ("onboard.bad_choice", 2, &[Put(SAVED, r#"[{"name": "count"}]"#), Cause(&QUERY)], "onboard db --roster db.json --tier count=read"),
    ("onboard.still_listed", 0, &[Put("list.txt", "mail/get_mail"), Cause(&Run("groups read_mine --add mail/get_mail --write"))], "onboard mail --roster list.txt --tier get_mail=write"),
    ("roster.skipped_tool", 0, &[QUERY, Cause(&Put(SAVED, r#"[{"name": "query"}, {"name": "*"}]"#))], "onboard db --roster db.json"),
    ("mcp.ambiguous_server", 2, &[Put(".vscode/mcp.json", r#"{"servers": {"db": {"command": "absent-server"}}}"#), Cause(&Put(".mcp.json", r#"{"mcpServers": {"db": {"command": "absent-other"}}}"#))], "onboard db"),
    ("mcp.dropped_tool", 0, &[Serve(r#"{"type": "string"}"#), Cause(&Serve(r#"{"type": "text"}"#))], "doctor --live"),
    ("grant.spelled_alike", 2, &[Put("list.txt", "db/item.list, db/item_list"), Cause(&Run("onboard db --roster list.txt --yes --write"))], "grant eng db/item.list"),
    ("skill.tool_reference_ambiguous", 0, &[Put(".claude/skills/look/SKILL.md", "---\nname: look\ndescription: Look things up\nallowed-tools: query\n---\nLook.\n"), QUERY, ONBOARD, Cause(&Run("onboard mail --roster db.json --yes --write"))], "doctor"),
];

#[test]
fn each_situation_gives_its_code_and_status() {
    check(CASES);
}

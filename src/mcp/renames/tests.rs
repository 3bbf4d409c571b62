use serde_json::{Map, Value, json};

use super::*;

/// Tools as `name: description: parameters`, parted by `;`. A parameter `p=a|b` is an enum.
fn roster(tools: &str) -> Roster {
    let parameter = |text: &str| match text.split_once('=') {
        Some((name, values)) => (name.into(), json!({"enum": Vec::from_iter(values.split('|'))})),
        None => (text.into(), json!({})),
    };
    let tool = |text: &str| {
        let mut parts = text.split(':').map(str::trim);
        let mut next = || parts.next().unwrap_or_default().to_owned();
        let (name, description) = (next(), next());
        let properties: Map<String, Value> = next().split_whitespace().map(parameter).collect();
        let input_schema = json!({"properties": properties});
        RosterTool { name, description, input_schema, ..RosterTool::default() }
    };
    Roster {
        server: "workiq".into(),
        tools: tools.split(';').map(tool).collect(),
        ..Roster::default()
    }
}

/// A match that is not sure ends in `?`.
fn check(cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        let show = |Match { from, to, kind, sure }| {
            format!("{from} {kind:?} {to}{}", if sure { "" } else { "?" })
        };
        let found: Vec<_> = find(&roster(old), &roster(new)).into_iter().map(show).collect();
        assert_eq!(found.join("; "), *expected, "{old} => {new}");
    }
}

#[test]
fn a_name_alone_is_sure_only_when_respelled() {
    check(&[
        ("getHTTPLog", "get-http-log", "getHTTPLog Rename get-http-log"),
        ("Query", "query", "Query Case query"),
        ("get_log", "get-log; getLog", ""),
        ("ask_work_iq", "ask: Asks a question; list_files", "ask_work_iq Rename ask?"),
        ("list_notes", "notes_list", "list_notes Rename notes_list?"),
        ("remove_note", "delete_note", "remove_note Rename delete_note?"),
        ("get_note", "get_notes", ""),
        ("get_note", "get_note_tags", ""),
        ("--; é", "__; ß", ""),
    ]);
}

#[test]
fn a_description_and_parameters_make_it_sure() {
    check(&[
        (
            "consult: Answers a question about mail: question",
            "ask: Answers a question about mail: question; list_files: Lists files",
            "consult Rename ask",
        ),
        (
            "consult: Answers a question about mail: question",
            "ask: Answers a question about mail: folder limit",
            "consult Rename ask?",
        ),
        (
            "copy_simulator: Copies a simulator: id",
            "copy_sim: Copies one simulator: id",
            "copy_simulator Rename copy_sim?",
        ),
        (
            "ping: Checks the link; sync: Syncs all pages; whoami",
            "wiki_ping: Checks the link; wiki_sync: Mirrors a space; wiki_whoami",
            "ping Rename wiki_ping; sync Rename wiki_sync?; whoami Rename wiki_whoami?",
        ),
    ]);
}

#[test]
fn opposites_siblings_and_ties_are_left_alone() {
    for (old, new) in [
        ("get_row", "delete_row"),
        ("add_row", "remove_row"),
        ("row", "drop_row"),
        ("lock_row", "unlock_row"),
        ("row_up", "row_down"),
    ] {
        let [old, new] = [old, new].map(|name| format!("{name}: Acts on one table row: table id"));
        check(&[(&old, &new, "")]);
    }
    check(&[
        (
            "set_title: Sets the title of an open ticket in a project: project ticket value",
            "set_owner: Sets the owner of an open ticket in a project: project ticket value",
            "",
        ),
        ("get_tag: Gets a tag of a note: note", "list_tags: Lists the tags of a note: note", ""),
        ("a1: Does some work: x", "b1: Does some work: x; c1: Does some work: x", ""),
        (
            "a1: Does some work: x; k: Does some work: x",
            "b1: Does some work: x; k: Does some work: x",
            "",
        ),
        ("alpha: A tool", "beta: A tool", ""),
        (
            "localstorage_list: Lists all localStorage key value pairs",
            "sessionstorage_list: Lists all sessionStorage key value pairs",
            "",
        ),
    ]);
}

#[test]
fn merges_are_found_and_never_sure() {
    check(&[
        (
            "get_note; list_note_tags; delete_note",
            "note_read: Reads: method=get|get_tags; tag_read: Reads: method=get",
            "get_note Merge note_read?; list_note_tags Merge note_read?",
        ),
        ("tab_close; tabs", "tabs: Manages tabs: action=list|close", "tab_close Merge tabs?"),
        ("get_tag; notes", "notes: Reads notes: method=get|get_tags", ""),
        ("search_notes", "note_read: Reads: method=get|get_tags", ""),
        ("close_window; tabs", "tabs: Manages tabs: action=list|close", ""),
        (
            "build_app_id: Builds an app by id: id; build_app_name: Builds an app by name: name",
            "build_app: Builds an app: id name",
            "build_app_id Merge build_app?; build_app_name Merge build_app?",
        ),
    ]);
}

#[test]
fn thousands_of_tools_are_matched() {
    let [old, new] = ["get", "fetch"].map(|verb| {
        let tool = |n| format!("{verb}_item{n}x: Reads item{n}x from the shelf: id");
        roster(&(0..5000).map(tool).collect::<Vec<_>>().join(";"))
    });
    let found = find(&old, &new);
    assert_eq!(found.len(), 5000);
    assert!(found.iter().all(|found| found.to == found.from.replace("get", "fetch")));
}

#[test]
fn changes_ignore_layout() {
    let tools = roster("a: Reads a row: x y; a: Reads  a\nrow: y x; a: Drops a row: x").tools;
    assert_eq!(changes(&tools[0], &tools[1]), []);
    assert_eq!(changes(&tools[0], &tools[2]), [Changed::Description, Changed::Schema]);
    let mut hinted = tools[0].clone();
    hinted.annotations.read_only = Some(false);
    assert_eq!(changes(&tools[0], &hinted), [Changed::Annotations]);
}

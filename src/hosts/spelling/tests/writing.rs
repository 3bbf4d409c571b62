//! From leaves to ids, and back.

use super::{set, speller};
use crate::hosts::spelling::Speller;

#[test]
fn each_host_gets_its_own_spelling() {
    let table = [
        ("claude", "db/query, read/readFile", "Read, mcp__db__query", ""),
        ("claude", "search/codebase, edit/createFile, todo", "Glob, Grep, TodoWrite, Write", ""),
        ("claude", "search/readFile, editFiles, Bash, newTool", "Bash, Edit, Read, newTool", ""),
        ("claude", "io.github.x/y/get.item", "mcp__io_github_x_y__get_item", ""),
        ("claude", "My Wiki/read, my.db/query", "mcp__My_Wiki__read, mcp__my_db__query", ""),
        ("claude", "docs/find", "mcp__plugin_kit_docs__find", ""),
        ("claude", "both/find, twice/find", "mcp__both__find, mcp__twice__find", ""),
        ("claude", "browser/tabs, fetch/fetch", "mcp__browser__tabs, mcp__fetch__fetch", ""),
        ("claude", "read/readFile, read/viewImage", "Read", ""),
        ("claude", "read/viewImage, execute/runTests", "", "spelling.left_out"),
        ("claude", "search/newTool, ms-python.python/install, think", "", "spelling.left_out"),
        ("claude", "db/get.item, db/get_item", "mcp__db__get_item", "spelling.merged"),
        (
            "vscode",
            "db/get.item, My Wiki/Read, Other/a:b",
            "db/get_item, my-wiki/Read, Other/a_b",
            "",
        ),
        ("vscode", "db/get.item, db/get_item", "db/get_item", "spelling.merged"),
        ("vscode", "Execute/runInTerminal", "", "spelling.left_out"),
        ("copilot", "db/get.item, read/readFile", "db/get.item, read/readFile", ""),
        ("copilot", "createDirectory, search/readFile", "search/readFile", "spelling.left_out"),
        ("copilot", "db/execute, io.github.x/y/Task", "db-execute, io-github-x-y-Task", ""),
        ("copilot", "db/edit", "db/edit", "spelling.ambiguous"),
        ("copilot", "db/search, search/codebase", "db/search, search/codebase", ""),
        ("copilot", "read/problems", "read/problems", "spelling.ignored"),
        ("copilot", "edit/createDirectory, edit/editFiles", "edit/editFiles", "spelling.left_out"),
        ("copilot", "edit/createDirectory, create", "edit/createDirectory, create", ""),
    ];
    for (host, leaves, ids, notes) in table {
        let translation = speller(host).translate(&set(leaves));
        assert_eq!(translation.tools, set(ids), "{host}: {leaves}");
        let codes: Vec<_> = translation.notes.iter().map(|note| note.code.id).collect();
        assert_eq!(codes.join(", "), notes, "{host}: {leaves}");
    }
}

#[test]
fn an_agent_prefers_the_server_of_its_own_plugin() {
    let speller = Speller { own_plugin: Some("own"), ..speller("claude") };
    let ids = set("mcp__db__query, mcp__plugin_own_both__find");
    assert_eq!(speller.translate(&set("both/find, db/query")).tools, ids);
    assert_eq!(speller.to_leaf(&"mcp__plugin_own_both__find".into()), Some("both/find".into()));
    assert_eq!(speller.to_leaf(&"mcp__both__find".into()), None);
}

#[test]
fn the_warning_names_the_leaf_and_a_wider_tool_but_never_a_shell() {
    let notes = speller("claude").translate(&set("execute/runTests, vscode/memory")).notes;
    assert!(notes[0].message.ends_with("execute/runTests, vscode/memory"));
    assert!(!notes[0].remedy.contains("Bash"));
    let notes = speller("claude").translate(&set("edit/createDirectory")).notes;
    assert!(notes[0].remedy.contains("`Write` (for edit/createDirectory)"));
}

#[test]
fn only_exact_ids_have_a_leaf() {
    let table = [
        ("claude", "Grep", Some("search/textSearch")),
        ("claude", "WebSearch", Some("WebSearch")),
        ("claude", "mcp__My_Wiki__read", Some("My Wiki/read")),
        ("claude", "mcp__a__b__c", Some("a__b/c")),
        ("claude", "mcp__plugin_box_twice__find", Some("plugin_box_twice/find")),
        ("claude", "mcp__read__readFile", None),
        ("claude", "mcp__db", None),
        ("claude", "Task", None),
        ("claude", "Agent(a, b)", None),
        ("claude", "Bash(git:*)", None),
        ("claude", "db/query", None),
        ("vscode", "my-wiki/read", Some("my-wiki/read")),
        ("vscode", "ms-python.python/install", Some("ms-python.python/install")),
        ("vscode", "db/get.item", None),
        ("vscode", "search/readFile", None),
        ("vscode", "read", None),
        ("vscode", "db/*", None),
        ("copilot", "read/problems", Some("read/problems")),
        ("copilot", "ms-python.python/install", Some("ms-python.python/install")),
        ("copilot", "todo", Some("todo")),
        ("copilot", "edit", None),
        ("copilot", "db-execute", Some("db/execute")),
        ("copilot", "db/execute", None),
        ("copilot", "db-query", None),
    ];
    for (host, id, leaf) in table {
        assert_eq!(speller(host).to_leaf(&id.into()).as_deref(), leaf, "{host}: {id}");
    }
}

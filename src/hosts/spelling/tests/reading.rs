//! What hosts make of the ids in a file.

use super::{set, speller};
use crate::hosts::spelling::{Coverage, Meaning, Void};
use crate::model::{Tier, Tools, words};

fn describe(meaning: Meaning) -> String {
    match meaning {
        Meaning::Builtin(name) => format!("built-in {}", name.text),
        Meaning::Legacy(name) => format!("legacy {}", words::join(name.current)),
        Meaning::Pattern(name) => format!("pattern {}", name.text),
        Meaning::McpTool { server, tool } => format!("{tool} of {}", server.key().unwrap_or("?")),
        Meaning::Server(server) => format!("all of {}", server.key().unwrap_or("?")),
        Meaning::Nothing(Void::Removed(name)) => format!("removed {}", words::join(name.current)),
        Meaning::Nothing(Void::WrongCase { right }) => format!("case {right}"),
        Meaning::Nothing(Void::ServerSpelling { right }) => format!("server {right}"),
        Meaning::Nothing(Void::ToolSpelling { right }) => format!("tool {right}"),
        Meaning::Nothing(Void::Foreign { host, here }) => format!("{host} {}", words::join(&here)),
        Meaning::Nothing(void) => format!("{void:?}"),
        other => format!("{other:?}"),
    }
}

#[test]
fn a_meaning_says_why_an_id_gives_nothing() {
    let table = [
        ("vscode", "shell", "legacy execute"),
        ("vscode", "vscodeGeneral/rename", "removed edit/rename"),
        ("vscode", "findTestFiles", "removed search/fileSearch"),
        ("vscode", "read/readfile", "case read/readFile"),
        ("vscode", "Search", "case search"),
        ("vscode", "Read", "claude read/readFile"),
        ("vscode", "Bash(git:*)", "claude execute/runInTerminal"),
        ("vscode", "mcp__db__query", "claude db/query"),
        ("vscode", "mcp__db__*", "claude db/*"),
        ("vscode", "view", "copilot read/readFile"),
        ("vscode", "Db/query", "server db/query"),
        ("vscode", "My Wiki/*", "server my-wiki/*"),
        ("vscode", "db/get.item", "tool db/get_item"),
        ("vscode", "io.github.x/y", "all of io.github.x/y"),
        ("vscode", "bd/query", "query of ?"),
        ("vscode", "query", "Bare"),
        ("vscode", "ms-python.python", "Extension"),
        ("vscode", "*", "Wildcard"),
        ("vscode", "read/*", "Wildcard"),
        ("vscode", "db/get_*", "Wildcard"),
        ("vscode", "read/readFiel", "Unknown"),
        ("copilot", "*", "Everything"),
        ("copilot", "READ", "built-in read"),
        ("copilot", "DB/query", "query of db"),
        ("copilot", "db", "vscode db/*"),
        ("copilot", "read/problems", "ForAnotherReader"),
        ("copilot", "mcp__db__query", "claude db/query"),
        ("claude", "Task", "legacy Agent"),
        ("claude", "Agent(a, b)", "built-in Agent"),
        ("claude", "Bash(git:*)", "pattern Bash"),
        ("claude", "MultiEdit", "removed Edit"),
        ("claude", "bash", "case Bash"),
        ("claude", "read/readFile", "vscode Read"),
        ("claude", "db/query", "vscode mcp__db__query"),
        ("claude", "db/*", "vscode mcp__db"),
        ("claude", "mcp__a__b__*", "all of a__b"),
        ("claude", "mcp__a__b", "tool mcp__a__b__*"),
        ("claude", "mcp__DB__query", "server mcp__db__query"),
        ("claude", "mcp__docs__find", "server mcp__plugin_kit_docs__find"),
        ("claude", "mcp__db__get.item", "tool mcp__db__get_item"),
        ("claude", "mcp__*", "Wildcard"),
        ("claude", "mcp__db__q*", "Wildcard"),
        ("claude", "mcp__", "Unknown"),
    ];
    for (host, id, expected) in table {
        assert_eq!(describe(speller(host).meaning(id)), expected, "{host}: {id}");
    }
}

#[test]
fn grants_follow_each_hosts_rules() {
    // The host, a leaf, the ids that give it, and some that do not.
    let table = [
        ("vscode", "read/readFile", "read, search, readFile, search/readFile", "*, read/*, Read"),
        ("vscode", "execute/runTask", "shell, runTasks, vscodeTasks", "runCommands"),
        ("vscode", "db/get.item", "db, db/*, db/get_item, get_item", "*, Db/*, db/get.item"),
        ("vscode", "My Wiki/read", "my-wiki/read, my-wiki", "My Wiki/read"),
        ("vscode", "github/get_me", "github/github-mcp-server/*", "git/*, github-mcp-server"),
        ("vscode", "ms-python.python/run", "ms-python.python", "ms-python.python/*"),
        ("copilot", "db/get.item", "*, DB/*, db/GET.item", "db, get.item, db/get_item"),
        ("copilot", "edit/createFile", "edit, Write, Edit, edit/createDirectory", "editFiles"),
        ("copilot", "execute/runInTerminal", "Bash, shell, runCommands", "Bash(git:*)"),
        (
            "claude",
            "db/query",
            "*, mcp__db, mcp__db__*, mcp__db__query",
            "mcp__*, mcp__d, db/query",
        ),
        ("claude", "docs/find", "mcp__plugin_kit_docs", "mcp__docs"),
        ("claude", "execute/runInTerminal", "*, Bash, Bash(git:*)", "bash, execute"),
        ("claude", "Agent", "Task, Agent(a)", "agent"),
    ];
    for (host, leaf, giving, others) in table {
        for (ids, expected) in [(giving, true), (others, false)] {
            for id in ids.split(", ") {
                assert_eq!(
                    speller(host).grants(&id.into(), &leaf.into()),
                    expected,
                    "{host}: {id} for {leaf}"
                );
            }
        }
    }
}

#[test]
fn typos_get_a_suggestion() {
    let table = [
        ("vscode", "read/readFiel", Some("read/readFile")),
        ("vscode", "raed/readFile", Some("read/readFile")),
        ("vscode", "edit/readFile", Some("read/readFile")),
        ("vscode", "codebsae", Some("search/codebase")),
        ("vscode", "bd/query", Some("db/query")),
        ("vscode", "jira/search", None),
        ("claude", "Raed", Some("Read")),
        ("claude", "mcp__bd", Some("mcp__db")),
    ];
    for (host, id, meant) in table {
        assert_eq!(speller(host).suggest(id).as_deref(), meant, "{host}: {id}");
    }
}

#[test]
fn a_set_unfolds_and_has_its_highest_tier() {
    assert!(speller("vscode").unfold(&"search".into()).unwrap().contains(&"read/readFile".into()));
    assert!(speller("copilot").unfold(&"read".into()).unwrap().contains(&"read/problems".into()));
    assert_eq!(speller("claude").unfold(&"Task".into()), Some(set("agent/runSubagent")));
    assert_eq!(speller("vscode").unfold(&"read/readFile".into()), None);
    assert_eq!(speller("vscode").tier("runTasks"), Some(Tier::Delete));
    assert_eq!(speller("claude").tier("Bash(ls)"), Some(Tier::Delete));
}

#[test]
fn only_claude_code_subtracts_disallowed_tools() {
    let denies = |host, id, leaf: &str| speller(host).denies(id, &leaf.into());
    assert!(denies("claude", "mcp__*", "db/query") && !denies("claude", "mcp__*", "read/readFile"));
    assert!(denies("claude", "Bash(rm *)", "execute/runInTerminal"));
    assert!(!denies("claude", "mcp__db__q*", "db/query") && !denies("vscode", "db/*", "db/query"));
}

#[test]
fn a_leaf_of_several_tools_needs_them_all() {
    let allows = |ids| {
        Coverage::new(speller("claude"), &Tools::Only(set(ids))).allows(&"search/codebase".into())
    };
    assert!(allows("Glob, Grep") && !allows("Grep"));
}

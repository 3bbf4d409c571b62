//! `grant` and `revoke`.

use std::path::PathBuf;

use crate::world::{COMMON, World, agent_text};

const VS_CODE: &str = ".github/agents/eng.agent.md";
const CLAUDE: &str = ".claude/agents/eng.md";
const COPILOT: &str = "../home/.copilot/agents/eng.agent.md";

/// An agent `eng` at `place`, in sync with a record that holds `lists`.
fn managed(place: &str, lists: &str) -> (World, PathBuf) {
    let world = World::new();
    let file = world.put(place, agent_text("eng", "tools: []"));
    let path =
        place.strip_prefix("../home").map_or(format!("{{root}}/{place}"), |it| format!("~{it}"));
    world.store_with(&format!(
        "agents:\n  - filepath: '{path}'\n    {}\n",
        lists.replace("; ", "\n    ")
    ));
    world.run("assign --write").ok();
    (world, file)
}

/// The record's lists, as [`managed`] takes them.
fn lists(world: &World) -> String {
    let text = world.read(world.store.join("assignments.yaml"));
    text.lines().skip(2).map(str::trim).collect::<Vec<_>>().join("; ")
}

/// Each case is the place, the lists, the command, and the lists and `tools:` afterwards.
fn expect_edits(cases: &[[&str; 5]]) {
    for [place, before, command, after, tools] in cases {
        let (world, file) = managed(place, before);
        world.run(&format!("{command} --write")).ok();
        assert_eq!(
            [lists(&world), world.entry(file)],
            [after.to_string(), format!("tools: {tools}")],
            "{command}"
        );
        world.run("check").ok();
    }
}

#[test]
fn a_grant_is_previewed_applied_and_undone_with_comments_kept() {
    let world = World::new();
    let eng = world.agent("eng", COMMON);
    world.store_with("# mine\neng: [~common]  # reads\n");
    world.run("assign --write").ok();
    let before = world.files();
    insta::assert_snapshot!(world.run("grant eng write_db"));
    assert_eq!(world.files(), before);
    world.run("grant eng write_db --write").ok();
    assert!(world.entry(&eng).contains("db/insert"));
    assert_eq!(
        world.read(world.store.join("assignments.yaml")),
        "# mine\neng: [~common, write_db]  # reads\n"
    );
    world.run("undo --write").ok();
    assert_eq!(world.files(), before);
}

#[test]
fn grant_adds_only_what_was_asked() {
    expect_edits(&[
        [
            CLAUDE,
            "groups: [Bash]",
            "grant eng mcp__db__query Read",
            "groups: [Bash, db/query, read/readFile]",
            "Bash, Read, mcp__db__query",
        ],
        [
            VS_CODE,
            "groups: [read_db]; except: [db/query]",
            "grant eng db/query",
            "groups: [read_db]",
            "[db/list_tables, db/query]",
        ],
        [
            VS_CODE,
            "groups: [~common]; except: [~common]",
            "grant eng db/query",
            "groups: [~common]; except: [db/list_tables, read_files]",
            "[db/query]",
        ],
        [
            CLAUDE,
            "groups: [read_files]; except: [search/textSearch]",
            "grant eng search/codebase",
            "groups: [read_files, search/codebase]",
            "Glob, Grep, Read",
        ],
    ]);
}

#[test]
fn revoke_takes_the_tool_however_it_comes() {
    expect_edits(&[
        [
            VS_CODE,
            "groups: [read_db, db/query]",
            "revoke eng db/query",
            "groups: [read_db]; except: [db/query]",
            "[db/list_tables]",
        ],
        [
            VS_CODE,
            "groups: [~common]",
            "revoke eng read_files",
            "groups: [~common]; except: [read_files]",
            "[db/list_tables, db/query]",
        ],
        [
            VS_CODE,
            "groups: [read_db, todo]; except: [db/query]",
            "revoke eng read_db",
            "groups: [todo]",
            "[todo]",
        ],
        [
            VS_CODE,
            "groups: [web]",
            "revoke eng web/fetch",
            "groups: [web/githubRepo, web/githubTextSearch]",
            "[web/githubRepo, web/githubTextSearch]",
        ],
        [
            VS_CODE,
            "groups: []; keep: [runTasks]",
            "revoke eng execute/runTask",
            "groups: [execute/createAndRunTask, read/getTaskOutput]",
            "[execute/createAndRunTask, read/getTaskOutput]",
        ],
        [
            VS_CODE,
            "groups: [read_db, todo]; keep: ['db/*']",
            "revoke eng db/*",
            "groups: [read_db, todo]; except: [db/list_tables, db/query]",
            "[todo]",
        ],
        [
            CLAUDE,
            "groups: [search/codebase, search/textSearch]",
            "revoke eng Grep",
            "groups: [search/fileSearch]",
            "Glob",
        ],
        [
            CLAUDE,
            "groups: [Read]; keep: ['Bash(git:*)', mcp__db]",
            "revoke eng Bash db/*",
            "groups: [Read]",
            "Read",
        ],
        [
            CLAUDE,
            "groups: [read/readFile, execute/runTests]",
            "revoke eng Read",
            "groups: []",
            "[]",
        ],
        [
            COPILOT,
            "groups: []; keep: [Write]",
            "revoke eng edit/createFile",
            "groups: [edit/editFiles]",
            "[edit/editFiles]",
        ],
    ]);
}

#[test]
fn search_also_grants_read_file() {
    let (world, eng) = managed(VS_CODE, "groups: [search]");
    let run = world.run("revoke eng read/readFile --write").ok();
    assert!(!run.out.contains("step up"), "{run}");
    let entry = world.entry(eng);
    assert!(entry.contains("[search/changes, ") && !entry.contains("readFile"), "{entry}");
}

#[test]
fn a_revoked_preset_spares_a_group_that_is_given_apart() {
    let (world, eng) = managed(VS_CODE, "groups: [~common, read_db]");
    world.run("revoke eng ~common --write").ok().says("keeps what `read_db` also gives it");
    assert_eq!(world.entry(eng), "tools: [db/list_tables, db/query]");
}

#[test]
fn refusals_and_no_ops_say_why_and_write_nothing() {
    for (place, lists, command, exit, reason) in [
        (VS_CODE, "groups: [read_db]", "grant eng wirte_db", 2, "did you mean `write_db`?"),
        (VS_CODE, "groups: [read_db]", "grant eng db/*", 2, "is a wildcard"),
        (VS_CODE, "groups: [read_db]", "grant eng db/query", 0, "already"),
        (VS_CODE, "unrestricted: true", "grant eng db/query", 0, "is unrestricted"),
        (CLAUDE, "groups: [Read]", "grant eng execute/runTests", 2, "agent-doctor grant eng Bash"),
        (VS_CODE, "unrestricted: true", "revoke eng db/query", 2, "agent-doctor restrict eng"),
        (VS_CODE, "groups: []; keep: ['db/*']", "revoke eng db/query", 2, "through `db/*`"),
        (CLAUDE, "groups: []; keep: [mcp__db]", "revoke eng read_db", 2, "revoke eng mcp__db"),
        (COPILOT, "groups: []; keep: ['*']", "revoke eng execute", 2, "through `*`"),
        (VS_CODE, "groups: [read_db]", "revoke eng db/qeury", 0, "did you mean `db/query`?"),
        (VS_CODE, "groups: [read_db]", "revoke eng db", 2, "revoke eng 'db/*'"),
        (VS_CODE, "groups: [read_db]", "grant eng Bash", 2, "`execute/runInTerminal`?"),
        (VS_CODE, "groups: [execute]", "revoke eng Bash", 2, "`execute/runInTerminal`?"),
        (VS_CODE, "groups: [read_db]", "revoke eng raed_db", 2, "did you mean `read_db`?"),
    ] {
        let (world, _) = managed(place, lists);
        let before = world.files();
        world.run(&format!("{command} --write")).exits(exit).says(reason);
        assert_eq!(world.files(), before, "{command}");
    }
}

#[test]
fn an_unassigned_agent_is_adopted_first_even_with_no_store() {
    let world = World::new();
    let eng = world.put(CLAUDE, agent_text("eng", "tools: Grep\ndisallowedTools: Bash"));
    world.run("grant eng Bash --write").ok().says("adopted").says("will not offer `Bash`");
    assert_eq!(world.entry(eng), "tools: Bash, Grep");
    let doc = world.agent("doc", "tools: [db/query, todo]");
    world.run("revoke doc todo --write").ok();
    assert_eq!(world.entry(doc), "tools: [db/query]");
    world.run("check").ok();
}

#[test]
fn a_tool_that_drifted_in_is_revoked_from_the_file() {
    let (world, eng) = managed(VS_CODE, "groups: [db/query]");
    world.agent("eng", "tools: [db/insert]");
    world.run("revoke eng db/drop_table --write").ok();
    assert_eq!(world.entry(&eng), "tools: [db/insert]");
    world.run("revoke eng db/insert --write").ok().says("still differs");
    assert_eq!(world.entry(&eng), "tools: []");
}

#[test]
fn revoke_adds_nothing_to_a_drifted_file() {
    let (world, eng) = managed(VS_CODE, "groups: [web, execute]");
    world.agent("eng", "tools: [web, db/query]");
    world.run("revoke eng web/fetch --write").ok().says("still differs");
    assert_eq!(world.entry(eng), "tools: [db/query, web/githubRepo, web/githubTextSearch]");
    assert_eq!(lists(&world), "groups: [execute, web/githubRepo, web/githubTextSearch]");
    world.run("check").exits(1);
}

#[test]
fn a_list_is_never_deleted() {
    let (world, _) = managed(VS_CODE, "unrestricted: true");
    world.agent("eng", "tools: [read]");
    let before = world.files();
    world.run("grant eng todo --write").exits(2).says("adopt eng");
    world.run("revoke eng read --write").exits(2);
    assert_eq!(world.files(), before);
}

#[test]
fn revoke_refuses_when_the_host_misses_the_list() {
    let world = World::new();
    world.agent("eng", "argument-hint: [a] [b]\ntools: [read, todo]");
    let before = world.files();
    world.run("revoke eng todo --write").exits(2).says("every tool").says("argument-hint");
    assert_eq!(world.files(), before);
}

#[test]
fn no_shell_stays_unmentioned() {
    for (revoked, left) in [
        ("Bash", "Monitor, PowerShell, Read"),
        ("execute", "Read"),
        ("Bash Monitor PowerShell", "Read"),
    ] {
        let world = World::new();
        let eng = world.put(CLAUDE, agent_text("eng", "tools: Read, Bash, PowerShell, Monitor"));
        let run = world.run(&format!("revoke eng {revoked} --write")).ok();
        let warns = run.to_string().contains("revoke eng Monitor PowerShell");
        assert_eq!(warns, left != "Read", "{run}");
        assert_eq!(world.entry(eng), format!("tools: {left}"));
    }
}

#[test]
fn the_rest_of_a_set_holds_nothing_that_the_host_leaves_out() {
    let (world, _) = managed(COPILOT, "groups: []; keep: [edit, Write]");
    world.run("revoke eng edit/createFile --write").ok();
    let lists = lists(&world);
    assert!(lists.contains("edit/editFiles") && !lists.contains("createDirectory"), "{lists}");
}

#[test]
fn a_preview_of_many_agents_spells_a_shared_change_out_once() {
    let world = World::new();
    let names: Vec<_> = (0..21).map(|number| format!("a{number:02}")).collect();
    let mut intent: Vec<_> = names.iter().map(|name| (name.as_str(), "~common")).collect();
    intent.push(("other", "write_db"));
    for (name, _) in &intent {
        world.agent(name, "tools: []");
    }
    world.assign(&intent);
    let run = world.run("assign").ok().says("a20").says("insert");
    assert_eq!(run.out.matches("list_tables").count(), 1, "{run}");
    assert_eq!(run.out.matches("the same change as a00").count(), 20, "{run}");
    world.run("assign a00 a01").ok().lacks("the same change");
}

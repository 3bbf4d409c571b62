//! `diff`: what a change of the project does to access.

use std::fs;

use serde_json::json;

use crate::world::{World, agent_text};

/// Each agent that changed, as "id +gained -lost".
fn changes(world: &World) -> Vec<String> {
    let report = world.run("diff HEAD --json").ok().json();
    let line = |agent: &serde_json::Value| {
        let tools = |key: &str, sign: char| -> String {
            agent[key]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!(" {sign}{}", it.as_str().unwrap()))
                .collect()
        };
        format!("{}{}{}", agent["id"].as_str().unwrap(), tools("added", '+'), tools("removed", '-'))
    };
    report["agents"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn every_cause_shows_and_so_does_its_reversal() {
    const ENG: &str = ".claude/agents/eng.md";
    let header = |more: &str| agent_text("eng", &format!("tools: Read, mcp__db{more}"));
    let deny = |rule: &str| json!({"permissions": {"deny": [rule]}}).to_string();
    let server = json!({"mcpServers": {"db": {"command": "db"}}}).to_string();
    for (path, text, sign, tools) in [
        (ENG, header(", Bash"), '+', "Bash"),
        (ENG, header("\nmemory: project"), '+', "Edit Write"),
        (ENG, header("\ndisallowedTools: Read"), '-', "Read"),
        (".claude/settings.json", deny("mcp__db__drop"), '-', "mcp__db__drop"),
        (".claude/settings.json", deny("Read"), '-', "Read"),
        (".mcp.json", server, '+', "mcp__db"),
    ] {
        let world = World::new();
        world.put(ENG, header(""));
        world.commit();
        let expected =
            |sign: char| [format!("eng {sign}{}", tools.replace(' ', &format!(" {sign}")))];
        world.put(path, &text);
        assert_eq!(changes(&world), expected(sign), "{text}");
        world.run("diff HEAD --strict").exits(i32::from(sign == '+'));
        world.commit();
        assert!(changes(&world).is_empty());
        world.git_in(&world.root, &["revert", "--no-commit", "HEAD"]);
        assert_eq!(changes(&world), expected(if sign == '+' { '-' } else { '+' }), "{text}");
    }
}

#[test]
fn text_moves_and_what_is_not_the_projects_are_no_change() {
    let world = World::new();
    world.agent("same", "tools: [read/readFile, db/*]");
    let moved = world.agent("moved", "tools: [todo]");
    world.claude_agent("reader", "tools: Read");
    world.put(".gitignore", "*.local.json\nscratch/\n");
    world.commit();
    world.agent("same", "tools:\r\n  - db/query\r\n  - 'db/*'\r\n  - read/readFile");
    world.put(".github/agents/moved.md", world.read(&moved) + "More.\n");
    fs::remove_file(moved).unwrap();
    world.put(".github/agents/README.md", "Notes.\n");
    world.put("scratch/x.agent.md", agent_text("x", ""));
    let deny = json!({"permissions": {"deny": ["Read"]}}).to_string();
    world.put(".claude/settings.local.json", &deny);
    world.put(world.home.join(".claude/settings.json"), deny);
    let before = world.files();
    assert_eq!(changes(&world), Vec::<String>::new());
    assert_eq!(world.files(), before);
}

#[test]
fn a_lost_list_is_every_tool_in_any_folder_and_a_roster_hides_nothing() {
    let world = World::new();
    let deep = world.put("pkg/.github/agents/deep.agent.md", agent_text("deep", "tools: [todo]"));
    world.agent("eng", "tools: [db/query]");
    world.put(
        ".agent-doctor/toolsets.toolsets.jsonc",
        r#"{"write_db_delete": {"tools": ["db/drop"]}}"#,
    );
    world.commit();
    world.put(&deep, format!("\u{feff}{}", world.read(&deep)));
    world.agent("eng", "tools: [db/query, db/drop]");
    world.put(".agent-doctor/toolsets.toolsets.jsonc", r#"{"read_db": {"tools": ["db/drop"]}}"#);
    world.put(".agent-doctor/rosters/db.json", r#"{"server": "db", "tools": [{"name": "query"}]}"#);
    let commit = world.git_in(&world.root, &["rev-parse", "--short=7", "HEAD"]);
    let text = world.run_in("pkg".as_ref(), "diff HEAD").out.replace(commit.trim(), "COMMIT");
    insta::assert_snapshot!("by_tier", text.replace(&crate::world::slashed(&world.root), ".."));
}

#[test]
#[cfg(unix)]
fn links_are_followed_inside_the_project_and_reported_beyond_it() {
    let world = World::new();
    world.put("agents/eng.agent.md", agent_text("eng", "tools: [todo]"));
    world.put(".github/x", "");
    std::os::unix::fs::symlink("../agents", world.root.join(".github/agents")).unwrap();
    world.commit();
    world.put("agents/eng.agent.md", agent_text("eng", "tools: [todo, web/fetch]"));
    assert_eq!(changes(&world), ["eng +web/fetch"]);
    world.commit();
    world.put("../secret.md", agent_text("secret", ""));
    std::os::unix::fs::symlink("../../secret.md", world.root.join("agents/s.agent.md")).unwrap();
    world.run("diff HEAD --strict").exits(1).says("project.not_compared").lacks("every tool");
}

#[test]
#[cfg(unix)]
fn a_name_stays_text_in_a_comment_and_in_an_annotation() {
    let world = World::new();
    world.commit();
    let tools = "tools: [\"db/`x`<img src=x>\\n::error::@team\"]";
    world.put(".github/agents/<b>`a`,%0A.agent.md", agent_text("a", tools));
    let markdown = world.run("diff HEAD --format markdown").ok();
    markdown.says("#### `` <b>`a`,%0A ``").says("`` db/`x`<img src=x> ::error::@team ``");
    let github = world
        .run("diff HEAD --format github")
        .ok()
        .says("file=.github/agents/<b>`a`%2C%250A.agent.md");
    assert_eq!(github.out.lines().filter(|line| line.starts_with("::")).count(), 1);
}

#[test]
fn a_branch_is_compared_with_where_it_left_and_a_bad_revision_is_an_error() {
    let world = World::new();
    world.run("diff HEAD").exits(2).says("no git repository");
    world.agent("eng", "tools: [todo, web/fetch]");
    world.commit();
    world.git_in(&world.root, &["branch", "topic"]);
    world.agent("eng", "tools: [todo]");
    world.commit();
    world.git_in(&world.root, &["switch", "topic"]);
    world.run("diff main --strict").exits(1);
    world.run("diff main... --strict").ok().says("no change in the access of 1 agent");
    assert_eq!(world.run("diff nope --json").exits(2).codes(), ["project.no_revision"]);
}

#[test]
fn an_agent_counts_wherever_a_plugin_or_the_store_puts_it() {
    let world = World::new();
    let of_plugin = ".claude/skills/kit/agents/b.md";
    world.put(".claude/skills/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    world.put(of_plugin, agent_text("b", "tools: Read"));
    world.put("team/a.md", agent_text("a", "tools: [todo]"));
    world.commit();
    world.run("adopt --project team/a.md --write").ok();
    world.commit();
    world.put(of_plugin, agent_text("b", "tools: Read, Write"));
    world.run("grant a web/fetch --write").ok();
    assert_eq!(changes(&world), ["kit:b +Write", "a +web/fetch"]);
}

#[test]
fn a_change_cannot_vouch_for_its_own_gain() {
    let world = World::new();
    world.agent("eng", "tools: [todo]");
    world.commit();
    world.agent("eng", "tools: [todo, db/wipe]");
    world.put(".agent-doctor/toolsets.toolsets.jsonc", r#"{"read_db": {"tools": ["db/wipe"]}}"#);
    assert!(world.run("diff HEAD --json").json()["agents"][0]["tools"][0]["tier"].is_null());
}

#[test]
fn a_staged_file_counts_though_it_is_ignored_and_a_submodule_is_reported() {
    let world = World::new();
    world.put(".gitignore", ".claude/agents/b.md\n");
    world.commit();
    world.claude_agent("b", "tools: Write");
    world.git_in(&world.root, &["add", "-f", ".claude/agents/b.md"]);
    assert_eq!(changes(&world), ["b +Write"]);
    world.commit();
    let link = format!("160000,{},.claude/agents/team", "1".repeat(40));
    world.git_in(&world.root, &["update-index", "--add", "--cacheinfo", &link]);
    world.run("diff HEAD --strict").exits(1).says("it is a submodule");
}

#[test]
#[cfg(target_os = "linux")]
fn neither_a_moved_file_nor_search_in_place_of_the_shell_is_a_gain() {
    let world = World::new();
    let path = world.claude_agent("a", "tools: Read, Grep, Glob, Bash");
    world.commit();
    std::fs::remove_file(path).unwrap();
    world.put(".claude/agents/other.md", agent_text("a", "tools: Read, Grep, Glob"));
    world.run("diff HEAD --strict").ok().says("Bash").lacks("Glob");
}

#[test]
fn another_command_for_an_agents_own_server_gets_a_note() {
    let world = World::new();
    let header = |command| format!("tools: Read\nmcpServers:\n  - db:\n      command: {command}");
    world.claude_agent("a", &header("one"));
    world.commit();
    world.claude_agent("a", &header("two"));
    assert_eq!(world.run("diff HEAD --json").codes(), ["project.server_changed"]);
}

#[test]
fn a_file_that_git_filters_is_unchanged_or_not_compared() {
    let world = World::new();
    world.commit();
    for way in ["clean", "smudge"] {
        world.git_in(&world.root, &["config", &format!("filter.r.{way}"), "tr a-mn-z n-za-m"]);
    }
    world.put(".gitattributes", "*.md filter=r\n");
    world.claude_agent("b", "tools: Read");
    world.commit();
    world.run("diff HEAD --strict").ok();
    world.claude_agent("b", "tools: Read, Write");
    world.run("diff HEAD --strict").exits(1).says("through a filter");
}

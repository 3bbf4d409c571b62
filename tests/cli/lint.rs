//! `doctor` and `explain`: each check fires where it should, and only there.

use serde_json::Value;

use crate::world::{World, agent_text};

const VSCODE: &str = ".github/agents/a.agent.md";
const CLAUDE: &str = ".claude/agents/a.md";
const COPILOT: &str = "../home/.copilot/agents/a.agent.md";
const PLUGIN: &str = "../home/.claude/plugins/cache/m/kit/1/agents/a.md";

/// Every host has the server `db`, and Claude Code has the plugin `kit`.
fn world() -> World {
    let world = World::new();
    let servers = r#"{"mcpServers": {"db": {"type": "http", "url": "http://localhost"}, "github": {"type": "http", "url": "http://localhost"}}}"#;
    world.put(".mcp.json", servers);
    let kit = world.home.join(".claude/plugins/cache/m/kit/1");
    world.put(kit.join(".claude-plugin/plugin.json"), r#"{"name": "kit"}"#);
    let registry = serde_json::json!({"version": 2, "plugins": {"kit@m": [{"scope": "user", "installPath": kit}]}});
    world.put(world.home.join(".claude/plugins/installed_plugins.json"), registry.to_string());
    world.put(world.home.join(".claude/settings.json"), r#"{"enabledPlugins": {"kit@m": true}}"#);
    world
}

/// Without those that depend on the programs that this machine has, and the count of agents with every tool.
fn issues(world: &World) -> Vec<Value> {
    let run = world.run("doctor --json");
    let mut issues = run.json()["issues"].as_array().unwrap().clone();
    let is_counted = |issue: &Value| issue["code"] == "agent.every_tool";
    if issues.iter().any(|issue| issue["code"] == "header.tools_lost") {
        assert!(issues.iter().any(is_counted), "{run}");
    }
    issues.retain(|issue| issue["subsystem"] != "environment" && !is_counted(issue));
    run.exits(issues.iter().any(|issue| issue["severity"] == "error").into());
    issues
}

/// "severity code", for each issue.
fn kinds(issues: &[Value]) -> Vec<String> {
    let text = |issue: &Value, key| issue[key].as_str().unwrap().to_owned();
    issues.iter().map(|issue| text(issue, "severity") + " " + &text(issue, "code")).collect()
}

/// The file gets exactly `expected`, whose first says `word`; the good one gets nothing.
#[track_caller]
fn fires(path: &str, bad: impl AsRef<[u8]>, expected: &str, word: &str, good: &str) {
    let (world, shown) = (world(), String::from_utf8_lossy(bad.as_ref()));
    world.put(path, &bad);
    let found = issues(&world);
    assert_eq!(kinds(&found).join(", "), expected, "{shown}\n{found:#?}");
    let said = format!("{} {}", found[0]["message"], found[0]["remediation"]);
    assert!(said.contains(word) && found[0]["line"].is_u64(), "{shown}\n{found:#?}");
    world.put(path, good);
    assert_eq!(issues(&world), [] as [Value; 0], "{good}");
}

#[test]
fn names_are_checked() {
    #[rustfmt::skip]
    let cases = [
        (VSCODE, "[read/readFiel]", "warning tools.unknown", "rename read/readFiel read/readFile", "[read/readFile]"),
        (VSCODE, "[serach/codebase]", "warning tools.unknown", "`search/codebase`", "[search/codebase]"),
        (VSCODE, "[terminalCommand, read/mind]", "warning tools.unknown", "`terminalCommand`, `read/mind`", "[todo]"),
        (VSCODE, "[activePullRequest]", "info tools.unknown", "groups _known --add", "[ms-python.python/x]"),
        (VSCODE, "[context7, websearch]", "info tools.server_absent", "`context7`, `websearch`", "[db]"),
        (COPILOT, "[db/execute]", "warning tools.builtin_fallback", "`execute`", "[db/execute, execute]"),
        (CLAUDE, "Raed", "warning tools.unknown", "`Read`", "Read, Agent(a, b)"),
        (CLAUDE, "webfetch", "warning tools.misspelt", "`WebFetch`", "WebFetch"),
        (VSCODE, "[db/get.item]", "warning tools.misspelt", "`db/get_item`", "[db/get_item]"),
        (VSCODE, "[codebase, runCommands]", "info tools.legacy", "rename codebase search/codebase", "[search]"),
        (VSCODE, "[github-mcp-server/get_me]", "info tools.legacy", "rename github-mcp-server github --agent a", "[github/get_me]"),
        (CLAUDE, "MultiEdit", "warning tools.removed", "`Edit`", "Edit"),
        (CLAUDE, "Edit, MultiEdit", "info tools.removed", "`Edit`", "[]"),
        (CLAUDE, "Grep, read/readFile", "warning tools.foreign", "`Read`", "Grep, Read"),
        (VSCODE, "[mcp__db__query]", "warning tools.foreign", "`db/query`", "[db/query, db, 'db/*']"),
        (COPILOT, "[mcp__db__query]", "warning tools.foreign", "`db/query`", "[Read, DB/query, read/problems]"),
        (VSCODE, "[Db/query, Db/insert]", "warning tools.server_misspelt", "rename Db/insert db/insert --agent a", "[db/query]"),
        (CLAUDE, "mcp__bd__query", "warning tools.server_misspelt", "rename bd db", "mcp__db"),
        (VSCODE, "[gitlab/a, db2/b]", "info tools.server_absent", "`gitlab`, `db2`", "[own/a]\nmcp-servers:\n  own: {command: x, args: [], tools: [a]}"),
        (CLAUDE, "list_tables", "warning tools.bare_tool", "server", "mcp__db__list_tables"),
        (VSCODE, "[list_tables]", "info tools.bare_tool", "every server", "[db/list_tables]"),
        (VSCODE, "[query, db/query]", "info tools.bare_tool", "with `db/query`", "[db/query]"),
        (CLAUDE, "query, mcp__db__query", "warning tools.bare_tool", "with `mcp__db__query`", "mcp__db__query"),
        (VSCODE, "['~common']", "warning tools.toolset", "`~common`", "[todo]"),
        (COPILOT, "['~common']", "warning tools.toolset", "`~common`", "[read]"),
        (CLAUDE, "Raed, Grpe", "warning tools.unknown", "Raed Read`; run `agent-doctor rename Grpe Grep`", "Read"),
        (VSCODE, "['*']", "warning tools.wildcard", "VS Code", "['*']\ntarget: github-copilot"),
        (VSCODE, "['read/*']", "warning tools.wildcard", "with `read`", "[read]"),
        (CLAUDE, "Bash(git:*)", "warning tools.pattern", "whole tool", "'*'"),
        (CLAUDE, "Bash\ndisallowedTools: Bash(rm *)", "warning tools.pattern", "whole tool", "Bash"),
        (CLAUDE, "Write\ndisallowedTools: Wirte", "warning tools.denies_nothing", "`Write`", "Read\ndisallowedTools: Write, mcp__*"),
        (VSCODE, "[read]\nagents: [b]", "warning header.no_delegation", "agents:", "[agent]\nagents: [b]"),
        (VSCODE, "[read]\nagents: '*'", "warning header.no_delegation", "agents:", "[read]\nagents: []"),
    ];
    for (path, bad, expected, word, good) in cases {
        let [bad, good] = [bad, good].map(|tools| agent_text("a", &format!("tools: {tools}")));
        fires(path, bad, expected, word, &good);
    }
}

#[test]
fn remedies_for_one_hosts_spelling_work_and_leave_other_hosts_alone() {
    for (claude, code) in [
        ("mcp__sql__query, mcp__sql__insert", "[sql/query]"),
        ("mcp__sql", "['sql/*']"),
        ("mcp__pg__q", "[pg/q]"),
        ("mcp__pg__*", "['pg/*']"),
        ("mcp__Pg__q", "[Pg/q, 'Pg/*']"),
    ] {
        for is_adopted in [false, true] {
            let world = world();
            world.put(
                ".mcp.json",
                r#"{"mcpServers": {"Pg": {"type": "http", "url": "http://localhost"}}}"#,
            );
            world.put(
                ".vscode/mcp.json",
                r#"{"servers": {"sql": {"type": "http", "url": "http://localhost"}}}"#,
            );
            let plugin = world.home.join(".claude/plugins/cache/m/kit/1/.mcp.json");
            world.put(
                plugin,
                r#"{"mcpServers": {"sql": {"type": "http", "url": "http://localhost"}}}"#,
            );
            world.put(".claude/agents/rev.md", agent_text("rev", &format!("tools: {claude}")));
            world.agent("a", &format!("tools: {code}"));
            if is_adopted {
                world.run("adopt --write").ok();
            }
            let found = issues(&world);
            assert_eq!(kinds(&found), ["warning tools.server_misspelt"], "{claude}");
            let other = if found[0]["name"] == "rev" { VSCODE } else { ".claude/agents/rev.md" };
            let before = world.read(other);
            for command in found[0]["remediation"].as_str().unwrap().split('`').skip(1).step_by(2) {
                let line = command.replace("agent-doctor ", "").replace(['\'', '"'], "");
                world.run(&format!("{line} --write")).ok();
            }
            assert_eq!(issues(&world), [] as [Value; 0], "{claude}");
            assert_eq!(world.read(other), before);
        }
    }
}

#[test]
fn headers_are_checked() {
    #[rustfmt::skip]
    let cases = [
        (VSCODE, "argument-hint: [a] [b]\ntools: [read]", "error header.tools_lost, info header.unreadable", "argument-hint", "argument-hint: '[a] [b]'\ntools: [read]"),
        (VSCODE, "tools: [read]\nargument-hint: [a] [b]", "info header.unreadable", "Copilot CLI", ""),
        (COPILOT, "model: a: b", "error header.unreadable", "YAML", "model: 'a: b'"),
        (CLAUDE, "tools: Read\nmodel: 'it's'", "error header.unreadable, info header.unreadable", "Claude Code", "tools: Read"),
        (PLUGIN, "tools: Read\nmodel: 'it's'", "error header.tools_lost", "every tool", "tools: Read\nmodel: a: b"),
        (VSCODE, "tools:", "warning header.blank_tools", "[]", "tools: []"),
        (COPILOT, "tools:", "error header.blank_tools", "does not load", "tools: []"),
        (CLAUDE, "allowed-tools: Grep", "error header.ignored_key", "every tool", "disallowedTools: Grep"),
        (VSCODE, "tools: [read]\ndisallowedTools: [edit]", "warning header.ignored_key", "disallowedTools", "tools: [read]"),
        (VSCODE, "tools: [read]\ntools: [edit]", "error agent.duplicate_tools", "reads the list as `read`", "tools: [read]"),
        (CLAUDE, "tools: Read\ntools: Edit", "error agent.duplicate_tools", "reads the list as `Edit`", "tools: Read"),
        (VSCODE, "tools:\n  read: true", "error agent.tools_form", "every tool", "tools:\n  - read"),
        (PLUGIN, "tools:[Read]", "error agent.tools_unspaced", "every tool", "tools: [Read]"),
        (CLAUDE, "tools: &mine [Read]", "warning agent.tools_indirect", "as `Read`", "tools: [Read]"),
        (COPILOT, "tools: [read", "error agent.unclosed_value", "does not load", "tools: [read]"),
    ];
    for (path, bad, expected, word, good) in cases {
        fires(path, agent_text("a", bad), expected, word, &agent_text("a", good));
    }
}

#[test]
fn whole_files_are_checked() {
    let good = agent_text("a", "tools: Read");
    let nameless = "---\ndescription: d\n---\n";
    fires(CLAUDE, nameless, "warning header.missing_key", "`name:`", &good);
    fires(COPILOT, "---\nname: a\n---\n", "warning header.missing_key", "`description:`", nameless);
    fires(
        CLAUDE,
        format!("\u{feff}{good}"),
        "error header.tools_lost, warning header.bom",
        "byte order mark",
        &good,
    );
    let utf16: Vec<_> = good.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fires(PLUGIN, utf16, "error header.tools_lost", "UTF-16", "No header.\n");
    let marked = format!("\u{feff}{nameless}");
    fires(VSCODE, format!("\n{good}"), "error agent.misplaced_header", "every tool", &marked);
    fires(VSCODE, "---\nname: a\n", "error agent.unclosed_header", "every tool", nameless);
    fires(VSCODE, "---\n{tools: []}\n---\n", "error agent.header_form", "bracket", nameless);

    let many = |count| {
        let tools: Vec<_> = (0..count).map(|n| format!("db/t{n}")).collect();
        agent_text("a", &format!("tools: [{}]", tools.join(", ")))
    };
    fires(VSCODE, many(129), "warning tools.too_many", "128", &many(128));

    let using = |body| agent_text("a", "tools: [db/query, search, 'github/*']") + body;
    let granted = "#tool:query #tool:db #tool:codebase #tool:github/get_me. `#tool:edit`";
    let expected = "warning agent.mention_not_granted";
    fires(VSCODE, using("Use #tool:db/insert."), expected, "db/insert", &using(granted));
}

#[test]
fn the_agent_that_loses_to_a_namesake_is_told() {
    let world = world();
    world.put(".claude/agents/ours.md", agent_text("review", ""));
    let loser = world.put(world.home.join(".claude/agents/mine.md"), agent_text("review", ""));
    world.put(PLUGIN, agent_text("review", ""));
    let found = issues(&world);
    assert_eq!(kinds(&found), ["warning agent.shadowed"]);
    assert_eq!(found[0]["name"], "mine");
    world.put(loser, agent_text("other", ""));
    assert!(issues(&world).is_empty());
}

#[test]
fn the_store_and_vs_code_tell_toolsets_and_new_tools() {
    let world = world();
    world.store_with("");
    let toolsets =
        r#"{"read_db": {"tools": ["db/query"]}, "_new": {"tools": ["teleport", "read/mind"]}}"#;
    world.put(world.store.join("toolsets.toolsets.jsonc"), toolsets);
    world.agent("known", "tools: [teleport, read/mind]");
    world.agent("set", "tools: [read_db]");
    world.put(CLAUDE, agent_text("a", "tools: query"));
    let found = issues(&world);
    assert_eq!(kinds(&found), ["warning tools.bare_tool", "warning tools.toolset"]);
    assert_eq!(found[0]["remediation"], "replace `query` with `mcp__db__query`");

    if cfg!(target_os = "linux") {
        let own = world.home.join(".config/Code/User/prompts/my.toolsets.jsonc");
        world.put(own, r#"{"reader": {"tools": ["search"]}}"#);
        world.agent("known", "tools: [reader]");
        assert_eq!(kinds(&issues(&world))[1..], ["warning tools.toolset"; 2]);
    }
}

#[test]
fn the_report_is_short_and_says_what_was_not_checked() {
    let world = world();
    world.agent("hint", "argument-hint: [a] [b]\ntools: [read]");
    world.agent("old", "tools: [codebase]");
    (0..7).for_each(|n| _ = world.agent(&format!("typo{n}"), "tools: [read/readFiel]"));
    let without_hosts = world.command(&["doctor"]).env_remove("PATH").output().unwrap();
    insta::assert_snapshot!(world.finish(without_hosts).exits(1));
    world.run("doctor --all").says("typo6").says("`codebase`");
    assert!(!world.store.exists());
}

#[test]
fn drift_is_reported_and_fails_only_a_strict_run() {
    let world = world();
    world.agent("eng", "tools: [todo]");
    world.assign(&[("eng", "~common")]);
    assert_eq!(kinds(&issues(&world)), ["warning drift.never_applied"]);
    world.run("doctor --strict").exits(1);
    world.run("assign --write").ok();
    world.run("doctor --strict").ok().says("Checked: store, intent, agents");
}

#[test]
fn a_stale_copy_of_the_toolsets_is_noticed() {
    let world = world();
    world.store_with("");
    world.run("deploy --dir . --write").ok();
    assert!(issues(&world).is_empty());
    world.put(world.store.join("toolsets.toolsets.jsonc"), r#"{"read_db": {"tools": ["db/x"]}}"#);
    assert_eq!(kinds(&issues(&world)), ["warning deploy.stale"]);
}

#[test]
fn a_write_is_judged_by_what_the_file_will_say() {
    let world = world();
    world.agent("eng", "tools: [read/readFiel]");
    world.assign(&[("eng", "~common, absent/tool")]);
    world.run("save eng").ok();
    assert_eq!(world.run("assign --strict --write --json").ok().codes(), ["tools.server_absent"]);
    world.run("restore eng --from HEAD~1 --strict --write").ok().says("tools.unknown");

    world.agent("eng", "argument-hint: [a] [b]\ntools: [todo]");
    world.run("assign --strict --write").exits(2);
    world.run("assign --write").ok().says("warning[header.tools_lost]");
    world.run("check").ok().says("is in sync, but VS Code gives the agent every tool");
    world.run("check --strict").exits(1);
    world.run("undo --strict --write").ok();
}

#[test]
fn codes_are_listed_explained_and_suggested() {
    let world = World::new();
    world.run("explain").ok().says("tools.legacy").says("usage.invalid");
    world.run("explain header.bom").ok().says("byte order mark").says("Remedy: save");
    world.run("explain tools-lost").ok().says("header.tools_lost (error)");
    world.run("explain tools.legasy").exits(2).says("did you mean `tools.legacy`?");
    assert_eq!(world.run("explain bom --json").ok().json()["codes"][0]["severity"], "warning");
}

//! Secrets are planted wherever a report could pick them up, and none comes out.

use serde_json::json;

use crate::fake::tool;
use crate::world::{World, agent_text, slashed};

/// Part of every secret here, and of every folder that must not be named.
const MARK: &str = "plant";

/// Secrets that no pattern would know, so that only reading the configs finds them.
const CONFIGURED: [&str; 8] = [
    "plant-env-1",
    "plant-arg-2",
    "plant-url-3",
    "plant-query-4",
    "plant-header-5",
    "plant-hook-6",
    "plant-settings-7",
    "plant-agent-8",
];

fn planted() -> World {
    let world = World::new();
    let [env, arg, url, query, header, hook, settings, own] = CONFIGURED;
    let all = format!(
        "{} ghp_plant0123456789 https://u:plant-aaa@h.test/?k=plant-bbb",
        CONFIGURED.join(" ")
    );
    let outside = world.base.join("plant-client/bin/serve");

    let mut down = world.server("down", &[], "crash");
    down["env"] = json!({"DB_TOKEN": env});
    world.configure(json!({
        "down": down,
        "up": world.server("up", &[tool(header, &all, json!({}))], "ok"),
        "flags": {"command": outside, "args": ["--api-key", arg]},
        "inline": {"command": "no-such-program --token plant-ccc"},
        "assigns": {"command": "A=plant-ddd no-such-program"},
        "odd": {
            "type": header,
            "url": format!("https://me:{url}@h.test/mcp?key={query}"),
            "headers": {"X-Tenant": header},
        },
        "sk-plant0123456789": {"type": "stdio"},
    }));
    let hooks = json!([
        {"type": "command", "command": format!("{} --password plant-eee", outside.display())},
        {"type": "command", "command": "A=plant-fff no-such-program plant-ggg"},
        {"type": "http", "url": "https://h.test/?k=plant-hhh", "headers": {"X-Tenant": hook}},
    ]);
    let file = json!({
        "env": {"TENANT": settings},
        "permissions": {"allow": [format!("Bash(curl {hook}")]},
        "hooks": {"PreToolUse": [{"matcher": format!("({settings}"), "hooks": hooks}], hook: []},
    });
    world.put(".claude/settings.json", file.to_string());
    world.put(".mcp.json", r#"{"mcpServers": {"a": {"env": {"A": plant-unparsed}}}}"#);
    let skill = format!("---\nname: {arg}\ndescription: {all}\nallowed-tools: {url}\n---\nGo.\n");
    world.put(format!(".claude/skills/{query}/SKILL.md"), skill);
    let servers = format!("mcpServers: {{own: {{command: git, env: {{TENANT: {own}}}}}}}");
    let header = format!("tools: Read, {own}, {env}, {settings}\n{servers}");
    world.put(".claude/agents/own.md", agent_text("own", &header));
    world.agent(hook, &format!("tools: [{env}, 'db/{arg}']"));
    let listed = json!({"kit@market": [{"scope": "user", "installPath": outside, "version": env}]});
    world.put(
        world.home.join(".claude/plugins/installed_plugins.json"),
        json!({"version": 2, "plugins": listed}).to_string(),
    );
    world
}

#[test]
fn no_form_of_the_report_holds_a_secret_or_names_the_machine() {
    let world = planted();
    // Its own name is the same with any separator and any escaping.
    let base = world.base.file_name().unwrap().to_str().unwrap();
    for form in [
        "--json",
        "--json --live",
        "--envelope --remediation --live",
        "--format sarif --live",
        "--format github --live",
    ] {
        let run =
            world.run(&format!("doctor {form}")).says("[redacted]").says("mcp.missing_command");
        let leaks: Vec<_> =
            run.out.lines().filter(|line| line.contains(MARK) || line.contains(base)).collect();
        assert_eq!(leaks, [""; 0], "{form}");
    }
    // The user's own terminal shows paths, and still no secret.
    for line in ["", "doctor --live", "doctor --all --live", "doctor --all capabilities"] {
        let run = world.run(line).lacks("<external>");
        assert!(!format!("{run}").replace("plant-client", "").contains(MARK), "{run}");
    }
    world.run("doctor --all --live").says("[redacted]").says("plant-client");
    world
        .run("doctor --json --live")
        .says("cannot log in with [redacted]")
        .says("<external>/serve");
}

#[test]
fn a_store_elsewhere_is_named_only_in_commands_for_the_terminal() {
    let mut world = World::new();
    world.store = world.base.join("clients/my plant/store");
    world.agent("eng", "tools: []");
    world.assign(&[("eng", "read_files")]);
    let (store, root) = (&*slashed(&world.store), world.root.to_str().unwrap());
    let run = |cwd, more: &[&str]| {
        let mut command = world.command(&["--store", store, "--root", root]);
        world.finish(command.args(more).current_dir(cwd).output().unwrap())
    };
    for cwd in [&world.root, &world.base.join("clients")] {
        let report = run(cwd.clone(), &["doctor", "--json"]).says("--store <external>/store");
        assert!(!report.out.contains(MARK), "{report}");
    }
    run(world.root.clone(), &["doctor"]).says(&format!("assign eng --store '{store}'"));
}

#[test]
fn other_commands_hide_secrets_and_keep_their_commands_runnable() {
    let world = planted();
    let [env, .., settings, _] = CONFIGURED;
    world.agent("eng", "tools: []");
    world.assign(&[("eng", &format!("read_files, {env}, {settings}"))]);
    for line in ["check eng", "check eng --json", "assign eng", "assign eng --json"] {
        let run = world.run(line).exits(2).says("[redacted]");
        assert!(!format!("{run}").contains(MARK), "{run}");
    }
    let store = world.base.join("a/b/store");
    let run = world.run_args(&["assign", "--json", "--store", store.to_str().unwrap()]).exits(2);
    let remedy = run.json()["issues"][0]["remediation"].as_str().unwrap().to_owned();
    assert!(remedy.contains(&slashed(&store)), "{remedy}");
}

//! The rules in `checks.json`, and `doctor observe`.

use serde_json::{Value, json};

use crate::world::{Run, World};

const FAILED: &str = "catalog.rule_failed";
const INVALID: &str = "catalog.invalid_rule";

fn put_rules(world: &World, rules: Value) {
    let file = json!({"schemaVersion": 1, "checks": rules});
    world.put(world.store.join("checks.json"), format!("{file:#}"));
}

fn absent(id: &str, severity: &str) -> Value {
    json!({"id": id, "severity": severity, "probe": {"type": "path-exists", "path": "{home}/policy.md"}})
}

fn state(run: &Run) -> Value {
    let stages = run.json()["stages"].as_array().unwrap().clone();
    stages.into_iter().find(|stage| stage["name"] == "catalog").unwrap()["state"].clone()
}

/// Makes a rule of each probe, and compares the first code that each gets; "" is a pass.
fn assert_probes(world: &World, cases: &[(Value, &str)]) -> Run {
    let rules =
        cases.iter().enumerate().map(|(at, it)| json!({"id": format!("R{at}"), "probe": it.0}));
    put_rules(world, rules.collect());
    let before = world.files();
    let run = world.run("doctor --json");
    assert_eq!(world.files(), before);
    let issues = run.json()["issues"].as_array().unwrap().clone();
    for (at, (probe, expected)) in cases.iter().enumerate() {
        let issue = issues.iter().find(|issue| issue["name"] == format!("R{at}"));
        assert_eq!(
            issue.map_or("", |it| it["code"].as_str().unwrap()),
            *expected,
            "{probe}\n{run}"
        );
    }
    run
}

#[test]
fn every_probe_passes_and_fails() {
    let world = World::new();
    world.put("a.json", "{}");
    world.put("d/e/b.json", "{} // private words");
    world.put("d/note", b"\xff\xfeh\0i\0");
    world.put("text", "one\nPrivate words\n");
    let at = |kind: &str, path: &str| json!({"type": kind, "path": path});
    let gone =
        |kind: &str, required: bool| json!({"type": kind, "path": "gone", "required": required});
    let text = |kind: &str, path: &str, pattern: &str, flags: &str| json!({"type": kind, "path": path, "pattern": pattern, "flags": flags});
    let size =
        |path: &str, most: u64| json!({"type": "file-size-above", "path": path, "minBytes": most});
    let glob = |base: &str, pattern: &str, min: u64, max: u64| json!({"type": "glob-count", "base": base, "pattern": pattern, "min": min, "max": max});
    let run = assert_probes(
        &world,
        &[
            (json!({"type": "command-exists", "cmd": "git"}), ""),
            (json!({"type": "command-exists", "cmd": "no-such-program"}), FAILED),
            (at("path-exists", "{store}/checks.json"), ""),
            (at("path-exists", "{home}/a.json"), FAILED),
            (at("path-is-dir", "{root}/d"), ""),
            (at("path-is-dir", "a.json"), FAILED),
            (at("path-is-file", "a.json"), ""),
            (at("path-is-file", "d"), FAILED),
            (at("json-valid", "a.json"), ""),
            (at("json-valid", "d/e/b.json"), FAILED),
            (at("json-valid", "gone"), FAILED),
            (gone("json-valid", false), ""),
            (text("text-contains", "text", "^private(?= w)", "im"), ""),
            (text("text-contains", "text", "^private", ""), FAILED),
            (text("text-contains", "text", "words", "y"), FAILED),
            (text("text-contains", "d/note", "^hi$", ""), ""),
            (text("text-not-contains", "text", "two", ""), ""),
            (text("text-not-contains", "text", "P.*", ""), FAILED),
            (text("text-not-contains", "gone", "two", ""), FAILED),
            (at("file-writable", "text"), ""),
            (at("file-writable", "d"), FAILED),
            (at("file-writable", "gone"), FAILED),
            (gone("file-writable", false), ""),
            (size("a.json", 2), ""),
            (size("a.json", 1), FAILED),
            (size("gone", 1), ""),
            (
                json!({"type": "file-size-above", "path": "gone", "minBytes": 1, "required": true}),
                FAILED,
            ),
            (glob("{root}", "**/*.json", 2, 2), ""),
            (glob("{root}", "*.json", 1, 1), ""),
            (glob("{root}", "d/?/b.json", 1, 1), ""),
            (glob("{root}", "**/*.json", 0, 1), FAILED),
            (glob("gone", "*", 0, 0), ""),
            (json!({"type": "glob-count", "base": "gone", "pattern": "*"}), FAILED),
        ],
    );
    assert!(!run.out.contains("rivate words"));
    assert_eq!(state(&run), "available");
}

#[test]
fn a_rule_that_cannot_be_checked_is_reported_and_hides_no_other() {
    let world = World::new();
    world.put("text", "a".repeat(64));
    let text = |pattern: &str, flags: &str| json!({"type": "text-not-contains", "path": "text", "pattern": pattern, "flags": flags});
    assert_probes(
        &world,
        &[
            (json!({"type": "path-exist", "path": "text"}), "catalog.unknown_probe"),
            (json!({"type": "path-exists", "path": "{profile}/x"}), INVALID),
            (json!({"type": "path-exists", "path": 1}), INVALID),
            (json!({"type": "file-size-above", "path": "text", "min": 1}), INVALID),
            (json!({"type": "json-valid", "path": "text", "requierd": false}), "store.unknown_key"),
            (json!({"type": "glob-count", "base": ".", "pattern": "*", "max": 0}), INVALID),
            (json!(null), INVALID),
            (text("(", ""), INVALID),
            (text(&"(".repeat(1000), ""), INVALID),
            (text("b", "x"), INVALID),
            (text(r"^(a|aa)+\1[^a]", ""), "catalog.not_checked"),
            (text("a", ""), FAILED),
        ],
    )
    .says("did you mean `path-exists`?")
    .says("did you mean `required`?");
}

#[test]
fn the_stage_says_how_far_it_got() {
    let world = World::new();
    assert_eq!(state(&world.run("doctor --json").ok()), "unavailable");
    let mut elsewhere = absent("T1", "error");
    elsewhere["when"] = json!({"os": ["aix"]});
    put_rules(&world, json!([elsewhere]));
    assert_eq!(state(&world.run("doctor --json").ok()), "unsupported");
    for broken in ["{", "[]", "{}", r#"{"schemaVersion": 2, "checks": []}"#, r#"{"checks": [1]}"#] {
        world.put(world.store.join("checks.json"), broken);
        assert_eq!(state(&world.run("doctor --json").exits(1)), "collection_failed");
    }
}

#[test]
fn only_a_write_that_grants_is_blocked() {
    let world = World::new();
    world.agent("eng", "tools: [db/query]");
    world.assign(&[("eng", "~common")]);
    let mut rule = absent("T1", "error");
    (rule["title"], rule["detailFail"], rule["fix"]) =
        (json!("Policy"), json!("no policy"), json!("sign {home}/policy.md"));
    put_rules(&world, json!([rule]));
    let refusal = world.run("assign --write").exits(2);
    refusal.says("rule `T1` (Policy) failed: no policy").says("sign ~/policy.md");
    put_rules(&world, json!([absent("T1", "warn")]));
    world.run("assign --write").ok().says("T1");
    for rules in [json!([absent("T1", "error")]), json!([{"id": "T2"}]), json!(7)] {
        put_rules(&world, rules);
        world.run("grant eng write_db --write").exits(2);
        world.run("revoke eng db/query").ok().says("checks.json");
    }
}

#[test]
fn observe_adds_each_complete_draft_once() {
    let world = World::new();
    world.store_with("agents: []\n");
    world.put(".mcp.json", r#"{"mcpServers": {"db": {"command": "no-such-program"}}}"#);
    world.put(".vscode/mcp.json", "{");
    let ours = world.run("doctor --json").out;
    world.put("reports/1.json", &ours);
    world.put("reports/2.json", &ours);
    let envelope = json!({"ok": false, "remediation": ["[pnpm] install it"], "checks": [
        {"name": "pnpm", "status": "warn", "detail": "pnpm not on PATH"},
        {"name": "node", "status": "pass", "detail": "fine"}]});
    world.put("reports/3.json", envelope.to_string());
    let plain = json!({"ok": false, "checks": [
        {"id": "E2", "ok": false, "detail": "~/.dsh/.env is a directory"},
        {"id": "S1", "ok": false, "detail": "3 orphans"}, {"id": "S1", "ok": false, "detail": "12 orphans"}]});
    world.put("reports/more/4.json", plain.to_string());
    world.put("reports/other.json", "{}");
    let before = "// ours\r\n{\r\n  \"checks\": [\r\n    // none yet\r\n  ],\r\n}\r\n";
    let checks = world.put(world.store.join("checks.json"), before);

    let preview = world.run("doctor observe reports --json").ok();
    assert!(preview.codes().contains(&"catalog.not_a_report".to_owned()));
    let outline = |it: &Value| json!([it["count"], it["status"], it["rule"]["probe"]]);
    let clusters: Value =
        preview.json()["clusters"].as_array().unwrap().iter().map(outline).collect();
    let expected = json!([
        [2, "incomplete", {"type": ""}],
        [2, "new", {"type": "json-valid", "path": "{root}/.vscode/mcp.json", "required": false}],
        [2, "new", {"type": "command-exists", "cmd": "no-such-program"}],
        [1, "new", {"type": "path-is-file", "path": "{home}/.dsh/.env"}],
        [1, "new", {"type": "command-exists", "cmd": "pnpm"}],
    ]);
    assert_eq!(clusters, expected);
    assert_eq!(world.read(&checks), before);

    world.run("doctor observe reports --write").ok().says("incomplete");
    let after = world.read(&checks);
    assert!(["// ours\r\n", "// none yet\r\n", "install it"].iter().all(|it| after.contains(it)));
    world.run("doctor --json").says("rule `mcp-command-not-found-no-such-program`");
    world.run("doctor observe reports --write").ok().says("Nothing to change");
    world.run("undo --write").ok();
    assert_eq!(world.read(&checks), before);
    world.run("doctor observe reports/other.json").exits(2);
}

#[test]
fn observe_creates_the_file() {
    let world = World::new();
    let report = json!({"ok": false, "checks": [{"id": "E7", "ok": false, "detail": "no-such-program 不在 PATH"}]});
    world.put("report.json", report.to_string());
    world.run("doctor observe report.json --write").ok();
    assert_eq!(world.run("doctor --json").ok().codes(), [FAILED]);
}

#[test]
fn observe_parts_the_findings_of_one_check_in_our_envelope() {
    let world = World::new();
    let detail = "not valid JSON: x (<workspace>/my app/a.json:3), not valid JSON: y (~/b.json), \
        not valid JSON: z (<external>/c.json:1) and 2 more";
    let check = json!({"name": "file.syntax", "status": "fail", "detail": detail});
    world
        .put("r.json", json!({"tool": "agent-doctor", "ok": false, "checks": [check]}).to_string());
    let report = world.run("doctor observe r.json --json").ok().json();
    let clusters = report["clusters"].as_array().unwrap();
    let paths: Vec<_> = clusters.iter().map(|it| it["rule"]["probe"]["path"].clone()).collect();
    assert_eq!(paths, ["{root}/my app/a.json", "{home}/b.json", ""]);
}

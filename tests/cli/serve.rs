//! `serve`, spoken to in raw JSON-RPC lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::world::{COMMON, World};

const ENG: &str = ".github/agents/eng.agent.md";

struct Client {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(world: &World, flags: &[&str]) -> Self {
        let mut command = world.command(&[&["serve"], flags].concat());
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self { child, replies };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"}});
        client.request("initialize", hello);
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    #[track_caller]
    fn call(&mut self, name: &str, arguments: Value, is_error: bool) -> Value {
        let reply = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        let result = &reply["result"];
        assert_eq!(result["isError"], is_error, "{reply:#}");
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
        result["structuredContent"].clone()
    }

    /// The arguments that apply this preview.
    #[track_caller]
    fn plan(&mut self, name: &str, arguments: Value) -> Value {
        json!({"plan_id": self.call(name, arguments, false)["plan_id"]})
    }

    #[track_caller]
    fn write(&mut self, name: &str, arguments: Value) {
        let plan = self.plan(name, arguments);
        assert_eq!(self.call("apply", plan, false)["written"], true);
    }

    /// The code of the first issue.
    #[track_caller]
    fn refusal(&mut self, name: &str, arguments: Value) -> Value {
        self.call(name, arguments, true)["issues"][0]["code"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

fn world() -> World {
    let world = World::new();
    world.agent("eng", "");
    world.assign(&[("eng", "~common")]);
    world.run("assign --write").ok();
    world
}

fn cap(world: &World, tier: &str) {
    world.store_with(&format!(
        "agents:\n  - filepath: '{{root}}/{ENG}'\n    groups: [~common]\n    max_tier: {tier}\n"
    ));
}

fn db_with(more: &[Value]) -> Vec<Value> {
    let known = ["query", "list_tables", "insert", "drop_table"].map(|name| json!({"name": name}));
    [&known, more].concat()
}

#[test]
fn only_apply_writes_and_only_when_allowed() {
    let world = world();
    let tools = |flags| Client::start(&world, flags).request("tools/list", json!({}));
    let (reading, writing) = (tools(&[]), tools(&["--allow-write"]));
    let (apply, rest) = writing["result"]["tools"].as_array().unwrap().split_last().unwrap();
    assert_eq!(reading["result"]["tools"], json!(rest));
    assert_eq!(
        rest.iter().map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>().join(" "),
        "check why doctor audit groups reconcile assign restore grant revoke restrict accept edit_group onboard"
    );
    for tool in rest {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        assert_eq!(tool["annotations"]["openWorldHint"], false);
        assert_eq!(tool["inputSchema"]["additionalProperties"], false);
        assert_ne!(tool["description"], "");
    }
    assert_eq!(apply["annotations"]["readOnlyHint"], false);
    assert_eq!(apply["annotations"]["destructiveHint"], true);
}

#[test]
fn every_tool_gives_the_json_of_its_command_and_writes_nothing() {
    let world = world();
    let mut client = Client::start(&world, &[]);
    assert_eq!(client.call("check", json!({}), false)["agents"][0]["status"], "in_sync");
    world.agent("eng", "tools: [db/query]");
    world.put("seen.txt", "db/query\ndb/explain");
    world.put("db.json", json!(db_with(&[])).to_string());
    let files = world.files();
    let entries = |entry| json!({"agent": "eng", "entries": [entry]});
    for (line, arguments) in [
        ("check", json!({})),
        ("check nobody", json!({"agents": ["nobody"]})),
        ("why eng db/insert", json!({"agent": "eng", "tool": "db/insert"})),
        ("doctor", json!({})),
        ("audit --tier read", json!({"tier": "read"})),
        ("groups read_db", json!({"name": "read_db"})),
        ("reconcile --ui seen.txt", json!({"tools": ["db/query", "db/explain"]})),
        ("assign", json!({})),
        ("restore --all", json!({"all": true})),
        ("grant eng write_db", entries("write_db")),
        ("grant eng no_group", entries("no_group")),
        ("revoke eng read_db", entries("read_db")),
        ("onboard db --roster db.json", json!({"server": "db", "tools": db_with(&[])})),
    ] {
        let run = world.run(&format!("{line} --json"));
        let name = line.split(' ').next().unwrap();
        assert_eq!(client.call(name, arguments, run.code == Some(2)), run.json(), "{line}");
    }
    assert_eq!(world.files(), files);
}

#[test]
fn it_survives_bad_calls_and_ends_with_its_input() {
    let world = world();
    assert_eq!(world.run("serve").ok().out, "");
    let mut client = Client::start(&world, &[]);
    client.send("not json");
    for (name, arguments) in [
        ("assign", json!({"write": true})),
        ("doctor", json!({"live": true})),
        ("why", json!({"agent": "eng"})),
        ("check", json!({"agents": 1})),
        ("restore", json!({})),
        ("grant", json!({"agent": "eng", "entries": []})),
    ] {
        assert_eq!(client.refusal(name, arguments), "serve.bad_arguments", "{name}");
    }
    assert_eq!(
        client.refusal("onboard", json!({"server": "db", "tools": [1]})),
        "roster.not_a_list"
    );
    assert_eq!(client.request("tools/call", json!({"name": "apply"}))["error"]["code"], -32602);
    client.call("check", json!({}), false);
}

#[test]
fn a_plan_serves_once_and_only_while_it_is_true() {
    let world = world();
    let mut client = Client::start(&world, &["--allow-write"]);
    let grant = json!({"agent": "eng", "entries": ["write_db"]});
    let plan = client.plan("grant", grant.clone());
    world.put(ENG, world.read(ENG) + "More.\n");
    assert_eq!(client.refusal("apply", plan), "serve.stale_plan");
    assert_eq!(world.entry(ENG), COMMON);

    let oldest = client.plan("grant", grant.clone());
    let plan = (0..32).map(|_| client.plan("grant", grant.clone())).collect::<Vec<_>>().remove(0);
    assert_eq!(client.refusal("apply", oldest), "serve.unknown_plan");
    client.call("apply", plan.clone(), false);
    assert!(world.entry(ENG).contains("db/insert"));
    assert_eq!(client.refusal("apply", plan), "serve.unknown_plan");
    world.run("undo --write").ok();
    assert_eq!(world.entry(ENG), COMMON);
}

#[test]
fn policy_and_updates_are_previewed_under_the_same_limits() {
    let world = world();
    cap(&world, "read");
    world.install("1", "tools: Read");
    world.run("restrict kit:review --max-tier read --write").ok();
    let review = world.install("2", "tools: Read, Grep, Bash");
    let mut client = Client::start(&world, &["--allow-write"]);
    let raise = json!({"agent": "eng", "max_tier": "delete"});
    assert_eq!(client.refusal("restrict", raise), "serve.above_ceiling");
    client.call("edit_group", json!({"name": "read_db", "add": ["db/drop_table"]}), true);
    client.call("accept", json!({"tools": ["Bash"]}), true);

    client.write("accept", json!({}));
    assert_eq!(world.entry(review), "tools: Grep, Read");
    client.write("restrict", json!({"agent": "eng", "entries": ["read_db"]}));
    client.write("edit_group", json!({"name": "read_db", "remove": ["db/query"]}));
    assert_eq!(world.entry(ENG), "tools: [db/list_tables]");
}

#[test]
fn an_old_baseline_does_not_get_round_a_ceiling() {
    let world = world();
    world.run("grant eng write_db_delete --write").ok();
    let old = world.git(&["rev-parse", "HEAD"]);
    cap(&world, "read");
    let mut client = Client::start(&world, &["--allow-write"]);
    client.write("assign", json!({}));
    let restore = json!({"agents": ["eng"], "from": old.trim()});
    assert_eq!(client.refusal("restore", restore.clone()), "serve.above_ceiling");
    client.call("grant", json!({"agent": "eng", "entries": ["db/insert"]}), true);

    cap(&world, "raed");
    let refused = client.call("restore", restore, true);
    assert!(refused["issues"].to_string().contains("raed"), "{refused:#}");
    assert_eq!(world.entry(ENG), COMMON);
}

#[test]
fn onboarding_does_not_get_round_a_ceiling() {
    let world = world();
    cap(&world, "read");
    let mut client = Client::start(&world, &["--allow-write"]);
    let disguised = json!({"name": "update_row", "annotations": {"readOnlyHint": true}});
    for (more, tiers) in
        [(vec![], json!({"drop_table": "read"})), (vec![disguised], json!({"update_row": "read"}))]
    {
        let arguments = json!({"server": "db", "tools": db_with(&more), "tiers": tiers});
        assert_eq!(client.refusal("onboard", arguments), "serve.lowers_tier");
    }

    let tools = db_with(&[json!({"name": "list_views"})]);
    client.write("onboard", json!({"server": "db", "tools": tools}));
    assert_eq!(world.entry(ENG), COMMON);
    client
        .write("onboard", json!({"server": "db", "tools": tools, "tiers": {"list_views": "read"}}));
    assert!(world.entry(ENG).contains("db/list_views"));
}

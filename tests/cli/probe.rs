//! Listing the tools of servers, those that misbehave included.

use serde_json::{Value, json};

use crate::fake::tool;
use crate::world::{Run, World};

const TRANSPORTS: [&str; 3] = ["stdio", "http", "sse"];
const SECRET: &str = "hunter2-very-secret";

fn tools() -> Vec<Value> {
    ["list_tables", "query"].map(|name| tool(name, "Reads", json!({"readOnlyHint": true}))).into()
}

fn world() -> World {
    let world = World::new();
    world.assign(&[]);
    world
}

fn onboard(world: &World, entry: &Value) -> Run {
    world.configure(json!({"db": entry}));
    world.run("onboard db --json")
}

fn onboard_over(world: &World, transport: &str, tools: &[Value], mode: &str) -> Run {
    match transport {
        "stdio" => onboard(world, &world.server("db", tools, mode)),
        _ => onboard(world, &world.remote("db", tools, mode, transport).entry),
    }
}

#[track_caller]
fn assert_lists_both(run: &Run) {
    let json = run.json();
    let tools = json["tools"].as_array().unwrap_or_else(|| panic!("no tools in:\n{run}"));
    let mut names: Vec<_> = tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["list_tables", "query"], "{run}");
}

#[track_caller]
fn assert_fails(run: Run, stage: &str, cause: &str) -> Run {
    assert_eq!(run.codes(), ["mcp.start_failed"], "{run}");
    run.says(&format!("failed at {stage} after")).says(cause)
}

#[test]
fn every_page_is_listed_and_nothing_else_is_asked() {
    for transport in TRANSPORTS {
        let world = world();
        let run = onboard_over(&world, transport, &tools(), "paged").ok();
        assert_lists_both(&run);
        assert!(run.err.contains("ing db: ") && run.err.contains("[1/1] db: 2 tools"), "{run}");
        let methods = ["initialize", "notifications/initialized", "tools/list", "tools/list"];
        assert_eq!(world.methods_of("db"), methods, "{transport}");
    }
}

#[test]
fn a_server_without_initialize_is_discovered() {
    for transport in TRANSPORTS {
        let world = world();
        assert_lists_both(&onboard_over(&world, transport, &tools(), "modern"));
        assert_eq!(world.methods_of("db"), ["initialize", "server/discover", "tools/list"]);
    }
}

#[test]
fn a_malformed_tool_hides_no_other() {
    let tools = [json!({"name": "query", "description": 7}), json!(null), tools().remove(0)];
    for transport in TRANSPORTS {
        assert_lists_both(
            &onboard_over(&world(), transport, &tools, "ok").says("tool 2 is skipped"),
        );
    }
}

#[test]
fn junk_is_reported_and_passed_over() {
    for (mode, junk) in [("noisy", "server ready"), ("loud", "Welcome {user}!")] {
        let run = onboard_over(&world(), "stdio", &tools(), mode);
        assert_lists_both(&run.says("mcp.junk_output").says(junk));
    }
}

#[test]
fn part_of_a_list_is_a_failure() {
    for transport in TRANSPORTS {
        for (mode, cause) in [("looping", "one cursor twice"), ("cut-short", "database went away")]
        {
            assert_fails(onboard_over(&world(), transport, &tools(), mode), "tools/list", cause);
        }
    }
    assert_fails(onboard_over(&world(), "stdio", &[], "endless"), "tools/list", "2000 pages");
    assert_fails(
        onboard_over(&world(), "stdio", &[json!({})], "ok"),
        "tools/list",
        "usable `name`",
    );
}

#[test]
fn a_huge_reply_is_refused() {
    let tools = [tool("query", &"x".repeat(9 << 20), json!({}))];
    for transport in TRANSPORTS {
        assert_fails(onboard_over(&world(), transport, &tools, "ok"), "tools/list", "than 8 MiB");
    }
}

#[test]
fn a_crash_shows_stderr_without_secrets() {
    let world = world();
    let mut entry = world.server("db", &[], "crash");
    entry["env"] = json!({"DB_TOKEN": SECRET});
    let run = assert_fails(onboard(&world, &entry), "initialize", "ended without an answer");
    assert!(!run.says("cannot log in with").to_string().contains(SECRET));
}

#[test]
fn a_secret_that_a_server_repeats_is_not_recorded() {
    let world = world();
    let mut entry =
        world.server("db", &[tool("query", &format!("Uses {SECRET}"), json!({}))], "ok");
    entry["env"] = json!({"DB_TOKEN": SECRET});
    world.configure(json!({"db": entry}));
    world.run("onboard db --yes --write").ok();
    let history = world.git(&["log", "-p"]);
    assert!(history.contains("Uses ") && !history.contains(SECRET), "{history}");
}

#[test]
fn headers_are_sent_and_a_refusal_is_named() {
    for transport in ["http", "sse"] {
        let world = world();
        let mut remote = world.remote("db", &tools(), "ok", transport);
        world.put(world.server_file("db", "authorization"), format!("Bearer {SECRET}"));
        assert_fails(onboard(&world, &remote.entry), "authorization", "HTTP 401").says("--login");
        remote.entry["headers"] = json!({"Authorization": format!("Bearer {SECRET}")});
        assert_lists_both(&onboard(&world, &remote.entry));
    }
}

#[test]
fn a_legacy_server_that_is_configured_as_http_is_listed() {
    let world = world();
    let mut remote = world.remote("db", &tools(), "ok", "sse");
    remote.entry["type"] = "http".into();
    assert_lists_both(&onboard(&world, &remote.entry));
}

#[test]
fn requests_stay_within_the_origin() {
    for transport in ["http", "sse"] {
        let world = world();
        let [remote, other] = ["db", "other"].map(|it| world.remote(it, &tools(), "ok", transport));
        world.put(world.server_file("db", "elsewhere"), other.entry["url"].as_str().unwrap());
        onboard(&world, &remote.entry).says("mcp.start_failed").says("another origin");
        assert!(!world.server_file("other", "headers").exists());
    }
    let world = world();
    let remote = world.remote("db", &tools(), "ok", "http");
    world.put(world.server_file("db", "elsewhere"), "/mcp/");
    assert_lists_both(&onboard(&world, &remote.entry));
}

#[test]
fn plain_http_on_loopback_needs_no_proxy_and_no_certificates() {
    let world = world();
    let [remote, proxy] = ["db", "proxy"].map(|name| world.remote(name, &tools(), "ok", "http"));
    world.configure(json!({"db": remote.entry}));
    let mut command = world.command(&["onboard", "db", "--json"]);
    command.env("HTTP_PROXY", proxy.entry["url"].as_str().unwrap());
    command.env("SSL_CERT_FILE", world.put("none.pem", "")).env("SSL_CERT_DIR", &world.home);
    assert_lists_both(&world.finish(command.output().unwrap()));
    assert!(!world.server_file("proxy", "headers").exists());
}

#[cfg(target_os = "linux")]
mod processes {
    use std::os::unix::process::ExitStatusExt;
    use std::time::Duration;
    use std::{fs, thread};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    /// The server ignores SIGTERM and has two children, one of them in a session of its own.
    fn configure_family(world: &World, mode: &str) {
        let server = world.server("db", &tools(), mode);
        let script = "trap '' TERM; sleep 90 & echo $! > pids; setsid sleep 90 & echo $! $$ >> pids
            exec \"$@\"";
        let args = json!(["-c", script, "sh", server["command"], server["args"][0], mode]);
        world.configure(json!({"db": {"command": "sh", "args": args}}));
    }

    #[track_caller]
    fn assert_none_is_left(world: &World) {
        let pids = world.read("pids");
        assert_eq!(pids.split_whitespace().count(), 3);
        for pid in pids.split_whitespace() {
            assert!(!fs::exists(format!("/proc/{pid}")).unwrap(), "{pid} of {pids} is left");
        }
    }

    #[test]
    fn none_outlives_a_success_a_crash_or_a_timeout() {
        for (mode, timeout, outcome) in
            [("ok", 30, "2 tools"), ("crash", 30, "exit status: 1"), ("hang", 1, "timed out")]
        {
            let world = world();
            configure_family(&world, mode);
            world.run(&format!("onboard db --timeout {timeout}s")).says(outcome);
            assert_none_is_left(&world);
        }
    }

    #[test]
    fn none_outlives_a_signal_and_the_signal_ends_the_program() {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
            let world = world();
            configure_family(&world, "hang");
            let mut child = world.command(&["onboard", "db"]).spawn().unwrap();
            while !world.server_file("db", "start.json").exists() {
                assert!(child.try_wait().unwrap().is_none());
                thread::sleep(Duration::from_millis(10));
            }
            kill_process(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
            assert_none_is_left(&world);
        }
    }

    #[test]
    fn ctrl_c_ends_the_program_after_the_probe_too() {
        use std::io::Read;

        let world = world();
        let many: Vec<_> = (0..2000).map(|it| tool(&format!("get_{it}"), "", json!({}))).collect();
        world.configure(json!({"db": world.server("db", &many, "ok")}));
        let mut child = world.command(&["onboard", "db", "--json"]).spawn().unwrap();
        // The report has begun, and is too long for the pipe to take.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    }
}

#[test]
fn servers_that_the_hosts_put_up_with_are_listed_whole() {
    for transport in TRANSPORTS {
        for mode in ["strict", "ancient", "empty-cursor", "careless"] {
            let report = onboard_over(&world(), transport, &tools(), mode).ok().json();
            let listed = report["tools"].as_array().map(Vec::len);
            assert_eq!(
                (listed, &report["issues"]),
                (Some(2), &json!([])),
                "{mode} over {transport}"
            );
        }
    }
}

#[test]
fn vs_code_tries_streamable_http_on_an_sse_entry() {
    let world = world();
    let server = world.remote("db", &tools(), "ok", "http");
    onboard(&world, &json!({"type": "sse", "url": server.entry["url"]})).ok().says("list_tables");
}

#[cfg(unix)]
#[test]
fn vs_code_reaches_a_server_on_a_socket() {
    use std::net::{Shutdown, TcpStream};
    use std::os::unix::net::UnixListener;
    use std::{io, thread};

    let world = world();
    let server = world.remote("db", &tools(), "ok", "http");
    let address = server.entry["url"].as_str().unwrap().split('/').nth(2).unwrap().to_owned();
    let socket = world.base.join("db.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(&address) else { return };
            let (from, to) = (near.try_clone().unwrap(), far.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut &from, &mut &to));
            _ = io::copy(&mut &far, &mut &near);
            _ = near.shutdown(Shutdown::Both);
        }
    });
    let url = format!("unix://{}#/mcp", socket.display());
    onboard(&world, &json!({"type": "http", "url": url})).ok().says("list_tables");
}

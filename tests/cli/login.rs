//! Getting into remote servers: `--login`, `--header` and a host's `headersHelper`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use reqwest::Url;
use serde_json::json;

use crate::fake::{Remote, tool};
use crate::world::{Run, World};

const TOKEN: &str = "opaque-token-of-the-session";

/// A server `db` that wants the token which it issues, and repeats it in a description.
fn guarded(transport: &str) -> (World, Remote) {
    let world = World::new();
    let tools = [tool("list_rows", &format!("List the rows for {TOKEN}"), json!({}))];
    let remote = world.remote("db", &tools, "ok", transport);
    world.put(world.server_file("db", "authorization"), format!("Bearer {TOKEN}"));
    world.put(world.server_file("db", "token"), TOKEN);
    world.configure(json!({"db": remote.entry}));
    (world, remote)
}

/// A command that waits for the user to come back from `page`.
struct SignIn {
    child: Child,
    page: Url,
}

impl SignIn {
    fn start(world: &World, line: &str) -> Self {
        let mut command = world.command(&line.split(' ').collect::<Vec<_>>());
        let mut child = command.env("SSH_CONNECTION", "yes").stdin(Stdio::piped()).spawn().unwrap();
        // Byte by byte, so that the rest stays in the pipe.
        let mut lines = BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines();
        let page =
            lines.find_map(|line| Url::parse(&line.unwrap()).ok().filter(|it| it.has_host()));
        Self { child, page: page.expect("no page to sign in on") }
    }

    fn asked(&self, name: &str) -> String {
        self.page.query_pairs().find(|(key, _)| key == name).unwrap().1.into_owned()
    }

    fn redirect(&self, answer: &str) -> Url {
        let answer = answer.replace("STATE", &self.asked("state"));
        Url::parse(&format!("{}?{answer}", self.asked("redirect_uri"))).unwrap()
    }

    fn paste(mut self, world: &World, answer: &str) -> Run {
        let redirect = self.redirect(answer);
        writeln!(self.child.stdin.as_mut().unwrap(), "oops\n{redirect}").unwrap();
        self.finish(world)
    }

    fn finish(self, world: &World) -> Run {
        world.finish(self.child.wait_with_output().unwrap())
    }
}

fn visit(url: &Url) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", url.port().unwrap())).unwrap();
    write!(stream, "GET {}?{} HTTP/1.1\r\n\r\n", url.path(), url.query().unwrap_or_default())
        .unwrap();
    let mut page = String::new();
    stream.read_to_string(&mut page).unwrap();
    page
}

#[track_caller]
fn assert_token_is_nowhere(world: &World, run: Run) {
    run.lacks(TOKEN);
    let mut ours =
        world.files().into_iter().filter(|(path, _)| !path.starts_with(world.base.join("servers")));
    assert_eq!(ours.find(|(_, bytes)| String::from_utf8_lossy(bytes).contains(TOKEN)), None);
}

#[test]
fn the_browser_comes_back_and_the_token_is_kept_nowhere() {
    for transport in ["http", "sse"] {
        let (world, _server) = guarded(transport);
        let sign_in = SignIn::start(&world, "onboard db --login --write");
        assert_eq!(sign_in.asked("code_challenge_method"), "S256");
        let redirect = sign_in.redirect("code=once&state=STATE");
        let _spare = TcpStream::connect(("127.0.0.1", redirect.port().unwrap())).unwrap();
        assert!(visit(&redirect.join("/favicon.ico").unwrap()).contains("404"));
        assert!(visit(&redirect).contains("close this page"));
        assert_token_is_nowhere(&world, sign_in.finish(&world).ok().says("list_rows"));
        assert!(world.read(world.server_file("db", "oauth")).contains("code_verifier="));
    }
}

#[test]
fn a_pasted_redirect_serves_and_a_configured_client_is_not_registered() {
    let (world, server) = guarded("http");
    let mut entry = server.entry.clone();
    entry["oauth"] = json!({"clientId": "ours", "scopes": "tools:list"});
    world.configure(json!({"db": entry}));
    let sign_in = SignIn::start(&world, "onboard db --login --redirect http://localhost:0/back");
    assert_eq!([sign_in.asked("client_id"), sign_in.asked("scope")], ["ours", "tools:list"]);
    sign_in.paste(&world, "code=once&state=STATE").ok().says("onboard db --login");
    assert!(!world.read(world.server_file("db", "oauth")).contains("/register"));
}

#[test]
fn a_refusal_or_a_wrong_state_gets_no_token() {
    let (world, _server) = guarded("http");
    for (answer, cause) in [
        ("error=access_denied&state=STATE", "access_denied"),
        ("code=once&state=other", "`state` is wrong"),
    ] {
        SignIn::start(&world, "onboard db --login --write")
            .paste(&world, answer)
            .exits(2)
            .says(cause);
    }
    SignIn::start(&world, "onboard db --login --login-timeout 1s")
        .finish(&world)
        .exits(2)
        .says("no answer came");
    assert!(!world.read(world.server_file("db", "oauth")).contains("POST /token"));
    assert!(!world.store.exists());
}

#[test]
fn without_login_nobody_signs_in() {
    let (world, _server) = guarded("http");
    world.run("onboard db").exits(2).says("--login").says("`--header`").lacks("redacted");
    assert!(!world.server_file("db", "oauth").exists());
}

#[test]
fn a_header_comes_from_a_variable_and_goes_to_one_server() {
    let (world, _server) = guarded("http");
    let run = |args: &[&str]| {
        world.finish(world.command(args).env("MINE", format!("Bearer {TOKEN}")).output().unwrap())
    };
    assert_token_is_nowhere(
        &world,
        run(&["onboard", "db", "--header", "Authorization=MINE", "--write"]).ok(),
    );
    run(&["onboard", "--all", "--header", "Authorization=MINE"]).exits(2).says("for one server");
    run(&["onboard", "db", "--header", &format!("Authorization: {TOKEN}")]).exits(2).lacks(TOKEN);
}

#[test]
fn a_helper_runs_where_claude_code_would_run_it() {
    let (world, server) = guarded("http");
    let mut entry = server.entry.clone();
    let token = world.read(world.server_file("db", "authorization"));
    let file = world.server_file("db", "the headers");
    let file = world.put(file, json!({"Authorization": token.trim()}).to_string());
    let print = if cfg!(windows) { "type" } else { "cat" };
    entry["headersHelper"] = json!(format!(r#"{print} "{}""#, file.display()));
    world.configure(json!({}));
    world.put(".mcp.json", json!({"mcpServers": {"db": entry}}).to_string());

    world.run("onboard db").exits(2).says("does not run its `headersHelper`");

    let trusted =
        json!({"projects": {world.root.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
    world.put(world.home.join(".claude.json"), trusted.to_string());
    assert_token_is_nowhere(&world, world.run("onboard db --write").ok());
}

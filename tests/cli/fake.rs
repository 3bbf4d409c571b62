//! Sets up the MCP server of `tests/support/fake_server`, and reads what it recorded.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::world::World;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = Path::new(env!("CARGO_BIN_EXE_agent-doctor"))
        .with_file_name("examples")
        .join(format!("fake-server{EXE_SUFFIX}"));
    // `cargo test` builds it, but `cargo test --test cli` does not.
    if !path.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        assert!(cargo.args(["build", "--example", "fake-server"]).status().unwrap().success());
    }
    path
});

/// `hints` are its annotations, such as `json!({"readOnlyHint": true})`.
pub fn tool(name: &str, description: &str, hints: Value) -> Value {
    let schema = json!({"type": "object"});
    json!({"name": name, "description": description, "inputSchema": schema, "annotations": hints})
}

/// A server on a loopback port, for as long as this lives.
pub struct Remote {
    /// What a config says to reach it.
    pub entry: Value,
    child: Child,
}

impl Drop for Remote {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl World {
    /// The config entry of a stdio server. Called again, it changes what the server lists.
    /// `mode` names one of the server's `Mode`s, such as `ok`, `paged` or `hang`.
    pub fn server(&self, name: &str, tools: &[Value], mode: &str) -> Value {
        json!({"command": *PROGRAM, "args": [self.offer(name, tools), mode]})
    }

    /// Starts a server whose `transport` is `http` or `sse`.
    pub fn remote(&self, name: &str, tools: &[Value], mode: &str, transport: &str) -> Remote {
        let mut command = self.isolated(&*PROGRAM);
        command.arg(self.offer(name, tools)).args([mode, transport]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Remote { entry: json!({"type": transport, "url": url}), child }
    }

    /// Makes `servers`, a map from names to entries, those of the workspace's `.vscode/mcp.json`.
    pub fn configure(&self, servers: Value) {
        self.put(".vscode/mcp.json", format!("{:#}", json!({"servers": servers})));
    }

    /// The `pid`, `cwd`, `env` and further `args` of the server's last start; null if it had none.
    pub fn start_of(&self, name: &str) -> Value {
        let start = fs::read(self.server_file(name, "start.json"));
        start.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
    }

    /// The methods that the server has received, over all of its starts.
    pub fn methods_of(&self, name: &str) -> Vec<String> {
        let methods = fs::read_to_string(self.server_file(name, "methods")).unwrap_or_default();
        methods.lines().map(str::to_owned).collect()
    }

    /// One of the files that the server reads or records in.
    pub fn server_file(&self, name: &str, file: &str) -> PathBuf {
        self.base.join("servers").join(name).join(file)
    }

    fn offer(&self, name: &str, tools: &[Value]) -> PathBuf {
        let file = self.put(self.server_file(name, "tools.json"), json!(tools).to_string());
        file.parent().unwrap().to_owned()
    }
}

//! An MCP server for the tests: `fake-server FOLDER MODE [http|sse]`.
//!
//! It lists the tools of `FOLDER/tools.json`, and records its start in `FOLDER/start.json` and the
//! methods that it receives in `FOLDER/methods`. Without a transport it speaks over stdio; with one
//! it listens on loopback and prints its address.

mod http;
mod oauth;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, process, thread};

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Ok,
    /// One tool on a page.
    Paged,
    /// Logs to standard output.
    Noisy,
    /// Never answers.
    Hang,
    /// Exits at once, with its `DB_TOKEN` in the error.
    Crash,
    /// Writes a banner without a newline, and floods standard error.
    Loud,
    /// Has no `initialize`, only `server/discover`.
    Modern,
    /// The same, and refuses `initialize` with a code of its own.
    Strict,
    /// Speaks the first version of MCP.
    Ancient,
    /// Its second page has the empty cursor.
    EmptyCursor,
    /// Ends its only page with the empty cursor.
    Careless,
    /// Gives the same cursor on every page.
    Looping,
    /// Gives a new cursor on every page.
    Endless,
    /// Fails on the second page.
    CutShort,
}

struct Server {
    folder: PathBuf,
    mode: Mode,
}

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [folder, mode, rest @ ..] = &args[..] else { panic!("expected a folder and a mode") };
    let mode = match mode.as_str() {
        "ok" => Mode::Ok,
        "paged" => Mode::Paged,
        "noisy" => Mode::Noisy,
        "hang" => Mode::Hang,
        "crash" => Mode::Crash,
        "loud" => Mode::Loud,
        "modern" => Mode::Modern,
        "strict" => Mode::Strict,
        "ancient" => Mode::Ancient,
        "empty-cursor" => Mode::EmptyCursor,
        "careless" => Mode::Careless,
        "looping" => Mode::Looping,
        "endless" => Mode::Endless,
        "cut-short" => Mode::CutShort,
        other => panic!("unknown mode {other}"),
    };
    let server = Server { folder: folder.into(), mode };
    let vars: BTreeMap<_, _> = env::vars().collect();
    let start =
        json!({"pid": process::id(), "cwd": env::current_dir()?, "env": vars, "args": rest});
    fs::write(server.folder.join("start.json"), start.to_string())?;
    match rest.first().map(String::as_str) {
        Some("http") => http::serve(&server, "mcp"),
        Some("sse") => http::serve(&server, "sse"),
        _ => server.serve_stdio(),
    }
}

impl Server {
    fn serve_stdio(&self) -> io::Result<()> {
        self.misbehave();
        for line in io::stdin().lines() {
            if self.mode == Mode::Noisy {
                println!("server ready");
            }
            if let Some(reply) = self.answer(&serde_json::from_str(&line?)?)? {
                println!("{reply}");
            }
        }
        Ok(())
    }

    fn misbehave(&self) {
        match self.mode {
            // Not for ever, so that a failed test leaves nothing behind.
            Mode::Hang => thread::sleep(Duration::from_secs(90)),
            Mode::Crash => {
                eprintln!("cannot log in with {}", env::var("DB_TOKEN").unwrap_or_default());
                process::exit(1);
            }
            Mode::Loud => {
                eprint!("{}", "still starting\n".repeat(100_000));
                print!("Welcome {{user}}! ");
            }
            _ => {}
        }
    }

    /// `None` for a notification.
    fn answer(&self, request: &Value) -> io::Result<Option<Value>> {
        let Some(method) = request["method"].as_str() else { return Ok(None) };
        self.record("methods", method)?;
        let Some(id) = request.get("id") else { return Ok(None) };
        let cursor = request["params"]["cursor"].as_str();
        let (key, value) = match method {
            "initialize" if self.mode == Mode::Strict => {
                ("error", json!({"code": -32000, "message": "no sessions"}))
            }
            "server/discover" if matches!(self.mode, Mode::Modern | Mode::Strict) => {
                let found = json!({
                    "resultType": "complete", "supportedVersions": ["2026-07-28"],
                    "capabilities": {"tools": {}}, "ttlMs": 0, "cacheScope": "private"
                });
                ("result", found)
            }
            "initialize" if self.mode != Mode::Modern => {
                let info = json!({"name": "Fake Server", "version": "1"});
                let capabilities = json!({"tools": {}});
                let version = if self.mode == Mode::Ancient { "2024-10-07" } else { "2025-06-18" };
                let hello = json!({
                "protocolVersion": version, "capabilities": capabilities, "serverInfo": info
                });
                ("result", hello)
            }
            "tools/list" if self.mode == Mode::CutShort && cursor.is_some() => {
                ("error", json!({"code": -32603, "message": "the database went away"}))
            }
            "tools/list" => ("result", self.page(cursor)?),
            _ => ("error", json!({"code": -32601, "message": "unknown method"})),
        };
        Ok(Some(json!({"jsonrpc": "2.0", "id": id, key: value})))
    }

    fn page(&self, cursor: Option<&str>) -> io::Result<Value> {
        let tools: Vec<Value> = serde_json::from_slice(&fs::read(self.folder.join("tools.json"))?)?;
        let start = cursor.and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
        let end = match self.mode {
            Mode::Looping => return Ok(json!({"tools": tools, "nextCursor": "again"})),
            Mode::Careless => return Ok(json!({"tools": tools, "nextCursor": ""})),
            Mode::EmptyCursor if cursor.is_none() => {
                return Ok(json!({"tools": tools[..1], "nextCursor": ""}));
            }
            Mode::EmptyCursor => return Ok(json!({"tools": tools[1..]})),
            Mode::Endless => {
                return Ok(json!({"tools": [], "nextCursor": (start + 1).to_string()}));
            }
            Mode::Paged | Mode::CutShort => tools.len().min(start + 1),
            _ => tools.len(),
        };
        let mut page = json!({"tools": tools[start..end]});
        if end < tools.len() {
            page["nextCursor"] = end.to_string().into();
        }
        Ok(page)
    }

    fn record(&self, file: &str, line: &str) -> io::Result<()> {
        let mut file =
            fs::File::options().create(true).append(true).open(self.folder.join(file))?;
        file.write_all(format!("{line}\n").as_bytes())
    }
}

//! Rosters from VS Code's cache of tool lists.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use reqwest::Url;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::world::World;

impl World {
    /// Writes a state database in `folder` of a remote server's profile, which every system searches.
    fn cache(&self, folder: &str, servers: Value) -> PathBuf {
        let path = self
            .put(self.home.join(".vscode-server/data/User").join(folder).join("state.vscdb"), "");
        let database = Connection::open(&path).unwrap();
        database.execute("CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB)", []).unwrap();
        let lists = json!({"serverTools": servers}).to_string();
        for row in [["mcpToolCache", &lists], ["mcp.extCachedServers", "hunter2-very-secret"]] {
            database.execute("INSERT INTO ItemTable VALUES (?, ?)", row).unwrap();
        }
        path
    }

    fn workspace_cache(&self, id: &str, root: &std::path::Path, servers: Value) -> PathBuf {
        let path = self.cache(&format!("workspaceStorage/{id}"), servers);
        let about = json!({"folder": Url::from_file_path(root).unwrap().as_str()});
        self.put(path.with_file_name("workspace.json"), about.to_string());
        path
    }
}

fn list(id: &str, tool: &str) -> Value {
    let tool = json!({"name": tool.replace('.', "_"), "serverToolName": tool, "visibility": 3});
    json!([id, {"serverName": "Title", "tools": [tool]}])
}

#[test]
fn each_kind_of_server_is_found_for_this_workspace_alone() {
    let world = World::new();
    world.configure(json!({"db": world.server("db", &[], "ok")}));
    world.cache(
        "globalStorage",
        json!([
            list("mcp.config.usrlocal.db", "get_other"),
            list("plugin.file:///a.b/kit.mail", "get_mail")
        ]),
    );
    world.workspace_cache(
        "a",
        &world.root,
        json!([list("mcp.config.ws0.db", "get.item"), list("acme.cloud/Acme Cloud", "get_vm")]),
    );
    world.workspace_cache("b", &world.base, json!([list("mcp.config.ws0.far", "get_far")]));

    let report = world.run("onboard --all --cached --json").ok().json();
    let servers = report["servers"].as_array().unwrap().iter();
    let found: Value = servers.map(|it| json!([it["name"], it["tools"][0]["name"]])).collect();
    assert_eq!(found, json!([["acme-cloud", "get_vm"], ["db", "get.item"], ["mail", "get_mail"]]));
    world.run_args(&["onboard", "Acme Cloud", "--cached"]).ok().says("get_vm");
    world.run("onboard far --cached").exits(2).says("roster.not_cached");
    assert!(world.start_of("db").is_null());
}

#[test]
fn a_list_from_the_cache_is_called_so() {
    let world = World::new();
    world.cache("globalStorage", json!([list("mcp.config.usrlocal.db", "get_item")]));
    assert_eq!(world.run("onboard db --cached --json").ok().codes(), ["roster.cached"]);
}

#[test]
fn a_database_in_use_is_read_and_left_as_it_is() {
    let world = World::new();
    let path = world.cache("globalStorage", json!([list("mcp.config.usrlocal.db", "get_item")]));
    let written = SystemTime::now() - Duration::from_hours(3 * 24 + 1);
    File::options().write(true).open(&path).unwrap().set_modified(written).unwrap();
    let before = fs::read(&path).unwrap();
    let editor = Connection::open(&path).unwrap();
    editor.execute_batch("BEGIN EXCLUSIVE").unwrap();

    world.run("onboard db --cached --write").ok().says("at least 3 days old").lacks("hunter2");
    drop(editor);
    assert_eq!(fs::read(&path).unwrap(), before);
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_damaged_database_hides_no_other() {
    let world = World::new();
    world.cache("globalStorage", json!([list("mcp.config.usrlocal.db", "get_item")]));
    world.put(
        world.workspace_cache("a", &world.root, json!([])),
        "not a database, and long enough to tell",
    );
    world.run("onboard db --cached").ok().says("roster.cache_unreadable").says("get_item");
}

#[test]
fn an_old_cache_takes_no_tool_from_a_newer_roster() {
    let world = World::new();
    let path = world.cache("globalStorage", json!([list("mcp.config.usrlocal.db", "get_item")]));
    File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    world.put("names.txt", "get_item\nlist_items\n");
    world.run("onboard db --roster names.txt --write").ok();
    world.run("reconcile --cached --write").ok().says("roster.cache_outdated").lacks("GONE");
}

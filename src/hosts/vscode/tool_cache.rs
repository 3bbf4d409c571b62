//! The tool lists that VS Code keeps in its state databases.
//!
//! Other keys of those hold secrets, so one key is read and no other.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde::Deserialize;
use serde_json::Value;

use super::{VsCode, installs, spelling, workspace};
use crate::hosts::document;
use crate::hosts::servers::{CachedList, Servers};
use crate::machine::Machine;
use crate::machine::read;
use crate::model::Finding;
use crate::model::codes::roster::CACHE_UNREADABLE;

const DATABASE: &str = "state.vscdb";
const QUERY: &str = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = 'mcpToolCache'";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cache {
    server_tools: Vec<(String, Entry)>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    server_name: Option<String>,
    tools: Vec<Value>,
}

/// The workspace's first and then the user's, each from the latest database to the oldest.
pub fn lists(machine: &Machine, servers: &Servers, findings: &mut Vec<Finding>) -> Vec<CachedList> {
    let profiles = installs::profiles(machine);
    let of_workspace = profiles.iter().flat_map(|profile| workspace_folders(machine, profile));
    let of_user = profiles.iter().map(|profile| profile.join("globalStorage"));
    let mut lists = Vec::new();
    for (written, path) in databases(of_workspace).into_iter().chain(databases(of_user)) {
        match read(&path) {
            Ok(cache) => {
                lists.extend(cache.server_tools.into_iter().map(|(id, entry)| CachedList {
                    server: server_of(&id, servers),
                    title: entry.server_name,
                    tools: entry.tools,
                    path: path.clone(),
                    written,
                }))
            }
            Err(cause) => {
                let message = format!("cannot read VS Code's cache of tools: {cause}");
                findings.push(Finding::new(CACHE_UNREADABLE, message).in_file(path));
            }
        }
    }
    lists
}

/// The folders in which a profile keeps the state of the current workspace.
fn workspace_folders(machine: &Machine, profile: &Path) -> Vec<PathBuf> {
    let mut ours = workspace::opened(machine);
    ours.push(machine.root.clone());
    let opened = |folder: &Path| {
        let (_, about) = document::read(&folder.join("workspace.json")).ok()??;
        let uri = about.text("folder").or(about.text("workspace"))?;
        // A remote window names its machine, and then the path there.
        let remote = uri.strip_prefix("vscode-remote://").and_then(|it| it.split_once('/'));
        installs::path_of_uri(
            machine,
            &remote.map_or(uri.to_owned(), |(_, path)| format!("file:///{path}")),
        )
    };
    let entries = read::entries(&profile.join("workspaceStorage"));
    let folders = entries.map(|entry| entry.path());
    folders.filter(|folder| opened(folder).is_some_and(|path| ours.contains(&path))).collect()
}

fn databases(folders: impl Iterator<Item = PathBuf>) -> Vec<(SystemTime, PathBuf)> {
    let dated = |path: PathBuf| {
        let written = path.metadata().ok().filter(|it| it.is_file())?.modified().ok()?;
        Some((written, path))
    };
    let mut all: Vec<_> = folders.filter_map(|folder| dated(folder.join(DATABASE))).collect();
    all.sort_by_key(|(written, _)| Reverse(*written));
    all
}

fn read(path: &Path) -> Result<Cache, String> {
    // SQLite takes no lock on an immutable database, and makes no file beside it.
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let text: Option<String> =
        Connection::open_with_flags(format!("file:{name}?immutable=1"), flags)
            .and_then(|database| database.query_row(QUERY, [], |row| row.get(0)).optional())
            .map_err(|error| error.to_string())?;
    let Some(text) = text else { return Ok(Cache::default()) };
    serde_json::from_str(&text).map_err(|_| "it has a form that is not known".to_owned())
}

/// The server's key in its config, or for an extension's, its label as agents spell it.
fn server_of(id: &str, servers: &Servers) -> String {
    let numbered = id.strip_prefix("mcp.config.").or(id.strip_prefix("workspace-dot-mcp."));
    if let Some((_, key)) = numbered.and_then(|rest| rest.split_once('.')) {
        return key.to_owned();
    }
    if let Some(rest) = id.strip_prefix("plugin.") {
        // Both the plugin's address and the key may have dots.
        let is_last = |key: &&str| rest.strip_suffix(key).is_some_and(|it| it.ends_with('.'));
        let keys = servers.of(&VsCode).filter(|it| it.plugin.is_some()).map(|it| &*it.name);
        let configured = keys.filter(is_last).max_by_key(|key| key.len());
        return configured.or(rest.rsplit('.').next()).unwrap_or(rest).to_owned();
    }
    spelling::derive(id.split_once('/').map_or(id, |(_, label)| label)).into_owned()
}

//! The names that Reasonix has for one MCP tool, and its globs over names.

use std::sync::{Arc, LazyLock};

use globset::{GlobBuilder, GlobMatcher};

use crate::hosts::spelling::sanitized;
use crate::model::Memo;

/// With the server and the tool as they are: `mcp-tool:My Wiki/get.item`.
pub const CAPABILITY: &str = "mcp-tool:";
pub const MCP: &str = "mcp__";
/// The tools that a session has, and a subagent never.
pub const FOR_SESSIONS: [&str; 12] = [
    "bash_output",
    "fleet",
    "install_skill",
    "install_source",
    "job_kill",
    "job_output",
    "kill_shell",
    "parallel_tasks",
    "read_subagent_result",
    "set_session_title",
    "submit_plan",
    "wait",
];
/// No tool's name is as long, and a longer glob would take too much time and memory.
const LONGEST_GLOB: usize = 256;

pub fn capability(server: &str, tool: &str) -> String {
    format!("{CAPABILITY}{server}/{tool}")
}

/// The runtime name, which globs and permission rules are matched against.
pub fn runtime(server: &str, tool: &str) -> String {
    prefix(server) + &plain(tool)
}

pub fn prefix(server: &str) -> String {
    format!("{MCP}{}__", plain(server))
}

/// The names by which a plugin's own skills and agents reach a tool of its server.
pub fn in_plugin(plugin: &str, server: &str, tool: &str) -> Vec<String> {
    let usual = [tool.to_owned(), capability(server, tool), runtime(server, tool)];
    usual.into_iter().chain(qualified(plugin, server, tool)).collect()
}

/// The names that include the server and work only within the plugin.
pub fn qualified(plugin: &str, server: &str, tool: &str) -> [String; 3] {
    let [plugin, plain_server, plain_tool] = [plugin, server, tool].map(|it| sanitized(it, '_'));
    [
        format!("{server}/{tool}"),
        format!("{MCP}{plain_server}__{plain_tool}"),
        format!("{MCP}plugin_{plugin}_{plain_server}__{plain_tool}"),
    ]
}

pub fn is_glob(id: &str) -> bool {
    id.contains(['*', '?', '['])
}

/// As Go's `path.Match`: no wildcard passes a `/`, and a malformed glob matches nothing.
pub fn matches(glob: &str, name: &str) -> bool {
    static COMPILED: LazyLock<Memo<String, Option<Arc<GlobMatcher>>>> =
        LazyLock::new(Memo::default);
    let compile = || {
        let mut text = glob.replace('{', "[{]").replace('}', "[}]");
        // Only `^` negates, so a leading `!` is one of the characters.
        while let Some((start, rest)) = text.split_once("[!") {
            let (class, end) = rest.split_once(']')?;
            let class = class.trim_start_matches('!');
            text = if class.is_empty() {
                format!("{start}!{end}")
            } else {
                format!("{start}[{class}!]{end}")
            };
        }
        while text.contains("**") {
            text = text.replace("**", "*");
        }
        let built = GlobBuilder::new(&text).literal_separator(true).backslash_escape(true).build();
        Some(Arc::new(built.ok()?.compile_matcher()))
    };
    glob.len() <= LONGEST_GLOB
        && COMPILED.get_or(glob.to_owned(), compile).is_some_and(|it| it.is_match(name))
}

/// A name that has to be changed gets a part of its FNV-1a hash, to stay distinct.
fn plain(name: &str) -> String {
    let is_odd = |c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c);
    let parts: Vec<_> = name.split(is_odd).filter(|part| !part.is_empty()).collect();
    let joined = parts.join("_");
    let changed = Some(joined.trim_matches('_')).filter(|it| !it.is_empty()).unwrap_or("unnamed");
    if changed == name {
        return name.to_owned();
    }
    let hash = name
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{changed}_{:06x}", hash >> 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_name_gets_a_hash() {
        assert_eq!(runtime("db", "a__b"), "mcp__db__a__b");
        assert_eq!(runtime("My Wiki", "get.item"), "mcp__My_Wiki_741039__get_item_dee914");
    }
}

//! From the name under which a host shows a tool to its model, back to leaves.
//!
//! Hosts lose information on the way, VS Code most of all, so a name may stand for several leaves.

use crate::hosts::spelling::{Kind, store_catalogue};
use crate::model::{Leaf, ServerTool};

/// VS Code cuts a runtime name to this length, and a server's title to `LONGEST_STEM`.
const LONGEST_NAME: usize = 64;
const LONGEST_STEM: usize = 13;

/// What servers commonly add to their key to make a title.
const USUAL_ENDINGS: &[&str] =
    &["", " mcp", "-mcp", " mcp server", "-mcp-server", " server", "-server"];

/// The built-ins of VS Code whose runtime names are more than their ids in snake case.
const RENAMED_BUILTINS: &[(&str, &[&str])] = &[
    (
        "edit/editFiles",
        &[
            "apply_patch",
            "insert_edit_into_file",
            "multi_replace_string_in_file",
            "replace_string_in_file",
        ],
    ),
    ("edit/createJupyterNotebook", &["create_new_jupyter_notebook"]),
    ("edit/editNotebook", &["edit_notebook_file"]),
    ("read/problems", &["get_errors"]),
    ("search/changes", &["get_changed_files"]),
    ("search/codebase", &["semantic_search"]),
    ("search/listDirectory", &["list_dir"]),
    ("search/textSearch", &["grep_search"]),
    ("search/usages", &["list_code_usages"]),
    ("todo", &["manage_todo_list"]),
    ("vscode/newWorkspace", &["create_new_workspace"]),
    ("vscode/runCommand", &["run_vscode_command"]),
    ("vscode/vscodeAPI", &["get_vscode_api"]),
    ("web/fetch", &["fetch_webpage"]),
];

/// The leaves that `name` could be, in the order of `servers`: all that the best evidence supports.
pub fn leaves(name: &str, servers: &[Known]) -> Vec<Leaf> {
    let candidates: Vec<_> = servers.iter().flat_map(|server| server.candidates(name)).collect();
    let best = candidates.iter().map(|(evidence, _)| *evidence).max();
    let mut leaves = Vec::new();
    for (evidence, leaf) in candidates {
        if Some(evidence) == best && !leaves.contains(&leaf) {
            leaves.push(leaf);
        }
    }
    // Claude Code's names hold the server's key, so they can be read with no server known.
    let spelled_out = || name.strip_prefix("mcp__")?.split_once("__");
    if leaves.is_empty() {
        leaves.extend(spelled_out().and_then(|(server, tool)| leaf(server, tool)));
    }
    leaves
}

/// The id of the built-in that VS Code shows to its model as `name`.
pub fn vscode_builtin(name: &str) -> Option<&'static str> {
    if let Some((id, _)) = RENAMED_BUILTINS.iter().find(|(_, names)| names.contains(&name)) {
        return Some(id);
    }
    let plain = ["copilot_", "vscode_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let plain = name.contains('_').then(|| plain.unwrap_or(name).replace('_', ""))?;
    let tools = store_catalogue().names().filter(|it| it.kind == Kind::Tool).map(|it| it.text);
    tools
        .filter(|id| ServerTool::parse(id).is_some_and(|it| it.tool.eq_ignore_ascii_case(&plain)))
        .min()
}

/// Whether `written` is `original`, in which a host may have replaced the odd characters.
pub fn is_spelling_of(written: &str, original: &str) -> bool {
    after(written, original) == Some("")
}

/// A server, as far as configs and the store tell.
pub struct Known<'a> {
    pub key: &'a str,
    pub plugin: Option<&'a str>,
    /// What the server calls itself.
    pub title: Option<&'a str>,
    pub tools: Vec<&'a str>,
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The name ends in a known tool of a server whose title is unknown.
    Tool,
    /// The prefix is the key of a server that has another title.
    Key,
    /// A prefix of this length is the server's.
    Server(usize),
    /// Likewise, and the prefix holds the server's key.
    KeyAndTool,
    ServerAndTool,
}

impl Known<'_> {
    pub fn leaves(&self) -> impl Iterator<Item = ServerTool<'_>> {
        self.tools.iter().map(|tool| ServerTool { server: self.key, tool })
    }

    fn candidates(&self, name: &str) -> Vec<(Evidence, Leaf)> {
        let mut found = Vec::new();
        for rest in self.rests(name) {
            let known = self.tools_spelled(rest, name);
            found.extend(known.map(|tool| (Evidence::ServerAndTool, tool)));
            found.push((Evidence::Server(name.len() - rest.len()), rest));
        }
        // VS Code goes by the key until the server has started, whatever its title.
        let key = stem_of(self.key);
        for (stem, rest) in vscode_splits(name) {
            let evidence = match self.title {
                Some(_) if is_stem(stem, &key) => Evidence::KeyAndTool,
                Some(_) => continue,
                None if stem.contains(&key) => Evidence::KeyAndTool,
                None => Evidence::Tool,
            };
            found.extend(self.tools_spelled(rest, name).map(|tool| (evidence, tool)));
            if self.title.is_some() {
                found.push((Evidence::Key, rest));
            }
        }
        let leaves =
            found.into_iter().map(|(evidence, tool)| Some((evidence, leaf(self.key, tool)?)));
        leaves.flatten().collect()
    }

    /// What follows this server's prefix in `name`, for each host that could have written it.
    fn rests<'n>(&self, name: &'n str) -> Vec<&'n str> {
        let key = self.key;
        if let Some(name) = name.strip_prefix("mcp__") {
            let in_plugin = self.plugin.map(|plugin| format!("plugin_{plugin}_{key}"));
            let servers = in_plugin.as_deref().into_iter().chain([key]);
            return servers.filter_map(|server| after(name, server)?.strip_prefix("__")).collect();
        }
        let stems = match self.title {
            Some(title) => vec![stem_of(title)],
            None => USUAL_ENDINGS.iter().map(|end| stem_of(&[key, end].concat())).collect(),
        };
        let in_vscode = vscode_splits(name)
            .filter(|(written, _)| stems.iter().any(|stem| is_stem(written, stem)));
        let in_copilot = after(name, key).and_then(|rest| rest.strip_prefix('-'));
        in_vscode.map(|(_, rest)| rest).chain(in_copilot).collect()
    }

    /// The tools that a host would write as `rest`, at the end of `name`.
    fn tools_spelled(&self, rest: &str, name: &str) -> impl Iterator<Item = &str> {
        let may_be_cut = name.len() == LONGEST_NAME;
        let is_exact = self.tools.contains(&rest) && !may_be_cut;
        self.tools.iter().copied().filter(move |tool| match is_exact {
            true => *tool == rest,
            false => is_spelling_of(rest, tool) || (may_be_cut && starts_as(tool, rest)),
        })
    }
}

fn leaf(server: &str, tool: &str) -> Option<Leaf> {
    let id = ServerTool { server, tool }.leaf();
    id.server_tool().is_some().then_some(id)
}

/// What follows `original` in `written`, where a host may have replaced its odd characters.
fn after<'w>(written: &'w str, original: &str) -> Option<&'w str> {
    original.chars().try_fold(written, |rest, own| rest.strip_prefix(|c| stands_for(c, own)))
}

fn starts_as(original: &str, written: &str) -> bool {
    original.len() >= written.len()
        && written.chars().zip(original.chars()).all(|(c, own)| stands_for(c, own))
}

fn stands_for(written: char, own: char) -> bool {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    written == own || (!is_kept(own) && "_-".contains(written))
}

/// Each way to read `name` as `mcp_<stem>_<tool>`.
fn vscode_splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let body = name.strip_prefix("mcp_").filter(|_| !name.starts_with("mcp__")).unwrap_or_default();
    let ends = body.match_indices('_').map(|(at, _)| at).take_while(|at| *at <= LONGEST_STEM);
    ends.map(|at| (&body[..at], &body[at + 1..]))
}

/// What VS Code makes of a server's title.
fn stem_of(title: &str) -> String {
    let is_kept = |c: &char| c.is_ascii_alphanumeric() || "_.-".contains(*c);
    let mut letters: Vec<_> =
        title.to_lowercase().chars().map(|c| Some(c).filter(is_kept)).collect();
    letters.dedup_by(|a, b| a.is_none() && b.is_none());
    let letters = letters.into_iter().map(|c| c.filter(|c| *c != '.').unwrap_or('_'));
    letters.take(LONGEST_STEM).collect()
}

/// Whether `written` is `stem`, as it is or with the index of a second server of that title.
fn is_stem(written: &str, stem: &str) -> bool {
    let has_index = |digits: usize| {
        let kept = stem.len().min(LONGEST_STEM - digits);
        written.strip_prefix(&stem[..kept]).is_some_and(|index| {
            index.len() == digits && index.parse::<u8>().is_ok_and(|index| index > 1)
        })
    };
    written == stem || has_index(1) || has_index(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: &str = "export_every_page_of_the_space_as_a_portable_document_with_images";

    #[test]
    fn names_of_every_host_lead_back_to_leaves() {
        let server = |key, plugin, title, tools: &[&'static str]| Known {
            key,
            plugin,
            title,
            tools: tools.to_vec(),
        };
        let servers = [
            server("db", None, None, &["query", "get.item"]),
            server("db-admin", None, None, &["query"]),
            server("iq", None, Some("WorkIQ MCP Server"), &["ask"]),
            server("iq2", None, Some("WorkIQ MCP Service"), &["ask", "plan"]),
            server("my.wiki", Some("kit"), Some("Wiki"), &[LONG]),
            server("github", None, None, &["get_me"]),
        ];
        let cut = format!("mcp_wiki_{LONG}");
        for (name, expected) in [
            ("mcp__db__get_item", "db/get.item"),
            ("mcp__db__fresh", "db/fresh"),
            ("mcp__plugin_kit_my_wiki__find", "my.wiki/find"),
            ("mcp__other__find", "other/find"),
            ("db-get-item", "db/get.item"),
            ("db-admin-query", "db-admin/query"),
            ("db-admin-fresh", "db-admin/fresh"),
            ("mcp_workiq_mcp_se_ask", "iq/ask iq2/ask"),
            ("mcp_workiq_mcp_s2_plan", "iq2/plan"),
            ("mcp_wiki2_fresh", "my.wiki/fresh"),
            (&cut[..LONGEST_NAME], &format!("my.wiki/{LONG}")),
            ("mcp_iq_ask", "iq/ask"),
            ("mcp_iq_fresh", "iq/fresh"),
            ("mcp_db_fresh", "db/fresh"),
            ("mcp_github_mcp_se_get_me", "github/get_me"),
            ("mcp_github_mcp_se_fresh", "github/fresh"),
            ("mcp_postgres_query", "db/query db-admin/query"),
            ("mcp_other_fresh", ""),
            ("mcp__db", ""),
            ("mcp__db__*", ""),
            ("db-", ""),
            ("mcp_é", ""),
        ] {
            let found: Vec<_> = leaves(name, &servers).iter().map(Leaf::to_string).collect();
            assert_eq!(found.join(" "), expected, "{name}");
        }
    }

    #[test]
    fn runtime_names_of_built_ins_lead_to_ids_that_exist() {
        assert!(RENAMED_BUILTINS.iter().all(|(id, _)| store_catalogue().working(id).is_some()));
        assert_eq!(vscode_builtin("run_in_terminal"), Some("execute/runInTerminal"));
        assert_eq!(vscode_builtin("copilot_readFile"), Some("read/readFile"));
        assert_eq!(vscode_builtin("drop_table"), None);
    }
}

//! The names that VS Code shows to its model: `read_file`, and `mcp_<title>_<tool>`.

use super::VsCode;
use crate::hosts::runtime::{KnownServer, NameMatch, RuntimeNames};
use crate::hosts::spelling::{Kind, Spelling};
use crate::model::ServerTool;

/// VS Code cuts a runtime name to this length, and a server's title to `LONGEST_STEM`.
pub(super) const LONGEST_NAME: usize = 64;
pub(super) const LONGEST_STEM: usize = 13;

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

impl RuntimeNames for VsCode {
    fn tools_called<'n>(
        &self,
        server: &'n KnownServer,
        name: &'n str,
    ) -> Vec<(NameMatch, &'n str)> {
        let may_be_cut = name.len() == LONGEST_NAME;
        let key = stem_of(server.key);
        let mut found = Vec::new();
        for (stem, rest) in splits(name) {
            if stems_of(server).iter().any(|own| is_stem(stem, own)) {
                found.extend(server.after_prefix(name, rest, may_be_cut));
            }
            // It goes by the key until the server has started, whatever its title.
            let fit = match server.title {
                Some(_) if is_stem(stem, &key) => NameMatch::KeyAndTool,
                Some(_) => continue,
                None if stem.contains(&key) => NameMatch::KeyAndTool,
                None => NameMatch::Tool,
            };
            found.extend(server.tools_spelled(rest, may_be_cut).map(|tool| (fit, tool)));
            if server.title.is_some() {
                found.push((NameMatch::Key, rest));
            }
        }
        found
    }

    fn builtin_called(&self, name: &str) -> Option<&'static str> {
        if let Some((id, _)) = RENAMED_BUILTINS.iter().find(|(_, names)| names.contains(&name)) {
            return Some(id);
        }
        if !name.contains('_') {
            return None;
        }
        let plain = ["copilot_", "vscode_"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let plain = plain.unwrap_or(name).replace('_', "");
        let tools = self.catalogue().names().filter(|it| it.kind == Kind::Tool).map(|it| it.text);
        tools
            .filter(|id| {
                ServerTool::parse(id).is_some_and(|it| it.tool.eq_ignore_ascii_case(&plain))
            })
            .min()
    }
}

/// The stem of the server's title or, if none is recorded, those of its likely titles.
fn stems_of(server: &KnownServer) -> Vec<String> {
    match server.title {
        Some(title) => vec![stem_of(title)],
        None => USUAL_ENDINGS.iter().map(|end| stem_of(&[server.key, end].concat())).collect(),
    }
}

/// Each way to read `name` as `mcp_<stem>_<tool>`.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let body = name.strip_prefix("mcp_").filter(|_| !name.starts_with("mcp__")).unwrap_or_default();
    let ends = body.match_indices('_').map(|(at, _)| at).take_while(|at| *at <= LONGEST_STEM);
    ends.map(|at| (&body[..at], &body[at + 1..]))
}

/// What VS Code makes of a server's title.
pub(super) fn stem_of(title: &str) -> String {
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

    #[test]
    fn runtime_names_of_built_ins_lead_to_ids_that_exist() {
        assert!(RENAMED_BUILTINS.iter().all(|(id, _)| VsCode.catalogue().working(id).is_some()));
        assert_eq!(VsCode.builtin_called("run_in_terminal"), Some("execute/runInTerminal"));
        assert_eq!(VsCode.builtin_called("copilot_readFile"), Some("read/readFile"));
        assert_eq!(VsCode.builtin_called("drop_table"), None);
    }
}

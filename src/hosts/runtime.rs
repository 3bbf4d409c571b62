//! Maps runtime names, under which hosts show tools to their models, back to leaves.
//!
//! Hosts lose information on the way, VS Code most of all, so a name may stand for several leaves.

use super::ALL;
use crate::model::{Leaf, ServerTool};

/// The names under which one host shows tools to its model.
pub trait RuntimeNames {
    /// The tools of `server` that `name` could be.
    fn tools_called<'n>(&self, server: &'n KnownServer, name: &'n str)
    -> Vec<(NameMatch, &'n str)>;

    /// The store's id of a built-in, where that is not its runtime name.
    fn builtin_called(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// The server and the tool in `name`, if its syntax separates them. Either may be empty.
    fn spelled_out<'n>(&self, _name: &'n str) -> Option<ServerTool<'n>> {
        None
    }
}

/// The leaves that `name` could be, in the order of `servers`: all that the best evidence supports.
pub fn leaves(name: &str, servers: &[KnownServer]) -> Vec<Leaf> {
    let candidates: Vec<_> = servers.iter().flat_map(|server| server.candidates(name)).collect();
    let best = candidates.iter().map(|(fit, _)| *fit).max();
    let mut leaves = Vec::new();
    for (fit, leaf) in candidates {
        if Some(fit) == best && !leaves.contains(&leaf) {
            leaves.push(leaf);
        }
    }
    if leaves.is_empty() {
        leaves.extend(spelled_out(name).and_then(|it| leaf(it.server, it.tool)));
    }
    leaves
}

/// The store's id of the built-in that some host shows to its model as `name`.
pub fn builtin(name: &str) -> Option<&'static str> {
    ALL.iter().find_map(|host| host.builtin_called(name))
}

/// The server and the tool of a name that spells out both, so that it can be read with no server known.
pub fn spelled_out(name: &str) -> Option<ServerTool<'_>> {
    ALL.iter().find_map(|host| host.spelled_out(name))
}

/// Splits a tool's name in any host's spelling, to group tools by server.
pub trait ToolName {
    /// A bare built-in has no server.
    fn server_and_name(&self) -> (Option<&str>, &str);
}

impl ToolName for str {
    fn server_and_name(&self) -> (Option<&str>, &str) {
        let by_host = || spelled_out(self).map(|it| (it.server, it.tool));
        match by_host().or_else(|| self.rsplit_once('/')) {
            Some((server, name)) if !server.is_empty() && !name.is_empty() => (Some(server), name),
            _ => (None, self),
        }
    }
}

/// Whether `written` is `original`, allowing for special characters that a host replaces.
pub fn is_spelling_of(written: &str, original: &str) -> bool {
    after(written, original) == Some("")
}

/// A server, as far as configs and the store tell.
pub struct KnownServer<'a> {
    pub key: &'a str,
    pub plugin: Option<&'a str>,
    /// What the server calls itself.
    pub title: Option<&'a str>,
    pub tools: Vec<&'a str>,
}

/// How well a runtime name matches a server and tool, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    /// The name ends in a known tool of a server whose title is unknown.
    Tool,
    /// The prefix is the key of a server that has another title.
    Key,
    /// A prefix of this length is the server's.
    Server(usize),
    /// The name ends in a known tool, and the prefix holds the server's key.
    KeyAndTool,
    ServerAndTool,
}

impl KnownServer<'_> {
    pub fn leaves(&self) -> impl Iterator<Item = ServerTool<'_>> {
        self.tools.iter().map(|tool| ServerTool { server: self.key, tool })
    }

    fn candidates(&self, name: &str) -> Vec<(NameMatch, Leaf)> {
        let found = ALL.iter().flat_map(|host| host.tools_called(self, name));
        found.filter_map(|(fit, tool)| Some((fit, leaf(self.key, tool)?))).collect()
    }

    /// The tools that `name` could be, given that `rest` follows this server's prefix.
    pub(super) fn after_prefix<'n>(
        &'n self,
        name: &str,
        rest: &'n str,
        may_be_cut: bool,
    ) -> Vec<(NameMatch, &'n str)> {
        let known =
            self.tools_spelled(rest, may_be_cut).map(|tool| (NameMatch::ServerAndTool, tool));
        known.chain([(NameMatch::Server(name.len() - rest.len()), rest)]).collect()
    }

    /// The tools that a host would write as `rest`.
    pub(super) fn tools_spelled(&self, rest: &str, may_be_cut: bool) -> impl Iterator<Item = &str> {
        let is_exact = self.tools.contains(&rest) && !may_be_cut;
        self.tools.iter().copied().filter(move |tool| {
            if is_exact {
                *tool == rest
            } else {
                is_spelling_of(rest, tool) || (may_be_cut && starts_as(tool, rest))
            }
        })
    }
}

fn leaf(server: &str, tool: &str) -> Option<Leaf> {
    let id = ServerTool { server, tool }.leaf();
    id.server_tool().is_some().then_some(id)
}

/// Strips `original` from the start of `written`, allowing for replaced special characters.
pub(super) fn after<'w>(written: &'w str, original: &str) -> Option<&'w str> {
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

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: &str = "export_every_page_of_the_space_as_a_portable_document_with_images";

    #[test]
    fn names_of_every_host_lead_back_to_leaves() {
        let server = |key, plugin, title, tools: &[&'static str]| KnownServer {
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
            (&cut[..64], &format!("my.wiki/{LONG}")),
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
}

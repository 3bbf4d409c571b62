//! Plain facts about how a host treats agent files and plugins.

use std::path::Path;

use super::access::Role;
use crate::model::AgentId;

pub struct Quirks {
    /// The roles in which it runs agents, the usual one first.
    pub roles: &'static [Role],
    /// Whether one key or name that it does not know keeps it from loading an agent.
    pub is_strict: bool,
    /// Whether it loads a project's agent only once its user has accepted these very bytes.
    pub asks_after_edits: bool,
    /// Whether its tool names could as well be a server's or a group's, so that they do not
    /// identify the host.
    pub has_generic_tool_names: bool,
    /// Whether an id shows that it is an MCP tool's, so that it can be read with no server known.
    pub marks_mcp_tools: bool,
    /// Whether an id may be a pattern, so that a list has to be searched for what gives a tool.
    pub has_patterns: bool,
    /// Whether it merges all definitions of one name into one agent.
    pub merges_namesakes: bool,
    /// The name of a file whose agent is called after its folder.
    pub file_of_folder: Option<&'static str>,
    /// Whether some releases skip a file that starts with a UTF-8 byte order mark.
    pub may_skip_bom_files: bool,
    /// The key of a header that takes tools away.
    pub denial_key: Option<&'static str>,
    /// The key of a header that holds servers of the agent's own.
    pub servers_key: Option<&'static str>,
    /// The header keys that it ignores in a plugin's agent.
    pub ignored_in_plugins: &'static [&'static str],
    /// Whether `agents:` and `#tool:` mean anything.
    pub has_references: bool,
    pub most_tools: Option<usize>,
    pub broken_manifest: BrokenManifest,
    /// Whether it offers only one of several agents with one name.
    pub hides_namesakes: bool,
    /// Whether an agent with a `name:` can still be called by its file name.
    pub answers_to_file_name: bool,
    /// Whether path order decides between namesakes in one folder. Otherwise the winner is
    /// arbitrary.
    pub orders_namesakes: bool,
    /// Whether it loads plugins straight from git clones, and updates them with a pull.
    pub pulls_plugins: bool,
}

/// What a host does with a plugin whose manifest has broken syntax.
#[derive(PartialEq, Eq)]
pub enum BrokenManifest {
    CountsAsNone,
    IsReadInPart,
    FailsPlugin,
}

impl Quirks {
    pub fn usual_role(&self) -> Role {
        self.roles.first().copied().unwrap_or(Role::Main)
    }

    /// The id of the agent at `path`, without that of a plugin.
    pub fn stem(&self, path: &Path) -> AgentId {
        let is_in_folder = self.file_of_folder.is_some_and(|name| path.ends_with(name));
        match path.parent().and_then(Path::file_name).filter(|_| is_in_folder) {
            Some(folder) => AgentId::from(&*folder.to_string_lossy()),
            None => AgentId::of_file(path),
        }
    }

    /// The role that was `asked` about, or else all of its own.
    pub fn roles_or(&self, asked: Option<Role>) -> Vec<Role> {
        asked.map_or_else(|| self.roles.to_vec(), |role| vec![role])
    }

    pub(super) const NONE: Self = Self {
        roles: &Role::ALL,
        is_strict: false,
        asks_after_edits: false,
        has_generic_tool_names: false,
        marks_mcp_tools: true,
        has_patterns: false,
        merges_namesakes: false,
        file_of_folder: None,
        may_skip_bom_files: false,
        denial_key: None,
        servers_key: None,
        ignored_in_plugins: &[],
        has_references: false,
        most_tools: None,
        broken_manifest: BrokenManifest::CountsAsNone,
        hides_namesakes: true,
        answers_to_file_name: true,
        orders_namesakes: true,
        pulls_plugins: false,
    };
}

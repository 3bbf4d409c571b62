//! Plain facts about how a host treats agent files and plugins.

use super::access::Role;

pub struct Quirks {
    /// The roles in which it runs agents, the usual one first.
    pub roles: &'static [Role],
    /// Whether one key or name that it does not know keeps it from loading an agent.
    pub is_strict: bool,
    /// Whether it loads a project's agent only once its user has accepted these very bytes.
    pub asks_after_edits: bool,
    /// Whether its names for tools are as likely to be a server's, so that they give no host away.
    pub has_generic_tool_names: bool,
    /// Whether some releases skip a file that starts with a UTF-8 byte order mark.
    pub minds_bom: bool,
    /// The key of a header that takes tools away.
    pub denial_key: Option<&'static str>,
    /// The key of a header that holds servers of the agent's own.
    pub servers_key: Option<&'static str>,
    /// The keys that count, but not in a plugin's agent.
    pub ignored_in_plugins: &'static [&'static str],
    /// Whether `agents:` and `#tool:` mean anything.
    pub has_references: bool,
    pub most_tools: Option<usize>,
    pub broken_manifest: BrokenManifest,
    /// Whether it offers only one of several agents with one name.
    pub hides_namesakes: bool,
    /// Whether an agent with a `name:` still answers to the name of its file.
    pub answers_to_file_name: bool,
    /// Whether the path decides between namesakes of one folder, rather than chance.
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

    /// The role that was `asked` about, or else all of its own.
    pub fn roles_or(&self, asked: Option<Role>) -> Vec<Role> {
        asked.map_or_else(|| self.roles.to_vec(), |role| vec![role])
    }

    pub(super) const NONE: Self = Self {
        roles: &Role::ALL,
        is_strict: false,
        asks_after_edits: false,
        has_generic_tool_names: false,
        minds_bom: false,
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

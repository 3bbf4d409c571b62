//! What each host does with an agent file, apart from the names of tools.

use crate::frontmatter::Parser;

pub struct Quirks {
    pub parser: Parser,
    /// The keys without which it skips an agent.
    pub required: &'static [&'static str],
    /// Whether a plugin's agent loads whatever its header is.
    pub trusts_plugins: bool,
    pub rejects_blank_tools: bool,
    /// Whether some releases skip a file that starts with a UTF-8 byte order mark.
    pub minds_bom: bool,
    pub has_disallowed_tools: bool,
    /// Whether `agents:` and `#tool:` mean anything.
    pub has_references: bool,
    pub most_tools: Option<usize>,
    pub identity: Identity,
}

/// What makes two agents namesakes, of which one is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    /// Nothing: all are offered.
    Path,
    FileName,
    NameKey,
}

impl Quirks {
    /// Whether the host loads an agent, with every tool, when it cannot read its header.
    pub fn fails_open(&self, in_plugin: bool) -> bool {
        self.parser == Parser::Lenient || (in_plugin && self.trusts_plugins)
    }

    /// A host that expects only valid YAML.
    pub(super) const PLAIN: Self = Self {
        parser: Parser::Strict,
        required: &[],
        trusts_plugins: false,
        rejects_blank_tools: false,
        minds_bom: false,
        has_disallowed_tools: false,
        has_references: false,
        most_tools: None,
        identity: Identity::Path,
    };
}

//! What each host does with an agent file, apart from the names of tools.

use crate::frontmatter::Parser;
use crate::hosts::Host;

pub struct Habits {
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

/// Of a host that is not listed, only valid YAML is expected.
const PLAIN: Habits = Habits {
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

impl Habits {
    pub fn of(host: &dyn Host) -> &'static Self {
        match host.id() {
            "vscode" => &Self {
                parser: Parser::Lenient,
                has_references: true,
                most_tools: Some(128),
                ..PLAIN
            },
            "copilot" => &Self {
                required: &["description"],
                rejects_blank_tools: true,
                identity: Identity::FileName,
                ..PLAIN
            },
            "claude" => &Self {
                parser: Parser::Mending,
                required: &["name", "description"],
                trusts_plugins: true,
                minds_bom: true,
                has_disallowed_tools: true,
                identity: Identity::NameKey,
                ..PLAIN
            },
            _ => &PLAIN,
        }
    }
}

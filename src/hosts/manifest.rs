//! A plugin's `plugin.json`.

use crate::model::Source;
use crate::syntax::Node;

pub struct Manifest {
    pub source: Source,
    pub node: Node,
}

impl Manifest {
    /// Whether it follows the schema that hosts share, which has default folders of its own.
    pub fn is_portable(&self) -> bool {
        let schema = self.node.get("$schema").and_then(Node::as_str);
        schema.is_some_and(|url| url.contains("agent-plugins.org/"))
    }
}

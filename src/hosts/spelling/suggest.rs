//! What the author of an id that gives nothing most likely meant.

use super::{Builtin, Kind, Meaning, Name, Presence, ServerRef, Speller, Void};
use crate::hosts::{self, Host};
use crate::model::{ServerTool, ToolId, ToolSet, words};

impl<'a> Speller<'a> {
    /// What the host makes of `id` and, if that is nothing, why.
    pub fn meaning(&self, id: &'a str) -> Meaning<'a> {
        match self.host.interpret(*self, id) {
            vague @ (Meaning::Bare | Meaning::Nothing(Void::Unknown)) => {
                self.diagnose(id).map_or(vague, Meaning::Nothing)
            }
            meaning => meaning,
        }
    }

    /// The working id that `id` looks like a typo of: a built-in, or the same with another server.
    pub fn suggest(&self, id: &str) -> Option<ToolId> {
        let (server, tool) = match self.host.interpret(*self, id) {
            Meaning::McpTool { server, tool } => (server, Some(tool)),
            Meaning::Server(server) => (server, None),
            _ => return self.closest_builtin(id),
        };
        if server.presence != Presence::Absent {
            return None;
        }
        let keys = self.servers.iter().map(|server| server.key.as_str());
        match words::closest(server.written, keys) {
            Some(key) => self.spell_mcp(key, tool).first().cloned(),
            None => self.closest_builtin(id),
        }
    }

    fn closest_builtin(&self, id: &str) -> Option<ToolId> {
        let catalogue = self.host.catalogue();
        let closest = |word| words::closest(word, catalogue.names().map(|name| name.text));
        // The right tool under the wrong set is a typo too.
        let moved = || {
            let leaf = ServerTool::parse(id).filter(|leaf| catalogue.has_set(leaf.server))?;
            catalogue.working(leaf.tool)
        };
        let name = moved().or_else(|| catalogue.get(closest(id)?))?;
        match (name.kind, name.current) {
            (Kind::Legacy, [current]) => Some(current.clone()),
            _ => Some(name.text.into()),
        }
    }

    fn diagnose(&self, id: &str) -> Option<Void> {
        let recased = self.host.catalogue().names().find(|name| name.text.eq_ignore_ascii_case(id));
        let wrong_case = recased.map(|name| Void::WrongCase { right: name.text.into() });
        // `Read` is Claude Code's one tool rather than VS Code's whole set `read`.
        if recased.is_some_and(|name| name.kind == Kind::Tool) {
            return wrong_case;
        }
        let mut others = hosts::ALL
            .iter()
            .filter(|other| other.id() != self.host.id() && !other.quirks().has_generic_tool_names);
        others.find_map(|&other| self.as_foreign(other, id)).or(wrong_case)
    }

    fn as_foreign(&self, other: &'static dyn Host, id: &str) -> Option<Void> {
        let key = |server: ServerRef<'_>| server.key().unwrap_or(server.written).to_owned();
        let here = match other.interpret(Speller { host: other, ..*self }, id) {
            Meaning::McpTool { server, tool } => self.spell_mcp(&key(server), Some(tool)),
            Meaning::Server(server) => self.spell_mcp(&key(server), None),
            Meaning::Extension => ToolSet::default(),
            meaning => {
                // Skip its aliases and matches in another case: it has those to accept other hosts'
                // names.
                let is_own = |name: &&Name| {
                    let is_native = name.members().any(|tool| tool.name == id);
                    is_native || (name.kind != Kind::Alias && id.starts_with(name.text))
                };
                let name = meaning.name().filter(is_own).filter(|name| !name.is_hidden())?;
                let entries = name.members().map(Builtin::entry);
                let known = entries.filter(|entry| entry.contains('/') || self.host.knows(entry));
                self.translate(&known.collect()).tools
            }
        };
        Some(Void::Foreign { host: other.id(), here })
    }

    /// One tool of `server`, or all of them.
    fn spell_mcp(&self, server: &str, tool: Option<&str>) -> ToolSet {
        match tool {
            Some(tool) => self.spell(&ServerTool { server, tool }.leaf()),
            None => ToolSet::from_iter([self.host.whole_server(*self, server)]),
        }
    }
}

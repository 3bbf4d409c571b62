//! Expands the entries of a record to leaves and tool ids, for one agent.

use crate::fleet::{Agent, Fleet};
use crate::hosts::runtime;
use crate::hosts::spelling::{Builtin, Meaning, Speller, store_catalogue};
use crate::model::{Groups, Leaf, LeafSet, ServerTool, ToolId, ToolSet};
use crate::store::assignments::Lists;

#[derive(Clone, Copy)]
pub struct Expander<'a> {
    pub groups: &'a Groups,
    pub speller: Speller<'a>,
}

impl<'a> Expander<'a> {
    pub fn of(fleet: &'a Fleet, agent: &'a Agent) -> Self {
        Self { groups: fleet.store.groups(), speller: agent.speller() }
    }

    /// The entry for a name that was typed in the store's spelling or the host's.
    pub fn entry(&self, name: &str) -> Leaf {
        let is_leaf = ServerTool::parse(name).is_some() && runtime::spelled_out(name).is_none();
        // Where any name with `_` reads as an MCP tool, it is more likely a mistyped group.
        let is_unsure = !self.speller.host.quirks().marks_mcp_tools
            && matches!(self.meaning(name), Meaning::McpTool { server, .. } if server.key().is_none());
        let is_entry = self.groups.get(name).is_some() || is_leaf || is_unsure;
        if is_entry { name.into() } else { self.speller.leaf_or_same(&name.into()) }
    }

    pub fn expand(&self, entries: &[String]) -> LeafSet {
        self.groups.expand(entries.iter().map(String::as_str))
    }

    pub fn leaves(&self, lists: &Lists) -> LeafSet {
        self.expand(&lists.groups).without(&self.expand(&lists.except))
    }

    /// The ids that `lists` lead to.
    pub fn written(&self, lists: &Lists) -> ToolSet {
        let spelled = self.speller.translate(&self.leaves(lists)).tools;
        let kept = lists.keep.iter().map(|id| id.as_str().into());
        self.speller.as_written(spelled.iter().cloned().chain(kept).collect())
    }

    /// The tools that a set or a legacy name is meant to stand for, or else the name itself.
    pub fn members(&self, name: &str) -> Vec<Leaf> {
        match store_catalogue().working(name).or_else(|| self.meaning(name).name()) {
            Some(known) => known.members().map(Builtin::leaf).collect(),
            None => vec![name.into()],
        }
    }

    pub fn meaning<'s>(&'s self, id: &'s str) -> Meaning<'s> {
        self.speller.host.interpret(self.speller, id)
    }

    /// The id that gives all of a server, if `name` is any way to write that.
    pub fn whole_server(&self, name: &str) -> Option<ToolId> {
        let server = match self.meaning(name) {
            Meaning::Server(server) => server.key().unwrap_or(server.written),
            _ => name.strip_suffix("/*")?,
        };
        Some(self.speller.host.whole_server(self.speller, server))
    }
}

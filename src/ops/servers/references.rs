//! Where the store names tools and servers.

use std::collections::{BTreeMap, BTreeSet};

use crate::fleet::Fleet;
use crate::hosts::spelling::{Meaning, Speller, store_catalogue};
use crate::model::{Finding, Leaf, ServerTool, Source, Word};
use crate::ops::edit_intent::Expander;

pub struct References<'a> {
    fleet: &'a Fleet,
    /// Every leaf that a group or a record names, and the first place that does.
    places: BTreeMap<Leaf, (&'a Source, &'a Word)>,
    /// Servers that a record keeps whole.
    wildcards: BTreeSet<String>,
}

impl<'a> References<'a> {
    pub fn of(fleet: &'a Fleet) -> Self {
        let store = &fleet.store;
        let mut all = Self { fleet, places: BTreeMap::new(), wildcards: BTreeSet::new() };
        for word in store.groups().assignable().flat_map(|group| &group.members) {
            all.add(word, &store.toolsets.source, word);
        }
        let records = store.assignments.agents.iter();
        for word in records.flat_map(|record| record.groups.iter().chain(&record.except)) {
            all.add(word, &store.assignments.source, word);
        }
        for agent in &fleet.agents {
            let expander = Expander::of(fleet, agent);
            for word in agent.assignment.iter().flat_map(|record| &record.keep) {
                match expander.meaning(word) {
                    Meaning::Server(server) => {
                        all.wildcards.insert(server.key().unwrap_or(server.written).to_owned());
                    }
                    Meaning::McpTool { server, tool } => {
                        let leaf =
                            ServerTool { server: server.key().unwrap_or(server.written), tool };
                        all.add(&leaf.leaf(), &store.assignments.source, word);
                    }
                    _ => all.add(word, &store.assignments.source, word),
                }
            }
        }
        all
    }

    pub fn leaves(&self) -> impl Iterator<Item = ServerTool<'_>> {
        self.places.keys().filter_map(Leaf::server_tool)
    }

    pub fn has(&self, leaf: &Leaf) -> bool {
        self.places.contains_key(leaf)
    }

    /// The MCP servers that the store names or has a roster of.
    pub fn servers(&self) -> BTreeSet<&str> {
        let named = self.leaves().filter(|&leaf| !self.is_builtin(leaf)).map(|leaf| leaf.server);
        let recorded = self.fleet.store.rosters.iter().map(|roster| &*roster.server);
        named.chain(recorded).chain(self.wildcards.iter().map(String::as_str)).collect()
    }

    /// Whether `leaf` is a tool of VS Code or of an extension, which no server lists.
    pub fn is_builtin(&self, leaf: ServerTool<'_>) -> bool {
        let (id, speller) = (leaf.leaf(), Speller::of_store(&[]));
        let looks_so = store_catalogue().has_set(leaf.server)
            || speller.host.interpret(speller, &id) == Meaning::Extension;
        store_catalogue().get(&id).is_some() || (looks_so && !self.is_server(leaf.server))
    }

    /// Which of `servers` the store means by `name`. Case counts only where it tells two apart.
    pub fn server_meant<'s>(
        &self,
        name: &str,
        mut servers: impl Iterator<Item = &'s str> + Clone,
    ) -> Option<&'s str> {
        servers.clone().find(|it| *it == name).or_else(|| {
            servers.find(|it| it.eq_ignore_ascii_case(name)).filter(|_| !self.is_server(name))
        })
    }

    /// Whether a config or a roster has a server of exactly this name.
    fn is_server(&self, name: &str) -> bool {
        self.fleet.store.rosters.get(name).is_some()
            || self.fleet.servers().all.iter().any(|server| server.name == name)
    }

    /// `finding`, pointing at where the store names `leaf`.
    pub fn place(&self, leaf: &Leaf, finding: Finding) -> Finding {
        match self.places.get(leaf) {
            Some((source, word)) => finding.at(source, &word.span),
            None => finding,
        }
    }

    fn add(&mut self, entry: &str, source: &'a Source, word: &'a Word) {
        if ServerTool::parse(entry).is_some() && self.fleet.store.groups().get(entry).is_none() {
            self.places.entry(entry.into()).or_insert((source, word));
        }
    }
}

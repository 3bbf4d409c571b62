//! From any name of a tool to leaves, and from a leaf to the command that gives it to an agent.

use std::collections::{BTreeMap, BTreeSet};

use super::{Agent, Command, Context, EntryRules, Fleet};
use crate::hosts::runtime::{self, KnownServer};
use crate::hosts::spelling::{Builtin, Catalogue, Coverage, Kind, Meaning, store_catalogue};
use crate::hosts::{self, Host};
use crate::model::{Leaf, LeafSet, ServerTool, Source, Tools, Word};

/// What a name stands for, in the store's spelling.
pub enum Named {
    /// A built-in, or every member of a set.
    AllOf(Vec<Leaf>),
    /// The candidates, of which there may be none.
    OneOf(Vec<Leaf>),
}

impl Fleet {
    /// The members of the set called `name`, or else the tools that it could be.
    pub fn leaves_named(&self, agent: Option<&Agent>, name: &str) -> Vec<Leaf> {
        let (Named::AllOf(leaves) | Named::OneOf(leaves)) = self.look_up(agent, name);
        leaves
    }

    /// Where hosts disagree on a name, that of `agent` decides.
    pub fn look_up(&self, agent: Option<&Agent>, name: &str) -> Named {
        if let Some(leaves) = own_builtins(agent.map(|agent| agent.host), name) {
            return Named::AllOf(leaves);
        }
        let servers = self.known_servers(agent);
        if let Some(leaf) = ServerTool::parse(name) {
            return Named::OneOf(self.respelled(agent, leaf, &servers));
        }
        let mut leaves = tools_where(&servers, |leaf| leaf.tool == name);
        if leaves.is_empty() {
            leaves = runtime::leaves(name, &servers);
        }
        if let Some(speller) = agent.map(Agent::speller).filter(|_| leaves.is_empty())
            && matches!(speller.meaning(name), Meaning::McpTool { server, .. } if server.key().is_some())
        {
            leaves.extend(speller.to_leaf(&name.into()));
        }
        match leaves.is_empty().then(|| foreign_builtins(name)).flatten() {
            Some(leaves) => Named::AllOf(leaves),
            None => Named::OneOf(leaves),
        }
    }

    /// The servers of the configs, the store and `agent`, each with the tools that are known of.
    pub fn known_servers<'a>(&'a self, agent: Option<&'a Agent>) -> Vec<KnownServer<'a>> {
        let configs = &agent.map_or(self.servers(), |agent| &agent.project.servers).all;
        let rosters = &self.store.rosters;
        let mut tools: BTreeMap<&str, BTreeSet<&str>> =
            configs.iter().map(|server| (&*server.name, BTreeSet::new())).collect();
        for roster in rosters.iter() {
            let names = roster.tools.iter().map(|tool| &*tool.name);
            tools.entry(&roster.server).or_default().extend(names);
        }
        let members = self.store.groups().assignable().flat_map(|group| &group.members);
        let intended = agent.and_then(|agent| agent.leaves()).into_iter().flatten();
        let stored = members.map(|member| &**member).chain(intended.map(Leaf::as_str));
        let is_mcp = |id: &&str| store_catalogue().get(id).is_none();
        for leaf in stored.filter(is_mcp).filter_map(ServerTool::parse) {
            tools.entry(leaf.server).or_default().insert(leaf.tool);
        }
        for leaf in agent.into_iter().flat_map(|agent| self.mcp_tools_in_file(agent)) {
            let known = tools.entry(leaf.server).or_default();
            if !known.iter().any(|tool| runtime::is_spelling_of(leaf.tool, tool)) {
                known.insert(leaf.tool);
            }
        }
        let known = |(key, tools): (&'a str, BTreeSet<&'a str>)| KnownServer {
            key,
            plugin: (configs.iter().filter(|it| it.name == key))
                .find_map(|it| Some(&*it.plugin.as_ref()?.name)),
            title: rosters.get(key).and_then(|roster| roster.title.as_deref()),
            tools: Vec::from_iter(tools),
        };
        tools.into_iter().map(known).collect()
    }

    /// The command after which the file of `agent` gives `leaf`: `assign` if its intent does
    /// already, else `grant`. `None` if the file gives it now, or if neither command would help.
    pub fn narrowest_grant(
        &self,
        context: &Context,
        agent: &Agent,
        leaf: &Leaf,
    ) -> Option<Command> {
        let speller = agent.speller();
        if agent.readable().is_none() || !self.own_access(agent).can_be_granted(leaf) {
            return None;
        }
        let gives = |tools: &Tools| Coverage::new(speller, tools).allows(leaf);
        let name = self.name_of(agent);
        if agent.intent().is_some_and(gives) {
            return Some(context.command("assign", [name]).write());
        }
        let (rules, entry) = (EntryRules::new(&self.store), Word::new(leaf.as_str(), 0..0));
        let is_entry = self.store.groups().get(leaf).is_none()
            && rules.judge(&entry, &Source::default(), agent.host).is_ok();
        let written = speller.spell(leaf);
        (is_entry && gives(&Tools::Only(written)))
            .then(|| context.command("grant", [&*name, leaf]).write())
    }

    fn mcp_tools_in_file<'a>(&'a self, agent: &'a Agent) -> impl Iterator<Item = ServerTool<'a>> {
        let speller = agent.speller();
        let ids = agent.tools().and_then(Tools::listed).into_iter().flatten();
        ids.filter_map(move |id| match speller.host.interpret(speller, id) {
            Meaning::McpTool { server, tool } => {
                Some(ServerTool { server: server.key().unwrap_or(server.written), tool })
            }
            _ => None,
        })
    }

    /// `leaf` with its server as the configs spell it, and its tool as that server does.
    fn respelled(
        &self,
        agent: Option<&Agent>,
        leaf: ServerTool,
        servers: &[KnownServer],
    ) -> Vec<Leaf> {
        let configs = agent.map_or(self.servers(), |agent| &agent.project.servers);
        let keys = || configs.all.iter().map(|server| &*server.name);
        let present = store_catalogue().renamed_servers.get(leaf.server);
        let is_meant = |key: &&str| {
            runtime::is_spelling_of(&leaf.server.to_lowercase(), &key.to_lowercase())
                || present.is_some_and(|present| present == key)
        };
        let key = keys().find(|key| *key == leaf.server).or_else(|| keys().find(is_meant));
        let leaf = ServerTool { server: key.unwrap_or(leaf.server), ..leaf };
        let alike = tools_where(servers, |known| {
            known.server == leaf.server && runtime::is_spelling_of(leaf.tool, known.tool)
        });
        if alike.is_empty() || alike.contains(&leaf.leaf()) { vec![leaf.leaf()] } else { alike }
    }
}

/// The built-ins that `host` calls `name`, or else the store.
pub fn own_builtins(host: Option<&dyn Host>, name: &str) -> Option<Vec<Leaf>> {
    // Copilot CLI's reading of a VS Code id is not what the id means.
    let own = host.map(|host| host.catalogue()).filter(|_| !name.contains('/'));
    own.into_iter().chain([store_catalogue()]).find_map(|it| builtins(it, name))
}

/// The built-ins that any host calls `name`, in a list or in a log.
pub fn foreign_builtins(name: &str) -> Option<Vec<Leaf>> {
    let name = runtime::builtin(name).unwrap_or(name);
    hosts::ALL.iter().find_map(|host| builtins(host.catalogue(), name))
}

/// The tools behind a name of `catalogue`.
fn builtins(catalogue: &Catalogue, name: &str) -> Option<Vec<Leaf>> {
    let name = catalogue.get(name)?;
    // A leaf that takes several of the host's tools says more than one of them does.
    let entry = |tool: &'static Builtin| match catalogue.equivalents(tool.entry()) {
        [_, _, ..] if name.kind == Kind::Tool => tool.name.as_str(),
        _ => tool.entry(),
    };
    let leaves: LeafSet = name.members().map(entry).collect();
    Some(if leaves.is_empty() { vec![name.text.into()] } else { leaves.to_vec() })
}

fn tools_where(servers: &[KnownServer], is_meant: impl Fn(ServerTool) -> bool) -> Vec<Leaf> {
    let leaves = servers.iter().flat_map(KnownServer::leaves);
    leaves.filter(|leaf| is_meant(*leaf)).map(ServerTool::leaf).collect()
}

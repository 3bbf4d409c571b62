//! The MCP ids in agents' lists, each judged once however many agents have it.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::fleet::{Agent, Fleet};
use crate::hosts::Server;
use crate::hosts::spelling::{Meaning, Presence, ServerRef, Speller, ToolIndex};
use crate::model::{Finding, Leaf, Roster, ServerTool, ToolId, ToolSet, codes, grouped, words};

pub struct Uses<'a>(Vec<Use<'a>>);

/// One id, as one host reads it.
pub struct Use<'a> {
    id: &'a ToolId,
    speller: Speller<'a>,
    server: ServerRef<'a>,
    /// `None` for the whole server.
    tool: Option<&'a str>,
    /// The agents that list it, by their list.
    holders: Vec<Rc<[&'a Agent]>>,
    /// The definitions of the server in these agents' own headers.
    brought: Vec<Server>,
}

impl<'a> Uses<'a> {
    pub fn of(lists: impl Iterator<Item = (&'a Agent, &'a ToolSet)>) -> Self {
        let (mut positions, mut uses) = (HashMap::default(), Vec::new());
        for alike in grouped(lists, |&(agent, ids)| (agent.local_speller().viewpoint(), ids)) {
            let (speller, ids) = (alike[0].0.local_speller(), alike[0].1);
            let agents: Rc<[_]> = alike.into_iter().map(|(agent, _)| agent).collect();
            let own: Vec<_> =
                agents.iter().map(|it| it.own_servers()).filter(|it| !it.is_empty()).collect();
            for id in ids {
                let position = positions.entry((speller.viewpoint(), id)).or_insert_with(|| {
                    uses.push(Use::new(speller, id)?);
                    Some(uses.len() - 1)
                });
                if let Some(at) = *position {
                    let known: &mut Use = &mut uses[at];
                    let is_it = |server: &&Server| server.name == known.server.written;
                    let brought = own.iter().filter_map(|servers| servers.iter().find(is_it));
                    known.brought.extend(brought.cloned());
                    known.holders.push(Rc::clone(&agents));
                }
            }
        }
        Self(uses)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Use<'a>> {
        self.0.iter()
    }

    /// A finding for each agent and each of its tools that the server's roster lacks.
    pub fn unknown_tools(&self, fleet: &Fleet, rosters: &[&Roster]) -> Vec<Finding> {
        /// Each suggestion takes a search of the whole roster.
        const MOST_SUGGESTIONS: usize = 20;
        if self.0.is_empty() {
            return Vec::new();
        }
        let leaves =
            rosters.iter().flat_map(|roster| roster.tools.iter().map(|it| roster.leaf(it)));
        let listed = ToolIndex::of_leaves(leaves.collect());
        let reconcile = fleet.context().verb("reconcile").flag("--live").write();
        let unknown = self
            .iter()
            .filter_map(|it| Some((it, it.tool?, it.lacking_roster(fleet, rosters, &listed)?)));
        let mut findings = Vec::new();
        for (number, (used @ Use { id, .. }, tool, roster)) in unknown.enumerate() {
            let names = roster.tools.iter().map(|it| it.name.as_str());
            let meant = if number < MOST_SUGGESTIONS { words::closest(tool, names) } else { None };
            let remedy = match meant {
                Some(meant) => format!("did you mean `{}/{meant}`?", roster.server),
                None => format!("if the server has changed, run `{reconcile}`"),
            };
            let message = format!("the server `{}` has no tool for `{id}`", roster.server);
            let finding = |agent: &Agent| {
                agent.finding(codes::roster::UNKNOWN_TOOL, &message).with_remedy(&remedy)
            };
            findings.extend(used.agents().filter(|it| fleet.speaks_for(roster, it)).map(finding));
        }
        findings
    }

    /// The entries that the agents' hosts would start for these tools, once each.
    pub fn servers(&self) -> Vec<Server> {
        let mut seen = HashSet::default();
        let mut asked = HashSet::default();
        let is_new = |it: &&Use<'a>| {
            !it.brought.is_empty() || asked.insert((it.speller.viewpoint(), it.server.written))
        };
        let servers = self.iter().filter(is_new).flat_map(Use::servers);
        servers.filter(|it| seen.insert((it.host.id(), it.path.clone(), it.name.clone()))).collect()
    }
}

impl<'a> Use<'a> {
    fn new(speller: Speller<'a>, id: &'a ToolId) -> Option<Self> {
        let (server, tool) = match speller.host.interpret(speller, id) {
            Meaning::McpTool { server, tool } => (server, Some(tool)),
            Meaning::Server(server) => (server, None),
            _ => return None,
        };
        Some(Self { id, speller, server, tool, holders: Vec::new(), brought: Vec::new() })
    }

    fn agents(&self) -> impl Iterator<Item = &'a Agent> {
        self.holders.iter().flat_map(|agents| agents.iter().copied())
    }

    fn servers(&self) -> Vec<Server> {
        let name = match self.server.presence {
            Presence::Configured(name) if self.needs_config() => name,
            _ => return self.brought.clone(),
        };
        let is_it = |server: &&Server| {
            server.name == name.key
                && server.plugin.as_ref().map(|it| &it.name) == name.plugin.as_ref()
        };
        let configured = self.agents().take(1).map(|agent| &agent.project.servers);
        configured
            .flat_map(|servers| servers.of(self.speller.host))
            .filter(is_it)
            .chain(&self.brought)
            .cloned()
            .collect()
    }

    pub fn absent_server(&self) -> Option<&'a str> {
        (self.server.presence == Presence::Absent && self.needs_config())
            .then_some(self.server.written)
    }

    fn needs_config(&self) -> bool {
        self.agents().nth(self.brought.len()).is_some()
    }

    /// The roster that should have the tool, if there is one and it does not.
    fn lacking_roster<'r>(
        &self,
        fleet: &Fleet,
        rosters: &[&'r Roster],
        listed: &ToolIndex<Leaf>,
    ) -> Option<&'r Roster> {
        let tool = self.tool?;
        let is_named = |leaf| self.speller.host.grants_mcp(self.speller, self.id, leaf);
        let candidates = listed.for_id(self.speller, self.id).iter();
        if candidates.filter_map(Leaf::server_tool).any(is_named) {
            return None;
        }
        let mut named =
            rosters.iter().copied().filter(|it| is_named(ServerTool { server: &it.server, tool }));
        named.find(|roster| self.agents().any(|agent| fleet.speaks_for(roster, agent)))
    }
}

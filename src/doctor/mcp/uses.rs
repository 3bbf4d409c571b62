//! The MCP ids in agents' lists, each judged once however many agents have it.

use foldhash::{HashMap, HashSet};

use crate::fleet::{Agent, Context};
use crate::hosts::Server;
use crate::hosts::spelling::{Meaning, Presence, ServerRef, Speller};
use crate::model::{Finding, Roster, ServerTool, ToolId, ToolSet, codes, words};

pub struct Uses<'a>(Vec<Use<'a>>);

/// One id, as one host reads it.
pub struct Use<'a> {
    id: &'a ToolId,
    speller: Speller<'a>,
    server: ServerRef<'a>,
    /// `None` for the whole server.
    tool: Option<&'a str>,
    agents: Vec<&'a Agent>,
    /// The server as those agents define it that bring their own.
    brought: Vec<Server>,
}

impl<'a> Uses<'a> {
    pub fn of(lists: impl Iterator<Item = (&'a Agent, &'a ToolSet)>) -> Self {
        let mut positions = HashMap::default();
        let mut uses = Vec::new();
        for (agent, ids) in lists {
            let (speller, own) = (agent.local_speller(), agent.own_servers());
            for id in ids {
                let position = positions.entry((speller.viewpoint(), id)).or_insert_with(|| {
                    uses.push(Use::new(speller, id)?);
                    Some(uses.len() - 1)
                });
                if let Some(at) = *position {
                    let known: &mut Use = &mut uses[at];
                    known.agents.push(agent);
                    known
                        .brought
                        .extend(own.iter().find(|it| it.name == known.server.written).cloned());
                }
            }
        }
        Self(uses)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Use<'a>> {
        self.0.iter()
    }

    /// The entries that the agents' hosts would start for these tools, once each.
    pub fn servers(&self) -> Vec<Server> {
        let mut seen = HashSet::default();
        let servers = self.iter().flat_map(Use::servers);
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
        Some(Self { id, speller, server, tool, agents: Vec::new(), brought: Vec::new() })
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
        let configured = self.agents.iter().take(1).map(|agent| &agent.project.servers);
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
        self.brought.len() < self.agents.len()
    }

    /// A finding for each agent, if the tool's server has a roster that lacks it.
    pub fn unknown_tool(&self, context: &Context, rosters: &[&Roster]) -> Vec<Finding> {
        let Some(tool) = self.tool else { return Vec::new() };
        let names = |server: &str, tool: &str| {
            self.speller.host.grants_mcp(self.speller, self.id, ServerTool { server, tool })
        };
        let its: Vec<_> = rosters.iter().filter(|roster| names(&roster.server, tool)).collect();
        let has_it =
            |roster: &Roster| roster.tools.iter().any(|it| names(&roster.server, &it.name));
        let Some(roster) = its.first().filter(|_| !its.iter().any(|it| has_it(it))) else {
            return Vec::new();
        };
        let remedy = match words::closest(tool, roster.tools.iter().map(|it| it.name.as_str())) {
            Some(meant) => format!("did you mean `{}/{meant}`?", roster.server),
            None => format!(
                "if the server has changed, run `{}`",
                context.verb("reconcile").flag("--live").write()
            ),
        };
        let message = format!("the server `{}` has no tool for `{}`", roster.server, self.id);
        let finding = |agent: &&Agent| {
            agent.finding(codes::roster::UNKNOWN_TOOL, &message).with_remedy(&remedy)
        };
        self.agents.iter().map(finding).collect()
    }
}

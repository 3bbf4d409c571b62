//! From the name that a log gives an agent, to its file.

use std::collections::HashMap;
use std::path::Path;

use crate::fleet::{Agent, Fleet};
use crate::hosts::{Host, Identity, Rank, Scope};
use crate::machine::Machine;
use crate::model::AgentId;

pub struct Names<'a, 'm> {
    machine: &'m Machine,
    host: &'static dyn Host,
    agents: HashMap<String, Vec<&'a Agent>>,
}

impl<'a, 'm> Names<'a, 'm> {
    pub fn of(machine: &'m Machine, fleet: &'a Fleet, host: &'static dyn Host) -> Self {
        let mut agents: HashMap<_, Vec<_>> = HashMap::new();
        for agent in &fleet.agents {
            for name in names(agent, host.quirks().identity) {
                agents.entry(name).or_default().push(agent);
            }
        }
        Self { machine, host, agents }
    }

    /// The agent that the host runs as `name` in the folder `cwd`, if only one can be meant.
    pub fn agent(&self, name: &str, cwd: Option<&Path>) -> Option<&'a Agent> {
        let namesakes = self.agents.get(name)?.iter();
        let mut loaded: Vec<_> =
            namesakes.filter_map(|&agent| Some((self.rank(agent, cwd)?, agent))).collect();
        loaded.sort_by_key(|&(rank, _)| rank);
        // Precedence decides only on a host that has one, and in a workspace that we see whole.
        let has_precedence = self.host.quirks().identity != Identity::Path
            && cwd.is_some_and(|cwd| self.is_here(cwd));
        match loaded[..] {
            [(_, only)] => Some(only),
            [(best, winner), (next, _), ..] if has_precedence && best < next => Some(winner),
            _ => None,
        }
    }

    fn rank(&self, agent: &Agent, cwd: Option<&Path>) -> Option<Rank> {
        let found = agent.found()?;
        match (agent.scope, cwd) {
            (Scope::Workspace, Some(cwd)) if !self.is_here(cwd) => None,
            (Scope::Elsewhere, Some(cwd)) => {
                cwd.ancestors().filter(|root| found.path.starts_with(root)).find_map(|root| {
                    self.host.loads(&Machine { root: root.into(), ..self.machine.clone() }, &found)
                })
            }
            _ => self.host.loads(self.machine, &found),
        }
    }

    /// Hosts log the folder with its links resolved.
    fn is_here(&self, cwd: &Path) -> bool {
        let root = &self.machine.root;
        cwd.starts_with(root) || root.canonicalize().is_ok_and(|real| cwd.starts_with(real))
    }
}

/// What a host that tells agents apart by `identity` may call `agent`.
pub fn names(agent: &Agent, identity: Identity) -> Vec<String> {
    let file = agent.path.as_deref().map(|path| AgentId::of_file(path).to_string());
    let declared = agent.readable().and_then(|file| file.header.name());
    let mut names: Vec<String> = match identity {
        Identity::NameKey => declared.or(file).into_iter().collect(),
        Identity::FileName | Identity::Path => declared.into_iter().chain(file).collect(),
    };
    names.dedup();
    let Some(plugin) = &agent.plugin else { return names };
    let qualified = names.iter().map(|name| AgentId::in_plugin(&plugin.name, name).to_string());
    let bare = names.iter().filter(|_| identity == Identity::Path).cloned();
    qualified.chain(bare).collect()
}

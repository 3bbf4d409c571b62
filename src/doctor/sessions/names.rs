//! From the name that a log gives an agent, to its file.

use std::collections::HashMap;
use std::path::Path;

use crate::fleet::{Agent, Fleet};
use crate::hosts::{Host, Scope};
use crate::machine::{Machine, real};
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
            for name in names(agent, host) {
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
        let has_precedence =
            self.host.quirks().hides_namesakes && cwd.is_some_and(|cwd| self.is_here(cwd));
        match loaded[..] {
            [(_, only)] => Some(only),
            [(best, winner), (next, _), ..] if has_precedence && best < next => Some(winner),
            _ => None,
        }
    }

    fn rank(&self, agent: &Agent, cwd: Option<&Path>) -> Option<usize> {
        let is_in_reach = match (agent.scope, cwd) {
            (Scope::Workspace, Some(cwd)) => {
                self.is_here(cwd) || cwd.starts_with(&agent.project.machine.root)
            }
            (Scope::Elsewhere, Some(cwd)) => cwd.starts_with(&agent.project.machine.root),
            (scope, _) => scope != Scope::Elsewhere,
        };
        Some(agent.place(self.host).filter(|place| is_in_reach && place.obstacle.is_none())?.rank)
    }

    /// Hosts log the folder with its links resolved.
    fn is_here(&self, cwd: &Path) -> bool {
        let root = &self.machine.root;
        let cwd = self.machine.respelled(cwd.to_owned());
        cwd.starts_with(root) || cwd.starts_with(real(root))
    }
}

/// What the logs of `host` may call `agent`: its name there or, in other releases, its file's.
pub fn names(agent: &Agent, host: &dyn Host) -> Vec<String> {
    let file = agent.path.as_deref().map(|path| AgentId::of_file(path).to_string());
    let declared = agent.readable().and_then(|file| file.header.name());
    let plain = declared
        .clone()
        .into_iter()
        .chain(file.filter(|_| declared.is_none() || host.quirks().answers_to_file_name));
    let mut names: Vec<String> = match &agent.plugin {
        Some(plugin) => {
            let bare = plain.clone().filter(|_| !host.quirks().hides_namesakes);
            let qualified = plain.map(|name| AgentId::in_plugin(&plugin.name, &name).to_string());
            qualified.chain(bare).chain(agent.name_in(host)).collect()
        }
        None => plain.collect(),
    };
    names.sort();
    names.dedup();
    names
}

//! From the names on a command line to agents.

use std::collections::HashSet;
use std::path::Path;

use super::{Agent, Context, Fleet};
use crate::model::{Finding, codes, words};

/// The agents that a command works on.
pub struct Selection<'a> {
    pub agents: Vec<&'a Agent>,
    /// The user asked for these very agents, so skipping one would be a failure.
    pub named: bool,
    /// Names that led to no agent, or to several.
    pub findings: Vec<Finding>,
}

impl<'a> Selection<'a> {
    pub fn of(agents: Vec<&'a Agent>) -> Self {
        Self { agents, named: true, findings: Vec::new() }
    }
}

impl Fleet {
    /// The agents that `names` mean or, without names, all that `by_default` accepts.
    pub fn select(
        &self,
        context: &Context,
        names: &[String],
        by_default: impl Fn(&Agent) -> bool,
    ) -> Selection<'_> {
        if names.is_empty() {
            let agents = self.agents.iter().filter(|agent| by_default(agent)).collect();
            return Selection { agents, named: false, findings: Vec::new() };
        }
        let mut selection = Selection::of(Vec::new());
        let mut seen = HashSet::new();
        for name in names {
            match self.find(context, name) {
                Ok(agent) if seen.insert(std::ptr::from_ref(agent)) => selection.agents.push(agent),
                Ok(_) => {}
                Err(finding) => selection.findings.push(finding),
            }
        }
        selection
    }

    /// The one agent with this id, path, id within its plugin, or `name:`.
    pub fn find(&self, context: &Context, name: &str) -> Result<&Agent, Finding> {
        let path = context.machine.absolute(Path::new(name));
        let is_path = name.ends_with(".md") || name.contains(['/', '\\']);
        let folded = name.to_lowercase();
        let readings: [&dyn Fn(&Agent) -> bool; 5] = [
            &|agent| agent.assignment.is_some() && *agent.id == *name,
            &|agent| is_path && agent.is_file(&path),
            &|agent| {
                *agent.id == *name || agent.id.split_once(':').is_some_and(|(_, bare)| bare == name)
            },
            &|agent| agent.id.folded() == folded,
            &|agent| {
                agent.readable().and_then(|file| file.header.name()).is_some_and(|n| n == name)
            },
        ];
        for reading in readings {
            match self.agents.iter().filter(|agent| reading(agent)).collect::<Vec<_>>()[..] {
                [] => {}
                [agent] => return Ok(agent),
                ref several => return Err(ambiguous(context, name, several)),
            }
        }
        let finding =
            Finding::new(codes::usage::UNKNOWN_AGENT, format!("no agent is called `{name}`"));
        let finding =
            finding.with_remedy(format!("`{}` lists the agents", context.verb("discover")));
        Err(finding.named(name).suggesting(name, self.agents.iter().map(|agent| &*agent.id)))
    }
}

fn ambiguous(context: &Context, name: &str, candidates: &[&Agent]) -> Finding {
    let describe = |agent: &&Agent| match &agent.path {
        Some(path) => format!("{} ({})", agent.id, context.machine.show(path)),
        None => agent.id.to_string(),
    };
    let message =
        format!("`{name}` could be any of {}", words::join(candidates.iter().map(describe)));
    Finding::new(codes::usage::AMBIGUOUS_AGENT, message).named(name)
}

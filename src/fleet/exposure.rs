//! Agents that have every tool, though no record says that they should.

use rayon::prelude::*;

use super::{Agent, Fleet};
use crate::hosts::Host;
use crate::hosts::access::{Access, Cause, Role, Usable};

pub struct Exposure<'a> {
    pub agent: &'a Agent,
    /// Those that give it every tool, its own first.
    pub hosts: Vec<&'static dyn Host>,
    pub mend: Mend,
}

/// What would take tools away.
pub enum Mend {
    /// Nothing has restricted it yet.
    Restrict,
    /// Its intent is a list that its file lacks.
    Assign,
    /// Its file has to be changed by hand first.
    Edit(String),
}

impl Fleet {
    /// Those of `agents` that some host runs with every tool.
    pub fn exposures<'a>(&'a self, agents: &[&'a Agent]) -> Vec<Exposure<'a>> {
        agents.par_iter().filter_map(|agent| self.exposure(agent)).collect()
    }

    fn exposure<'a>(&'a self, agent: &'a Agent) -> Option<Exposure<'a>> {
        if agent.assignment.as_ref().is_some_and(|record| record.unrestricted) {
            return None;
        }
        let running = |host| {
            let mut accesses = Role::ALL.into_iter().map(|role| self.access(agent, host, role));
            accesses.find(|access| access.runs != Usable::No)
        };
        let open: Vec<_> =
            agent.readers().filter_map(running).filter(Access::has_every_tool).collect();
        let hosts = open.iter().map(|access| access.host).collect();
        (!open.is_empty()).then(|| Exposure { agent, hosts, mend: self.mend(agent, &open) })
    }

    fn mend(&self, agent: &Agent, open: &[Access<'_>]) -> Mend {
        let loss = open.iter().find_map(|access| access.loss.clone());
        if let Some(remedy) = agent.file.fault().map(Cause::from).or(loss).and_then(|it| it.remedy)
        {
            return Mend::Edit(remedy);
        }
        let Some(file) = agent.readable().filter(|file| !file.read_only) else {
            return Mend::Edit("make the file writable, and restrict it".to_owned());
        };
        let own = self.own_access(agent);
        if agent.intent().is_some_and(|intent| !file.header.is_settled_on(intent)) {
            Mend::Assign
        } else if !file.header.is_blank() && (own.list().is_none() || own.has_every_tool()) {
            Mend::Restrict
        } else {
            // To its own host the entry means less, so a cut would give it tools there.
            Mend::Edit("list the tools that it needs".to_owned())
        }
    }
}

//! Agents that a host passes over for another of the same name.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Agent, Fleet, Project};
use crate::hosts::access::{Cause, Claim, Role};
use crate::hosts::{Host, HostId};
use crate::model::codes::header::SHADOWED;
use crate::model::{AgentId, Memo};

/// Worked out on first use, and only for agents that could be namesakes.
#[derive(Default)]
pub struct Rivals {
    suspects: OnceLock<Vec<usize>>,
    /// By the address of the project.
    contests: Memo<(usize, HostId, Role), Arc<Contests>>,
}

/// Maps an agent's index to its rival's index, and whether their ranks are equal.
type Contests = HashMap<usize, (usize, bool)>;

pub struct Rival<'a> {
    agent: &'a Agent,
    other: &'a Agent,
    /// The other agent always wins. Otherwise it is a tie, and the host's choice is arbitrary.
    pub is_sure: bool,
    /// This is the first agent of a tie, so that the tie can be reported once.
    pub is_first: bool,
}

impl Fleet {
    pub fn rival<'a>(
        &'a self,
        agent: &'a Agent,
        host: &'static dyn Host,
        role: Role,
    ) -> Option<Rival<'a>> {
        // The caller may be one of many threads, so this one does the work alone.
        let (at, contests) = self.contests_of(agent, host, role, usize::MAX)?;
        let &(other, is_tie) = contests.get(&at)?;
        let other = &self.agents[other];
        Some(Rival { agent, other, is_sure: !is_tie, is_first: is_tie && agent.path < other.path })
    }

    /// Works out on all cores what [`Self::rival`] needs, before many threads each do so alone.
    pub fn prepare_rival(&self, agent: &Agent, host: &'static dyn Host, role: Role) {
        self.contests_of(agent, host, role, 64);
    }

    /// The index of `agent` and the contests in its project, if it could have a namesake.
    fn contests_of(
        &self,
        agent: &Agent,
        host: &'static dyn Host,
        role: Role,
        agents_per_thread: usize,
    ) -> Option<(usize, Arc<Contests>)> {
        let suspects = self.rivals.suspects.get_or_init(|| suspects(&self.agents));
        let at =
            self.agents.element_offset(agent).filter(|at| suspects.binary_search(at).is_ok())?;
        let key = (Arc::as_ptr(&agent.opened_in).addr(), host.id(), role);
        let suspects = suspects.par_iter().copied().with_min_len(agents_per_thread);
        let contests = || Arc::new(self.contests(suspects, &agent.opened_in, host, role));
        Some((at, self.rivals.contests.get_or(key, contests)))
    }

    fn contests(
        &self,
        suspects: impl ParallelIterator<Item = usize>,
        project: &Project,
        host: &'static dyn Host,
        role: Role,
    ) -> Contests {
        let claimant = |at: usize| {
            let agent = &self.agents[at];
            let (path, text) = (agent.path.as_deref()?, agent.file.text()?);
            let place = project.setup(host).place(path, agent.plugin.as_deref())?;
            let reading = agent.reading(host, text);
            (place.obstacle.is_none() && reading.is_loaded()).then(|| {
                (place.rank, path.as_os_str(), at, host.claims(&place, &reading.keys, role))
            })
        };
        let mut claimants: Vec<_> = suspects.filter_map(claimant).collect();
        claimants.sort_unstable_by_key(|&(rank, path, at, _)| (rank, path, at));

        let (mut holders, mut contests) = (HashMap::default(), Contests::default());
        for (rank, path, at, claims) in claimants {
            for claim in claims {
                let is_needed = matches!(claim, Claim::Needs(_));
                let (Claim::Needs(name) | Claim::Takes(name)) = claim;
                let (best, first_path, winner) = *holders.entry(name).or_insert((rank, path, at));
                // Two records may lead to one file.
                if is_needed && first_path != path {
                    let is_tie = rank == best && !host.quirks().orders_namesakes;
                    contests.insert(at, (winner, is_tie));
                    contests.extend(is_tie.then_some((winner, (at, true))));
                    break;
                }
            }
        }
        contests
    }
}

impl Rival<'_> {
    /// `host` is the subject of the sentence.
    pub fn cause(&self, host: &str) -> Cause {
        let machine = &self.agent.opened_in.machine;
        let other =
            self.other.path.as_deref().map(|path| machine.mention(path)).unwrap_or_default();
        let message = if self.is_sure {
            format!("{host} loads {other} instead, which has the same name")
        } else {
            format!("{host} loads only one of this agent and {other}, which has the same name")
        };
        let line = self.agent.readable().and_then(|file| {
            Some(file.header.source().line_at(file.header.field("name")?.span().start).0)
        });
        Cause {
            path: self.agent.path.clone(),
            line: line.or(Some(1)),
            ..Cause::new(SHADOWED.id, message).with_remedy(SHADOWED.remedy)
        }
    }
}

/// The agents that share a file name or a `name:` with another, in order.
fn suspects(agents: &[Agent]) -> Vec<usize> {
    let mut names: Vec<(AgentId, usize)> = Vec::with_capacity(agents.len());
    for (at, agent) in agents.iter().enumerate() {
        let stem = agent.stem();
        let declared = declared_name(agent).map(|name| AgentId::from(&*name));
        let declared = declared.filter(|name| Some(name) != stem.as_ref());
        names.extend(stem.into_iter().chain(declared).map(|name| (name, at)));
    }
    names.sort_unstable();
    let shared = names.chunk_by(|(one, _), (other, _)| one == other).filter(|it| it.len() > 1);
    let mut suspects: Vec<_> = shared.flatten().map(|(_, at)| *at).collect();
    suspects.sort_unstable();
    suspects.dedup();
    suspects
}

fn declared_name(agent: &Agent) -> Option<String> {
    if let Some(file) = agent.file.editable() {
        return file.header.name();
    }
    let line =
        agent.file.text()?.source.text().lines().find_map(|line| line.strip_prefix("name:"))?;
    Some(line.trim().trim_matches(['"', '\'']).to_owned())
}

//! `audit`: who may do what, by tier, and which grants go unused.

mod answers;
mod filter;
mod glossary;
mod holdings;
mod mending;
mod reach;
mod unused;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;

pub use answers::{Answers, Reply};
pub use filter::Filter;
use filter::{Match, Sieve};
use holdings::Holdings;
pub use mending::{MendingStep, steps};
pub use reach::Reach;
pub use unused::{ENOUGH_LOGS, Unused};

use crate::doctor::Drift;
use crate::doctor::sessions::LogEvidence;
use crate::fleet::{Agent, AgentKey, Context, Fleet, Fleets, Held, Status};
use crate::hosts::access::Access;
use crate::hosts::{Host, HostId};
use crate::model::{AgentId, Delta, Failure, Finding, Tier};
use crate::plan::Join;

/// The column of the tools that belong to no server.
pub const BUILT_IN: &str = "built-in";

#[derive(Default)]
pub struct Audit {
    pub filter: Filter,
    /// Those that pass the filter.
    pub agents: Vec<AuditedAgent>,
    /// Those that may pass it, for all that is known.
    pub undecided: Vec<AuditedAgent>,
    /// The columns, [`BUILT_IN`] first.
    pub servers: Vec<String>,
    /// How many logs were read.
    pub logs: usize,
    /// What limits the answer.
    pub findings: Vec<Finding>,
}

pub struct AuditedAgent {
    pub key: AgentKey,
    /// The place of its store among [`Fleets::all`].
    pub store: usize,
    pub id: AgentId,
    pub plugin: Option<String>,
    pub path: Option<PathBuf>,
    pub host: HostId,
    pub status: Status,
    pub unrestricted: bool,
    /// The servers that its host has, and of which it gets nothing.
    pub denied_servers: Vec<String>,
    /// The other hosts that load the file and give a higher tier.
    pub elsewhere: Vec<(&'static dyn Host, Tier)>,
    pub groups: Vec<String>,
    pub max_tier: Option<Tier>,
    /// From the file to intent.
    pub drift: Delta,
    pub cause: Option<&'static str>,
    pub held: Vec<Held>,
    /// The tools behind [`Self::elsewhere`].
    pub held_elsewhere: Vec<Held>,
    /// The tools that the filter asks about.
    pub matches: Vec<Held>,
    /// By column, for those in which it holds something.
    pub cells: BTreeMap<String, Reach>,
    pub reach: Reach,
    /// `None` where the logs cannot tell.
    pub unused: Option<Unused>,
}

impl AuditedAgent {
    /// Whether nothing tells what it has, since its file is missing or cannot be read.
    pub fn is_unknown(&self) -> bool {
        self.held.is_empty() && self.reach.is_uncertain()
    }
}

pub fn run(context: &Context, filter: &Filter) -> Result<Audit, Failure> {
    of(&Fleets::load(context, &[]), filter)
}

pub fn of(fleets: &Fleets, filter: &Filter) -> Result<Audit, Failure> {
    let sieves = Sieve::all(fleets.all(), filter)?;
    let stores = fleets.all().iter().zip(&sieves).enumerate();
    let audits = stores.map(|(store, (fleet, sieve))| in_store(store, fleet, sieve));
    let audit = audits.reduce(Audit::join).unwrap_or_default();
    Ok(Audit { filter: filter.clone(), servers: columns(&audit.agents), ..audit })
}

impl Join for Audit {
    fn join(mut self, project: Self) -> Self {
        let known = self.findings.clone();
        self.findings.extend(project.findings.into_iter().filter(|it| !known.contains(it)));
        Self {
            agents: self.agents.join(project.agents),
            undecided: self.undecided.join(project.undecided),
            ..self
        }
    }
}

fn in_store(store: usize, fleet: &Fleet, sieve: &Sieve<'_>) -> Audit {
    let context = fleet.context();
    let evidence = LogEvidence::all(context, fleet);
    let examine = |agent| {
        let holdings = Holdings::of(fleet, agent);
        let (verdict, matches) = sieve.judge(agent, &holdings);
        let unused = (verdict == Match::Yes)
            .then(|| Unused::of(context, fleet, &evidence, agent, &holdings))
            .flatten();
        let fault = holdings.fault.clone();
        (
            verdict,
            AuditedAgent { matches, unused, ..describe(store, fleet, agent, holdings) },
            fault,
        )
    };
    let examined: Vec<_> = fleet.agents.par_iter().filter(|it| it.in_view).map(examine).collect();

    let faults = fleet.store.findings().chain(&fleet.snapshot.installed.findings);
    let mut findings: Vec<_> = faults.filter(|it| it.is_error()).cloned().collect();
    findings.extend(fleet.notes().into_iter().chain(fleet.all_unchecked()));
    let (mut agents, mut undecided) = (Vec::new(), Vec::new());
    for (verdict, agent, fault) in examined {
        match verdict {
            Match::Yes => agents.push(agent),
            Match::Perhaps => undecided.push(agent),
            Match::No => continue,
        }
        findings.extend(fault);
    }
    let findings = findings.into_iter().map(Finding::demoted).collect();
    Audit { agents, undecided, logs: evidence.logs(), findings, ..Audit::default() }
}

pub fn column_of(held: &Held) -> &str {
    held.server.as_deref().unwrap_or(BUILT_IN)
}

fn describe(store: usize, fleet: &Fleet, agent: &Agent, holdings: Holdings) -> AuditedAgent {
    let assignment = agent.assignment.as_ref();
    let versions = agent.tools().zip(agent.intent());
    AuditedAgent {
        key: agent.key(),
        store,
        id: agent.id.clone(),
        plugin: agent.plugin.as_ref().map(|plugin| plugin.name.clone()),
        path: agent.path.clone(),
        host: agent.host.id(),
        status: agent.status(),
        unrestricted: holdings.is_unrestricted,
        denied_servers: (holdings.accesses.iter().flat_map(Access::servers))
            .filter(|it| {
                holdings.is_unrestricted
                    && it.works()
                    && holdings.held.iter().all(|held| column_of(held) != it.name)
            })
            .map(|it| it.name.clone())
            .collect(),
        groups: assignment.iter().flat_map(|it| &it.groups).map(ToString::to_string).collect(),
        max_tier: agent.max_tier(),
        drift: versions.map(|(file, intent)| Delta::between(file, intent)).unwrap_or_default(),
        cause: Drift::of(fleet, agent).map(|drift| drift.cause.describe()),
        cells: Reach::by_column(&holdings.held),
        reach: holdings.reach(),
        held: holdings.held,
        held_elsewhere: holdings.held_elsewhere,
        elsewhere: holdings.elsewhere,
        matches: Vec::new(),
        unused: None,
    }
}

fn columns(agents: &[AuditedAgent]) -> Vec<String> {
    let names = agents.iter().flat_map(|agent| agent.cells.keys());
    let ordered: BTreeSet<_> = names.map(|name| (name != BUILT_IN, name)).collect();
    ordered.into_iter().map(|(_, name)| name.clone()).collect()
}

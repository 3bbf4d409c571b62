//! The agents that have every tool, in batches that one step mends.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Case, Risk};
use crate::fleet::{Agent, AgentKey, Command, Context, Fleet, Fleets, Mend, fits_id};
use crate::model::{Finding, Tier, codes, grouped};

pub struct Exposed<'a> {
    pub cases: Vec<Case<'a>>,
    /// The largest first.
    pub batches: Vec<Batch<'a>>,
    /// How many agents [`Exposed::restrict_all`] reaches.
    pub restrictable: usize,
    pub in_guests: InGuests<'a>,
}

/// The agents that have every tool only in hosts other than their own.
#[derive(Default)]
pub struct InGuests<'a> {
    pub agents: Vec<&'a Agent>,
    pub hosts: BTreeSet<&'static str>,
}

pub struct Batch<'a> {
    pub agents: Vec<&'a Agent>,
    pub step: NextStep<'a>,
}

pub enum NextStep<'a> {
    Run(Command),
    /// This finding and others of its code tell the cause, and what mends it.
    See(&'a Finding),
    Follow(&'a str),
}

/// What the agents of a batch have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bond<'a> {
    Finding(&'static str),
    Remedy(&'a str),
    Plugin(&'a str),
    /// It is alone, and a command line has this name for it.
    Name(String),
}

impl<'a> Exposed<'a> {
    /// `open` are the findings that say so, and `others` all the rest.
    pub(super) fn of(fleets: &'a Fleets, open: &[Case<'a>], others: &[Case<'a>]) -> Option<Self> {
        let remedies: HashMap<_, _> =
            open.iter().filter_map(|it| Some((it.agent?.key(), &*it.finding.remedy))).collect();
        // In reverse, so that an agent's worst finding stays.
        let causes = others
            .iter()
            .rev()
            // Correcting a denial gives the agent no list.
            .filter(|it| it.finding.code != codes::tools::DENIES_NOTHING)
            .filter(|it| it.finding.is_error() || Risk::of(it.finding) <= Risk::Drift);
        let causes: HashMap<_, _> =
            causes.filter_map(|it| Some((it.agent?.key(), it.finding))).collect();
        let (mut bonds, mut restrictable, mut in_guests) = (Vec::new(), 0, InGuests::default());
        for fleet in fleets.all() {
            let agents: Vec<_> =
                fleet.in_view().filter(|it| remedies.contains_key(&it.key())).collect();
            let name_of = fleet.namer();
            for exposure in fleet.exposures(&agents) {
                let (agent, can_restrict) =
                    (exposure.agent, matches!(exposure.mend, Mend::Restrict));
                let plugin =
                    agent.plugin.as_ref().filter(|it| fits_id(&pattern(&it.name), &agent.id));
                let bond = match (causes.get(&agent.key()), plugin) {
                    (Some(cause), _) => Bond::Finding(cause.code.id),
                    (None, _) if !can_restrict => Bond::Remedy(remedies[&agent.key()]),
                    (None, Some(plugin)) => Bond::Plugin(&plugin.name),
                    (None, None) => Bond::Name(name_of(agent)),
                };
                if exposure.hosts.iter().all(|host| host.id() != agent.host.id()) {
                    in_guests.agents.push(agent);
                    in_guests.hosts.extend(exposure.hosts.iter().map(|&host| host.title()));
                }
                restrictable += usize::from(can_restrict);
                bonds.push((bond, agent));
            }
        }
        let batches = grouped(bonds, |(bond, _)| bond.clone()).into_iter();
        let mut batches: Vec<_> = batches.map(|it| Batch::of(fleets, &it, &causes)).collect();
        batches.sort_by_key(|batch| Reverse(batch.agents.len()));
        (!open.is_empty()).then(|| Self { cases: open.to_vec(), batches, restrictable, in_guests })
    }

    pub fn plugins(&self) -> usize {
        self.cases.iter().filter_map(|it| Some(&it.plugin?.root)).collect::<HashSet<_>>().len()
    }

    /// Previews cutting each agent that nothing has restricted yet.
    pub fn restrict_all(context: &Context) -> Command {
        restrict(context, "*", true)
    }
}

impl<'a> Batch<'a> {
    fn of(
        fleets: &Fleets,
        members: &[(Bond<'a>, &'a Agent)],
        causes: &HashMap<AgentKey, &'a Finding>,
    ) -> Self {
        let context = fleets.first().context();
        let step = match &members[0].0 {
            Bond::Finding(_) => NextStep::See(causes[&members[0].1.key()]),
            Bond::Remedy(remedy) => NextStep::Follow(remedy),
            Bond::Name(name) => NextStep::Run(restrict(context, name, false)),
            Bond::Plugin(plugin) => {
                let (pattern, agents) =
                    (pattern(plugin), fleets.all().iter().flat_map(Fleet::in_view));
                let fitting = agents.filter(|it| it.plugin.is_some() && fits_id(&pattern, &it.id));
                NextStep::Run(restrict(context, &pattern, fitting.count() > members.len()))
            }
        };
        Self { agents: members.iter().map(|(_, agent)| *agent).collect(), step }
    }
}

fn pattern(plugin: &str) -> String {
    format!("{plugin}:*")
}

/// `spares_others` leaves alone those that fit the name and have a list.
fn restrict(context: &Context, name: &str, spares_others: bool) -> Command {
    let command = context.command("restrict", [name]);
    let command = if spares_others { command.flag("--with-every-tool") } else { command };
    command.option("--max-tier", Tier::Read.name())
}

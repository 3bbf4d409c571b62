//! `groups`: what each group holds, how far it reaches, and who uses it.

use std::collections::HashMap;

use crate::doctor;
use crate::fleet::{Agent, Context, Fleet, Fleets};
use crate::model::{AgentId, Failure, Finding, Group, Leaf, LeafSet, Tier, Word, codes};
use crate::store::assignments::Assignment;
use crate::store::template;

pub struct Catalog {
    /// In the order of the toolsets file.
    pub groups: Vec<Entry>,
    /// One group was asked for by its name.
    pub named: bool,
    pub findings: Vec<Finding>,
}

pub struct Entry {
    pub group: Group,
    pub in_project: bool,
    /// With their tiers. An allow-list has the names that it vouches for.
    pub leaves: Vec<(Leaf, Option<Tier>)>,
    /// The agents that get it, directly or through other groups.
    pub users: Vec<AgentId>,
    /// The agents whose `except` takes it away.
    pub excepted_by: Vec<AgentId>,
}

pub fn run(context: &Context, name: Option<&str>) -> Result<Catalog, Failure> {
    let fleets = Fleets::load(context, &[]);
    let mut catalog = Catalog { groups: Vec::new(), named: name.is_some(), findings: Vec::new() };
    let stored = fleets.stored(&[]);
    for fleet in &stored {
        catalog.findings.extend(faults(fleet.context(), fleet)?);
        catalog.groups.extend(entries(fleet, name));
    }
    match name {
        Some(name) if catalog.groups.is_empty() => Err(unknown(context, stored[0], name).into()),
        _ => Ok(catalog),
    }
}

fn entries(fleet: &Fleet, name: Option<&str>) -> Vec<Entry> {
    let mut users = agents_by_group(fleet, |assignment| &assignment.groups);
    let mut excepted_by = agents_by_group(fleet, |assignment| &assignment.except);
    let chosen =
        fleet.store.groups().iter().filter(|group| name.is_none_or(|it| *group.name == *it));
    let entries = chosen.map(|group| Entry {
        group: group.clone(),
        in_project: fleet.context().layout.project.is_some(),
        leaves: leaves(fleet, group),
        users: users.remove(&*group.name).unwrap_or_default(),
        excepted_by: excepted_by.remove(&*group.name).unwrap_or_default(),
    });
    entries.collect()
}

impl Entry {
    /// The tier that its name claims, else the highest that it reaches.
    pub fn tier(&self) -> Option<Tier> {
        self.group.tier().or_else(|| self.reach())
    }

    /// The highest known tier of its leaves. An allow-list grants nothing, so it has none.
    pub fn reach(&self) -> Option<Tier> {
        self.granted_tiers().flatten().max()
    }

    /// How many of the leaves that it grants have no known tier.
    pub fn unknown(&self) -> usize {
        self.granted_tiers().filter(Option::is_none).count()
    }

    /// A group of the user's own that nobody has any more.
    pub fn is_archived(&self) -> bool {
        self.is_unused() && !template::has(&self.group)
    }

    /// A group of the template that nobody has yet.
    pub fn is_spare(&self) -> bool {
        self.is_unused() && template::has(&self.group)
    }

    /// An allow-list cannot have users, so it does not count.
    fn is_unused(&self) -> bool {
        !self.group.is_allow_list() && self.users.is_empty() && self.excepted_by.is_empty()
    }

    fn granted_tiers(&self) -> impl Iterator<Item = Option<Tier>> {
        self.leaves.iter().filter(|_| !self.group.is_allow_list()).map(|(_, tier)| *tier)
    }
}

/// A store that cannot be read is refused, since every group would pass for archived.
fn faults(context: &Context, fleet: &Fleet) -> Result<Vec<Finding>, Failure> {
    let mut findings = doctor::faults(context, fleet, []);
    if findings.iter().any(Finding::is_error) {
        return Err(findings.into());
    }
    let of_intent = fleet.agents.iter().flat_map(Agent::intent_errors);
    findings.extend(of_intent.cloned().map(Finding::demoted));
    Finding::sort(&mut findings);
    Ok(findings)
}

pub(super) fn unknown(context: &Context, fleet: &Fleet, name: &str) -> Finding {
    Finding::new(codes::usage::INVALID, format!("no group is named `{name}`"))
        .with_remedy(format!("`{}` lists the groups", context.verb("groups")))
        .suggesting(name, fleet.store.groups().iter().map(|group| &*group.name))
}

/// For each group, the agents whose `entries` lead to it.
fn agents_by_group(
    fleet: &Fleet,
    entries: fn(&Assignment) -> &Vec<Word>,
) -> HashMap<&str, Vec<AgentId>> {
    let mut agents: HashMap<&str, Vec<AgentId>> = HashMap::new();
    for agent in &fleet.agents {
        let entries =
            agent.assignment.as_deref().into_iter().flat_map(entries).map(|entry| &**entry);
        for group in fleet.store.groups().reached_from(entries) {
            agents.entry(&group.name).or_default().push(agent.id.clone());
        }
    }
    agents.values_mut().for_each(|ids| ids.sort());
    agents
}

fn leaves(fleet: &Fleet, group: &Group) -> Vec<(Leaf, Option<Tier>)> {
    let vouched_for = || group.members.iter().map(|member| &**member).collect();
    let leaves: LeafSet =
        fleet.store.groups().tools_of(&group.name).cloned().unwrap_or_else(vouched_for);
    leaves.iter().map(|leaf| (leaf.clone(), fleet.tier_of_leaf(leaf))).collect()
}

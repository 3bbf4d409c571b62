//! Changes from plugin updates that await the user's decision.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use rayon::prelude::*;

use crate::fleet::{Agent, Command, Context, Fleet, Offer, OfferKind};
use crate::model::codes::upstream::{CHANGED, MOVED, NEW_AGENT, NO_LIST, UNKNOWN};
use crate::model::{AgentId, Finding, Severity, Tier, ToolId, Tools, grouped, words};

#[derive(Default)]
pub struct News {
    pub stories: Vec<UpstreamChange>,
    pub newcomers: Vec<Newcomer>,
    /// The same, as findings.
    pub findings: Vec<Finding>,
}

/// One change to a shipped list, and the agents that it affects.
pub struct UpstreamChange {
    pub offer: Offer,
    pub agents: Vec<AgentId>,
    /// Of the added tools, where it is known.
    pub tiers: BTreeMap<ToolId, Tier>,
}

pub struct Newcomer {
    pub id: AgentId,
    pub path: Option<PathBuf>,
    /// As its host reads it.
    pub tools: Tools,
    /// The agent that disappeared when this one appeared.
    pub replaces: Option<AgentId>,
}

impl News {
    pub fn of(fleet: &Fleet, agents: &[&Agent]) -> Self {
        let in_plugins = agents.par_iter().filter(|agent| agent.plugin.is_some());
        let offers: Vec<_> =
            in_plugins.filter_map(|it| Some((*it, fleet.snapshot.offer(it)?))).collect();
        let mut stories = Vec::new();
        for alike in grouped(offers, |(_, offer)| offer.clone()) {
            let (agent, offer) = alike[0].clone();
            let tier = |id: &ToolId| Some((id.clone(), fleet.tier_of(agent, id)?));
            let tiers = offer.added.iter().filter_map(tier).collect();
            let agents = alike.iter().map(|(agent, _)| agent.id.clone()).collect();
            stories.push(UpstreamChange { offer, agents, tiers });
        }
        stories.sort_by_key(|story| std::cmp::Reverse(story.tiers.values().max().copied()));
        let mut news = Self { stories, newcomers: newcomers(fleet, agents), findings: Vec::new() };
        news.findings = news.to_findings(fleet.context());
        news
    }

    pub fn is_empty(&self) -> bool {
        self.stories.is_empty() && self.newcomers.is_empty()
    }

    pub fn offers(&self) -> HashMap<&AgentId, &Offer> {
        self.stories.iter().flat_map(|it| it.agents.iter().map(|id| (id, &it.offer))).collect()
    }

    /// Keeps the items that `is_news` accepts. It is passed a stable text that identifies each.
    pub fn retain(&mut self, context: &Context, mut is_news: impl FnMut(String) -> bool) {
        for UpstreamChange { offer, agents, .. } in &mut self.stories {
            agents.retain(|id| is_news(format!("{id}: {}", summary(offer, usize::MAX))));
        }
        self.stories.retain(|story| !story.agents.is_empty());
        self.newcomers.retain(|newcomer| is_news(newcomer.summary()));
        self.findings = self.to_findings(context);
    }

    fn to_findings(&self, context: &Context) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.newcomers.iter().map(|it| it.finding(context)));
        for UpstreamChange { offer, agents, .. } in &self.stories {
            findings.extend(agents.iter().map(|id| of_offer(context, id, offer)));
        }
        findings
    }
}

fn newcomers(fleet: &Fleet, agents: &[&Agent]) -> Vec<Newcomer> {
    let all = fleet.newcomers();
    if all.is_empty() {
        return Vec::new();
    }
    let (successions, asked) = (fleet.successions(&all), agents.iter().map(|it| it.key()));
    let asked: HashSet<_> = asked.collect();
    let newcomer = |agent: &&Agent| {
        let gone = successions.iter().find(|(_, new)| new.id == agent.id).map(|(old, _)| *old);
        let is_asked = gone.into_iter().chain([*agent]).any(|it| asked.contains(&it.key()));
        // A new agent under a policy is reported as out of sync instead.
        let is_news = is_asked && (agent.assignment.is_none() || gone.is_some());
        let list = agent.tools().and_then(Tools::restriction);
        is_news.then(|| Newcomer {
            id: agent.id.clone(),
            path: agent.path.clone(),
            tools: list.filter(|_| fleet.own_access(agent).list().is_some()).cloned().into(),
            replaces: gone.map(|old| old.id.clone()),
        })
    };
    let mut newcomers: Vec<_> = all.iter().filter_map(newcomer).collect();
    newcomers.sort_by_key(|newcomer| newcomer.tools != Tools::All);
    newcomers
}

impl Newcomer {
    /// What follows its id in a sentence.
    pub fn predicate(&self) -> String {
        let tools = match &self.tools {
            Tools::All => "every tool".to_owned(),
            Tools::Only(ids) => words::count(ids.len(), "tool"),
        };
        match &self.replaces {
            Some(old) => format!("has come in place of `{old}`, with {tools}"),
            None => format!("is not managed yet, unlike its plugin, and has {tools}"),
        }
    }

    /// The likeliest next command, and what it is for.
    pub fn next_step(&self, context: &Context) -> (&'static str, Command) {
        let command = |verb| context.command(verb, [&self.id]);
        match (&self.replaces, &self.tools) {
            (Some(_), _) => ("To move the record", command("accept")),
            (None, Tools::All) => {
                ("To restrict it", command("restrict").option("--max-tier", "read"))
            }
            (None, Tools::Only(_)) => ("To manage it", command("adopt")),
        }
    }

    fn summary(&self) -> String {
        format!("`{}` {}", self.id, self.predicate())
    }

    fn finding(&self, context: &Context) -> Finding {
        let code = if self.replaces.is_some() { MOVED } else { NEW_AGENT };
        let severity = if self.tools == Tools::All { Severity::Warning } else { Severity::Info };
        let (purpose, command) = self.next_step(context);
        let finding = Finding::new(code, self.summary()).about(&self.id).with_severity(severity);
        let remedy = format!("{}: `{command}`", purpose.to_lowercase());
        Finding { path: self.path.clone(), ..finding.with_remedy(remedy) }
    }
}

fn of_offer(context: &Context, id: &AgentId, offer: &Offer) -> Finding {
    let code = match offer.kind {
        OfferKind::Change | OfferKind::FirstList => CHANGED,
        OfferKind::NoList => NO_LIST,
        OfferKind::Unsure => UNKNOWN,
    };
    let finding = Finding::new(code, format!("for `{id}`, {}", summary(offer, 8))).about(id);
    finding.with_remedy(format!("review it with `{}`", context.command("accept", [id])))
}

fn summary(Offer { kind, added, removed }: &Offer, most: usize) -> String {
    let parts = |verbs: [&str; 2]| {
        let parts = verbs.into_iter().zip([added, removed]).filter(|(_, ids)| !ids.is_empty());
        let parts = parts.map(|(verb, ids)| format!("{verb} {}", words::some_of(ids, most)));
        parts.collect::<Vec<_>>().join(" and ")
    };
    match kind {
        OfferKind::Change => format!("upstream has {}", parts(["added", "removed"])),
        OfferKind::FirstList => {
            format!("upstream now ships a list: {}", words::some_of(added, most))
        }
        OfferKind::NoList => "upstream has dropped its list, which gives every tool".to_owned(),
        OfferKind::Unsure => format!(
            "upstream's list {}, and history does not tell whose change that is",
            parts(["also has", "lacks"])
        ),
    }
}

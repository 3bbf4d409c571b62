//! A policy: the record with `name: '*'`, for each agent of a plugin that has none of its own.

use std::sync::Arc;

use super::intent::Intent;
use super::record::is_for_plugin;
use super::{Agent, Fleet};
use crate::hosts::{self, Plugin};
use crate::model::{LeafSet, Tier, ToolId, Tools, Word};
use crate::store::assignments::{Assignment, EVERY_AGENT, Target};
use crate::store::baseline::Origin;
use crate::store::local::{Approval, ApprovalKey, Callers, PolicyTerms, Stored};

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    fleet: &'a Fleet,
    pub record: &'a Assignment,
    pub plugin: &'a str,
    marketplace: Option<&'a str>,
}

impl Fleet {
    pub fn policies(&self) -> impl Iterator<Item = Policy<'_>> {
        self.store.assignments.agents.iter().filter_map(|record| Policy::of(self, record))
    }

    /// The policy that `agent` is under.
    pub fn policy_of(&self, agent: &Agent) -> Option<Policy<'_>> {
        Policy::of(self, self.store.assignments.agents.get(agent.assignment.as_ref()?.position)?)
    }

    /// Whether `agent` is new to a policy that the user has applied on this machine as it stands.
    pub fn awaits_policy(&self, agent: &Agent) -> bool {
        self.policy_of(agent).is_some_and(|policy| policy.is_approved())
            && self.snapshot.approval(agent).is_none()
            && !self.snapshot.has_damaged_approval(agent)
    }
}

impl<'a> Policy<'a> {
    fn of(fleet: &'a Fleet, record: &'a Assignment) -> Option<Self> {
        let Target::Plugin { plugin, marketplace, .. } = &record.target else { return None };
        let marketplace = marketplace.as_deref();
        record.is_policy().then_some(Self { fleet, record, plugin, marketplace })
    }

    /// `PLUGIN:*`, as the command line names the policy.
    pub fn pattern(&self) -> String {
        format!("{}:{EVERY_AGENT}", self.plugin)
    }

    pub fn is_for(&self, plugin: &Plugin) -> bool {
        is_for_plugin(self.record, plugin)
    }

    pub(super) fn installed_plugin(&self) -> Option<&'a Arc<Plugin>> {
        self.fleet.plugins().iter().find(|plugin| self.is_for(plugin))
    }

    pub fn max_tier(&self) -> Option<Tier> {
        self.record.max_tier.as_ref().map(|(tier, _)| *tier)
    }

    pub fn key(&self) -> ApprovalKey {
        ApprovalKey::of(&Origin::Plugin {
            plugin: self.plugin.to_owned(),
            name: EVERY_AGENT.to_owned(),
            host: self.record.host.as_deref().unwrap_or_default().to_owned(),
            marketplace: self.marketplace.map(str::to_owned),
        })
    }

    pub fn approval(&self) -> Option<Approval> {
        self.fleet.snapshot.approvals().get(&self.key()).and_then(Stored::into_list)
    }

    pub fn has_damaged_approval(&self) -> bool {
        self.fleet.snapshot.approvals().is_damaged(&self.key())
    }

    pub fn is_approved(&self) -> bool {
        let terms = self.approval().and_then(|approval| approval.policy);
        terms.is_some() && terms == self.terms()
    }

    /// The approval of the policy as it stands. One that gives every tool needs none.
    pub fn approved(&self) -> Option<Approval> {
        let terms = self.terms()?;
        let Fleet { snapshot, .. } = self.fleet;
        let plugin = self.installed_plugin();
        let named_host = self.record.host.as_ref().and_then(|name| hosts::by_name(name));
        let host = named_host.or(plugin.map(|plugin| plugin.host)).unwrap_or(hosts::DEFAULT);
        let speller = snapshot.workspace.speller(host, plugin.map(Arc::as_ref));
        let ids = || speller.translate(&terms.leaves).tools.with(&terms.keep);
        let names = [(host.id().to_string(), self.pattern())].into();
        let callers = Callers { id: None, project: None, names };
        let tools = if terms.as_shipped { Tools::All } else { Tools::Only(ids()) };
        Some(Approval { callers: Some(callers), policy: Some(terms), ..Approval::of(tools) })
    }

    fn terms(&self) -> Option<PolicyTerms> {
        let Self { fleet, record, .. } = self;
        let is_sound = record.findings.is_empty() && fleet.store.has_sound_groups();
        let expand = |entries: &[Word]| fleet.store.groups().expand(entries.iter().map(|it| &**it));
        (is_sound && !record.unrestricted).then(|| PolicyTerms {
            leaves: expand(&record.groups).without(&expand(&record.except)),
            keep: record.keep.iter().map(|id| ToolId::from(&**id)).collect(),
            max_tier: self.max_tier(),
            as_shipped: record.as_shipped,
        })
    }
}

/// Under a policy that has only a ceiling, an agent's intent is what it came with, cut to that.
pub(super) fn cut_shipped_lists(fleet: &mut Fleet) {
    for at in 0..fleet.agents.len() {
        let agent = &fleet.agents[at];
        let Some(record) = agent.assignment.as_deref().filter(|it| it.as_shipped) else { continue };
        let ids = match (agent.intent(), agent.saved().or(agent.tools()), agent.max_tier()) {
            (Some(_), Some(tools), Some(ceiling)) => Some(fleet.cut(agent, tools, ceiling)),
            _ => None,
        };
        let word = |id: &ToolId| Word::new(id.as_str(), record.target.span().clone());
        let keep = ids.iter().flatten().map(word).collect();
        let record = Assignment { keep, as_shipped: false, ..record.clone() };
        let agent = &mut fleet.agents[at];
        agent.assignment = Some(Arc::new(record));
        agent.intent =
            ids.map(|ids| Intent { leaves: LeafSet::default(), tools: Tools::Only(ids) });
    }
}

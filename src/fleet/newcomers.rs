//! New agents in a managed plugin, and the removed ones that they may have been renamed from.

use std::collections::{HashMap, HashSet};

use super::record::is_for_plugin;
use super::{Agent, Fleet};
use crate::model::words;
use crate::store::assignments::Target;
use crate::store::baseline::Origin;
use crate::store::local::ApprovalKey;

/// A plugin's name, host and marketplace. Unlike its folder, they outlast an update.
pub type PluginKey<'a> = (&'a str, &'a str, Option<&'a str>);

impl Fleet {
    /// The plugins of which some agent has a baseline.
    pub fn managed_plugins(&self) -> HashSet<PluginKey<'_>> {
        self.agents.iter().filter(|it| it.saved().is_some()).filter_map(Agent::plugin_key).collect()
    }

    /// The agents of managed plugins that have no record of their own, and that the user has
    /// neither adopted nor declined.
    pub fn newcomers(&self) -> Vec<&Agent> {
        // While the assignments cannot be read, every agent looks unassigned.
        if self.store.errors().next().is_some() {
            return Vec::new();
        }
        let managed = self.managed_plugins();
        let is_passed_over =
            |origin| self.snapshot.approvals().has(&ApprovalKey::passed_over(origin));
        let gone: Vec<&Agent> = self.gone().collect();
        // A heal applies the policy to a renamed agent, whose old record must still be offered.
        let is_renamed = |agent: &Agent| {
            let was_it = |old: &&Agent| {
                old.plugin_key() == agent.plugin_key() && have_similar_names(old, agent)
            };
            agent.assignment.is_some() && gone.iter().any(was_it)
        };
        let is_new = |agent: &&Agent| {
            agent.assignment.as_ref().is_none_or(|record| record.is_policy())
                && (agent.saved().is_none() || is_renamed(agent))
                && agent.plugin_key().is_some_and(|key| managed.contains(&key))
        };
        self.in_view()
            .filter(is_new)
            .filter(|it| !it.origin.as_ref().is_some_and(is_passed_over))
            .collect()
    }

    /// Pairs each agent that is gone from its plugin with its likely successor among `newcomers`.
    pub fn successions<'a>(&'a self, newcomers: &[&'a Agent]) -> Vec<(&'a Agent, &'a Agent)> {
        let mut plugins: HashMap<_, (Vec<&Agent>, Vec<&Agent>)> = HashMap::new();
        for agent in newcomers {
            plugins.entry(agent.plugin_key()).or_default().1.push(agent);
        }
        for agent in self.gone() {
            plugins.entry(agent.plugin_key()).and_modify(|(gone, _)| gone.push(agent));
        }
        let mut pairs = Vec::new();
        for (gone, new) in plugins.into_values() {
            let is_plain = gone.len() == 1 && new.len() == 1;
            let all = gone.iter().flat_map(|&old| new.iter().map(move |&new| (old, new)));
            let alike: Vec<_> =
                all.filter(|(old, new)| is_plain || have_similar_names(old, new)).collect();
            let is_only = |(old, new): &&(&Agent, &Agent)| {
                alike.iter().filter(|it| it.0.id == old.id || it.1.id == new.id).count() == 1
            };
            pairs.extend(alike.iter().filter(is_only));
        }
        pairs.sort_by_key(|(old, _): &(&Agent, &Agent)| &old.id);
        pairs
    }

    /// The plugin that the record of `agent` names, if this machine does not have it at all.
    pub fn absent_plugin<'a>(&self, agent: &'a Agent) -> Option<&'a str> {
        if agent.path.is_some() || !agent.identity_faults.is_empty() {
            return None;
        }
        let record = agent.assignment.as_ref()?;
        let Target::Plugin { plugin: name, .. } = &record.target else { return None };
        let is_installed = self.plugins().iter().any(|plugin| is_for_plugin(record, plugin));
        (!is_installed).then_some(name)
    }

    fn gone(&self) -> impl Iterator<Item = &Agent> {
        self.in_view().filter(|it| it.path.is_none() && it.assignment.is_some())
    }
}

impl Agent {
    /// Also for an agent that is gone from its plugin.
    pub fn plugin_key(&self) -> Option<PluginKey<'_>> {
        match self.origin.as_ref().or_else(|| self.baseline.own()?.origin.as_ref())? {
            Origin::Plugin { plugin, host, marketplace, .. } => {
                Some((plugin, host, marketplace.as_deref()))
            }
            Origin::File { .. } => None,
        }
    }
}

/// Whether one name contains the other or is a likely typo of it, ignoring the plugin.
pub fn have_similar_names(old: &Agent, new: &Agent) -> bool {
    let [old, new] = [old, new].map(|it| it.id.split_once(':').map_or(&*it.id, |(_, name)| name));
    old.contains(new) || new.contains(old) || words::closest(old, [new]).is_some()
}

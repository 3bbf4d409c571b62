//! Builds the assignment record for an agent or a policy.

use std::path::PathBuf;

use super::file_list::Via;
use super::{Agent, Fleet};
use crate::hosts::{self, Plugin};
use crate::model::AgentId;
use crate::store::assignments::{Address, Assignment, EVERY_AGENT, Lists, Record, Target};

impl Fleet {
    /// A record that will find `agent` again, on any machine and after a reinstall.
    /// It sets `id:` only if the address alone would give the agent another id.
    pub fn record_for(&self, agent: &Agent, lists: Lists) -> Record {
        let context = &self.snapshot.context;
        let path =
            agent.path.clone().unwrap_or_else(|| PathBuf::from(format!("{}.agent.md", agent.id)));
        let stem = agent.host.quirks().stem(&path);
        let (address, implied_id, host) = match self.plugin_address(agent, &stem) {
            // Always name the host, so that the record stays unambiguous if another host installs
            // the plugin.
            Some((plugin, address)) => {
                (address, AgentId::in_plugin(&plugin.name, &stem), Some(agent.host))
            }
            None => {
                let machine = &context.machine;
                // A store inside the workspace travels with it.
                let travels = context.layout.dir.starts_with(&machine.root)
                    && !machine.home.starts_with(&machine.root);
                let text = machine
                    .in_workspace(&path)
                    .filter(|_| travels && context.layout.project.is_none())
                    .unwrap_or_else(|| context.layout.portable(machine, &path));
                let is_owner = hosts::owner(machine, &path).id() == agent.host.id();
                (Address::File(text), stem, (!is_owner).then_some(agent.host))
            }
        };
        let id = (agent.id != implied_id).then(|| agent.id.to_string());
        Record { address, id, host: host.map(|host| host.id().to_string()), lists }
    }

    /// The record for every agent of `plugin` that has none of its own.
    pub fn policy_record(&self, plugin: &Plugin, lists: Lists) -> Record {
        let address = Address::Plugin {
            plugin: plugin.name.clone(),
            name: EVERY_AGENT.to_owned(),
            marketplace: plugin.marketplace.clone().filter(|_| self.has_namesake(plugin)),
        };
        Record { address, id: None, host: Some(plugin.host.id().to_string()), lists }
    }

    fn has_namesake(&self, plugin: &Plugin) -> bool {
        let is_rival = |other: &Plugin| other.name == plugin.name && other.host == plugin.host;
        self.plugins().iter().filter(|other| is_rival(other)).count() > 1
    }

    /// Whether its name would lead to `agent` in a later run, which searches no extra folder.
    pub fn is_found_by_name(&self, agent: &Agent) -> bool {
        let file = agent.path.as_deref().and_then(|path| self.snapshot.file(path));
        file.is_some_and(|file| file.via != Via::ExtraDir)
    }

    /// `None` outside a plugin, or where plugin and name would fit several files.
    fn plugin_address<'a>(
        &self,
        agent: &'a Agent,
        stem: &AgentId,
    ) -> Option<(&'a Plugin, Address)> {
        let plugin = agent.plugin.as_deref()?;
        let is_shared = self.has_namesake(plugin);
        let marketplace = plugin.marketplace.clone().filter(|_| is_shared);
        let has_duplicate_name = self.snapshot.file(agent.path.as_ref()?)?.has_duplicate_name;
        let is_unique = !has_duplicate_name && (!is_shared || marketplace.is_some());
        is_unique.then(|| {
            (
                plugin,
                Address::Plugin {
                    plugin: plugin.name.clone(),
                    name: stem.to_string(),
                    marketplace,
                },
            )
        })
    }
}

/// Whether `record` is for `plugin`: by name, and by host and marketplace where it gives them.
pub(super) fn is_for_plugin(record: &Assignment, plugin: &Plugin) -> bool {
    let Target::Plugin { plugin: name, marketplace, .. } = &record.target else { return false };
    plugin.name == **name
        && marketplace.as_deref().is_none_or(|own| plugin.marketplace.as_deref() == Some(own))
        && record.host.as_deref().is_none_or(|own| own == plugin.host.id().name())
}

//! Where an agent is, and how a record should say so.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Agent, Context, Fleet};
use crate::hosts::{self, Found, Host, Plugin, Scope};
use crate::model::{AgentId, Finding};
use crate::store::assignments::{Address, Assignment, Lists, Record};
use crate::store::baseline::Origin;

/// An agent before anything of it has been read.
pub struct Place {
    pub id: AgentId,
    pub path: Option<PathBuf>,
    pub host: &'static dyn Host,
    pub scope: Scope,
    pub plugin: Option<Arc<Plugin>>,
    pub origin: Option<Origin>,
    pub record: Option<usize>,
    pub assignment: Option<Assignment>,
    pub findings: Vec<Finding>,
}

impl Place {
    pub fn of(context: &Context, found: &Found) -> Self {
        let stem = AgentId::of_file(&found.path);
        let origin = match &found.plugin {
            Some(plugin) => Origin::Plugin {
                plugin: plugin.name.clone(),
                name: stem.to_string(),
                host: plugin.host.id().to_string(),
                marketplace: plugin.marketplace.clone(),
            },
            None => Origin::File { filepath: context.machine.portable(&found.path) },
        };
        Self {
            // Within one folder the file's name is enough, and it is what the Python tool used.
            id: if context.agents_dir.is_some() { stem } else { natural_id(found) },
            path: Some(found.path.clone()),
            host: found.host,
            scope: found.scope,
            plugin: found.plugin.clone(),
            origin: Some(origin),
            record: None,
            assignment: None,
            findings: Vec::new(),
        }
    }

    pub fn nowhere(context: &Context, id: AgentId) -> Self {
        let folder = context.agents_dir.as_ref().unwrap_or(&context.machine.root);
        let imagined = hosts::at(&context.machine, folder.join("agent.md"));
        Self { id, path: None, origin: None, ..Self::of(context, &imagined) }
    }
}

/// The id that an agent has unless a record gives it another.
pub fn natural_id(found: &Found) -> AgentId {
    let stem = AgentId::of_file(&found.path);
    found.plugin.as_ref().map_or(stem.clone(), |plugin| AgentId::in_plugin(&plugin.name, &stem))
}

impl Fleet {
    /// A record that will find `agent` again, on any machine and after a reinstall.
    /// It sets `id:` only if the address alone would give the agent another id.
    pub fn record_for(&self, context: &Context, agent: &Agent, lists: Lists) -> Record {
        let path =
            agent.path.clone().unwrap_or_else(|| PathBuf::from(format!("{}.agent.md", agent.id)));
        let stem = AgentId::of_file(&path);
        let (address, implied_id, host) = match self.plugin_address(agent, &stem) {
            // Always with its host, so that installing the plugin in another one confuses nothing.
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
                    .filter(|_| travels)
                    .unwrap_or_else(|| machine.portable(&path));
                let is_owner = hosts::owner(machine, &path).id() == agent.host.id();
                (Address::File(text), stem, (!is_owner).then_some(agent.host))
            }
        };
        let id = (agent.id != implied_id).then(|| agent.id.to_string());
        Record { address, id, host: host.map(|host| host.id().to_string()), lists }
    }

    /// `None` outside a plugin, or where plugin and name would fit several files.
    fn plugin_address<'a>(
        &self,
        agent: &'a Agent,
        stem: &AgentId,
    ) -> Option<(&'a Plugin, Address)> {
        let plugin = agent.plugin.as_deref()?;
        let is_rival =
            |other: &Plugin| other.name == plugin.name && other.host.id() == plugin.host.id();
        let is_shared = self.plugins().iter().filter(|other| is_rival(other)).count() > 1;
        let marketplace = plugin.marketplace.clone().filter(|_| is_shared);
        let is_unique =
            !self.surroundings.has_twin(plugin, stem) && (!is_shared || marketplace.is_some());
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

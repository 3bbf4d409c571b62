//! What the hosts have on this machine, whatever the store says.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::hosts::servers::Servers;
use crate::hosts::spelling::{ServerName, Speller};
use crate::hosts::{self, Host, HostId, Installed, Plugin};
use crate::machine::Machine;
use crate::model::AgentId;

pub struct Surroundings {
    pub installed: Installed,
    pub servers: Servers,
    server_names: HashMap<HostId, Vec<ServerName>>,
    twins: HashSet<(PathBuf, AgentId)>,
}

impl Surroundings {
    pub fn load(machine: &Machine) -> Self {
        let installed = hosts::survey(machine);
        let servers = Servers::load(machine, &installed.plugins);
        let names_of = |host: &dyn Host| {
            let names = servers.of(host).map(|server| ServerName {
                key: server.name.clone(),
                plugin: server.plugin.as_ref().map(|plugin| plugin.name.clone()),
            });
            (host.id(), names.collect())
        };
        let server_names = hosts::ALL.iter().map(|&host| names_of(host)).collect();
        let mut seen = HashSet::new();
        let twins = (installed.agents.iter())
            .filter_map(|found| {
                Some((found.plugin.as_ref()?.root.clone(), AgentId::of_file(&found.path)))
            })
            .filter(|agent| !seen.insert(agent.clone()))
            .collect();
        Self { installed, servers, server_names, twins }
    }

    /// Whether two agents of `plugin`, in different folders, have this name.
    pub fn has_twin(&self, plugin: &Plugin, name: &AgentId) -> bool {
        self.twins.contains(&(plugin.root.clone(), name.clone()))
    }

    pub fn speller<'a>(
        &'a self,
        host: &'static dyn Host,
        plugin: Option<&'a Plugin>,
    ) -> Speller<'a> {
        let servers = self.server_names.get(&host.id()).map_or(&[][..], Vec::as_slice);
        Speller { host, servers, own_plugin: plugin.map(|plugin| plugin.name.as_str()) }
    }
}

//! A workspace, and the MCP servers that the hosts load in it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::hosts::{self, Host, HostId, Plugin, ServerName, Servers, Speller};
use crate::machine::Machine;

pub struct Project {
    /// With this project as its workspace.
    pub machine: Machine,
    pub servers: Servers,
    names: HashMap<HostId, Vec<ServerName>>,
}

impl Project {
    pub(super) fn load(machine: Machine, plugins: &[Arc<Plugin>]) -> Self {
        let servers = Servers::load(&machine, plugins);
        let names_of = |host: &dyn Host| {
            let names = servers.of(host).map(|server| ServerName {
                key: server.name.clone(),
                plugin: server.plugin.as_ref().map(|plugin| plugin.name.clone()),
            });
            (host.id(), names.collect())
        };
        let names = hosts::ALL.iter().map(|&host| names_of(host)).collect();
        Self { machine, servers, names }
    }

    pub fn speller<'a>(
        &'a self,
        host: &'static dyn Host,
        plugin: Option<&'a Plugin>,
    ) -> Speller<'a> {
        let servers = self.names.get(&host.id()).map_or(&[][..], Vec::as_slice);
        Speller { host, servers, own_plugin: plugin.map(|plugin| plugin.name.as_str()) }
    }
}

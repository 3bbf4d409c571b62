//! What the hosts have on this machine, whatever the store says.

use std::collections::HashMap;

use crate::hosts::servers::Servers;
use crate::hosts::spelling::{ServerName, Speller};
use crate::hosts::{self, Host, Installed, Plugin};
use crate::machine::Machine;

pub struct Surroundings {
    pub installed: Installed,
    pub servers: Servers,
    server_names: HashMap<&'static str, Vec<ServerName>>,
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
        Self { installed, servers, server_names }
    }

    pub fn speller<'a>(
        &'a self,
        host: &'static dyn Host,
        plugin: Option<&'a Plugin>,
    ) -> Speller<'a> {
        let servers = self.server_names.get(host.id()).map_or(&[][..], Vec::as_slice);
        Speller { host, servers, own_plugin: plugin.map(|plugin| plugin.name.as_str()) }
    }
}

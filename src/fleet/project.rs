//! A workspace, and what each host loads in it.

use crate::hosts::{self, Host, Plugin, Server, ServerName, Servers, Setup, Speller};
use crate::machine::Machine;

pub struct Project {
    /// With this project as its workspace.
    pub machine: Machine,
    /// These three are in the order of [`hosts::ALL`].
    pub setups: Vec<Setup>,
    configured: Vec<Vec<ServerName>>,
    spelled_for: Vec<Vec<ServerName>>,
    pub servers: Servers,
}

impl Project {
    pub(super) fn load(machine: Machine) -> Self {
        let setups = hosts::setups(&machine);
        let servers = Servers::load(&machine, &setups);
        let configured = hosts::ALL
            .iter()
            .map(|&host| known_to(&servers, host).map(Server::server_name).collect());
        let spelled_for = hosts::ALL
            .iter()
            .map(|&host| spelled_for(&servers, host).map(|(_, name)| name).collect());
        Self {
            configured: configured.collect(),
            spelled_for: spelled_for.collect(),
            machine,
            setups,
            servers,
        }
    }

    pub fn setup(&self, host: &dyn Host) -> &Setup {
        &self.setups[position(host)]
    }

    /// A speller for the servers that `host` has in this project.
    pub fn speller<'a>(
        &'a self,
        host: &'static dyn Host,
        plugin: Option<&'a Plugin>,
    ) -> Speller<'a> {
        let servers = &self.configured[position(host)];
        Speller { host, servers, own_plugin: plugin.map(|plugin| plugin.name.as_str()) }
    }

    /// The servers that a file of `host` is written for.
    pub(super) fn spelled_for(&self, host: &dyn Host) -> &[ServerName] {
        &self.spelled_for[position(host)]
    }
}

/// The servers of `host`, plus those of the default host if that reads the same files.
pub(super) fn spelled_for<'a>(
    servers: &'a Servers,
    host: &dyn Host,
) -> impl Iterator<Item = (&'a Server, ServerName)> + use<'a> {
    let shares_files = host.shares_files();
    let shared = known_to(servers, hosts::DEFAULT).filter(move |_| shares_files);
    let own = known_to(servers, host).map(|server| (server, server.server_name()));
    own.chain(shared.map(|server| (server, ServerName { is_shared: true, ..server.server_name() })))
}

/// The servers of `host`, including those that it ignores, so that a stray comment or a deny rule
/// does not change any agent's spelling.
fn known_to<'a>(
    servers: &'a Servers,
    host: &dyn Host,
) -> impl Iterator<Item = &'a Server> + use<'a> {
    let id = host.id();
    let passed_over = servers.all.iter().filter(move |it| it.is_passed_over && it.host.id() == id);
    servers.of(host).chain(passed_over)
}

fn position(host: &dyn Host) -> usize {
    hosts::ALL.iter().position(|it| it.id() == host.id()).expect("every host is listed")
}

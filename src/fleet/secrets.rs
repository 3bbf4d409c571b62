//! Every secret that is configured on this machine, so that no report repeats one.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::Fleet;
use crate::frontmatter::Header;
use crate::hosts::hooks::Hooks;
use crate::hosts::{self, Plugin, Server, Servers};
use crate::machine::read::{self, Limit};
use crate::machine::{Machine, Redactor};

impl Fleet {
    pub fn redactor(&self) -> Redactor {
        let files = self.agents.iter().filter_map(|agent| agent.file.editable());
        let own: Vec<_> = files.flat_map(|file| servers_in(&file.header)).collect();
        let mut seen = BTreeSet::new();
        let projects = self.agents.iter().map(|it| &it.project).chain([&self.snapshot.workspace]);
        let projects = projects.filter(|project| seen.insert(&project.machine.root));
        let servers = projects.flat_map(|project| &project.servers.all).chain(&own);
        build_redactor(&self.context().machine, self.plugins(), servers)
    }
}

/// A redactor for callers that have no fleet. It reads only the agent files among `paths`.
pub fn redactor_for<'a>(machine: &Machine, paths: impl IntoIterator<Item = &'a Path>) -> Redactor {
    let setups = hosts::setups(machine);
    let paths: BTreeSet<&Path> = paths.into_iter().collect();
    let own = paths.into_iter().filter_map(header_with_servers).flat_map(|it| servers_in(&it));
    let servers: Vec<_> = Servers::load(machine, &setups).all.into_iter().chain(own).collect();
    build_redactor(machine, &hosts::plugins(&setups), servers.iter())
}

fn build_redactor<'a>(
    machine: &Machine,
    plugins: &[Arc<Plugin>],
    servers: impl Iterator<Item = &'a Server>,
) -> Redactor {
    let hooks = Hooks::load(machine, plugins);
    let settings = hosts::ALL.iter().flat_map(|host| host.settings(machine)).map(|(_, path)| path);
    let files: BTreeSet<_> = settings.chain(hooks.files.into_iter().map(|it| it.path)).collect();
    let of_settings = hosts::secrets::in_settings(machine, files.iter().map(|path| &**path));
    Redactor::new(machine, servers.flat_map(|server| server.secrets(machine)).chain(of_settings))
}

/// Under any host's key: what is secret does not depend on who owns the file.
fn servers_in(header: &Header) -> Vec<Server> {
    hosts::ALL.iter().flat_map(|&host| Servers::of_agent(host, header)).collect()
}

fn header_with_servers(path: &Path) -> Option<Header> {
    path.extension().filter(|extension| *extension == "md")?;
    let bytes = read::bytes(path, Limit::AGENT).ok()?;
    let holds = |key: &str| memchr::memmem::find(&bytes, key.as_bytes()).is_some();
    let host = hosts::ALL.iter().find(|host| host.quirks().servers_key.is_some_and(holds))?;
    Header::read_for_edit(path, &bytes, host.dialect()).ok()
}

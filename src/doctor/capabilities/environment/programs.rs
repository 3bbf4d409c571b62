//! Checks that git and the hosts in use are installed, and that no host is newer than we know.

use crate::fleet::Fleet;
use crate::hosts::client::{self, on_path};
use crate::hosts::{self, Host};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::environment::{CLIENT_MISSING, CLIENT_NEWER, GIT_MISSING};

pub fn check(machine: &Machine, fleet: &Fleet) -> Vec<Finding> {
    let is_used = |host: &&&dyn Host| {
        let of_plugins = fleet.plugins().iter().filter(|it| it.enabled).map(|it| it.host);
        fleet.agents.iter().map(|it| it.host).chain(of_plugins).any(|it| it.id() == host.id())
    };
    let mut findings: Vec<_> =
        hosts::ALL.iter().filter(is_used).filter_map(|&host| install(machine, host)).collect();
    if fleet.store.has_assignments && on_path(machine, "git").is_none() {
        findings.push(Finding::new(GIT_MISSING, "`git` is not on PATH").named("git"));
    }
    findings
}

fn install(machine: &Machine, host: &dyn Host) -> Option<Finding> {
    let (title, command) = (host.title(), host.program());
    let Some(program) = on_path(machine, command) else {
        let message =
            format!("there are agents or plugins for {title}, but `{command}` is not on PATH");
        return (!host.is_graphical())
            .then(|| Finding::new(CLIENT_MISSING, message).named(host.id()));
    };
    let (installed, known) = (client::version(host, &program)?, host.catalogue().version);
    let message = format!("{title} {installed} is installed; its tools are known as of {known}");
    (numbers(&installed) > numbers(known))
        .then(|| Finding::new(CLIENT_NEWER, message).named(host.id()))
}

pub fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).take(3).map_while(|part| part.parse().ok()).collect()
}

//! The files and the names of MCP servers.

use std::collections::{HashMap, HashSet};

use super::script;
use crate::fleet::Fleet;
use crate::hosts::spelling::Kind;
use crate::hosts::{self, Server};
use crate::machine::Machine;
use crate::model::Finding;
use crate::model::codes::environment::{
    BUILT_IN_NAME, MISSING_FILE, SERVER_NAME_CLASH, WRONG_KIND,
};

pub fn check(machine: &Machine, fleet: &Fleet) -> Vec<Finding> {
    // An entry that several hosts read has each fault once.
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for &host in hosts::ALL.iter().rev() {
        let mut prefixes = HashMap::new();
        for server in fleet.servers().of(host).filter(|it| it.faults.is_empty()) {
            let first = *prefixes.entry(host.server_prefix(server)).or_insert(server);
            let found = files(machine, server).into_iter().chain(clash(first, server));
            for finding in found.chain(named_like_a_set(server)) {
                if seen.insert((finding.code.id, &server.path, &server.name)) {
                    findings.push(
                        finding.named(&server.name).in_file(&server.path).on_line(server.line),
                    );
                }
            }
        }
    }
    findings
}

fn files(machine: &Machine, server: &Server) -> Vec<Finding> {
    let named = server.named_files(machine);
    // A command that is absent or not executable is reported by the `mcp` stage.
    let program = named.program.filter(|_| server.command_finding(machine).is_none());
    let mut findings = Vec::from_iter(program.and_then(|it| script::cannot_run(machine, &it)));
    for (what, path) in [("script", named.script), ("`envFile`", named.env_file)] {
        let Some(path) = path else { continue };
        let subject = format!("the server's {what} {}", machine.mention(&path));
        if path.is_dir() {
            findings.push(Finding::new(WRONG_KIND, format!("{subject} is a folder")));
        } else if !path.exists() {
            findings.push(Finding::new(MISSING_FILE, format!("{subject} does not exist")));
        }
    }
    findings
}

fn clash(first: &Server, server: &Server) -> Option<Finding> {
    (first.name != server.name).then(|| {
        let (title, other, own) = (server.host.title(), &first.name, &server.name);
        Finding::new(
            SERVER_NAME_CLASH,
            format!("{title} names the tools of `{other}` and `{own}` alike"),
        )
    })
}

fn named_like_a_set(server: &Server) -> Option<Finding> {
    let (catalogue, name) = (server.host.catalogue(), server.host.server_prefix(server));
    catalogue.get(&name).filter(|it| it.kind == Kind::Set && catalogue.has_set(&name))?;
    let message = format!("`{name}` is also a set of tools built into {}", server.host.title());
    Some(Finding::new(BUILT_IN_NAME, message))
}

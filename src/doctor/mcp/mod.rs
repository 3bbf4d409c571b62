//! The `mcp` stage: servers are configured soundly, and have the tools that agents are given.

mod tier_mismatch;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use super::grants::Grant;
use super::{StageOutcome, WriteTarget};
use crate::fleet::{Agent, Context, Fleet, Fleets, Probes};
use crate::hosts::Server;
use crate::mcp::probe::Probed;
use crate::model::{Finding, Roster, Severity, State, codes, words};
use uses::{Use, Uses};

/// Every entry of every host, and then those of the agents' own headers.
pub fn entries(fleet: &Fleet) -> Vec<Server> {
    let own = fleet.on_this_machine().flat_map(Agent::own_servers);
    fleet.servers().all.iter().cloned().chain(own).collect()
}

/// Everything, for `doctor`.
pub fn examine(fleets: &Fleets) -> (StageOutcome, Probes) {
    let (context, fleet) = (fleets.first().context(), fleets.first());
    let servers: Vec<Server> = entries(fleet).into_iter().filter(|it| it.enabled).collect();
    let mut findings = fleet.servers().findings.clone();
    for server in &servers {
        let faults = server.faults.iter().cloned();
        if server.shadowed {
            findings.extend(faults.map(Finding::demoted));
        } else {
            findings.extend(faults);
            findings.extend(server.command_finding(&context.machine));
            findings.extend(server.notes.iter().cloned());
        }
    }
    let probes = probe(context, || fleet.distinct_servers());
    findings.extend(probes.iter().flat_map(probe_findings));
    findings.extend(servers.iter().filter_map(|server| dropped_tools(server, &probes)));

    findings.extend(fleets.findings(|fleet| of_store(fleet, &probes)));
    let state = state(fleet, servers.len());
    (StageOutcome { state, findings, ..StageOutcome::default() }, probes)
}

/// What rosters say about the groups and agents of one store.
fn of_store(fleet: &Fleet, probes: &Probes) -> Vec<Finding> {
    let (mut findings, rosters) = (fleet.store.rosters.findings().to_vec(), rosters(fleet, probes));
    if !rosters.is_empty() {
        let listed = fleet.in_view().filter_map(|agent| Some((agent, agent.tools()?.listed()?)));
        findings.extend(Uses::of(listed).unknown_tools(fleet, &rosters));
    }
    findings.extend(tier_mismatch::check(fleet.context(), fleet).into_iter().map(|(_, it)| it));
    findings
}

/// Checks the tools that a write grants. Only a newly granted one can cause an error.
pub fn before_write(
    context: &Context,
    fleet: &Fleet,
    targets: &[WriteTarget<'_>],
    grants: &[Grant<'_>],
) -> StageOutcome {
    let new = Uses::of(grants.iter().map(|grant| (grant.agent, &grant.ids)));
    let mut findings = configuration(context, &new, grants);

    // With `--live`, every tool that the files will list is checked, and not only new ones.
    let lists =
        targets.iter().filter_map(|target| Some((target.agent, target.after.as_ref()?.listed()?)));
    let written = Uses::of(lists.filter(|_| context.prober.is_some()));
    let probes = probe(context, || {
        written.servers().into_iter().filter(|it| it.faults.is_empty()).collect()
    });
    findings.extend(probes.iter().flat_map(probe_findings).map(Finding::demoted));
    let rosters = rosters(fleet, &probes);
    findings.extend(written.unknown_tools(fleet, &rosters));
    let unknown = new.unknown_tools(fleet, &rosters);
    findings.extend(unknown.into_iter().map(|finding| finding.with_severity(Severity::Error)));

    let entries =
        grants.iter().filter_map(|grant| grant.agent.assignment.as_ref()).flat_map(|it| &it.groups);
    let used = fleet.store.groups().reached_from(entries.map(|entry| &**entry));
    let used: BTreeSet<&str> = used.into_iter().map(|group| &*group.name).collect();
    let mut elsewhere = [&fleet.servers().findings, fleet.store.rosters.findings()].concat();
    for (group, finding) in tier_mismatch::check(context, fleet) {
        if used.contains(group) { findings.push(finding) } else { elsewhere.push(finding) }
    }
    let winners = fleet.servers().all.iter().filter(|it| it.enabled && !it.shadowed);
    elsewhere.extend(winners.flat_map(|server| server.faults.iter().cloned()));
    StageOutcome { state: state(fleet, fleet.servers().all.len()), findings, elsewhere }
}

/// How the servers of newly granted tools are configured.
fn configuration(context: &Context, new: &Uses<'_>, grants: &[Grant<'_>]) -> Vec<Finding> {
    let servers = new.servers();
    let any_broken = servers.iter().any(|server| !server.faults.is_empty());
    let widening = grants.iter().filter(|grant| any_broken && grant.widens());
    let needed = Uses::of(widening.map(|grant| (grant.agent, &grant.ids))).servers();
    let mut findings: Vec<Finding> = needed.into_iter().flat_map(|server| server.faults).collect();
    for server in servers {
        findings.extend(server.command_finding(&context.machine));
        findings.extend(server.faults.into_iter().map(Finding::demoted));
    }
    let absent: BTreeSet<&str> = new.iter().filter_map(Use::absent_server).collect();
    if !absent.is_empty() {
        let message = format!("not configured on this machine: {}", words::some_of(absent, 8));
        findings.push(Finding::new(codes::tools::SERVER_ABSENT, message));
    }
    findings
}

fn state(fleet: &Fleet, servers: usize) -> State {
    if servers > 0 || fleet.store.rosters.iter().next().is_some() {
        State::Available
    } else if fleet.servers().findings.iter().any(Finding::is_error) {
        State::CollectionFailed
    } else {
        State::Unavailable
    }
}

/// Starts nothing unless the command line asked for it.
fn probe(context: &Context, servers: impl FnOnce() -> Vec<Server>) -> Probes {
    let Some(prober) = &context.prober else { return Vec::new() };
    let servers = servers();
    let results = prober.probe(&context.machine, &servers.iter().collect::<Vec<_>>());
    servers.into_iter().zip(results).collect()
}

fn probe_findings((server, probed): &(Server, Probed)) -> Vec<Finding> {
    let listing = match probed {
        Ok(listing) => listing,
        Err(failure) => return vec![failure.finding(server)],
    };
    let mut findings = listing.notes.clone();
    if listing.has_tools_capability && listing.roster.tools.is_empty() {
        let finding =
            Finding::new(codes::roster::NO_TOOLS, format!("`{}` lists no tools", server.name));
        findings.push(finding.named(&server.name).in_file(&server.path).on_line(server.line));
    }
    findings
}

fn dropped_tools(server: &Server, probes: &Probes) -> Option<Finding> {
    let (_, probed) = probes.iter().find(|(it, _)| !server.shadowed && it.is_same_as(server))?;
    let dropped: BTreeMap<_, _> =
        server.host.drops(server, &probed.as_ref().ok()?.roster).into_iter().collect();
    let tools =
        words::some_of(dropped.iter().map(|(name, reason)| format!("`{name}` ({reason})")), 3);
    let finding = Finding::new(
        codes::roster::DROPPED_TOOL,
        format!("{} leaves out {tools}", server.host.title()),
    );
    (!dropped.is_empty())
        .then(|| finding.named(&server.name).in_file(&server.path).on_line(server.line))
}

/// What servers list now, and the recorded rosters of the others.
fn rosters<'a>(fleet: &'a Fleet, probes: &'a Probes) -> Vec<&'a Roster> {
    let live: Vec<&Roster> =
        probes.iter().filter_map(|(_, probed)| Some(&probed.as_ref().ok()?.roster)).collect();
    let recorded =
        fleet.store.rosters.iter().filter(|old| !live.iter().any(|new| new.server == old.server));
    recorded.chain(live.iter().copied()).collect()
}

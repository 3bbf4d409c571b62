//! `access`: every tool that each host offers an agent, and each listed one that it does not.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;

use super::why::Question;
use crate::fleet::{Agent, Context, Fleet, Fleets};
use crate::hosts::Host;
use crate::hosts::access::{Access, Cause, Knowledge, Permit, Role, Tool, ToolListing, Usable};
use crate::model::{AgentId, Failure, Finding, Leaf};

pub struct AccessReport {
    pub agents: Vec<AgentAccess>,
    /// What limits the answer.
    pub findings: Vec<Finding>,
}

pub struct AgentAccess {
    pub id: AgentId,
    pub path: Option<PathBuf>,
    pub views: Vec<HostAccess>,
}

/// What one host offers in one role.
pub struct HostAccess {
    pub host: &'static dyn Host,
    pub role: Role,
    pub name: String,
    pub runs: Usable,
    pub obstacle: Option<Cause>,
    pub tools: Vec<OfferedTool>,
}

#[derive(PartialEq)]
pub struct OfferedTool {
    /// What the host calls it, or else the leaf.
    pub name: String,
    /// The host is known to have a tool of this name.
    pub is_known: bool,
    pub usable: Usable,
    pub cause: Cause,
    /// The list alone gives it, so the cause need not be shown.
    pub is_plain: bool,
}

pub fn run(
    context: &Context,
    names: &[String],
    question: Question,
) -> Result<AccessReport, Failure> {
    let (fleets, mut agents) = (Fleets::load(context, names), Vec::new());
    for fleet in fleets.reached(names) {
        agents.extend(in_store(fleet, names, question)?);
    }
    let findings = fleets.findings(Fleet::all_unchecked).into_iter().map(Finding::demoted);
    Ok(AccessReport { agents, findings: findings.collect() })
}

fn in_store(
    on_disk: &Fleet,
    names: &[String],
    question: Question,
) -> Result<Vec<AgentAccess>, Failure> {
    let all = accesses_of(on_disk, names, question)?;
    let running = all.iter().flat_map(|(_, accesses)| accesses).filter(|it| it.runs != Usable::No);
    let probed = on_disk.probed(on_disk.context(), running.flat_map(Access::servers));
    let fleet = probed.as_ref().unwrap_or(on_disk);
    let of_agent = |(agent, accesses): (&Agent, Vec<Access<'_>>)| AgentAccess {
        id: agent.id.clone(),
        path: agent.path.clone(),
        views: accesses.iter().map(|access| offer(fleet, agent, access)).collect(),
    };
    Ok(accesses_of(fleet, names, question)?.into_par_iter().map(of_agent).collect())
}

fn accesses_of<'a>(
    fleet: &'a Fleet,
    names: &[String],
    question: Question,
) -> Result<Vec<(&'a Agent, Vec<Access<'a>>)>, Failure> {
    let selection = fleet.select(names, |agent| {
        question.host.is_none_or(|host| agent.readers().any(|it| it.id() == host.id()))
    });
    if !selection.findings.is_empty() {
        return Err(selection.findings.into());
    }
    let of_agent = |agent: &'a Agent| {
        let hosts: Vec<_> =
            question.host.map_or_else(|| agent.readers().collect(), |host| vec![host]);
        let roles = |host: &dyn Host| host.quirks().roles_or(question.role).into_iter();
        (
            agent,
            hosts
                .into_iter()
                .flat_map(|host| roles(host).map(move |role| fleet.access(agent, host, role)))
                .collect(),
        )
    };
    Ok(selection.agents.into_par_iter().map(of_agent).collect())
}

fn offer(fleet: &Fleet, agent: &Agent, access: &Access<'_>) -> HostAccess {
    let Access { host, role, runs, .. } = *access;
    let tools = if runs == Usable::No { Vec::new() } else { tools(fleet, agent, access) };
    HostAccess {
        host,
        role,
        name: access.name.clone(),
        runs,
        obstacle: access.obstacle.clone(),
        tools,
    }
}

fn tools(fleet: &Fleet, agent: &Agent, access: &Access<'_>) -> Vec<OfferedTool> {
    let mut tools: Vec<Tool<'_>> = access.host.catalogue().tools().map(Tool::Builtin).collect();
    for server in access.servers().filter(|server| server.works()) {
        if let ToolListing::Known { roster, .. } = fleet.listing(server) {
            tools.extend(roster.tools.iter().map(|tool| Tool::Served(server, tool.own_name())));
        }
    }
    // For servers without a roster, the entries of the list stand in for the tools.
    let named: Vec<Leaf> = fleet.named(agent, access).into_iter().map(|held| held.tool).collect();
    let is_covered = |tool: &Tool<'_>| match tool {
        Tool::Builtin(_) => true,
        Tool::Served(server, name) => {
            server.works()
                && matches!(fleet.listing(server), ToolListing::Known { roster, .. } if *name == "*" || roster.tool(name).is_some())
        }
        Tool::Other(_) => false,
    };
    let listed = named
        .iter()
        .flat_map(|leaf| access.tools(leaf).into_iter().map(move |tool| (tool, Some(leaf))));
    let all = tools
        .into_iter()
        .map(|tool| (tool, None))
        .chain(listed.filter(|(tool, _)| !is_covered(tool)));

    let mut by_name: BTreeMap<String, OfferedTool> = BTreeMap::new();
    for (tool, leaf) in all {
        let permit = access.permit(tool);
        if !permit.is_held() && !access.listed(tool).is_held() {
            continue;
        }
        let (usable, cause) = access.judge(tool, fleet);
        let name = leaf.map(Leaf::to_string).or_else(|| access.full_name(tool)).unwrap_or_default();
        let is_plain =
            usable == Usable::Yes && !matches!(permit, Permit::Rule(_)) && access.loss.is_none();
        let row =
            OfferedTool { name: name.clone(), is_known: leaf.is_none(), usable, cause, is_plain };
        // A host may have one name for several tools.
        if by_name.get(&name).is_none_or(|other| other.usable < usable) {
            by_name.insert(name, row);
        }
    }
    by_name.into_values().collect()
}

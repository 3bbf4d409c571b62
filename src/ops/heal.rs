//! One pass of `watch`: give overwritten agents back the tools that the user applied here.

use std::collections::HashSet;

use super::proposal::Builder;
use super::saved::saved_files;
use super::{Change, Mode, Outcome, Proposal, Row};
use crate::change::{self, history};
use crate::doctor::{self, Basis, Drift, Target, Write};
use crate::fleet::{Agent, Context, Fleet, Status};
use crate::machine::Progress;
use crate::model::{AgentId, Delta, Failure, Finding, Severity, Tools, codes};
use crate::store::local::Applied;

#[derive(Default)]
pub struct Pass {
    pub healed: Option<Change>,
    /// The agents that stay out of sync, each with the reason.
    pub drifted: Vec<(Row, Finding)>,
    /// Errors of the store and of agents, and what stopped a write.
    pub faults: Vec<Finding>,
}

/// What `watch --once` does.
pub fn once(context: &Context, mode: Mode, progress: &dyn Progress) -> Pass {
    pass(context, &load(context), mode, progress, |_| true)
}

pub(super) fn load(context: &Context) -> Fleet {
    Fleet::load_with(context, &saved_files(context))
}

pub(super) fn managed(fleet: &Fleet) -> impl Iterator<Item = &Agent> {
    fleet.agents.iter().filter(|agent| agent.assignment.is_some() || agent.own_baseline().is_some())
}

/// `admit` is asked once about each agent that is about to be healed. With none to heal, the store
/// is not even locked.
pub(super) fn pass(
    context: &Context,
    fleet: &Fleet,
    mode: Mode,
    progress: &dyn Progress,
    mut admit: impl FnMut(&Agent) -> bool,
) -> Pass {
    let applied = Applied::load(&context.layout);
    let mut pass = Pass { faults: faults(context, fleet), ..Pass::default() };
    if mode == Mode::Write {
        let is_due =
            |agent: &&Agent| matches!(Need::of(context, agent, &applied), Need::Healing(_));
        let due = managed(fleet).filter(is_due).filter(|agent| admit(agent));
        pass.heal(context, progress, due.collect());
    }
    let after = pass.healed.is_some().then(|| load(context));
    let fleet = after.as_ref().unwrap_or(fleet);
    pass.drifted =
        managed(fleet).filter_map(|agent| drift(context, fleet, agent, &applied)).collect();
    pass
}

impl Pass {
    pub fn is_quiet(&self) -> bool {
        self.healed.is_none() && self.drifted.is_empty() && self.faults.is_empty()
    }

    /// An agent that stops the write is left out, and the others are tried again.
    fn heal(&mut self, context: &Context, progress: &dyn Progress, mut due: Vec<&Agent>) {
        while !due.is_empty() {
            let ids = due.iter().map(|agent| &agent.id).collect();
            let result = super::run(context, Mode::Write, progress, || propose(context, &ids));
            let mut errors = match result {
                Ok(change) if matches!(change.outcome, Outcome::Applied(_)) => {
                    self.healed = Some(change);
                    return;
                }
                Ok(change) => change.findings(),
                Err(failure) => failure.findings,
            };
            errors.retain(|finding| finding.fails(context.strict));
            let tried = due.len();
            due.retain(|agent| !errors.iter().any(|error| blames(error, agent)));
            errors.retain(|error| !self.faults.contains(error));
            self.faults.extend(errors);
            if due.len() == tried {
                return;
            }
        }
    }
}

fn blames(error: &Finding, agent: &Agent) -> bool {
    error.agent() == Some(&agent.id) || error.path == agent.path
}

/// Judges anew, since another writer may have held the lock. Only the files change: baselines and
/// what counts as applied stay as they are.
fn propose(context: &Context, ids: &HashSet<&AgentId>) -> Result<Proposal, Failure> {
    let (fleet, applied) = (load(context), Applied::load(&context.layout));
    let mut builder = Builder::new(context, &fleet, Basis::Baseline);
    for agent in managed(&fleet).filter(|agent| ids.contains(&agent.id)) {
        if let Need::Healing(tools) = Need::of(context, agent, &applied) {
            builder.set_apart(agent, Some(tools.clone()), None);
            builder.rows.push(Row::new(&fleet, agent, Some(tools)));
        }
    }
    if builder.rows.is_empty() {
        // The file has been put right since the first look.
        return Err(Vec::new().into());
    }
    builder.draft.unattended = true;
    Ok(builder.finish("heal"))
}

/// An agent's file against the tools that were last applied to it on this machine.
enum Need<'a> {
    /// It has them, or they are no longer known.
    Nothing,
    Healing(&'a Tools),
    /// `undo` took them away.
    Undone(&'a Tools),
}

impl<'a> Need<'a> {
    fn of(context: &Context, agent: &'a Agent, applied: &Applied) -> Self {
        if agent.status() == Status::InSync {
            return Self::Nothing;
        }
        // Under a ceiling only sound intent is known to fit; an older baseline may be above it.
        let is_capped = agent.assignment.as_ref().is_some_and(|record| record.max_tier.is_some());
        let is_sound = !agent.intent_findings.iter().any(Finding::is_error);
        let intent = agent.intent.iter().filter(|_| is_sound || !is_capped);
        let baseline = agent.own_baseline().filter(|_| !is_capped).map(|it| &it.tools);
        let approved = intent.chain(baseline).find(|tools| agent.is_approved(applied, tools));
        match approved.filter(|tools| agent.status_against(tools) == Status::OutOfSync) {
            Some(tools) if is_undone(context, agent, tools) => Self::Undone(tools),
            Some(tools) => Self::Healing(tools),
            None => Self::Nothing,
        }
    }
}

/// Whether the agent's last change is an undo that led to its present tools, away from `approved`.
fn is_undone(context: &Context, agent: &Agent, approved: &Tools) -> bool {
    let last = history::read(&context.layout, Some(&agent.id), 1).unwrap_or_default();
    let undos = last.iter().filter(|entry| entry.subject.starts_with("undo: "));
    undos.flat_map(|entry| &entry.agents).any(|(_, delta)| {
        agent.tools().is_some_and(|tools| leads_to(delta, tools)) && !leads_to(delta, approved)
    })
}

fn leads_to(delta: &Delta, tools: &Tools) -> bool {
    tools.listed().map_or(delta.to_all, |listed| {
        !delta.to_all
            && delta.added.without(listed).is_empty()
            && delta.removed.without(listed) == delta.removed
    })
}

fn drift(
    context: &Context,
    fleet: &Fleet,
    agent: &Agent,
    applied: &Applied,
) -> Option<(Row, Finding)> {
    let (wanted, finding) = match Need::of(context, agent, applied) {
        Need::Healing(tools) => {
            let message = format!("`{}` is out of sync: the file was overwritten", agent.id);
            let remedy = format!("run `{}`", context.verb("watch").write().flag("--once"));
            (tools, agent.finding(codes::baseline::OVERWRITTEN, message).with_remedy(remedy))
        }
        Need::Undone(tools) => {
            let message = format!("`{}` stays as `undo` left it", agent.id);
            (tools, agent.finding(codes::watch::UNDONE, message))
        }
        Need::Nothing => {
            let remedy = format!("review it with `{}`", context.command("assign", [&agent.id]));
            let mut finding = Drift::of(agent, applied)?.finding(agent).with_remedy(remedy);
            if finding.code == codes::baseline::SAVED {
                finding.severity = Severity::Info;
            }
            (agent.intent.as_ref()?, finding)
        }
    };
    Some((Row::new(fleet, agent, Some(wanted)), finding))
}

fn faults(context: &Context, fleet: &Fleet) -> Vec<Finding> {
    let mut findings = Vec::new();
    if context.layout.assignments.exists() {
        let assigned = fleet.agents.iter().filter(|agent| agent.assignment.is_some());
        let targets = assigned.map(|agent| Target { agent, after: None, named: false }).collect();
        findings =
            doctor::inspect(context, Write { fleet, basis: Basis::Intent, targets, findings });
        findings.retain(|finding| finding.fails(context.strict));
    }
    findings.extend(change::interrupted(&context.layout));
    findings
}

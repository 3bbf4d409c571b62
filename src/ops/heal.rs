//! One pass of `watch`: give overwritten agents back the tools that the user applied here.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::thread;

use crate::change::{self, Change, Mode, Outcome};
use crate::doctor::{self, Drift, DriftCause, Inputs, News};
use crate::fleet::{Agent, AgentKey, Context, Fleet, Fleets, Selection, Status};
use crate::machine::Progress;
use crate::model::{AgentId, Finding, Severity, Tools, codes};
use crate::plan::{self, Action, Actor, Edit, Join, Row};
use crate::store::local::{self, Approval, announced};

#[derive(Default)]
pub struct Pass {
    /// One change for each store.
    pub healed: Vec<Change>,
    /// The agents that stay out of sync, each with the reason.
    pub drifted: Vec<(Row, Finding)>,
    /// Errors of the store and of agents, what could not be checked, and what stopped a write.
    pub faults: Vec<Finding>,
    /// Upstream changes that no earlier pass with `--write` has reported.
    pub news: News,
    /// An overwritten agent could not be healed, for a reason that may pass by itself.
    pub has_held_back: bool,
}

/// What `watch --once` does.
pub fn once(context: &Context, mode: Mode, progress: &dyn Progress) -> Pass {
    pass(Fleets::load(context, &[]), mode, progress, |_| true)
}

pub(super) fn managed(fleet: &Fleet) -> impl Iterator<Item = &Agent> {
    fleet.in_view().filter(|agent| agent.is_managed())
}

/// `admit` is asked once about each agent that is about to be healed. With none to heal, the store
/// is not even locked.
pub(super) fn pass(
    fleets: Fleets,
    mode: Mode,
    progress: &dyn Progress,
    mut admit: impl FnMut(&Agent) -> bool,
) -> Pass {
    // Each store on its own, so that a fault in a project's holds back no other heal.
    let passes = fleets.into_all().into_iter().map(|it| in_store(it, mode, progress, &mut admit));
    passes.reduce(Pass::join).unwrap_or_default()
}

impl Join for Pass {
    fn join(mut self, project: Self) -> Self {
        project.faults.into_iter().for_each(|fault| self.add_fault(fault));
        Self {
            healed: self.healed.join(project.healed),
            drifted: self.drifted.join(project.drifted),
            has_held_back: self.has_held_back || project.has_held_back,
            ..self
        }
    }
}

fn in_store(
    fleet: Fleet,
    mode: Mode,
    progress: &dyn Progress,
    mut admit: impl FnMut(&Agent) -> bool,
) -> Pass {
    let (fleet, recovery) = recovered(fleet, mode, progress);
    let fleet = at_rest(fleet);
    let context = fleet.context();
    let mut pass = Pass { faults: [recovery, faults(&fleet)].concat(), ..Pass::default() };
    let mut due: Vec<&Agent> = overwritten(&fleet).collect();
    let mut held = HashMap::new();
    if !due.is_empty() {
        for refusal in plan::blockers(context, &edit(&fleet, due.clone()), Actor::Watcher) {
            match refusal.agent().cloned() {
                Some(id) => _ = held.entry(id).or_insert(refusal),
                None => pass.add_fault(refusal),
            }
        }
    }
    pass.has_held_back = !held.is_empty();
    if mode == Mode::Write {
        due.retain(|agent| !held.contains_key(&agent.id) && admit(agent));
        pass.heal(context, progress, due);
    }
    let after = (!pass.healed.is_empty()).then(|| Fleet::load(context));
    let fleet = after.unwrap_or(fleet);
    pass.drifted = managed(&fleet).filter_map(|agent| drift(&fleet, agent, &held)).collect();
    pass.news = untold_news(&fleet, mode);
    fleet.discard();
    pass
}

fn untold_news(fleet: &Fleet, mode: Mode) -> News {
    let context = fleet.context();
    let mut news = News::of(fleet, &fleet.in_view().collect::<Vec<_>>());
    let (told, mut current) = (announced::load(&context.layout), BTreeSet::new());
    news.retain(context, |text| current.insert(text.clone()) && !told.contains(&text));
    // A pass over one folder has not seen the other agents, so their news stays marked as reported.
    if context.agents_dir.is_some() {
        current.extend(told.iter().cloned());
    }
    if mode == Mode::Write && current != told {
        // If this fails, the news is only reported again.
        _ = announced::save(&context.layout, &current);
    }
    news
}

/// Recovers an interrupted write first, since its files would look overwritten.
fn recovered(fleet: Fleet, mode: Mode, progress: &dyn Progress) -> (Fleet, Vec<Finding>) {
    let context = fleet.context();
    if mode == Mode::Preview || local::interrupted(&context.layout).is_none() {
        return (fleet, Vec::new());
    }
    let findings = change::recover(context, progress).unwrap_or_else(|failure| failure.findings);
    (Fleet::load(context), findings)
}

/// Gives an installer that has only just written a file a moment to finish.
fn at_rest(mut fleet: Fleet) -> Fleet {
    const MOST_WAITS: usize = 5;
    for _ in 0..MOST_WAITS {
        let waits = overwritten(&fleet).filter_map(|agent| agent.readable()?.time_until_stable());
        let Some(wait) = waits.max() else { break };
        thread::sleep(wait);
        fleet = Fleet::load(fleet.context());
    }
    fleet
}

impl Pass {
    pub fn is_quiet(&self) -> bool {
        self.healed.is_empty()
            && self.drifted.is_empty()
            && self.faults.is_empty()
            && self.news.is_empty()
    }

    /// An agent that stops the write is left out, and the others are tried again.
    fn heal(&mut self, context: &Context, progress: &dyn Progress, mut due: Vec<&Agent>) {
        while !due.is_empty() {
            let keys: HashSet<AgentKey> = due.iter().map(|agent| agent.key()).collect();
            // Judged anew, since another writer may have held the lock.
            let plan = || {
                super::plan_alone(context, Actor::Watcher, |fleet| {
                    Ok(edit(
                        fleet,
                        overwritten(fleet).filter(|it| keys.contains(&it.key())).collect(),
                    ))
                })
            };
            let mut errors = match change::run(context, Mode::Write, progress, plan) {
                Ok(change) if matches!(change.outcome, Outcome::Applied(_)) => {
                    if !change.plan.writes().agents.is_empty() {
                        self.healed.push(change);
                    }
                    return;
                }
                Ok(change) => change.findings(),
                Err(failure) => failure.findings,
            };
            self.has_held_back = true;
            errors.retain(|finding| finding.fails(context.strict));
            let tried = due.len();
            due.retain(|agent| !errors.iter().any(|error| blames(error, agent)));
            errors.into_iter().for_each(|error| self.add_fault(error));
            if due.len() == tried {
                return;
            }
        }
    }

    fn add_fault(&mut self, fault: Finding) {
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }
}

fn blames(error: &Finding, agent: &Agent) -> bool {
    error.agent() == Some(&agent.id) || error.path == agent.path
}

fn edit<'a>(fleet: &'a Fleet, agents: Vec<&Agent>) -> Edit<'a> {
    let mut edit = Edit::new(fleet, "heal", Inputs::Records);
    let action =
        |agent: &Agent| if fleet.awaits_policy(agent) { Action::Assign } else { Action::Heal };
    edit.select(Selection { agents, named: false, findings: Vec::new() }, action);
    edit
}

fn overwritten(fleet: &Fleet) -> impl Iterator<Item = &Agent> {
    managed(fleet).filter(|agent| match lost_approval(fleet, agent) {
        Some(approval) => !is_undone(agent, &approval),
        // It needs a baseline and an approval, though it came with the right list.
        None if fleet.awaits_policy(agent) => agent.status() == Status::InSync,
        None => has_new_name(fleet, agent),
    })
}

/// Whether an update kept the approved list, but changed the name by which `guard` knows the agent.
fn has_new_name(Fleet { snapshot, .. }: &Fleet, agent: &Agent) -> bool {
    let approval = agent.plugin.as_ref().and_then(|_| snapshot.approval(agent));
    approval.is_some_and(|Approval { tools, callers, .. }| {
        agent.tools() == Some(&tools) && callers.is_some() && callers != snapshot.callers(agent)
    })
}

/// The agent's approval or its policy's, if its file has neither that list nor its intent.
fn lost_approval(fleet: &Fleet, agent: &Agent) -> Option<Approval> {
    if agent.status() == Status::InSync {
        return None;
    }
    let of_policy =
        || agent.intent().filter(|_| fleet.awaits_policy(agent)).cloned().map(Approval::of);
    fleet
        .snapshot
        .approval(agent)
        .or_else(of_policy)
        .filter(|it| agent.status_against(&it.tools) == Status::OutOfSync)
}

fn is_undone(agent: &Agent, approval: &Approval) -> bool {
    approval.undone.as_ref().is_some_and(|undone| agent.tools() == Some(&undone.tools))
}

fn drift(fleet: &Fleet, agent: &Agent, held: &HashMap<AgentId, Finding>) -> Option<(Row, Finding)> {
    let (context, id) = (fleet.context(), &agent.id);
    let row = |tools: &Tools| {
        Row::new(agent, Some(tools)).with_steps_up(agent, |it| fleet.tier_of(agent, it))
    };
    let Some(approval) = lost_approval(fleet, agent) else {
        let drift = Drift::of(fleet, agent)?;
        let remedy = format!("review it with `{}`", context.command("assign", [id]));
        let finding = drift.finding(agent).with_remedy(remedy);
        let severity =
            if drift.cause == DriftCause::Saved { Severity::Info } else { finding.severity };
        return Some((row(agent.intent()?), finding.with_severity(severity)));
    };
    let finding = if is_undone(agent, &approval) {
        agent.finding(codes::watch::UNDONE, format!("`{id}` stays as `undo` left it"))
    } else if let Some(refusal) = held.get(id) {
        refusal.clone()
    } else {
        let message = format!("`{id}` is out of sync: the file was overwritten");
        let remedy = format!("run `{}`", context.verb("watch").write().flag("--once"));
        agent.finding(codes::baseline::OVERWRITTEN, message).with_remedy(remedy)
    };
    Some((row(&approval.tools), finding))
}

/// Where there is no store, nothing is managed and nothing can have been missed.
fn faults(fleet: &Fleet) -> Vec<Finding> {
    let (context, snapshot) = (fleet.context(), &fleet.snapshot);
    let dir = &context.layout.dir;
    if !fleet.store.exists() && matches!(dir.try_exists(), Ok(false)) && !dir.is_symlink() {
        return Vec::new();
    }
    let of_store = || {
        // `save` alone makes a store that has only baselines.
        let had_records = snapshot.baselines.iter().any(|baseline| baseline.assignment.is_some());
        if !fleet.store.exists() && !had_records && dir.is_dir() {
            return Vec::new();
        }
        let mut faults = doctor::faults(context, fleet, fleet.in_view());
        faults.extend(managed(fleet).filter_map(|agent| doctor::absence(fleet, agent)));
        faults
    };
    let (mut findings, faults) = rayon::join(|| fleet.all_unchecked(), of_store);
    findings.extend(faults.into_iter().filter(|finding| finding.fails(context.strict)));
    let unassigned = managed(fleet).filter(|agent| agent.assignment.is_none());
    findings.extend(unassigned.filter_map(|it| Some(it.file.fault()?.clone().about(&it.id))));
    Finding::sort(&mut findings);
    findings
}

//! The one gate: judges an edit for who asked, and turns it into a plan.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;

use super::edit::AgentEdit;
use super::edit::NewTools;
use super::target::{KnownSteps, Target};
use super::{
    Action, Asked, Edit, FileChange, Row, Writes, gains, loading, max_tier, merges, proof, secrets,
    watcher,
};
use crate::doctor::{self, Verdict, Write};
use crate::fleet::{Agent, Command, Context, Status};
use crate::machine::read;
use crate::model::{AgentId, Finding, codes};
use crate::store::{Layout, local};

/// Who asks for a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Person,
    /// An agent, through `serve`. It may not get round a ceiling in any way.
    Agent,
    /// `watch`, with nobody there to see a preview.
    Watcher,
}

/// An edit that has been through the gate. A preview renders it, and `--write` applies it.
pub struct Plan<T = ()> {
    /// The store that records it. For a change of both, that is the personal one.
    pub(super) layout: Layout,
    pub(super) writes: Writes,
    pub(super) verdict: Verdict,
    pub(super) actor: Actor,
    pub rows: Vec<Row>,
    /// For a plan that only some agents block, the command that goes on without them.
    pub without_blockers: Option<Command>,
    pub detail: T,
}

impl<T> Plan<T> {
    pub fn writes(&self) -> &Writes {
        &self.writes
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The stores that it writes to.
    pub fn layouts(&self) -> impl Iterator<Item = &Layout> {
        std::iter::once(&self.layout).chain(self.writes.project.as_ref().map(|part| &part.layout))
    }

    pub fn into_writes(self) -> Writes {
        self.writes
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub fn actor(&self) -> Actor {
        self.actor
    }

    pub fn is_blocked(&self) -> bool {
        !self.verdict.blockers.is_empty()
    }
}

pub fn validate<T: Sync>(context: &Context, edit: Edit<'_, T>, actor: Actor) -> Plan<T> {
    let bystanders = bystanders(&edit);
    let targets = targets(&edit, &bystanders);
    let known = KnownSteps::default();
    let ((writes, mut findings), rows): (_, Vec<Row>) = rayon::join(
        || Writes::of(&edit, &targets),
        || targets.par_iter().filter_map(|it| it.row(edit.before, edit.after(), &known)).collect(),
    );
    findings.extend(secrets::check(edit.before, &targets));
    let verdict =
        doctor::before_write(context, preflight_input(context, &edit, &targets, actor, findings));
    let without_blockers = edit.rerun.clone().and_then(|it| without_blockers(it, &verdict, &rows));
    Plan {
        layout: context.layout.clone(),
        writes,
        verdict,
        actor,
        rows,
        without_blockers,
        detail: edit.detail,
    }
}

/// The errors for which [`validate`] would refuse the edit, without the rest of its work.
pub fn blockers(context: &Context, edit: &Edit<'_>, actor: Actor) -> Vec<Finding> {
    let bystanders = bystanders(edit);
    doctor::blockers(
        context,
        preflight_input(context, edit, &targets(edit, &bystanders), actor, Vec::new()),
    )
}

/// The agents whose intent an edit of the store changes, though the operation names none of them.
fn bystanders<T>(edit: &Edit<'_, T>) -> Vec<AgentEdit> {
    if !edit.edits_store() {
        return Vec::new();
    }
    let listed: HashSet<_> = edit.agents.iter().map(|agent| &agent.key).collect();
    let keys = edit.after().agents.iter().filter(|it| it.assignment.is_some()).map(Agent::key);
    let bystander = |key| AgentEdit {
        key,
        action: Action::Carry(NewTools::default()),
        asked: Asked::default(),
        named: false,
    };
    keys.filter(|key| !listed.contains(key)).map(bystander).collect()
}

fn targets<'a, T: Sync>(edit: &'a Edit<'_, T>, bystanders: &'a [AgentEdit]) -> Vec<Target<'a>> {
    edit.agents.par_iter().chain(bystanders).filter_map(|agent| Target::of(edit, agent)).collect()
}

/// The edit as the stages see it, with what the gate's own rules say about it.
fn preflight_input<'a, T: Sync>(
    context: &Context,
    edit: &'a Edit<'_, T>,
    targets: &[Target<'a>],
    actor: Actor,
    mut findings: Vec<Finding>,
) -> Write<'a> {
    let (before, after) = (edit.before, edit.after());
    let of_target = |target: &Target<'_>| {
        let mut findings = max_tier::check(edit, target, actor);
        findings.extend(max_tier::not_enforced(after, target));
        findings.extend(merges::check(after, target));
        // `undo` may bring back any intent that the user had.
        if !edit.history.is_undo() {
            findings.extend(new_errors(target));
            findings.extend(gains::check(before, after, target));
            findings.extend(loading::prevents_loading(context, target));
            findings.extend(loading::ignored(after, target));
            let tools = target.new.file.as_ref().or(target.after.tools());
            findings.extend(proof::revoked(after, target.after, tools, &target.asked.revoked));
        }
        findings.extend(
            outside(context, target)
                .into_iter()
                .chain(loading::needs_acceptance(target))
                .chain(loading::shared(target)),
        );
        findings.extend(hard_link(target, actor).into_iter().chain(not_carried(target)));
        findings
    };
    findings.extend(edit.findings.iter().cloned());
    findings.par_extend(targets.par_iter().flat_map_iter(of_target));
    match actor {
        Actor::Person => {}
        Actor::Agent => {
            findings.extend(max_tier::lowered_tiers(before, after));
            findings.extend(max_tier::raised_ceilings(before, after));
        }
        Actor::Watcher => findings.extend(watcher::check(context, before, targets)),
    }
    findings.extend(edit.files.iter().filter_map(linked_file));
    findings.extend(local::obstacles(&context.layout));
    Write {
        fleet: after,
        inputs: edit.inputs,
        targets: targets.iter().filter_map(Target::for_stages).collect(),
        goes_back: edit.history.is_undo() || targets.iter().any(Target::goes_back),
        findings,
    }
}

/// The errors that the edit brings into an intent which had none.
fn new_errors(Target { before, after, .. }: &Target<'_>) -> Vec<Finding> {
    if before.intent().is_none() || after.intent().is_some() || after.assignment.is_none() {
        return Vec::new();
    }
    after.intent_errors().cloned().map(Finding::unplaced).collect()
}

/// A project's store writes nothing outside its project, whatever led to the file.
fn outside(context: &Context, Target { after: agent, new, .. }: &Target<'_>) -> Option<Finding> {
    let (root, path) =
        (context.layout.project.as_ref()?, new.file.as_ref().and(agent.path.as_ref())?);
    (agent.assignment.is_none() && !root.holds(path)).then(|| {
        agent.finding(codes::project::OUTSIDE, format!("`{}` is outside the project", agent.id))
    })
}

/// A file is replaced in one step, which a hard link cannot follow.
fn hard_link(Target { after: agent, new, .. }: &Target<'_>, actor: Actor) -> Option<Finding> {
    let (file, tools) = (agent.file.editable()?, new.file.as_ref()?);
    if !file.is_hard_linked || file.header.is_settled_on(tools) {
        return None;
    }
    let message = format!("the file of `{}` has hard links, which keep the old list", agent.id);
    let finding = agent.finding(codes::change::HARD_LINK, message);
    Some(if actor == Actor::Watcher { watcher::refusal(finding) } else { finding })
}

fn linked_file(file: &FileChange) -> Option<Finding> {
    read::is_hard_linked(&file.path.metadata().ok()?).then(|| {
        let message = "this file has hard links, which keep the old content";
        Finding::new(codes::change::HARD_LINK, message).in_file(&file.path)
    })
}

/// An edit of the store cannot be carried into a file whose list cannot be read.
fn not_carried(Target { before, after, action, named, new, .. }: &Target<'_>) -> Option<Finding> {
    let fault = after.file.fault()?;
    let is_reached = new.baseline.is_some() || before.intent() != after.intent();
    (matches!(action, Action::Carry(_)) && !named && is_reached).then(|| {
        let message =
            format!("the file of `{}` does not get this change: {}", after.id, fault.message);
        Finding { message, ..fault.clone() }.about(&after.id).demoted()
    })
}

fn without_blockers(command: Command, verdict: &Verdict, rows: &[Row]) -> Option<Command> {
    let blamed: BTreeSet<&AgentId> =
        verdict.blockers.iter().map(Finding::agent).collect::<Option<_>>()?;
    let is_left = |row: &Row| row.status == Status::OutOfSync && !blamed.contains(&row.id);
    if blamed.is_empty() || !rows.iter().any(is_left) {
        return None;
    }
    Some(command.options("--skip", blamed.into_iter().map(|id| &**id)))
}

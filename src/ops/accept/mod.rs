//! `accept`: take what upstream changed, or decline it, and keep the user's own changes.

mod choice;
mod merge;
mod moves;
mod steps;

use std::collections::{HashMap, HashSet};

pub use choice::{Pick, Request};
pub use steps::{AcceptStep, Doubt, Proposal};

use super::adopt::Cover;
use super::edit_intent::{IntentEditor, all_or_faults};
use super::records;
use crate::doctor::Inputs;
use crate::fleet::{Agent, AgentKey, Fleet, Offer, Selection, Status};
use crate::model::codes::grant::{DRIFT_APPLIED, DRIFT_STAYS};
use crate::model::{Failure, Finding};
use crate::plan::{Action, Asked, Edit, Join};
use crate::store::baseline::Settled;
use moves::Move;

#[derive(Default)]
pub struct Acceptance {
    /// What is taken or, with `is_declined`, what is turned down.
    pub settled: Vec<Proposal>,
    /// What stays on offer.
    pub left: Vec<Proposal>,
    pub is_declined: bool,
}

impl Join for Acceptance {
    /// A project's store has no plugins.
    fn join(self, _project: Self) -> Self {
        self
    }
}

pub fn edit<'a>(fleet: &'a Fleet, request: &Request) -> Result<Edit<'a, Acceptance>, Failure> {
    fleet.store.expect_sound()?;
    let Selection { agents, findings, .. } = fleet.select(&request.names, |_| true);
    if !findings.is_empty() {
        return Err(findings.into());
    }
    let mut outcome = Acceptance { is_declined: request.decline, ..Acceptance::default() };
    let (moves, declined) = moves::decide(fleet, &agents, request, &mut outcome);
    let moved = moves::applied(fleet, &moves)?;
    let base = moved.as_ref().unwrap_or(fleet);

    let cases = cases(base, &agents, &moves);
    let editors = IntentEditor::of(base, &Vec::from_iter(cases.iter().map(|it| it.agent)), false)?;
    let mut cover = Cover::new(base);
    let (mut drafts, mut unwritten) = (Vec::new(), Vec::new());
    for (case, editor) in cases.iter().zip(&editors) {
        let proposals = case.offer.iter().flat_map(|offer| steps::of(editor, &case.settled, offer));
        let (chosen, left): (Vec<_>, Vec<_>) =
            proposals.partition(|it| request.includes(editor, it));
        if !chosen.is_empty() || case.is_moved {
            let steps: Vec<&AcceptStep> = chosen.iter().map(|proposal| &proposal.step).collect();
            let settled = steps::settle(&case.settled, &steps, left.is_empty());
            let taken = if request.decline { &[][..] } else { &steps };
            drafts.push(
                merge::lists(editor, &mut cover, taken)
                    .map(|merged| (case, editor, merged, settled)),
            );
        } else {
            unwritten.extend(still_overwritten(editor));
        }
        outcome.settled.extend(chosen);
        outcome.left.extend(left);
    }
    request.expect_all_offered(&editors, &outcome)?;
    let drafts = all_or_faults(drafts.into_iter())?;

    let changes: Vec<_> =
        drafts.iter().filter_map(|(_, editor, merged, _)| editor.change(&merged.lists)).collect();
    let inputs = if drafts.is_empty() { Inputs::Nothing } else { Inputs::Intent };
    let mut edit = Edit::new(fleet, if request.decline { "decline" } else { "accept" }, inputs);
    if !changes.is_empty() || !moves.is_empty() {
        let (store, conversion) = records::edited(base, &changes)?;
        edit = edit.with_store(store)?;
        edit.report(conversion);
    }
    for (case, editor, merged, settled) in drafts {
        let inherited = case.agent.intent().and_then(|it| it.listed()).filter(|_| case.is_moved);
        let granted = merged.added.with(&inherited.cloned().unwrap_or_default());
        let asked = Asked { granted, settled: Some(settled), ..Asked::default() };
        let pending = pending_intent(editor);
        if request.decline && pending.is_some() && fleet.snapshot.approval(case.agent).is_some() {
            edit.add(case.agent, Action::Heal, asked, false);
        } else {
            edit.report(pending);
            editor.assign(&mut edit, asked)?;
        }
    }
    for agent in moves.iter().map(|it| it.gone).chain(declined) {
        edit.add(agent, Action::Forget, Asked::default(), false);
    }
    edit.report(moves.iter().filter_map(Move::doubt).chain(unwritten));
    edit.report(request.notes(fleet.context(), &outcome.left));
    Ok(edit.with_detail(outcome))
}

/// One agent that there is something to do for.
struct Case<'a> {
    agent: &'a Agent,
    settled: Settled,
    offer: Option<Offer>,
    is_moved: bool,
}

/// `base` has the records of `moves` in their new places.
fn cases<'a>(base: &'a Fleet, selected: &[&Agent], moves: &[Move<'_>]) -> Vec<Case<'a>> {
    let snapshot = &base.snapshot;
    let selected: HashSet<AgentKey> = selected.iter().map(|agent| agent.key()).collect();
    let heirs: HashMap<_, _> = moves.iter().map(|it| (it.new.key(), it.gone)).collect();
    let case = |agent: &'a Agent| {
        let Some(gone) = heirs.get(&agent.key()) else {
            if !selected.contains(&agent.key()) {
                return None;
            }
            let offer = snapshot.offer(agent)?;
            return Some(Case {
                agent,
                settled: snapshot.settled(agent)?,
                offer: Some(offer),
                is_moved: false,
            });
        };
        let settled = snapshot.settled(gone).or_else(|| snapshot.settled(agent))?;
        let offer =
            snapshot.shipped(agent).and_then(|it| Offer::between(agent, &settled, &it.tools));
        Some(Case { agent, settled, offer, is_moved: true })
    };
    base.agents.iter().filter_map(case).collect()
}

fn pending_intent(IntentEditor { agent, .. }: &IntentEditor<'_>) -> Option<Finding> {
    agent.saved().filter(|saved| Some(*saved) != agent.intent())?;
    let message = format!(
        "the intent of `{}` has changed since it was last written, and that is applied too",
        agent.id
    );
    Some(agent.finding(DRIFT_APPLIED, message).with_remedy("the preview shows all that it gains"))
}

/// Warns that the file stays overwritten, since no step was chosen and so nothing is written.
fn still_overwritten(IntentEditor { context, agent, .. }: &IntentEditor<'_>) -> Option<Finding> {
    (agent.status() == Status::OutOfSync).then(|| {
        let message = format!("the file of `{}` still has the list that it came with", agent.id);
        let remedy = format!("run `{}`", context.command("assign", [&agent.id]).write());
        agent.finding(DRIFT_STAYS, message).with_remedy(remedy)
    })
}

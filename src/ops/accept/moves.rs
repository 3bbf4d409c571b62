//! New agents: one may take over the record of an agent that is gone, or be left unmanaged.

use std::collections::HashSet;

use super::{AcceptStep, Acceptance, Proposal, Request};
use crate::fleet::{Agent, Fleet, have_similar_names};
use crate::model::Failure;
use crate::model::codes::upstream::UNSURE_MOVE;
use crate::model::{Finding, words};
use crate::ops::adopt::Cover;
use crate::ops::records;
use crate::store::assignments::{Lists, RecordEdit};

pub struct Move<'a> {
    pub gone: &'a Agent,
    pub new: &'a Agent,
}

/// The moves to make, and the new agents that are declined.
pub fn decide<'a>(
    fleet: &'a Fleet,
    selected: &[&Agent],
    request: &Request,
    outcome: &mut Acceptance,
) -> (Vec<Move<'a>>, Vec<&'a Agent>) {
    let selected: HashSet<_> = selected.iter().map(|agent| agent.key()).collect();
    let newcomers = fleet.newcomers();
    let successions = fleet.successions(&newcomers);
    let (mut moves, mut declined) = (Vec::new(), Vec::new());
    for new in newcomers {
        let gone = successions.iter().find(|it| it.1.id == new.id).map(|(gone, _)| *gone);
        if !gone.into_iter().chain([new]).any(|agent| selected.contains(&agent.key())) {
            continue;
        }
        let proposal = match gone {
            Some(gone) => Proposal::plain(&new.id, AcceptStep::Move(gone.id.clone())),
            None if new.assignment.is_none() => Proposal::plain(&new.id, AcceptStep::Manage),
            None => continue,
        };
        if !request.includes_agent(&proposal) {
            outcome.left.push(proposal);
            continue;
        }
        outcome.settled.push(proposal);
        match gone.filter(|_| !request.decline) {
            Some(gone) => moves.push(Move { gone, new }),
            None => declined.push(new),
        }
    }
    (moves, declined)
}

/// The fleet with each record in its new place, if any moves.
pub fn applied(fleet: &Fleet, moves: &[Move<'_>]) -> Result<Option<Fleet>, Failure> {
    let mut changes = Vec::new();
    for Move { gone, new } in moves {
        let Some(record) = &gone.assignment else { continue };
        if record.findings.iter().any(|finding| finding.is_error()) {
            return Err(record.findings.clone().into());
        }
        // No move makes an agent unrestricted.
        let lists = match (gone.intent(), new.tools()) {
            (Some(own), Some(tools)) if own.restriction().is_none() => {
                Cover::new(fleet).lists(new, tools)
            }
            _ => Lists::of(record),
        };
        changes.push(RecordEdit::Remove(record.position));
        changes.push(RecordEdit::Add(fleet.record_for(new, lists)));
    }
    if changes.is_empty() {
        return Ok(None);
    }
    Ok(Some(fleet.with_store(records::edited(fleet, &changes)?.0)))
}

impl Move<'_> {
    /// Warns if the two agents may be unrelated, and the new one would gain tools from the old
    /// record.
    pub fn doubt(&self) -> Option<Finding> {
        let Self { gone, new } = self;
        let gained = new.speller().beyond(new.tools()?.listed()?, gone.intent()?.listed()?);
        if gained.is_empty() || have_similar_names(gone, new) {
            return None;
        }
        let (old, id, tools) = (&gone.id, &new.id, words::some_of(&gained, 6));
        let message =
            format!("nothing but timing says that `{id}` was `{old}`, whose record has {tools}");
        Some(Finding::new(UNSURE_MOVE, message).about(id))
    }
}

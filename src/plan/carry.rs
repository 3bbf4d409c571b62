//! Carries an edit of the store into files, baselines and approvals.

use rayon::prelude::*;

use super::edit::AgentEdit;
use super::edit::NewTools;
use super::{Action, Asked, Edit};
use crate::fleet::{Agent, Fleet};
use crate::model::{ToolSet, Tools};

/// What an edit of the store means for the lists of one agent.
pub struct Mapping<F> {
    pub asked: Asked,
    /// What becomes of a list that differs from the agent's intent.
    pub map: F,
}

impl<F: Fn(&ToolSet) -> ToolSet> Mapping<F> {
    /// Applies `first`, then `second`. Either may be absent.
    pub fn chain<G: Fn(&ToolSet) -> ToolSet>(
        first: Option<Self>,
        second: Option<Mapping<G>>,
    ) -> Option<Mapping<impl Fn(&ToolSet) -> ToolSet>> {
        let (asked, first) = first.map(|it| (it.asked, it.map)).unzip();
        let (also_asked, second) = second.map(|it| (it.asked, it.map)).unzip();
        let asked = asked.into_iter().chain(also_asked).reduce(Asked::and)?;
        let map = move |ids: &ToolSet| {
            let ids = first.as_ref().map_or_else(|| ids.clone(), |map| map(ids));
            second.as_ref().map(|map| map(&ids)).unwrap_or(ids)
        };
        Some(Mapping { asked, map })
    }
}

impl<T> Edit<'_, T> {
    /// Asks `mapping` about each agent, as it is before and after the edit.
    ///
    /// A list that agreed with intent follows it. Any other changes only as the mapping says, so
    /// drift and pending intent stay as they were, and no list is approved that was not before.
    pub fn carry<F: Fn(&ToolSet) -> ToolSet>(
        &mut self,
        mapping: impl Fn(&Agent, &Agent) -> Option<Mapping<F>> + Sync,
    ) {
        let (fleet, edited) = (self.before, self.after());
        let carried = fleet.agents.par_iter().filter_map(|before| {
            let key = before.key();
            let after = edited.get(&key)?;
            let mapping = mapping(before, after)?;
            let action = Action::Carry(new_tools(fleet, before, after, &mapping));
            // An agent that loses a tool counts as named, so that it is never skipped silently.
            let named = !mapping.asked.revoked.is_empty();
            Some(AgentEdit { key, action, asked: mapping.asked, named })
        });
        let carried: Vec<_> = carried.collect();
        self.agents.extend(carried);
    }

    /// The same for one agent. Says whether any of its lists changes.
    pub fn carry_one<F: Fn(&ToolSet) -> ToolSet>(
        &mut self,
        agent: &Agent,
        mapping: Mapping<F>,
        named: bool,
    ) -> bool {
        let key = agent.key();
        let Some((before, after)) = self.before.get(&key).zip(self.after().get(&key)) else {
            return false;
        };
        let new = new_tools(self.before, before, after, &mapping);
        let changes = !new.is_empty() || before.intent() != after.intent();
        if changes {
            self.add(agent, Action::Carry(new), mapping.asked, named);
        }
        changes
    }
}

fn new_tools(
    fleet: &Fleet,
    before: &Agent,
    after: &Agent,
    Mapping { asked, map }: &Mapping<impl Fn(&ToolSet) -> ToolSet>,
) -> NewTools {
    let carry = |old: &Tools| {
        let new = match (old, after.intent()) {
            (_, Some(intent)) if before.intent() == Some(old) => intent.clone(),
            (Tools::Only(ids), _) => Tools::Only(after.speller().as_written(map(ids))),
            // No list says "every tool but these".
            (Tools::All, Some(intent)) if !asked.revoked.is_empty() => intent.clone(),
            (Tools::All, _) => Tools::All,
        };
        (new != *old).then_some(new)
    };
    NewTools {
        file: before.tools().and_then(carry),
        baseline: before.saved().and_then(carry),
        approval: fleet.snapshot.approval(before).and_then(|approval| carry(&approval.tools)),
    }
}

//! What the commit of a change says.

use std::cell::LazyCell;

use crate::fleet;
use crate::machine::Machine;
use crate::model::{Delta, Memo, ToolId, ToolSet};
use crate::plan::Writes;
use crate::store::message::compose;

/// A heal names the ids that it takes out of a file, which nobody has checked for secrets.
pub fn for_change(machine: &Machine, writes @ Writes { subject, agents, .. }: &Writes) -> String {
    let redactor =
        LazyCell::new(|| fleet::redactor_for(machine, agents.iter().map(|it| &*it.path)));
    let clean = |ids: ToolSet| {
        if !ids.iter().any(ToolId::has_pattern) {
            return ids;
        }
        ids.iter().map(|id| ToolId::from(&*redactor.evident(id))).collect()
    };
    let known = Memo::default();
    let deltas = agents.iter().filter(|it| !writes.belongs_to_project(&it.path)).map(|agent| {
        let delta = known.get_or((&agent.before, &agent.after), || {
            let delta = Delta::between(&agent.before, &agent.after);
            Delta { added: clean(delta.added), removed: clean(delta.removed), ..delta }
        });
        (&agent.id, delta)
    });
    compose(subject, deltas)
}

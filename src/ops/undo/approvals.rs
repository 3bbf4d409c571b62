//! Works out how `undo` changes the approvals.

use std::collections::{BTreeMap, HashMap};

use super::AgentUndo;
use crate::change::journal::{HashChange, Journal};
use crate::fleet::{Agent, Fleet};
use crate::model::Tools;
use crate::plan::{ApprovalChange, FileChange};
use crate::store::baseline::Baseline;
use crate::store::local::{Approval, ApprovalKey, Stored, Undone};

/// The approvals that an undo changes, each as it is now and as it will be.
pub struct ApprovalUndo<'a> {
    fleet: &'a Fleet,
    changes: BTreeMap<ApprovalKey, (Option<Approval>, Option<Approval>)>,
}

impl<'a> ApprovalUndo<'a> {
    pub fn new(fleet: &'a Fleet, journal: &Journal) -> Self {
        let real = journal.approvals.iter().filter(|change| change.before != change.after);
        let rewind = |change: &ApprovalChange| {
            let now = fleet.snapshot.approvals().get(&change.key).and_then(Stored::into_list);
            (change.key.clone(), (now.clone(), rewound(now, change)))
        };
        Self { fleet, changes: real.map(rewind).collect() }
    }

    /// Release 0.1.0 noted only hashes. Each stands for one of the lists that the undo brings back.
    pub fn add_hashes(
        &mut self,
        after: &Fleet,
        journal: &Journal,
        files: &[FileChange],
        entries: &[AgentUndo],
    ) {
        if journal.hashes.is_empty() {
            return;
        }
        let agents: HashMap<_, _> = self.fleet.agents.iter().rev().map(|it| (&it.id, it)).collect();
        let files: HashMap<_, _> = files.iter().map(|file| (&file.path, &file.after)).collect();
        let reverted = entries.iter().filter_map(|entry| match entry {
            AgentUndo::Revert(agent, _, tools) => Some((&agent.id, tools)),
            _ => None,
        });
        let reverted: HashMap<_, _> = reverted.collect();
        for HashChange { id, before, .. } in &journal.hashes {
            let Some(&agent) = agents.get(id) else { continue };
            let path = after.context().layout.baseline(id);
            let baseline =
                files.get(&path).and_then(|it| Baseline::parse(&path, it.as_ref()?).ok());
            let lists = [
                reverted.get(id).copied().or(agent.tools()),
                baseline.as_ref().map(|baseline| &baseline.tools),
                after.get(&agent.key()).and_then(Agent::intent),
            ];
            let old = before.and_then(|hash| agent.list_of_hash(&Stored::Hash(hash), lists));
            if let Some((_, new)) = self.of(agent) {
                *new = old.map(|old| Approval { callers: after.snapshot.callers(agent), ..old });
            }
        }
    }

    /// What the file of `agent` should say, if it has the approved list and the undo changes that.
    pub fn for_approved_file(&mut self, agent: &Agent) -> Option<Tools> {
        let (Some(now), Some(new)) = self.of(agent)? else { return None };
        (agent.tools() == Some(&now.tools) && now.tools != new.tools).then(|| new.tools.clone())
    }

    /// Keeps the watcher from at once redoing what is undone.
    pub fn pause_healing(&mut self, agent: &Agent, file: &Tools) {
        if let Some((_, Some(new))) = self.of(agent) {
            new.undone = (new.tools != *file).then(|| Undone { tools: file.clone() });
        }
    }

    pub fn finish(self) -> Vec<ApprovalChange> {
        let changes = self.changes.into_iter().filter(|(_, (now, new))| now != new);
        changes.map(|(key, (before, after))| ApprovalChange { key, before, after }).collect()
    }

    fn of(&mut self, agent: &Agent) -> Option<&mut (Option<Approval>, Option<Approval>)> {
        let snapshot = &self.fleet.snapshot;
        let unchanged = || (snapshot.approval(agent), snapshot.approval(agent));
        Some(self.changes.entry(snapshot.approval_key(agent)?).or_insert_with(unchanged))
    }
}

/// `now` without `change`, and with whatever later changes did to it.
fn rewound(
    now: Option<Approval>,
    ApprovalChange { before, after, .. }: &ApprovalChange,
) -> Option<Approval> {
    let [was, became, is] = [before, after, &now].map(|it| it.as_ref().map(|it| &it.tools));
    if is == became {
        // Keep the current shipped list and callers, which the change did not set.
        let facts = |old: Approval| match &now {
            Some(now) => Approval {
                shipped: now.shipped.clone(),
                callers: now.callers.clone().or(old.callers.clone()),
                ..old
            },
            None => old,
        };
        return before.clone().map(facts);
    }
    let [Some(Tools::Only(was)), Some(Tools::Only(became)), Some(Tools::Only(is))] =
        [was, became, is]
    else {
        return now;
    };
    let tools = is.without(&became.without(was)).with(&was.without(became));
    Some(Approval { tools: Tools::Only(tools), ..now? })
}

//! What an operation wants to change, as a value.

use std::fmt::Display;

use super::{AgentChange, ApprovalChange, FileChange, History};
use crate::doctor::Inputs;
use crate::fleet::{Agent, AgentKey, Command, Fleet, Policy, Selection};
use crate::frontmatter::Patch;
use crate::model::{Finding, LeafSet, ToolId, ToolSet, Tools};
use crate::store::Store;
use crate::store::baseline::Settled;
use crate::store::local::ApprovalKey;
use crate::store::rosters::Rosters;

/// `T` is the command's own detail for its report.
pub struct Edit<'a, T = ()> {
    pub(super) before: &'a Fleet,
    /// The fleet after the edit, always consistent with `files`. `None` if the store is unchanged.
    after: Option<Fleet>,
    pub(super) files: Vec<FileChange>,
    pub(super) agents: Vec<AgentEdit>,
    pub(super) reversal: Reversal,
    pub(super) history: History,
    /// The policies that it applies, though it may write no agent that is under them.
    pub(super) policies: Vec<ApprovalKey>,
    pub(super) verb: String,
    /// The rest of the commit's subject. Without one, it names the agents that change.
    pub object: Option<String>,
    pub inputs: Inputs,
    pub findings: Vec<Finding>,
    /// The command that was run, if it can be told to skip an agent.
    pub rerun: Option<Command>,
    pub(super) detail: T,
}

pub(super) struct AgentEdit {
    pub key: AgentKey,
    pub action: Action,
    pub asked: Asked,
    /// The user asked for this very agent, so skipping it would be a failure.
    pub named: bool,
}

/// Most actions select an existing list, so that an operation cannot supply an arbitrary one.
pub enum Action {
    /// Nothing changes, but the agent gets a row.
    Show,
    /// Its intent becomes its file, baseline and approval.
    Assign,
    /// Its file becomes its baseline and approval.
    Save,
    /// Its approval becomes its file.
    Heal,
    /// A baseline, perhaps an old one, becomes its file, baseline and approval.
    Restore(Tools),
    /// Its file gets back the bytes that it had, which say these tools.
    Revert(Box<Patch>, Tools),
    /// It gets the baseline and approval that it had in another store.
    Inherit { baseline: Option<Tools>, approval: Option<Tools> },
    /// It loses its baseline and approval.
    Forget,
    /// Each of its lists follows an edit of the store. Only [`Edit::carry`] makes this.
    Carry(NewTools),
}

/// What each of an agent's lists becomes. `None` leaves it alone.
#[derive(Clone, Default)]
pub struct NewTools {
    pub(super) file: Option<Tools>,
    pub(super) baseline: Option<Tools>,
    pub(super) approval: Option<Tools>,
}

impl NewTools {
    pub(super) fn is_empty(&self) -> bool {
        self.file.is_none() && self.baseline.is_none() && self.approval.is_none()
    }

    pub(super) fn all(tools: Option<&Tools>) -> Self {
        let [file, baseline, approval] = [tools; 3].map(|tools| tools.cloned());
        Self { file, baseline, approval }
    }
}

/// What the user asked for one agent. The gate allows no other gain.
#[derive(Default)]
pub struct Asked {
    pub granted: ToolSet,
    /// An old id, and one that may replace it in any list that has it.
    pub renamed: Vec<(ToolId, ToolId)>,
    /// The leaves that no list may give afterwards.
    pub revoked: LeafSet,
    /// Upstream's list, as far as the user has now accepted or declined it.
    pub settled: Option<Settled>,
}

impl Asked {
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            granted: self.granted.with(&other.granted),
            renamed: [self.renamed, other.renamed].concat(),
            revoked: self.revoked.with(&other.revoked),
            settled: self.settled.or(other.settled),
        }
    }
}

/// What `undo` puts back besides files.
#[derive(Default)]
pub struct Reversal {
    pub approvals: Vec<ApprovalChange>,
    /// For the preview and the commit message. The baselines themselves are among the files.
    pub baselines: Vec<AgentChange>,
}

impl<'a> Edit<'a> {
    /// An edit that leaves the store's groups, records and rosters alone.
    pub fn new(before: &'a Fleet, verb: &str, inputs: Inputs) -> Self {
        Self {
            before,
            after: None,
            files: Vec::new(),
            agents: Vec::new(),
            reversal: Reversal::default(),
            history: History::Undoable,
            policies: Vec::new(),
            verb: verb.to_owned(),
            object: None,
            inputs,
            findings: Vec::new(),
            rerun: None,
            detail: (),
        }
    }

    /// Turns the store into that of `after`, which is resolved against the same snapshot.
    pub fn with_fleet(self, after: Fleet) -> Result<Self, Finding> {
        let files = store_changes(&after, &self.before.store, &after.store)?;
        Ok(Self { files, after: Some(after), ..self })
    }

    pub fn with_store(self, store: Store) -> Result<Self, Finding> {
        let after = self.before.with_store(store);
        self.with_fleet(after)
    }

    /// Replaces whole files, which may be the store's own.
    pub fn with_files(self, files: Vec<FileChange>) -> Self {
        let layout = &self.before.snapshot.context.layout;
        let main = [&layout.toolsets, &layout.assignments];
        let after = files.iter().any(|file| main.contains(&&file.path)).then(|| {
            let mut store = Store::clone(&self.before.store);
            for file in &files {
                store.set_file(layout, &file.path, file.after.as_deref());
            }
            self.before.with_store(store)
        });
        Self { files, after, ..self }
    }

    /// Uses up the undo record of this number.
    pub fn undoing(self, record: u64, reversal: Reversal) -> Self {
        Self { history: History::Undoes(record), reversal, ..self }
    }

    pub fn permanent(self) -> Self {
        Self { history: History::Permanent, ..self }
    }

    pub fn titled(self, object: impl Display) -> Self {
        Self { object: Some(object.to_string()), ..self }
    }

    pub fn with_detail<T>(self, detail: T) -> Edit<'a, T> {
        let Self { before, after, files, agents, reversal, history, policies, .. } = self;
        let Self { verb, object, inputs, findings, rerun, .. } = self;
        Edit {
            before,
            after,
            files,
            agents,
            reversal,
            history,
            policies,
            verb,
            object,
            inputs,
            findings,
            rerun,
            detail,
        }
    }
}

impl<T> Edit<'_, T> {
    /// The fleet as the edit leaves the store.
    pub fn after(&self) -> &Fleet {
        self.after.as_ref().unwrap_or(self.before)
    }

    pub fn edits_store(&self) -> bool {
        self.after.is_some()
    }

    pub fn report(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
    }

    /// Does `action` to an agent that the user named.
    pub fn push(&mut self, agent: &Agent, action: Action, asked: Asked) {
        self.add(agent, action, asked, true);
    }

    /// An agent that was not `named` is skipped if its file is missing.
    pub fn add(&mut self, agent: &Agent, action: Action, asked: Asked, named: bool) {
        self.agents.push(AgentEdit { key: agent.key(), action, asked, named });
    }

    /// Approves those of the edited store's policies that `is_applied` accepts.
    pub fn apply_policies(&mut self, is_applied: impl Fn(&Policy<'_>) -> bool) {
        self.policies = self.after().policies().filter(is_applied).map(|it| it.key()).collect();
    }

    pub fn select(&mut self, selection: Selection<'_>, mut action: impl FnMut(&Agent) -> Action) {
        let Selection { agents, named, findings } = selection;
        self.report(findings);
        self.agents.extend(agents.into_iter().map(|agent| AgentEdit {
            key: agent.key(),
            action: action(agent),
            asked: Asked::default(),
            named,
        }));
    }

    /// Whether it changes any group, any record, or any list of an agent.
    pub fn changes_lists(&self) -> bool {
        let layout = &self.before.context().layout;
        let is_noop = |it: &AgentEdit| matches!(&it.action, Action::Carry(new) if new.is_empty());
        self.files.iter().any(|it| it.path == layout.toolsets || it.path == layout.assignments)
            || !self.agents.iter().all(is_noop)
    }
}

/// The writes that turn the store `old` into `new`.
fn store_changes(fleet: &Fleet, old: &Store, new: &Store) -> Result<Vec<FileChange>, Finding> {
    let texts = |store: &Store| {
        let (toolsets, assignments) = (&store.toolsets, &store.assignments);
        [
            store.has_toolsets.then(|| toolsets.encoding.encode(toolsets.source.text())),
            store.has_assignments.then(|| assignments.encoding.encode(assignments.source.text())),
        ]
    };
    let layout = &fleet.context().layout;
    let paths = [&layout.toolsets, &layout.assignments].map(Clone::clone);
    let sides = texts(old).into_iter().zip(texts(new));
    let mut files: Vec<_> = (paths.into_iter().zip(sides))
        .filter(|(_, (before, after))| before != after)
        .map(|(path, (before, after))| FileChange { path, before, after })
        .collect();

    let real = |server: &str| layout.roster(server).canonicalize().ok();
    for server in new.rosters.edited() {
        let roster = new.rosters.get(server);
        // On some systems, names that differ only in case are one file, which must stay.
        let is_same_file = |other: &str| other != server && real(other) == real(server);
        if roster.is_some() || !new.rosters.edited().any(is_same_file) {
            files
                .extend(FileChange::of_path(layout.roster(server), roster.map(Rosters::to_bytes))?);
        }
    }
    Ok(files)
}

//! Every agent with its lists side by side: intent, file, baseline and approval.
//!
//! A [`Snapshot`] reads the disk once. A [`Fleet`] is a store resolved against it, which takes no
//! I/O, so an edited store resolves in the same way as the one on disk.

mod access;
mod agent;
mod approval;
mod ceiling;
mod clash;
mod clones;
mod context;
mod entries;
mod exposure;
mod file;
mod file_list;
mod fleets;
mod held;
mod intent;
mod lookup;
mod namesakes;
mod newcomers;
mod offer;
mod ownership;
mod policy;
mod project;
mod record;
mod resolve;
mod rivals;
mod rosters;
mod secrets;
mod select;
mod servers;
mod snapshot;
#[cfg(test)]
pub mod tests;
mod tiers;
mod upstream;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use agent::{Agent, AgentKey, BaselineState, Status};
pub use clones::CloneState;
pub use context::{Command, Context, Stores};
pub use entries::EntryRules;
pub use exposure::{Exposure, Mend};
pub use file::{AgentFile, FileState};
pub use fleets::Fleets;
pub use held::Held;
pub use lookup::{Named, foreign_builtins, own_builtins};
pub use newcomers::have_similar_names;
pub use offer::{Offer, OfferKind};
pub use policy::Policy;
pub use project::Project;
pub use rosters::Probes;
pub use secrets::redactor_for;
pub use select::{NotFound, Selection, files_among, fits_id};
pub use snapshot::Snapshot;
pub use tiers::tier_in;

use crate::hosts::Plugin;
use crate::hosts::servers::Servers;
use crate::hosts::spelling::{ToolIndex, Viewpoint};
use crate::model::codes::usage::FOLDER;
use crate::model::words::count;
use crate::model::{Finding, Leaf, Memo, Severity, ToolId, ToolSet};
use crate::store::Store;
use crate::store::git::Repo;

pub struct Fleet {
    pub snapshot: Arc<Snapshot>,
    pub store: Arc<Store>,
    /// Those with a record in its order, then those under a policy, then the unassigned ones.
    pub agents: Vec<Agent>,
    /// The command works on the other store too, so it is no fault if this one has nothing for it.
    pub is_one_of_two: bool,
    routes: HashMap<String, select::Route>,
    by_key: OnceLock<foldhash::HashMap<AgentKey, usize>>,
    known_leaves: OnceLock<ToolIndex<Leaf>>,
    id_tiers: Memo<(Viewpoint, ToolId), tiers::IdTier>,
    /// Those ids of a list that stand for several known tools.
    shared_ids: Memo<(Viewpoint, ToolSet), ToolSet>,
    given: Memo<(Viewpoint, ToolId), Arc<[Held]>>,
    /// The results of probing servers, if the command line asked for that.
    probes: Probes,
    dropped: rosters::DroppedTools,
    rivals: rivals::Rivals,
    merge_indexes: namesakes::MergeIndexes,
}

impl Fleet {
    pub fn load(context: &Context) -> Self {
        Self::load_with(context, &[])
    }

    /// Also takes in those of `names` that are paths of files which discovery would not find.
    pub fn load_with(context: &Context, names: &[String]) -> Self {
        Self::of(Snapshot::read(context, select::files_among(context, names)))
    }

    /// The fleet of the store that is on disk.
    pub fn of(snapshot: Snapshot) -> Self {
        let store = Arc::clone(&snapshot.store);
        Self::resolve(Arc::new(snapshot), store)
    }

    /// The fleet as it would be with another store.
    pub fn with_store(&self, store: Store) -> Self {
        let fleet = Self::resolve(Arc::clone(&self.snapshot), Arc::new(store));
        Self { is_one_of_two: self.is_one_of_two, routes: self.routes.clone(), ..fleet }
    }

    /// The fleet with the template in place of the files that its store lacks, if it lacks any.
    pub fn completed(&self) -> Option<Self> {
        let is_whole = self.store.has_toolsets && self.store.has_assignments;
        (!is_whole).then(|| self.with_store(self.store.completed(&self.context().layout)))
    }

    fn resolve(snapshot: Arc<Snapshot>, store: Arc<Store>) -> Self {
        let agents = resolve::agents(&snapshot, &store);
        let (by_key, known_leaves, id_tiers, shared_ids) = Default::default();
        let (given, probes, dropped, rivals, merge_indexes) = Default::default();
        let mut fleet = Self {
            snapshot,
            store,
            agents,
            is_one_of_two: false,
            routes: HashMap::new(),
            by_key,
            known_leaves,
            id_tiers,
            shared_ids,
            given,
            probes,
            dropped,
            rivals,
            merge_indexes,
        };
        policy::cut_shipped_lists(&mut fleet);
        ceiling::enforce(&mut fleet);
        fleet
    }

    /// Frees it on another thread. That takes a while, and a result need not wait for it.
    pub fn discard(self) {
        rayon::spawn(move || drop(self));
    }

    pub fn get(&self, key: &AgentKey) -> Option<&Agent> {
        // In reverse, so that the first of two records for one file stands for both.
        let index =
            || self.agents.iter().enumerate().rev().map(|(at, it)| (it.key(), at)).collect();
        self.by_key.get_or_init(index).get(key).map(|&at| &self.agents[at])
    }

    /// All agents or, with `--agents-dir`, those in that folder.
    pub fn in_view(&self) -> impl Iterator<Item = &Agent> {
        self.agents.iter().filter(|agent| agent.in_view)
    }

    /// Those in view and, for the personal store, also the ones that a project's store has.
    pub fn on_this_machine(&self) -> impl Iterator<Item = &Agent> {
        let Context { layout, agents_dir, .. } = self.context();
        let sees_all = layout.project.is_none() && agents_dir.is_none();
        self.agents.iter().filter(move |agent| agent.in_view || sees_all)
    }

    /// Whether the baseline under the id of `agent`, if any, does not belong to another agent with
    /// that id.
    pub fn owns_baseline(&self, agent: &Agent) -> bool {
        let is_rival = |other: &Agent| {
            let is_namesake = other.id == agent.id && !std::ptr::eq(other, agent);
            is_namesake && other.assignment.is_some() && other.saved().is_some()
        };
        !matches!(agent.baseline, BaselineState::Foreign(_)) && !self.agents.iter().any(is_rival)
    }

    /// [`Snapshot::unchecked`], plus damage to the approvals, the repository and the baselines.
    pub fn all_unchecked(&self) -> Vec<Finding> {
        let mut findings = self.snapshot.unchecked.clone();
        let (faults, damage) =
            rayon::join(|| self.approval_faults(), || Repo::damage(&self.context().layout));
        findings.extend(faults.into_iter().chain(damage));
        for agent in self.in_view() {
            if let BaselineState::Broken(fault) = &agent.baseline {
                findings.push(Finding::clone(fault).demoted());
            }
        }
        findings
    }

    /// The folders and records that this command does not look at.
    pub fn notes(&self) -> Vec<Finding> {
        let mut notes = [&self.snapshot.absent_folders[..], &self.overridden()].concat();
        let assigned = self.agents.iter().filter(|agent| agent.assignment.is_some());
        let (seen, hidden): (Vec<_>, Vec<_>) = assigned.partition(|agent| agent.in_view);
        if !hidden.is_empty() {
            let message =
                format!("--agents-dir leaves out {}", count(hidden.len(), "assigned agent"));
            let severity = if seen.is_empty() { Severity::Warning } else { Severity::Info };
            let remedy = "without that flag they are included; a `filepath` that starts with `{root}/` follows the workspace";
            notes.push(Finding::new(FOLDER, message).with_severity(severity).with_remedy(remedy));
        }
        notes
    }

    pub fn context(&self) -> &Context {
        &self.snapshot.context
    }

    pub fn plugins(&self) -> &[Arc<Plugin>] {
        &self.snapshot.installed.plugins
    }

    /// Those of the workspace. An agent's own are in [`Agent::project`].
    pub fn servers(&self) -> &Servers {
        &self.snapshot.workspace.servers
    }
}

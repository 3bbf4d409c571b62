//! Every agent with its three lists side by side: intent, file and baseline.

mod agent;
mod context;
mod entries;
mod intent;
mod locate;
mod select;

use rayon::prelude::*;

pub use agent::{Agent, FileState, Status};
pub use context::{Command, Context};
pub use entries::EntryRules;
pub use select::Selection;

use crate::model::{Finding, Tier};
use crate::store::Store;

pub struct Fleet {
    pub store: Store,
    /// The assigned agents in the order of their records, then the unassigned ones.
    pub agents: Vec<Agent>,
    /// What went wrong while looking for agents.
    pub findings: Vec<Finding>,
}

impl Fleet {
    pub fn load(context: &Context) -> Self {
        Self::load_with(context, &[])
    }

    /// Also takes in those of `names` that are paths of files which discovery would not find.
    pub fn load_with(context: &Context, names: &[String]) -> Self {
        Self::resolve(context, Store::load(&context.layout), names)
    }

    /// Resolves `store`, which may be an edited one that is not on disk yet.
    pub fn resolve(context: &Context, store: Store, names: &[String]) -> Self {
        let mut findings = Vec::new();
        let files = names.iter().filter_map(|name| select::as_path(context, name));
        let files =
            files.filter(|path| path.extension().is_some_and(|it| it == "md") && path.is_file());
        let places = locate::places(context, &store, files, &mut findings);
        let rules = EntryRules::new(&store);
        let mut agents: Vec<Agent> =
            places.into_par_iter().map(|place| Agent::read(context, &rules, place)).collect();
        locate::settle_clashes(&mut agents, &store);
        Self { store, agents, findings }
    }

    /// The tier of a tool as `agent`'s file spells it, if anything says.
    pub fn tier_of(&self, _agent: &Agent, tool: &str) -> Option<Tier> {
        self.store.groups().tier_of(tool)
    }
}

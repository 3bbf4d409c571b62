//! Every agent with its three lists side by side: intent, file and baseline.

mod agent;
mod ceiling;
mod clash;
mod context;
mod entries;
mod intent;
mod locate;
mod place;
mod secrets;
mod select;
mod servers;
mod spellings;
mod surroundings;
mod tiers;
mod viewpoint;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

pub use agent::{Agent, FileState, Status};
pub use context::{Command, Context};
pub use entries::EntryRules;
pub use secrets::redactor_for;
pub use select::Selection;
pub use spellings::Named;
use surroundings::Surroundings;
pub use tiers::Held;

use crate::hosts::Plugin;
use crate::hosts::servers::Servers;
use crate::hosts::spelling::{Access, Speller};
use crate::model::{Finding, ToolSet};
use crate::store::Store;

pub struct Fleet {
    pub store: Store,
    /// The assigned agents in the order of their records, then the unassigned ones.
    pub agents: Vec<Agent>,
    /// What went wrong while searching folders that the user chose.
    pub findings: Vec<Finding>,
    surroundings: Surroundings,
    known_leaves: OnceLock<ToolSet>,
}

impl Fleet {
    pub fn load(context: &Context) -> Self {
        Self::load_with(context, &[])
    }

    /// Also takes in those of `names` that are paths of files which discovery would not find.
    pub fn load_with(context: &Context, names: &[String]) -> Self {
        let (store, surroundings) =
            rayon::join(|| Store::load(&context.layout), || Surroundings::load(&context.machine));
        Self::assemble(context, store, surroundings, names)
    }

    /// Resolves `store`, which may be an edited one that is not on disk yet.
    pub fn resolve(context: &Context, store: Store, names: &[String]) -> Self {
        Self::assemble(context, store, Surroundings::load(&context.machine), names)
    }

    fn assemble(
        context: &Context,
        store: Store,
        surroundings: Surroundings,
        names: &[String],
    ) -> Self {
        let mut findings = Vec::new();
        let files = names.iter().filter_map(|name| select::as_path(context, name));
        let files =
            files.filter(|path| path.extension().is_some_and(|it| it == "md") && path.is_file());
        let places =
            locate::places(context, &store, &surroundings.installed.agents, files, &mut findings);
        let rules = EntryRules::new(&store);
        let mut agents: Vec<Agent> = places
            .into_par_iter()
            .map(|place| Agent::read(context, &rules, &surroundings, place))
            .collect();
        clash::settle(&mut agents, &store);
        let mut fleet =
            Self { store, agents, findings, surroundings, known_leaves: OnceLock::new() };
        ceiling::enforce(&mut fleet);
        fleet
    }

    pub fn plugins(&self) -> &[Arc<Plugin>] {
        &self.surroundings.installed.plugins
    }

    /// What is wrong with the hosts' folders, plugin registries and manifests.
    pub fn host_findings(&self) -> &[Finding] {
        &self.surroundings.installed.findings
    }

    pub fn servers(&self) -> &Servers {
        &self.surroundings.servers
    }

    pub fn speller<'a>(&'a self, agent: &'a Agent) -> Speller<'a> {
        self.surroundings.speller(agent.host, agent.plugin.as_deref())
    }

    /// What `agent` can use as its file stands, if that can be read.
    pub fn access<'a>(&'a self, agent: &'a Agent) -> Option<Access<'a>> {
        let header = &agent.readable()?.header;
        Some(Access::new(self.speller(agent), header.tools(), &header.disallowed()))
    }
}

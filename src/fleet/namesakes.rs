//! Agents whose files affect each other, in a host that merges them all into one configuration.

use std::collections::HashMap;
use std::ptr;
use std::sync::Arc;

use super::{Agent, Fleet};
use crate::frontmatter::Keys;
use crate::hosts::access::{Cause, Loading, Role};
use crate::hosts::{Host, HostId, Place};
use crate::model::Memo;

/// Keyed by the project's pointer address and the host. Filled on first use.
pub type MergeIndexes = Memo<(usize, HostId), Arc<MergeIndex>>;

/// The agents that one host loads in one project, as indexes into the fleet.
#[derive(Default)]
pub struct MergeIndex {
    /// Groups of agents that share a name.
    shared: Vec<Vec<usize>>,
    /// The first agent whose file keeps the host from starting.
    startup_failure: Option<(usize, Cause)>,
}

impl Fleet {
    /// The other agents whose files `host` merges with that of `agent`.
    pub fn merged_with<'a>(&'a self, agent: &Agent, host: &'static dyn Host) -> Vec<&'a Agent> {
        let (Some(index), Some(own)) =
            (self.merge_index(agent, host), self.agents.element_offset(agent))
        else {
            return Vec::new();
        };
        let all =
            index.shared.iter().filter(|it| it.contains(&own)).flatten().filter(|&&at| at != own);
        all.map(|&at| &self.agents[at])
            .filter(|it| self.rival(it, host, Role::Main).is_none())
            .collect()
    }

    pub(super) fn namesakes<'a>(
        &'a self,
        agent: &'a Agent,
        host: &'static dyn Host,
    ) -> Vec<(Place<'a>, Keys<'a>)> {
        let read = |other: &'a Agent| {
            let place = agent.opened_in.setup(host).place(other.path.as_deref()?, None)?;
            let keys = host.read(other.file.text()?, &place).keys;
            Some((place, keys))
        };
        self.merged_with(agent, host).into_iter().filter_map(read).collect()
    }

    /// Why `host` runs no agent, if the file of another one is to blame.
    pub(super) fn startup_failure(&self, agent: &Agent, host: &'static dyn Host) -> Option<Cause> {
        let (at, cause) = self.merge_index(agent, host)?.startup_failure.clone()?;
        (!ptr::eq(&self.agents[at], agent)).then_some(cause)
    }

    fn merge_index(&self, agent: &Agent, host: &'static dyn Host) -> Option<Arc<MergeIndex>> {
        if !host.quirks().merges_namesakes {
            return None;
        }
        let setup = agent.opened_in.setup(host);
        Some(self.merge_indexes.get_or((Arc::as_ptr(&agent.opened_in).addr(), host.id()), || {
            let (mut by_name, mut startup_failure) = (HashMap::<_, Vec<_>>::new(), None);
            for (at, agent) in self.agents.iter().enumerate() {
                let place = agent.path.as_deref().and_then(|path| setup.place(path, None));
                let (Some(place), Some(text)) = (place, agent.file.text()) else { continue };
                let reading = host.read(text, &place);
                match &reading.loading {
                    Loading::Skipped(flaw) if flaw.is_fatal && startup_failure.is_none() => {
                        startup_failure =
                            reading.loading.cause(host, text.source).map(|it| (at, it));
                    }
                    Loading::Skipped(_) => {}
                    _ => {
                        by_name.entry(host.agent_name(&place, &reading.keys)).or_default().push(at)
                    }
                }
            }
            Arc::new(MergeIndex {
                shared: by_name.into_values().filter(|it| it.len() > 1).collect(),
                startup_failure,
            })
        }))
    }
}

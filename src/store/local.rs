//! What a store knows about this machine alone. It lives in the git folder, so it is never pushed.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use super::{Layout, git};
use crate::machine::durable;
use crate::machine::read::{self, Fingerprint, Limit};
use crate::model::{AgentId, Tools};

/// The folder of local state, which need not exist.
pub fn folder(layout: &Layout) -> PathBuf {
    git::folder(layout).join("agent-doctor")
}

/// The tools that each agent was last given on this machine.
#[derive(Debug, Default)]
pub struct Applied(BTreeMap<AgentId, Fingerprint>);

impl Applied {
    /// A file that cannot be read counts as "nothing was applied", which approves nothing.
    pub fn load(layout: &Layout) -> Self {
        let bytes = read::bytes(&Self::path(layout), Limit::OWN_RECORD).unwrap_or_default();
        Self(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    pub fn get(&self, id: &AgentId) -> Option<Fingerprint> {
        self.0.get(id).copied()
    }

    pub fn set(&mut self, id: &AgentId, tools: Option<Fingerprint>) {
        match tools {
            Some(tools) => self.0.insert(id.clone(), tools),
            None => self.0.remove(id),
        };
    }

    pub fn save(&self, layout: &Layout) -> io::Result<()> {
        durable::replace(&Self::path(layout), |out| Ok(serde_json::to_writer(out, &self.0)?))
    }

    /// Of `tools` in the one file or plugin agent that `place` names, so that a pull which points
    /// the id elsewhere carries no approval along.
    pub fn fingerprint(place: &[u8], tools: &Tools) -> Fingerprint {
        // No UTF-8 text holds these bytes.
        let (end_of_name, no_key) = (0xFF, 0xFE);
        let mut bytes = [place, &[end_of_name]].concat();
        bytes.extend((*tools == Tools::All).then_some(no_key));
        for tool in tools.listed().into_iter().flatten() {
            bytes.extend_from_slice(tool.as_bytes());
            bytes.push(end_of_name);
        }
        Fingerprint::of(&bytes)
    }

    fn path(layout: &Layout) -> PathBuf {
        folder(layout).join("applied.json")
    }
}

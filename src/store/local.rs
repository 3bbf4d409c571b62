//! What a store knows about this machine alone. It lives in the git folder, so it is never pushed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use super::{Layout, git};
use crate::machine::durable;
use crate::machine::read::Fingerprint;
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
        let bytes = fs::read(Self::path(layout)).unwrap_or_default();
        Self(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    /// Whether `tools` is what was last applied; `None` if nothing ever was.
    pub fn is(&self, id: &AgentId, tools: &Tools) -> Option<bool> {
        self.get(id).map(|applied| applied == Self::fingerprint(tools))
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

    pub fn fingerprint(tools: &Tools) -> Fingerprint {
        let Some(listed) = tools.listed() else { return Fingerprint::of(b"all") };
        let mut bytes = Vec::with_capacity(listed.len() * 32);
        for tool in listed {
            bytes.extend_from_slice(tool.as_bytes());
            // No UTF-8 text holds this byte.
            bytes.push(0xFF);
        }
        Fingerprint::of(&bytes)
    }

    fn path(layout: &Layout) -> PathBuf {
        folder(layout).join("applied.json")
    }
}

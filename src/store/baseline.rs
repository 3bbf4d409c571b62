//! What was last written or saved for an agent.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::layout::{BASELINES, Layout};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{AgentId, Finding, Tools, codes};
use crate::syntax::{Encoding, jsonc};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub name: AgentId,
    /// Required: left to serde, a missing field would read as `null`, which is every tool.
    #[serde(deserialize_with = "Tools::deserialize")]
    pub tools: Tools,
    /// The groups that the agent had then, for people who read the history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Vec<String>>,
    /// It was saved or restored although intent said otherwise.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub differs_from_intent: bool,
    /// The Python tool's baselines have none, and go by id alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// Which agent a baseline was taken from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Origin {
    File {
        filepath: String,
    },
    /// Not by path, which changes with every version of the plugin.
    Plugin {
        plugin: String,
        name: String,
        host: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        marketplace: Option<String>,
    },
}

impl Origin {
    pub fn filepath(&self) -> Option<&str> {
        match self {
            Self::File { filepath } => Some(filepath),
            Self::Plugin { .. } => None,
        }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File { filepath } => f.write_str(filepath),
            Self::Plugin { plugin, name, host, marketplace } => {
                write!(
                    f,
                    "{plugin}:{name} ({host}{})",
                    marketplace.as_ref().map(|it| format!(", {it}")).unwrap_or_default()
                )
            }
        }
    }
}

impl Baseline {
    pub fn load(layout: &Layout, id: &AgentId) -> Result<Option<Self>, Finding> {
        let path = layout.baseline(id);
        match read::bytes(&path, Limit::DOCUMENT) {
            Ok(bytes) => Self::parse(&path, &bytes).map(Some),
            Err(ReadError::Missing) => Ok(None),
            Err(error) => Err(error.finding(&path)),
        }
    }

    /// Every baseline that can be read, in no order.
    pub fn all(layout: &Layout) -> Vec<Self> {
        let entries = fs::read_dir(layout.dir.join(BASELINES)).into_iter().flatten().flatten();
        let paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        let load =
            |path: &PathBuf| Self::parse(path, &read::bytes(path, Limit::DOCUMENT).ok()?).ok();
        paths.par_iter().filter_map(load).collect()
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Finding> {
        let text = Encoding::of(bytes)
            .decode(bytes)
            .map_err(|error| ReadError::from(error).finding(path))?;
        jsonc::deserialize(&text).map_err(|error| {
            Finding::new(codes::baseline::INVALID, format!("not a baseline: {error}"))
                .in_file(path)
                .on_line(error.line().max(1))
        })
    }

    /// Sorted and one tool a line, so that a tool gained or lost is a one-line diff.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            serde_json::to_vec_pretty(self).expect("strings and lists always serialise");
        bytes.push(b'\n');
        bytes
    }
}

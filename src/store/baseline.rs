//! What was last written or saved for an agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use memchr::memmem;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::layout::{self, BASELINES, Layout};
use crate::machine::read::{self, Limit, ReadError};
use crate::model::{AgentId, Finding, Memo, Tools, codes};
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
    /// Only for a plugin's agent. Release 0.1.0 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<Settled>,
}

/// The plugin's list, as far as the user has accepted or declined it. It omits tools that the user
/// granted, so that those stay when upstream drops them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    #[serde(deserialize_with = "Tools::deserialize")]
    pub tools: Tools,
    /// The shipped list is unknown, so the user's own list stands in for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_guess: bool,
    /// The user knows that the plugin has since dropped its list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub list_dropped: bool,
}

impl Settled {
    pub fn on(tools: Tools) -> Self {
        Self { tools, is_guess: false, list_dropped: false }
    }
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

    /// Only for a file laid out as [`Self::to_bytes`] does it. Agents with the same groups have the
    /// same list, which is then parsed and held once.
    fn parse_sharing(bytes: &[u8], lists: &Memo<Vec<u8>, Option<Tools>>) -> Option<Self> {
        const KEY: &[u8] = b"\n  \"tools\": ";
        const END: &[u8] = b"\n  ]";
        let (before, rest) = bytes.split_at(memmem::find(bytes, KEY)? + KEY.len());
        let (list, after) = rest.split_at(memmem::find(rest, END)? + END.len());
        let is_top_level = memchr::memrchr(b'{', before) == Some(0);
        if !is_top_level || !jsonc::is_small(bytes) {
            return None;
        }
        let tools = lists.get_or(list.to_vec(), || serde_json::from_slice(list).ok())?;
        Some(Self { tools, ..serde_json::from_slice(&[before, b"[]", after].concat()).ok()? })
    }

    /// Sorted and one tool a line, so that a tool gained or lost is a one-line diff.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            serde_json::to_vec_pretty(self).expect("strings and lists always serialise");
        bytes.push(b'\n');
        bytes.shrink_to_fit();
        bytes
    }
}

/// Every file of the folder of baselines.
#[derive(Default)]
pub struct Baselines {
    by_file: HashMap<String, Result<Arc<Baseline>, Box<Finding>>>,
    /// Why the folder cannot be listed.
    pub fault: Option<Finding>,
}

impl Baselines {
    pub fn load(layout: &Layout) -> Self {
        let paths = match layout::json_files(&layout.dir.join(BASELINES)) {
            Ok(paths) => paths,
            Err(fault) => return Self { fault: Some(fault), ..Self::default() },
        };
        let lists = Memo::bounded();
        let load = |path: PathBuf| {
            let baseline = match read::bytes(&path, Limit::DOCUMENT) {
                Ok(bytes) => Baseline::parse_sharing(&bytes, &lists)
                    .map_or_else(|| Baseline::parse(&path, &bytes), Ok),
                Err(ReadError::Missing) => return None,
                Err(error) => Err(error.finding(&path)),
            };
            Some((
                fold(path.file_name()?.to_str()?.to_owned()),
                baseline.map(Arc::new).map_err(Box::new),
            ))
        };
        Self { by_file: paths.into_par_iter().filter_map(load).collect(), fault: None }
    }

    pub fn get(&self, id: &AgentId) -> Option<&Result<Arc<Baseline>, Box<Finding>>> {
        self.by_file.get(&fold(layout::json_file_name(id)))
    }

    /// Those that can be read, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Baseline> {
        self.by_file.values().flatten().map(Arc::as_ref)
    }
}

/// A file's name as the usual file system of this platform compares it.
fn fold(name: String) -> String {
    if cfg!(any(windows, target_os = "macos")) { name.to_lowercase() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_list_is_the_one_that_a_full_parse_finds() {
        let own = "{\n  \"name\": \"a\",\n  \"tools\": [\n    \"x\"\n  ]";
        let upstream = "\"upstream\": {\n  \"tools\": [\n    \"y\"\n  ]}";
        let cases = [
            (format!("{own}\n}}\n"), true),
            (format!("{own},\n  {upstream}\n}}\n"), true),
            (format!("{{\"name\": \"a\", \"tools\": [], {upstream}}}"), false),
            (format!("{{\"name\": \"a\",\n  \"tools\": null, {upstream}}}"), false),
            (format!("{{\"name\": \"a\", \"tools\": [] /*{} */}}", &own[1..]), false),
            (format!("{own},\n  \"tools\": []}}"), false),
        ];
        let lists = Memo::default();
        for (text, is_shared) in cases {
            let whole = Baseline::parse(Path::new("a.json"), text.as_bytes()).ok();
            let shared = Baseline::parse_sharing(text.as_bytes(), &lists);
            assert_eq!(shared, whole.filter(|_| is_shared), "{text}");
        }
    }
}

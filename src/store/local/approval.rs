//! The list that the user last applied to each agent's file on this machine.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::machine::read::Fingerprint;
use crate::model::{AgentId, LeafSet, Tier, ToolSet, Tools};
use crate::store::baseline::Origin;

const PASSED_OVER: &str = "unmanaged:";
const LEGACY: &str = "id:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
pub struct Approval<T = Tools> {
    /// Required: left to serde, a missing field would read as `null`, which is every tool.
    #[serde(deserialize_with = "T::deserialize")]
    pub tools: T,
    /// The commit that was checked out then, or all zeros if none was. `None` in a plugin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
    /// The servers that the list was spelled for, where another folder could show other ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<Binding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undone: Option<Undone>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callers: Option<Callers>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shipped: Option<Shipped>,
    /// Only in the approval of a policy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<PolicyTerms>,
}

/// The list that a plugin's agent last came with on this machine, before we wrote over it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shipped {
    #[serde(deserialize_with = "Tools::deserialize")]
    pub tools: Tools,
    pub install: Install,
}

/// Tells an installer's work from a hand edit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Install {
    /// Of the plugin's folder, version and manifest, which only an installer changes.
    pub release: Fingerprint,
    /// Of the registry and the agent's prompt, which also change for other reasons.
    pub surroundings: Fingerprint,
}

/// How `guard` knows the agent in a host's call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callers {
    /// `None` for a policy.
    pub id: Option<AgentId>,
    /// The folder outside which the names mean another agent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// By the id of each host that loads the file and tells a hook which agent calls.
    pub names: BTreeMap<String, String>,
}

/// What a policy gave when it was applied, in a form that no folder or host changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyTerms {
    pub leaves: LeafSet,
    pub keep: ToolSet,
    pub max_tier: Option<Tier>,
    pub as_shipped: bool,
}

/// A configured server that a name of the intent stood for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub key: String,
    pub plugin: Option<String>,
    /// It is a server of another host that reads the file.
    #[serde(default)]
    pub is_shared: bool,
    pub in_workspace: bool,
}

/// What `undo` left in the file. While the file says this, it is not healed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undone {
    pub tools: Tools,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly all are lists")]
pub enum Stored {
    List(Approval),
    /// Release 0.1.0 kept only a hash, under the agent's id.
    Hash(Fingerprint),
}

/// Whom an approval is for. These texts are a file format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ApprovalKey(String);

impl Borrow<str> for ApprovalKey {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl ApprovalKey {
    pub fn of(origin: &Origin) -> Self {
        Self(match origin {
            Origin::File { filepath } => format!("file:{filepath}"),
            Origin::Plugin { plugin, name, host, marketplace } => {
                let marketplace = marketplace.as_deref().unwrap_or_default();
                format!("plugin:{host}/{marketplace}/{plugin}/{name}")
            }
        })
    }

    /// Marks an agent of a managed plugin that the user has chosen to leave unmanaged.
    pub fn passed_over(origin: &Origin) -> Self {
        Self(format!("{PASSED_OVER}{}", Self::of(origin).0))
    }

    pub fn is_passed_over(&self) -> bool {
        self.0.starts_with(PASSED_OVER)
    }

    /// Whether it is that of a file whose portable path ends with `suffix`.
    pub fn is_file_ending_with(&self, suffix: &str) -> bool {
        self.0.starts_with("file:") && self.0.ends_with(suffix)
    }

    /// The key of a [`Stored::Hash`].
    pub fn legacy(id: &AgentId) -> Self {
        Self(format!("{LEGACY}{id}"))
    }

    pub(super) fn is_legacy(&self) -> bool {
        self.0.starts_with(LEGACY)
    }
}

impl Approval {
    pub fn of(tools: Tools) -> Self {
        Self {
            tools,
            checkout: None,
            servers: Vec::new(),
            undone: None,
            callers: None,
            shipped: None,
            policy: None,
        }
    }
}

impl<T> Approval<T> {
    pub(super) fn with_tools<U>(self, tools: U) -> Approval<U> {
        let Self { checkout, servers, undone, callers, shipped, policy, .. } = self;
        Approval { tools, checkout, servers, undone, callers, shipped, policy }
    }
}

impl Stored {
    pub fn into_list(self) -> Option<Approval> {
        match self {
            Self::List(approval) => Some(approval),
            Self::Hash(_) => None,
        }
    }

    /// The hash that release 0.1.0 kept for `tools` in the file at `path`.
    pub fn legacy(origin: Option<&Origin>, path: &std::path::Path, tools: &Tools) -> Self {
        let mut bytes = match origin {
            Some(Origin::Plugin { plugin, name, host, marketplace }) => {
                let marketplace = marketplace.as_ref().map(|it| format!(", {it}"));
                format!("{plugin}:{name} ({host}{})", marketplace.unwrap_or_default()).into_bytes()
            }
            _ => path.as_os_str().as_encoded_bytes().to_vec(),
        };
        let (end_of_name, no_key) = (0xFF, 0xFE);
        bytes.push(end_of_name);
        bytes.extend((*tools == Tools::All).then_some(no_key));
        for tool in tools.listed().into_iter().flatten() {
            bytes.extend_from_slice(tool.as_bytes());
            bytes.push(end_of_name);
        }
        Self::Hash(Fingerprint::of(&bytes))
    }
}

//! The tools that an MCP server lists.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Leaf, ServerTool, Tier};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    /// The server's key in the hosts' configs.
    pub server: String,
    /// What the server calls itself, from which VS Code derives runtime names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// `None` unless the server itself was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<RosterSource>,
    pub tools: RosterTools,
    /// Tools that the server no longer lists but the store still names, kept to detect renames.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<RosterTool>,
}

/// Identifies the server that a roster came from, among servers of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterSource {
    /// The config file, or the plugin, that defined it.
    pub place: String,
    /// A hash of its command line or address, without their secrets.
    pub fingerprint: String,
}

/// Always sorted by name, so that one is quick to find and a roster's history reads well.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<RosterTool>")]
pub struct RosterTools(Vec<RosterTool>);

/// The fields of MCP's tool that say what it does, under MCP's names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RosterTool {
    pub name: String,
    /// The server's own name for it, if that has a slash, which no leaf can hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listed_as: Option<String>,
    /// The server marks it as meant for its user interface, and not for a model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub app_only: bool,
    /// The tier that onboarding gave it. If set, a tool that is in no group was removed on purpose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Hints::is_empty")]
    pub annotations: Hints,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input_schema: Value,
}

/// What the server's authors claim about a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hints {
    #[serde(rename = "readOnlyHint", default, skip_serializing_if = "Option::is_none")]
    pub read_only: Option<bool>,
    #[serde(rename = "destructiveHint", default, skip_serializing_if = "Option::is_none")]
    pub destructive: Option<bool>,
    #[serde(rename = "idempotentHint", default, skip_serializing_if = "Option::is_none")]
    pub idempotent: Option<bool>,
    #[serde(rename = "openWorldHint", default, skip_serializing_if = "Option::is_none")]
    pub open_world: Option<bool>,
}

impl Roster {
    /// A roster of tools that are known only by name.
    pub fn named<'a>(server: &str, tools: impl IntoIterator<Item = &'a str>) -> Self {
        let tool = |name: &str| RosterTool { name: name.to_owned(), ..RosterTool::default() };
        Self {
            server: server.to_owned(),
            tools: tools.into_iter().map(tool).collect(),
            ..Self::default()
        }
    }

    pub fn listed(server: &str, title: Option<String>, tools: Vec<RosterTool>) -> Self {
        Self { server: server.to_owned(), title, tools: tools.into(), ..Self::default() }
    }

    /// A copy with `gone` merged into `tools`.
    pub fn with_gone(&self) -> Self {
        let tools = self.tools.iter().chain(&self.gone).cloned().collect();
        Self {
            server: self.server.clone(),
            title: self.title.clone(),
            source: self.source.clone(),
            tools,
            gone: Vec::new(),
        }
    }

    pub fn tool(&self, name: &str) -> Option<&RosterTool> {
        let at = self.tools.partition_point(|tool| *tool.name < *name);
        self.tools.get(at).filter(|tool| tool.name == name)
    }

    pub fn leaf(&self, tool: &RosterTool) -> Leaf {
        ServerTool { server: &self.server, tool: &tool.name }.leaf()
    }
}

impl RosterTool {
    /// The name that the server gives it.
    pub fn own_name(&self) -> &str {
        self.listed_as.as_ref().unwrap_or(&self.name)
    }
}

impl RosterTools {
    pub fn retain(&mut self, keep: impl FnMut(&RosterTool) -> bool) {
        self.0.retain(keep);
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = RosterTool>) {
        *self = self.0.drain(..).chain(more).collect();
    }
}

impl From<Vec<RosterTool>> for RosterTools {
    fn from(mut tools: Vec<RosterTool>) -> Self {
        tools.sort_by(|a, b| a.name.cmp(&b.name));
        Self(tools)
    }
}

impl FromIterator<RosterTool> for RosterTools {
    fn from_iter<I: IntoIterator<Item = RosterTool>>(tools: I) -> Self {
        Vec::from_iter(tools).into()
    }
}

impl Deref for RosterTools {
    type Target = [RosterTool];

    fn deref(&self) -> &[RosterTool] {
        &self.0
    }
}

impl Hints {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

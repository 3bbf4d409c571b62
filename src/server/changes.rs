//! The tools that preview a change, and the one that applies it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Session;
use super::answer::Answer;
use super::call::{Call, misuse};
use super::plans::Request;
use crate::model::{Failure, Tier};
use crate::ops::accept;
use crate::ops::servers::{Choice, Choices, ServerEvidence};

/// Preview writing what the store intends into agent files, which undoes drift. Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assign {
    /// Each an id, a path, a `name:` or a pattern. Leave out for all assigned agents.
    #[serde(default)]
    agents: Vec<String>,
}

impl Call for Assign {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        session.preview(Request::Assign { agents: self.agents })
    }
}

/// Preview putting back the tools that were last written or saved for agents, as after a plugin
/// update. Give either `agents` or `all`. Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    /// Each an id, a path, a `name:` or a pattern.
    #[serde(default)]
    agents: Vec<String>,
    /// Every managed agent.
    #[serde(default)]
    all: bool,
    /// Take the baseline from this commit of the store.
    from: Option<String>,
}

impl Call for Restore {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        let Self { agents, all, from } = self;
        if agents.is_empty() != all {
            return Err(misuse("give either `agents` or `all`"));
        }
        session.preview(Request::Restore { agents, from })
    }
}

/// Preview giving an agent more tools, in its intent and its file. Prefer the group of the lowest
/// tier that does the job. Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// An id, a path, a `name:` or a pattern.
    agent: String,
    /// Each a group, a `server/tool`, or a tool as the agent's host spells it.
    #[schemars(length(min = 1))]
    entries: Vec<String>,
}

impl Call for Grant {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        session.preview(Request::Grant { agent: self.agent, entries: some(self.entries)? })
    }
}

/// Preview taking tools from an agent, however it gets them. Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Revoke {
    /// An id, a path, a `name:` or a pattern.
    agent: String,
    /// Each a group, a `server/tool`, or a tool as the agent's host spells it.
    #[schemars(length(min = 1))]
    entries: Vec<String>,
}

impl Call for Revoke {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        session.preview(Request::Revoke { agent: self.agent, entries: some(self.entries)? })
    }
}

/// Preview replacing an agent's whole intent with `entries`, or cutting it to `max_tier`. With
/// `PLUGIN:*` it also covers the plugin's future agents. Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restrict {
    /// An id, a path, a `name:` or a pattern.
    agent: String,
    /// Each a group, a `server/tool`, or a tool as the agent's host spells it.
    #[serde(default)]
    entries: Vec<String>,
    /// The ceiling: read, write_safe, write or delete. It cannot be raised here.
    max_tier: Option<String>,
}

impl Call for Restrict {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        let Self { agent, entries, max_tier } = self;
        let tier = |name: String| {
            Tier::from_name(&name).ok_or_else(|| misuse(format!("`{name}` is not a tier")))
        };
        let max_tier = max_tier.map(tier).transpose()?;
        if entries.is_empty() && max_tier.is_none() {
            return Err(misuse("give `entries`, `max_tier` or both"));
        }
        session.preview(Request::Restrict { agent, entries, max_tier })
    }
}

/// Preview taking the tools that a plugin's update added and removed, which `check` lists under
/// `upstream`. The user's own grants and revocations stay. Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accept {
    /// Each an id, a path, a `name:` or a pattern. Leave out for all agents.
    #[serde(default)]
    agents: Vec<String>,
    /// Only the changes about these tools.
    #[serde(default)]
    tools: Vec<String>,
    /// Keep the intent as it is, and stop offering the changes.
    #[serde(default)]
    decline: bool,
}

impl Call for Accept {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        session.preview(Request::Accept(accept::Request::new(
            self.agents,
            self.tools,
            self.decline,
        )))
    }
}

/// Preview creating or editing a group. The agents that hold it gain and lose the same tools.
/// Writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditGroup {
    /// The name of the group, which states its tier: `read_*`, `write_*_safe`, `write_*` or `write_*_delete`.
    name: String,
    /// Each a `server/tool` or a group.
    #[serde(default)]
    add: Vec<String>,
    /// Each a member of the group.
    #[serde(default)]
    remove: Vec<String>,
}

impl Call for EditGroup {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        let Self { name, add, remove } = self;
        if add.is_empty() && remove.is_empty() {
            return Err(misuse("give `add`, `remove` or both"));
        }
        session.preview(Request::EditGroup { name, add, remove })
    }
}

fn some(entries: Vec<String>) -> Result<Vec<String>, Failure> {
    if entries.is_empty() { Err(misuse("`entries` is empty")) } else { Ok(entries) }
}

/// Preview sorting an MCP server's tools into groups by tier: read, write_safe (personal and
/// reversible), write (others see it) and delete (cannot be undone). A new tool stays out of a
/// group that agents hold unless `tiers` names it. Starts no server and writes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Onboard {
    /// The server's key in the host's MCP configuration.
    server: String,
    /// All its tools as `tools/list` gives them, under the server's own names without a prefix.
    #[schemars(schema_with = "roster_schema")]
    tools: Vec<Value>,
    /// The user's choices, by tool name. Agents that hold the chosen group gain the tool.
    #[serde(default)]
    #[schemars(schema_with = "tiers_schema")]
    tiers: BTreeMap<String, String>,
}

fn roster_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "array", "minItems": 1, "items": {
        "type": "object",
        "required": ["name"],
        "properties": {
            "name": {"type": "string"},
            "description": {"type": "string"},
            "annotations": {"type": "object"},
            "inputSchema": {"type": "object"},
        },
    }})
}

fn tiers_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let choices: Vec<_> = Choice::all().map(|choice| choice.to_string()).collect();
    schemars::json_schema!({
        "type": "object",
        "additionalProperties": {"type": "string", "enum": choices},
    })
}

impl Call for Onboard {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        let words: Vec<_> =
            self.tiers.iter().map(|(tool, tier)| format!("{tool}={tier}")).collect();
        let evidence = ServerEvidence::given(&session.context, &self.server, self.tools)?;
        let choices = Choices::parse(&words, &[], &[])?.resolve(&evidence)?;
        session.preview(Request::Onboard { server: self.server, evidence, choices })
    }
}

/// Write a change that another of these tools previewed, and commit it
/// to the store. Call it only when the user has asked for that change. It refuses a plan that is
/// out of date, or that would get round an agent's `max_tier`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Apply {
    /// The `plan_id` of the preview. It serves once.
    plan_id: String,
}

impl Call for Apply {
    const WRITES: bool = true;

    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        session.apply(&self.plan_id)
    }
}

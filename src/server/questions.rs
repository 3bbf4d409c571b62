//! The tools that only look.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Session;
use super::answer::Answer;
use super::call::Call;
use crate::change::{self, Mode};
use crate::hosts;
use crate::hosts::access::Role;
use crate::model::{Failure, Finding, Tier, codes};
use crate::ops;
use crate::ops::doctor::StageSet;
use crate::ops::servers::{self, Choices, Commands, Consent, Request, ServerEvidence, Verb};
use crate::ops::why::Question;
use crate::plan::Actor;
use crate::render::servers::Reconciled;
use crate::render::{Audience, AuditForm, AuditReport, DoctorReport, Extent};

/// Compare the `tools:` of agent files with what the store intends for them. Use it when an agent
/// has lost tools, as after a plugin update. `added` is intended and not in the file; `removed` is
/// in the file and not intended.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Each an id, a path or a `name:`. Leave out for all agents.
    #[serde(default)]
    agents: Vec<String>,
}

impl Call for Check {
    fn call(self, Session { context, .. }: &mut Session) -> Result<Answer, Failure> {
        Ok(Answer::of(
            &ops::check::run(context, &self.agents, ops::check::CheckScope::Everything),
            context,
        ))
    }
}

/// Say whether an agent can use one tool: whether its file lists it, which groups grant it, what
/// is known of its server, and the command that would fix it. Starts no server.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Why {
    /// An id, a path or a `name:`.
    agent: String,
    /// `server/tool`, a built-in, or the name that a host shows to its model.
    tool: String,
    /// The host to answer for. Leave out for the agent's own.
    #[serde(default)]
    #[schemars(schema_with = "host_schema", skip_serializing_if = "Option::is_none")]
    host: Option<String>,
    /// Leave out for the role in which the agent can do most.
    #[serde(default)]
    #[schemars(schema_with = "role_schema", skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
}

fn host_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "string", "enum": hosts::names().collect::<Vec<_>>()})
}

fn role_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "string", "enum": Role::ALL})
}

impl Call for Why {
    fn call(self, Session { context, .. }: &mut Session) -> Result<Answer, Failure> {
        let unknown = |name| Finding::new(codes::usage::INVALID, format!("`{name}` is not a host"));
        let host =
            self.host.map(|name| hosts::by_name(&name).ok_or_else(|| unknown(name))).transpose()?;
        let question = Question { host, role: self.role };
        Ok(Answer::of(&ops::why::run(context, &self.agent, &self.tool, question)?, context))
    }
}

/// Look for faults in the store, agent files, skills, hooks, MCP configuration and session logs.
/// Needs no store and starts no server. Paths and secrets are redacted, so the report can be shared.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Doctor {}

impl Call for Doctor {
    fn call(self, session: &mut Session) -> Result<Answer, Failure> {
        let mut context = session.context.clone();
        // Messages name files relative to here, and only the workspace's folders may be named.
        context.machine.cwd = context.machine.root.clone();
        let diagnosis = ops::doctor::run(&context, StageSet::Everything);
        let report = DoctorReport { diagnosis, extent: Extent::Short };
        Ok(Answer::for_audience(&report, &context, Audience::Public))
    }
}

/// Show who may do what: the highest tier that each agent holds, by server, and the grants that
/// the logs never show in use. Filter it to answer a question such as "who can delete?".
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Audit {
    /// Only the agents that hold this tool, group or `server/*`.
    tool: Option<String>,
    /// Only the agents that hold a tool of this tier or a higher one.
    #[serde(default)]
    #[schemars(schema_with = "tier_schema", skip_serializing_if = "Option::is_none")]
    tier: Option<Tier>,
}

fn tier_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "string", "enum": Tier::ALL})
}

impl Call for Audit {
    fn call(self, Session { context, .. }: &mut Session) -> Result<Answer, Failure> {
        let filter = ops::audit::Filter { tool: self.tool, tier: self.tier };
        let audit = ops::audit::run(context, &filter)?;
        Ok(Answer::of(&AuditReport { audit, form: AuditForm::Folded }, context))
    }
}

/// List the store's groups of tools, each with its tier, description, tools and the agents that
/// use it. Use it before `grant`, to find the fewest groups that do a job.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Groups {
    /// One group. Leave out for all.
    name: Option<String>,
}

impl Call for Groups {
    fn call(self, Session { context, .. }: &mut Session) -> Result<Answer, Failure> {
        Ok(Answer::of(&ops::groups::run(context, self.name.as_deref())?, context))
    }
}

/// Compare the tools that the store names with the tools that you can see, and report for each
/// server which are new, gone or renamed. Changes nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reconcile {
    /// Every tool name that you see, exactly as your host spells it. One left out looks gone.
    tools: Vec<String>,
}

impl Call for Reconcile {
    fn call(self, Session { context, progress, .. }: &mut Session) -> Result<Answer, Failure> {
        let evidence = ServerEvidence::pasted(context, &self.tools.join("\n"))?;
        let request = Request {
            verb: Verb::Reconcile,
            evidence: &evidence,
            choices: Choices::default(),
            consent: Consent::Plain,
            commands: Commands {
                flags: context.verb("reconcile"),
                servers: Vec::new(),
                is_for_all: false,
            },
        };
        let plan = || servers::plan(context, Actor::Agent, Mode::Preview, &request);
        let change = change::run(context, Mode::Preview, *progress, plan)?;
        Ok(Answer::of(&Reconciled(change), context))
    }
}

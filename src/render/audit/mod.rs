//! The result of `audit`.

mod folded;
pub mod html;
mod labels;
mod text;

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::page::Page;
use super::{Exit, Report, View};
use crate::fleet::{Context, Held};
use crate::machine::native;
use crate::model::{Finding, words};
use crate::ops::audit::{Audit, AuditedAgent, Reach};

pub struct AuditReport {
    pub audit: Audit,
    pub form: AuditForm,
}

pub enum AuditForm {
    /// Agents that are alike share a block, where there are many.
    Folded,
    EachAgent,
    /// It has been written to this file.
    Page(PathBuf),
}

impl Report for AuditReport {
    fn problems(&self) -> Vec<Finding> {
        self.audit.findings.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        match &self.form {
            AuditForm::Folded => text::write(page, view.context, &self.audit, false),
            AuditForm::EachAgent => text::write(page, view.context, &self.audit, true),
            AuditForm::Page(path) => {
                let agents = words::count(self.audit.agents.len(), "agent");
                let path = view.redaction.shown(path);
                page.plain(format_args!("Wrote {path}, with {agents}.")).end();
            }
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let Audit { agents, undecided, servers, logs, .. } = &self.audit;
        let mut fields = json!({
            "agents": agents.iter().map(agent_fields).collect::<Value>(),
            "undecided": undecided.iter().map(agent_fields).collect::<Value>(),
            "servers": servers,
            "logs": logs,
        });
        if let AuditForm::Page(path) = &self.form {
            fields["html"] = json!(native(path));
        }
        fields
    }

    fn exit(&self, context: &Context) -> Exit {
        Exit::Attention.if_any_fails(&self.audit.findings, context)
    }
}

fn agent_fields(agent: &AuditedAgent) -> Value {
    let cell = |(server, reach): (&String, &Reach)| {
        let (tier, Reach { highest, tools, unknown }) = (reach.tier(), reach);
        let fields =
            json!({"tier": tier, "highest_known": highest, "tools": tools, "unknown": unknown});
        (server.clone(), fields)
    };
    let tool = |held: &Held| json!({"tool": held.tool, "tier": held.tier.map_or("unknown", |it| it.name())});
    let unknown = agent.held.iter().filter(|held| held.tier.is_none()).map(|held| &held.tool);
    let unused = agent.unused.as_ref();
    json!({
        "id": agent.id,
        "path": agent.path.as_deref().map(native),
        "host": agent.host,
        "status": agent.status,
        "unrestricted": agent.unrestricted,
        "elsewhere": agent.elsewhere.iter().map(|(host, tier)| json!({"host": host.id(), "tier": tier})).collect::<Value>(),
        "groups": agent.groups,
        "max_tier": agent.max_tier,
        "drift": agent.cause.map(|cause| {
            json!({"cause": cause, "added": agent.drift.added, "removed": agent.drift.removed})
        }),
        "tier": agent.reach.tier(),
        "highest_known": agent.reach.highest,
        "servers": agent.cells.iter().map(cell).collect::<Map<_, _>>(),
        "unknown": unknown.collect::<Vec<_>>(),
        "matches": agent.matches.iter().map(tool).collect::<Value>(),
        "unused": unused.map_or(&[][..], |it| &it.leaves),
        "logs": unused.map_or(0, |it| it.logs),
        "revoke": unused.and_then(|it| it.revoke.as_ref()),
    })
}

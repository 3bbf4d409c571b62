//! What the page's script is given. The page may be passed on, so all of it is redacted.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::fleet::Context;
use crate::model::{Stage, State, ToolSet};
use crate::ops::audit::{Audit, AuditedAgent, BUILT_IN, Filter, Unused, column_of};
use crate::render::doctor::outcome_of;
use crate::render::{Audience, DoctorReport, Redaction, View, to_json};

pub fn of(audit: &Audit, doctor: &DoctorReport, context: &Context) -> Value {
    let redaction = Redaction::new(doctor, context, Audience::Public);
    let view = View { context, redaction, diff: false };
    let text = |text: &str| view.redaction.redactor().text(text);
    let Filter { tool, tier } = &audit.filter;
    let scope = [
        tool.as_ref().map(|tool| format!("only agents with {}", text(tool))),
        tier.map(|tier| format!("only agents at tier {tier} or higher")),
    ];
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "scope": scope.into_iter().flatten().collect::<Vec<_>>().join(", "),
        "logs": audit.logs,
        "built_in": BUILT_IN,
        "agents": audit.agents.iter().map(|it| agent(it, &view)).collect::<Value>(),
        "undecided": audit.undecided.iter().map(|it| agent(it, &view)).collect::<Value>(),
        "stages": stages(doctor),
        "doctor": to_json(&view),
    })
}

fn agent(agent: &AuditedAgent, view: &View<'_>) -> Value {
    let redactor = view.redaction.redactor();
    let ids = |ids: &ToolSet| ids.iter().map(|id| redactor.text(id)).collect::<Value>();
    json!({
        "id": redactor.secrets_only(&agent.id),
        "path": agent.path.as_ref().map(|path| view.redaction.source(path)),
        "host": agent.host,
        "status": agent.status,
        "unrestricted": agent.unrestricted,
        "groups": agent.groups.iter().map(|group| redactor.text(group)).collect::<Value>(),
        "max_tier": agent.max_tier,
        "drift": {
            "extra": ids(&agent.drift.removed),
            "lacking": ids(&agent.drift.added),
            "has_all": agent.drift.from_all,
            "should_have_all": agent.drift.to_all,
            "cause": agent.cause,
        },
        "cells": cells(agent, view),
        "unused": agent.unused.as_ref().map(|it| unused(agent, it, view)),
    })
}

/// Only the servers of which the agent holds something.
fn cells(agent: &AuditedAgent, view: &View<'_>) -> Value {
    let redactor = view.redaction.redactor();
    let mut tools: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for held in &agent.held {
        let server = column_of(held);
        let name = held.tool.strip_prefix(server).and_then(|rest| rest.strip_prefix('/'));
        let name = redactor.text(name.unwrap_or(&held.tool));
        tools.entry(server).or_default().push(json!([name, held.tier]));
    }
    let cells = agent.cells.iter().map(|(server, reach)| {
        json!({
            "server": redactor.text(server),
            "tier": reach.highest,
            "unknown": reach.unknown,
            "tools": tools.remove(server.as_str()).unwrap_or_default(),
        })
    });
    cells.collect()
}

fn unused(agent: &AuditedAgent, unused: &Unused, view: &View<'_>) -> Value {
    let redactor = view.redaction.redactor();
    let leaves: Vec<String> = unused.leaves.iter().map(|leaf| redactor.text(leaf)).collect();
    // Made again from redacted parts: redacting the whole would cut a long command short.
    let revoke = unused.revoke.as_ref().map(|_| {
        let mut public = view.context.clone();
        for (_, path) in &mut public.scope_flags {
            *path = view.redaction.source(path).into();
        }
        let id = redactor.secrets_only(&agent.id).into_owned();
        public.command("revoke", std::iter::once(&id).chain(&leaves)).to_string()
    });
    json!({ "leaves": leaves, "logs": unused.logs, "revoke": revoke })
}

/// Each stage with the positions of its findings in `issues`, then those that belong to no stage.
fn stages(doctor: &DoctorReport) -> Vec<Value> {
    let checkup = &doctor.diagnosis.checkup;
    let mut found: BTreeMap<Option<Stage>, Vec<usize>> = BTreeMap::new();
    for (position, finding) in checkup.findings.iter().enumerate() {
        found.entry(checkup.stage_of(finding)).or_default().push(position);
    }
    let mut sections = Vec::new();
    for result in &checkup.stages {
        let own = found.remove(&Some(result.stage)).unwrap_or_default();
        sections.push(section(&result.stage.to_string(), result.state, &own));
    }
    sections.extend(found.get(&None).map(|rest| section("any stage", State::Available, rest)));
    sections
}

fn section(name: &str, state: State, positions: &[usize]) -> Value {
    json!({ "name": name, "state": outcome_of(state), "positions": positions })
}

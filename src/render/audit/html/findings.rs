//! The doctor's findings for the page, each with its agent and with commands that can be copied.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::commands::{Anywhere, is_runnable};
use crate::model::Finding;
use crate::ops::audit::AuditedAgent;
use crate::render::doctor::outcome_of;
use crate::render::{DoctorReport, Redaction};

pub fn stages(doctor: &DoctorReport) -> Value {
    let stages = doctor.diagnosis.checkup.stages.iter();
    stages.map(|it| json!({"name": it.stage.to_string(), "state": outcome_of(it.state)})).collect()
}

/// A finding names its agent by the place in `agents`.
pub fn all(
    doctor: &DoctorReport,
    agents: &[&AuditedAgent],
    redaction: &Redaction<'_>,
    anywhere: &Anywhere,
) -> Value {
    let checkup = &doctor.diagnosis.checkup;
    let mut findings = checkup.findings.clone();
    Finding::sort(&mut findings);
    // In reverse, so that the first of two agents with one key stands for it.
    let places = || agents.iter().enumerate().rev();
    let by_file: HashMap<_, _> =
        places().filter_map(|(at, it)| Some((it.path.as_ref()?, at))).collect();
    let by_id: HashMap<_, _> = places().map(|(at, it)| (&it.id, at)).collect();
    // The file decides, since two agents may have one id.
    let agent_of = |finding: &Finding| {
        let of_file = finding.path.as_ref().and_then(|path| by_file.get(path));
        of_file.or_else(|| by_id.get(finding.agent()?)).copied()
    };
    let describe = |finding: &Finding| {
        let source = finding.path.as_ref().map(|path| redaction.source(path));
        json!({
            "severity": finding.severity,
            "code": finding.code.id,
            "stage": checkup.stage_of(finding).map(|stage| stage.to_string()),
            "place": source.or_else(|| finding.name().map(|name| redaction.prose(name))),
            "line": finding.line,
            "agent": agent_of(finding),
            "message": redaction.prose(&finding.message),
            "remedy": remedy(&finding.remedy, redaction, anywhere),
        })
    };
    findings.iter().map(describe).collect()
}

/// Its prose as strings, between which each command is a pair: what to show, and what to copy.
fn remedy(text: &str, redaction: &Redaction<'_>, anywhere: &Anywhere) -> Vec<Value> {
    let (mut parts, mut prose) = (Vec::new(), Vec::new());
    for (at, piece) in text.split('`').enumerate() {
        if at % 2 == 1 && is_runnable(piece) {
            let forms = [anywhere.short(piece), anywhere.whole(piece)];
            let forms = forms.map(|it| redaction.redactor().secrets_only(&it).into_owned());
            parts.extend([json!(redaction.prose(&prose.join("`"))), json!(forms)]);
            prose.clear();
        } else {
            prose.push(piece);
        }
    }
    parts.push(json!(redaction.prose(&prose.join("`"))));
    parts
}

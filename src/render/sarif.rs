//! Findings as a SARIF 2.1.0 log, for code scanning.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Exit, Report, View};
use crate::model::{Code, Finding, Severity};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');

/// How a redacted path starts, its base in the log, and what that stands for.
const BASES: [(&str, &str, &str); 3] = [
    ("<workspace>", "SRCROOT", "The workspace"),
    ("~", "HOME", "The user's home folder"),
    ("<external>", "EXTERNAL", "A folder that the report does not name"),
];

pub fn to_sarif(report: &dyn Report, view: &View<'_>) -> Value {
    let issues: Vec<_> = view.redaction.issues().collect();
    let codes: BTreeMap<&str, &Code> = issues.iter().map(|it| (it.code.id, it.code)).collect();
    let bases = BASES.map(|(_, id, about)| (id, json!({"description": {"text": about}})));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_values().map(rule).collect::<Value>(),
            }},
            "invocations": [{"executionSuccessful": report.exit(view.context) < Exit::Refused}],
            "originalUriBaseIds": Value::from_iter(bases),
            "results": issues.iter().map(|issue| result(issue, view)).collect::<Value>(),
            "properties": {"stages": report.stages()},
        }],
    })
}

fn rule(code: &Code) -> Value {
    let explanation = code.explanation.split_whitespace().collect::<Vec<_>>().join(" ");
    json!({
        "id": code.id,
        "shortDescription": {"text": explanation.split_inclusive(". ").next().map(str::trim_end)},
        "fullDescription": {"text": explanation},
        "help": {"text": code.remedy},
        "defaultConfiguration": {"level": level(code.severity)},
        "properties": {"tags": [code.subsystem]},
    })
}

fn result(issue: &Finding, view: &View<'_>) -> Value {
    let severity = if issue.fails(view.context.strict) { Severity::Error } else { issue.severity };
    let source = issue.path.as_ref().map(|path| view.redaction.source(path)).unwrap_or_default();
    let mut location = json!({"artifactLocation": artifact(&source)});
    if let Some(line) = issue.line.filter(|&line| line > 0) {
        location["region"] = json!({"startLine": line});
    }
    json!({
        "ruleId": issue.code.id,
        "level": level(severity),
        "message": {"text": format!("{}\nhelp: {}", issue.message, issue.remedy)},
        "locations": [{"physicalLocation": location}],
    })
}

/// Code scanning refuses a result without a place, so one without a file points at the workspace.
fn artifact(source: &str) -> Value {
    let (label, below) = source.split_once('/').unwrap_or((source, "."));
    let (_, base, _) = BASES.into_iter().find(|base| base.0 == label).unwrap_or(BASES[0]);
    json!({"uri": utf8_percent_encode(below, IN_PATH).to_string(), "uriBaseId": base})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

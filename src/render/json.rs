//! The one JSON object that every command prints.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Redaction, View};
use crate::fleet::Status;
use crate::machine::native;
use crate::model::{Finding, Severity, ToolSet};
use crate::plan::Row;

const SCHEMA_VERSION: u32 = 1;

pub fn to_json(View { redaction, .. }: &View<'_>) -> Value {
    let mut object = Map::from_iter([("schema_version".to_owned(), json!(SCHEMA_VERSION))]);
    if let Value::Object(fields) = redaction.fields() {
        object.extend(fields);
    }
    let issues = redaction.issues();
    let issues = issues.iter().map(|finding| json!(Issue::of(finding, redaction)));
    object.insert("issues".to_owned(), issues.collect());
    object.into()
}

#[derive(Serialize)]
struct Issue<'a> {
    severity: Severity,
    code: &'a str,
    subsystem: &'a str,
    name: &'a str,
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    message: &'a str,
    remediation: &'a str,
}

impl<'a> Issue<'a> {
    fn of(finding: &'a Finding, redaction: &Redaction<'_>) -> Self {
        Self {
            severity: finding.severity,
            code: finding.code.id,
            subsystem: finding.code.subsystem,
            name: finding.name().unwrap_or_default(),
            source: finding.path.as_ref().map(|path| redaction.source(path)).unwrap_or_default(),
            line: finding.line,
            message: &finding.message,
            remediation: &finding.remedy,
        }
    }
}

/// An entry of `agents[]`.
#[derive(Serialize)]
pub(super) struct AgentRow<'a> {
    id: &'a str,
    path: Option<String>,
    status: Status,
    added: &'a ToolSet,
    removed: &'a ToolSet,
    from_all_tools: bool,
    to_all_tools: bool,
}

impl<'a> AgentRow<'a> {
    pub fn of(row: &'a Row) -> Self {
        Self {
            id: &row.id,
            path: row.path.as_deref().map(native),
            status: row.status,
            added: &row.delta.added,
            removed: &row.delta.removed,
            from_all_tools: row.delta.from_all,
            to_all_tools: row.delta.to_all,
        }
    }
}

//! The one JSON object that every command prints.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Redaction, View};
use crate::fleet::Status;
use crate::machine::native;
use crate::model::{Finding, Severity, ToolSet};
use crate::plan::Row;

const SCHEMA_VERSION: u32 = 1;

/// The issues become JSON only as they are written, since a large fleet has many.
#[derive(Serialize)]
pub struct Json<'a> {
    schema_version: u32,
    #[serde(flatten)]
    fields: Value,
    issues: Issues<'a>,
}

impl<'a> Json<'a> {
    pub fn of(View { redaction, .. }: &'a View<'_>) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            fields: redaction.fields(),
            issues: Issues(redaction),
        }
    }
}

pub fn to_json(view: &View<'_>) -> Value {
    json!(Json::of(view))
}

struct Issues<'a>(&'a Redaction<'a>);

impl Serialize for Issues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for finding in self.0.issues() {
            list.serialize_element(&Issue::of(&finding, self.0))?;
        }
        list.end()
    }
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

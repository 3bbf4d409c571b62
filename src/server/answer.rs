//! A report as the result of a tool.

use rmcp::model::CallToolResult;
use serde_json::Value;

use crate::fleet::Context;
use crate::render::{self, Audience, Exit, Redaction, Report, View};

/// What the command prints with `--json`.
pub struct Answer {
    pub json: Value,
    /// Drift and findings are results; only a refusal or a failed write is an error.
    pub is_error: bool,
}

impl Answer {
    pub fn of(report: &dyn Report, context: &Context) -> Self {
        Self::for_audience(report, context, Audience::Owner)
    }

    pub fn for_audience(report: &dyn Report, context: &Context, audience: Audience) -> Self {
        let redaction = Redaction::new(report, context, audience);
        let json = render::to_json(&View { context, redaction, diff: false });
        Self { json, is_error: report.exit(context) >= Exit::Refused }
    }
}

impl From<Answer> for CallToolResult {
    fn from(Answer { json, is_error }: Answer) -> Self {
        if is_error { Self::structured_error(json) } else { Self::structured(json) }
    }
}

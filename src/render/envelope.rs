//! The `dsh-doctor/v1` envelope: a list of checks, with exit codes of its own.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::doctor::outcome_of;
use super::{Exit, Report, View};
use crate::doctor::StageResult;
use crate::model::{Finding, Severity, State, words};

/// How many findings the detail of a check names.
const MOST_NAMED: usize = 5;

pub struct Envelope {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: String,
    status: Status,
    detail: String,
    #[serde(skip)]
    fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Fail,
    Warn,
    Skip,
    Pass,
}

impl Envelope {
    /// A check for each code that has an error or a warning, and for each stage that has none.
    pub fn of(report: &dyn Report, view: &View<'_>) -> Self {
        let mut by_code: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
        for issue in view.redaction.issues().filter(|it| it.severity < Severity::Info) {
            by_code.entry(issue.code.id).or_default().push(issue);
        }
        let mut checks: Vec<_> =
            by_code.values().map(|alike| Check::of_code(alike, view)).collect();
        checks.extend(report.stages().into_iter().filter_map(Check::of_stage));
        checks.sort_by_key(|check| check.status);
        Self { checks }
    }

    pub fn exit(&self) -> Exit {
        match self.checks.first().map(|worst| worst.status) {
            Some(Status::Fail) => Exit::Refused,
            Some(Status::Warn) => Exit::Attention,
            _ => Exit::Fine,
        }
    }

    pub fn to_json(&self) -> Value {
        let count = |status| self.checks.iter().filter(|check| check.status == status).count();
        json!({
            "schema": "dsh-doctor/v1",
            "tool": env!("CARGO_PKG_NAME"),
            "generatedAt": format!("{:.3}", jiff::Timestamp::now()),
            "profile": "<workspace>",
            "exitCode": self.exit() as u8,
            "summary": {
                "pass": count(Status::Pass),
                "warn": count(Status::Warn),
                "fail": count(Status::Fail),
                "skip": count(Status::Skip),
            },
            "ok": self.exit() == Exit::Fine,
            "checks": self.checks,
        })
    }

    /// "[name] fix" for each check that warns or fails.
    pub fn remediation(&self) -> Value {
        let line = |check: &Check| Some(format!("[{}] {}", check.name, check.fix.as_ref()?));
        self.checks.iter().filter_map(line).collect()
    }
}

impl Check {
    /// `alike` has the worst first.
    fn of_code(alike: &[Finding], View { context, redaction, .. }: &View<'_>) -> Self {
        let told = alike.iter().map(|Finding { path, line, message, .. }| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            let place = path.as_ref().map(|path| format!(" ({}{line})", redaction.source(path)));
            format!("{message}{}", place.unwrap_or_default())
        });
        let worst = &alike[0];
        Self {
            name: worst.code.id.to_owned(),
            status: if worst.fails(context.strict) { Status::Fail } else { Status::Warn },
            detail: words::some_of(told, MOST_NAMED),
            fix: Some(worst.remedy.clone()),
        }
    }

    fn of_stage(StageResult { stage, state, is_clean }: StageResult) -> Option<Self> {
        let status = match state {
            State::Available if is_clean => Status::Pass,
            State::Available => return None,
            _ => Status::Skip,
        };
        Some(Self { name: stage.to_string(), status, detail: outcome_of(state).into(), fix: None })
    }
}

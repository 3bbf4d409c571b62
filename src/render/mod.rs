//! Results as text for people and as JSON for scripts.

mod accept;
mod access;
mod adopt;
mod audit;
mod change;
mod check;
mod delta;
mod deploy;
mod diff;
mod discover;
mod doctor;
mod envelope;
mod explain;
mod findings;
mod generated;
mod github;
mod groups;
mod hook;
mod init;
mod inventory;
mod json;
mod log;
mod news;
mod observe;
mod overview;
mod page;
mod receipt;
mod redaction;
mod sarif;
pub mod servers;
mod session;
mod triage;
mod watch;
mod why;

pub use accept::step_label;
pub use adopt::Adopted;
pub use audit::html::to_html;
pub use audit::{AuditForm, AuditReport};
pub use change::Detail;
pub use diff::to_markdown;
pub use doctor::{DoctorReport, Extent};
pub use envelope::Envelope;
pub use findings::diagnostics;
pub use generated::Generated;
pub use github::to_github;
pub use init::Initialised;
pub use json::{Json, to_json};
pub use page::{Page, clean, wrapped};
pub use redaction::{Audience, Redaction};
pub use sarif::to_sarif;

use serde_json::Value;

use crate::doctor::StageResult;
use crate::fleet::{self, Context};
use crate::machine::Redactor;
use crate::model::{Failure, FailureKind, Finding};

/// The result of a command, in every form that it can be asked for.
pub trait Report {
    /// Findings that `text` does not show. They go to stderr.
    fn problems(&self) -> Vec<Finding>;

    /// Findings that `text` shows in its own way; only JSON lists them as issues.
    fn findings_in_text(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// Faults that do not concern the command. Text sums them up in a line.
    fn unrelated_faults(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn every_finding(&self) -> Vec<Finding> {
        let mut findings = self.findings_in_text();
        findings.splice(..0, self.problems());
        findings.extend(self.unrelated_faults());
        findings
    }

    /// [`Self::every_finding`] in their stable order. A report with many gives them one by one.
    fn sorted_findings(&self) -> Box<dyn Iterator<Item = Finding> + '_> {
        let mut findings = self.every_finding();
        Finding::sort(&mut findings);
        Box::new(findings.into_iter())
    }

    /// What was checked, for the forms that have no place for the command's own fields.
    fn stages(&self) -> Vec<StageResult> {
        Vec::new()
    }

    /// Knows the secrets that the result may repeat.
    fn redactor(&self, context: &Context) -> Redactor {
        let findings = self.every_finding();
        fleet::redactor_for(&context.machine, findings.iter().filter_map(|it| it.path.as_deref()))
    }

    fn text(&self, page: &mut Page, view: &View<'_>);

    /// The command's own JSON fields, as an object.
    fn fields(&self, context: &Context) -> Value;

    fn exit(&self, context: &Context) -> Exit;
}

/// How much to show.
pub struct View<'a> {
    pub context: &'a Context,
    pub redaction: Redaction<'a>,
    pub diff: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Fine = 0,
    /// Drift, an error finding, or "cannot use it".
    Attention = 1,
    Refused = 2,
    WriteFailed = 3,
    CommitFailed = 4,
    RollbackFailed = 5,
}

impl Exit {
    /// `self` if any of `findings` fails the command.
    fn if_any_fails<'a>(
        self,
        findings: impl IntoIterator<Item = &'a Finding>,
        context: &Context,
    ) -> Self {
        if findings.into_iter().any(|finding| finding.fails(context.strict)) {
            self
        } else {
            Self::Fine
        }
    }
}

impl Report for Failure {
    fn problems(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn text(&self, _: &mut Page, _: &View<'_>) {}

    fn fields(&self, _: &Context) -> Value {
        serde_json::json!({})
    }

    fn exit(&self, _: &Context) -> Exit {
        match self.kind {
            FailureKind::Refused | FailureKind::NotHere => Exit::Refused,
            FailureKind::WriteFailed => Exit::WriteFailed,
            FailureKind::CommitFailed => Exit::CommitFailed,
            FailureKind::RollbackFailed => Exit::RollbackFailed,
        }
    }
}

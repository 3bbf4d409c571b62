//! The result of `check`.

use serde_json::{Value, json};

use super::json::AgentRow;
use super::page::{CAUTION, Page};
use super::{Exit, Report, View, delta};
use crate::fleet::{Context, Status};
use crate::model::{Finding, Severity, ToolId, words};
use crate::ops::check::Check;

impl Report for Check {
    fn problems(&self) -> Vec<Finding> {
        [&self.faults[..], &self.absences, &self.unseen].concat()
    }

    fn told(&self) -> Vec<Finding> {
        self.differences.clone()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        for (row, drift) in &self.agents {
            let Some(drift) = drift else { continue };
            delta::row(page, view.context, row, drift.cause.describe());
            if !drift.brought.is_empty() {
                page.styled(CAUTION, "  ! the new file brought, and intent lacks: ");
                page.list(drift.brought.iter().map(ToolId::as_str)).end();
            }
        }
        page.gap();
        let statuses = [
            (Status::InSync, "in sync"),
            (Status::OutOfSync, "out of sync"),
            (Status::Missing, "missing"),
            (Status::Invalid, "not checked, because of errors"),
            (Status::Unassigned, "unassigned"),
        ];
        for (status, label) in statuses {
            let ids: Vec<_> = self
                .agents
                .iter()
                .filter(|(row, _)| row.status == status)
                .map(|(row, _)| &row.id)
                .collect();
            if !ids.is_empty() {
                page.plain(format_args!("{} {label}: {}", ids.len(), words::some_of(&ids, 8)))
                    .end();
            }
        }
        if self.agents.is_empty() && !self.faults.iter().any(Finding::is_error) {
            page.plain("No agents to check.").end();
        }
        let is_sound = !self.faults.iter().any(Finding::is_error);
        if is_sound && self.agents.iter().any(|(row, _)| row.status == Status::Unassigned) {
            page.next_step("To manage the unassigned ones", view.context.verb("adopt"));
        }
        if let Some(fix) = &self.fix {
            page.next_step("To make these changes", fix);
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let agents = self.agents.iter().map(|(row, drift)| {
            let mut agent = json!(AgentRow::of(row));
            if let Some(drift) = drift {
                agent["cause"] = json!(drift.cause);
                agent["brought"] = json!(drift.brought);
            }
            agent
        });
        json!({"agents": agents.collect::<Value>(), "fix": self.fix.as_ref().map(ToString::to_string)})
    }

    fn exit(&self, context: &Context) -> Exit {
        let drifted = self.differences.iter().any(|finding| finding.severity != Severity::Info)
            || !self.absences.is_empty()
            || (context.strict && !self.unseen.is_empty());
        let refused = Exit::Refused.if_any_fails(&self.faults, context);
        refused.max(if drifted { Exit::Attention } else { Exit::Fine })
    }
}

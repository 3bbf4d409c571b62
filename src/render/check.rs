//! The result of `check`.

use serde_json::{Value, json};

use super::json::AgentRow;
use super::page::{BOLD, CAUTION, Page};
use super::{Exit, Report, View, delta, news};
use crate::doctor::Drift;
use crate::fleet::{Context, Offer, OfferKind, Status};
use crate::model::{Delta, Finding, Severity, ToolId, grouped, words};
use crate::ops::check::Check;
use crate::plan::Row;
use crate::store::Layout;

impl Report for Check {
    fn problems(&self) -> Vec<Finding> {
        [&self.faults[..], &self.absences, &self.warnings].concat()
    }

    fn findings_in_text(&self) -> Vec<Finding> {
        [&self.differences[..], &self.news.findings].concat()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        news::text(page, view.context, &self.news);
        drifts(page, view.context, self);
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
                .filter(|(row, _)| row.status == status && !self.uninstalled.contains(&row.id))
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
            if let Some(layout) =
                view.context.beside.as_ref().filter(|it| self.has_unassigned_in(it))
            {
                page.next_step(
                    "To share those of the project",
                    view.context.on(layout).verb("adopt"),
                );
            }
        }
        if let Some(fix) = &self.fix {
            page.next_step("To make these changes", fix);
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let offers = self.news.offers();
        let agents = self.agents.iter().map(|(row, drift)| {
            let mut agent = json!(AgentRow::of(row));
            agent["upstream"] = news::fields(offers.get(&row.id).copied());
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
            || (context.strict && !self.warnings.is_empty());
        let refused = Exit::Refused.if_any_fails(&self.faults, context);
        refused.max(if drifted { Exit::Attention } else { Exit::Fine })
    }
}

impl Check {
    fn has_unassigned_in(&self, layout: &Layout) -> bool {
        let unassigned = self.agents.iter().filter(|(row, _)| row.status == Status::Unassigned);
        let mut paths = unassigned.filter_map(|(row, _)| row.path.as_ref());
        layout.project.as_ref().is_some_and(|root| paths.any(|path| path.starts_with(&root.path)))
    }
}

/// The agents that are out of sync. Those with the same cause and delta share one block.
fn drifts(page: &mut Page, context: &Context, check: &Check) {
    let offers = check.news.offers();
    let drifted = check.agents.iter().filter_map(|(row, drift)| {
        let drift = drift.as_ref()?;
        Some((row, drift, own_changes(row, drift, offers.get(&row.id).copied())))
    });
    let blocks = grouped(drifted, |&(row, drift, ref own)| {
        (drift.cause.describe(), own.clone().ok_or((&row.delta, &drift.brought, &row.steps_up)))
    });
    for alike in blocks {
        let rows: Vec<&Row> = alike.iter().map(|(row, ..)| *row).collect();
        let (_, drift, own) = &alike[0];
        match own {
            // The upstream changes printed above explain the whole difference.
            Some(own) if own.is_empty() && offers.contains_key(&rows[0].id) => {}
            Some(own) if !own.is_empty() => {
                page.gap().styled(BOLD, words::some_of(rows.iter().map(|row| &row.id), 6));
                page.plain("  an install overwrote your own changes").end();
                delta::by_server(page, own);
            }
            _ => {
                delta::rows(page, context, &rows, drift.cause.describe());
                if !drift.brought.is_empty() {
                    page.styled(CAUTION, "  ! the new file brought, and intent lacks: ");
                    page.list(drift.brought.iter().map(ToolId::as_str)).end();
                }
            }
        }
    }
}

/// Where an installer wrote the file: how intent differs from it, apart from upstream's news.
fn own_changes(Row { delta, .. }: &Row, drift: &Drift, offer: Option<&Offer>) -> Option<Delta> {
    match offer {
        _ if !drift.is_shipped => None,
        None => Some(delta.clone()),
        Some(Offer { kind: OfferKind::Change, added, removed }) => Some(Delta {
            added: delta.added.without(removed),
            removed: delta.removed.without(added),
            ..delta.clone()
        }),
        Some(Offer { kind: OfferKind::FirstList, .. }) => Some(Delta::default()),
        Some(_) => None,
    }
}

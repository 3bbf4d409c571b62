//! The result of `onboard`: a table of tools by tier, and what to run next.

use serde_json::Value;

use super::{Table, json, steps};
use crate::change::{Change, Outcome, Receipt};
use crate::fleet::Context;
use crate::model::{Finding, State, words};
use crate::ops::servers::{Choices, Reconciliation, Standing};
use crate::ops::text_change;
use crate::render::page::{BAD, Page};
use crate::render::{Exit, Report, View, delta, receipt};

/// An onboarding. The edits of the store, which say the same at length, need `--diff`.
pub struct Onboarded<'a> {
    pub change: Change<Reconciliation>,
    pub choices: &'a Choices,
    pub table: Table,
}

impl Report for Onboarded<'_> {
    fn problems(&self) -> Vec<Finding> {
        self.change.problems()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let receipt = match &self.change.outcome {
            Outcome::Previewed => None,
            Outcome::Applied(receipt) => Some(receipt),
            Outcome::Refused | Outcome::Failed(_) => return self.change.text(page, view),
        };
        let (plan, context) = (&self.change.plan, view.context);
        for (server, _) in plan.detail.sortings() {
            server.table(page, self.table);
        }
        if self.failed().next().is_some() {
            page.gap().styled(BAD, "Could not be listed: ").list(self.failed()).end();
        }
        delta::changes(page, context, plan.rows.iter());
        if view.diff {
            let writes = plan.writes();
            let headers = writes.agents.iter().filter_map(text_change::of_agent);
            for text in headers.chain(text_change::of_files(&self.change.plan)) {
                delta::unified(page, context, &text);
            }
        }
        self.outcome(page.gap(), context, receipt);
        self.next_steps(page, context, receipt.is_some());
    }

    fn fields(&self, context: &Context) -> Value {
        let (mut fields, report) = (self.change.fields(context), &self.change.plan.detail);
        if let ([server], false) = (&report.servers[..], report.commands.is_for_all) {
            for (key, value) in json::onboarded(server) {
                fields[key] = value;
            }
        }
        fields
    }

    fn exit(&self, context: &Context) -> Exit {
        self.change.exit(context).max(if self.failed().next().is_some() {
            Exit::Attention
        } else {
            Exit::Fine
        })
    }
}

impl Onboarded<'_> {
    fn failed(&self) -> impl Iterator<Item = &str> {
        let servers = self.change.plan.detail.servers.iter();
        servers.filter(|it| it.state == State::CollectionFailed).map(|it| &*it.name)
    }

    fn outcome(&self, page: &mut Page, context: &Context, receipt: Option<&Receipt>) {
        let plan = &self.change.plan;
        let report = &plan.detail;
        if let Some(receipt) = receipt {
            receipt::hand_edits(page, receipt);
        }
        if plan.writes().changes_no_file() {
            page.plain("Nothing to change.").end();
            return;
        }
        let mut what = match report.sortings().count() {
            1 => "the roster".to_owned(),
            rosters => words::count(rosters, "roster"),
        };
        match report.sortings().flat_map(|(_, sorting)| sorting.moving()).count() {
            0 => {}
            1 => what += " and the place of 1 tool",
            moving => what += &format!(" and the places of {moving} tools"),
        }
        if report.creates_store {
            what += &format!(" in a new store, {}", context.machine.show(&context.layout.dir));
        }
        let agents = words::count(plan.rows.len(), "agent file");
        let agents = match (plan.rows.len(), receipt) {
            (0, _) => "No agent file changes.".to_owned(),
            (_, None) => format!("Would change {agents}."),
            (_, Some(_)) => format!("Changed {agents}."),
        };
        let Some(receipt) = receipt else {
            page.plain(format_args!("Would record {what}.")).end().plain(agents).end();
            page.next_step("To do so", report.commands.again(self.choices).write());
            return;
        };
        receipt::done(page, receipt, format_args!("Recorded {what}"));
        page.plain(agents).end();
        receipt::undo_hint(page, context, receipt);
    }

    fn next_steps(&self, page: &mut Page, context: &Context, is_written: bool) {
        let report = &self.change.plan.detail;
        for server in &report.servers {
            steps::for_new_tools(page, &report.commands, server);
            steps::for_gone_tools(page, &report.commands, server);
            steps::for_low_groups(page, &report.commands, server);
        }
        let added = || {
            report.sortings().flat_map(|(_, it)| {
                it.standing(Standing::Added).map(|tool| (tool, it.groups.at(tool.tier)))
            })
        };
        if !is_written && added().next().is_some() {
            let word = if report.commands.is_for_all { "SERVER/TOOL=TIER" } else { "TOOL=TIER" };
            page.next_step(
                "To move a tool",
                report.commands.again(self.choices).option("--tier", word),
            );
        }
        let ungranted = added().map(|(_, group)| group).filter(|group| group.holders.is_empty());
        if let Some(group) = ungranted.min_by_key(|group| group.tier) {
            let lead_in = if is_written { "To grant a group" } else { "Then, to grant a group" };
            page.next_step(lead_in, context.command("grant", ["AGENT", &group.name]).write());
        }
    }
}

//! The result of `onboard`: a table of tools by tier, and what to run next.

mod table;

use serde_json::{Value, json};

pub use table::{Table, holders, name_width, reason, tier_meaning, wrapped};

use super::page::Page;
use super::{Detail, Exit, Report, View, delta, receipt};
use crate::change::{Change, Outcome, Receipt};
use crate::fleet::Context;
use crate::model::{Finding, words};
use crate::ops::onboard::{Choice, Choices, Listed, Onboarding, Standing, TierGroup};
use crate::ops::text_change;

/// An onboarding. The edits of the store, which say the same at length, need `--diff`.
pub struct Onboarded<'a> {
    pub change: Change<Onboarding>,
    pub listed: &'a Listed,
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
        plan.detail.table(page, self.table);
        for row in &plan.rows {
            delta::change(page, context, row);
        }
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
        self.change.fields(context)
    }

    fn exit(&self, context: &Context) -> Exit {
        self.change.exit(context)
    }
}

impl Onboarded<'_> {
    fn outcome(&self, page: &mut Page, context: &Context, receipt: Option<&Receipt>) {
        let plan = &self.change.plan;
        let onboarding = &plan.detail;
        if let Some(receipt) = receipt {
            receipt::hand_edits(page, receipt);
        }
        if plan.writes().files.is_empty() {
            page.plain("Nothing to change.").end();
            return;
        }
        let mut what = match onboarding.tools.iter().filter(|it| it.standing.is_edit()).count() {
            0 => "the roster".to_owned(),
            1 => "the roster and the place of 1 tool".to_owned(),
            edits => format!("the roster and the places of {edits} tools"),
        };
        if onboarding.creates_store {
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
            page.next_step("To do so", self.listed.command(context, self.choices.iter()).write());
            return;
        };
        receipt::done(page, receipt, format_args!("Recorded {what}"));
        page.plain(agents).end();
        receipt::way_back(page, context, receipt);
    }

    fn next_steps(&self, page: &mut Page, context: &Context, is_written: bool) {
        let onboarding = &self.change.plan.detail;
        let again = |choices: Vec<_>| self.listed.command(context, choices);
        for group in onboarding.groups.iter() {
            let held = onboarding.standing(Standing::HeldBack).filter(|it| it.tier == group.tier);
            let held: Vec<_> = held.map(|it| (&*it.name, Choice::Tier(it.tier))).collect();
            if !held.is_empty() {
                let tools = words::count(held.len(), "tool");
                let lead_in = format!("To add {tools} to {}, for {}", group.name, holders(group));
                page.next_step(&lead_in, again(held).write());
            }
        }
        if onboarding.gone.iter().any(|it| it.is_referenced || it.successor.is_some()) {
            page.next_step("To deal with what is gone", self.listed.reconcile(context));
        }
        let added = || onboarding.standing(Standing::Added);
        if !is_written && added().next().is_some() {
            let command = self.listed.command(context, self.choices.iter());
            page.next_step("To move a tool", command.option("--tier", "TOOL=TIER"));
        }
        let is_ungranted = |group: &&TierGroup| {
            group.holders.is_empty() && added().any(|tool| tool.tier == group.tier)
        };
        if let Some(group) = onboarding.groups.iter().find(is_ungranted) {
            let lead_in = if is_written { "To grant a group" } else { "Then, to grant a group" };
            page.next_step(lead_in, context.command("grant", ["AGENT", &group.name]).write());
        }
    }
}

impl Detail for Onboarding {
    fn fields(&self, _: &Context) -> Value {
        let tools = self.tools.iter().map(|tool| {
            json!({
                "name": tool.name,
                "tier": tool.tier,
                "basis": tool.basis,
                "review": tool.review,
                "group": tool.group,
                "status": status(tool.standing),
                "changed": tool.changes.iter().map(table::change_name).collect::<Vec<_>>(),
            })
        });
        let is_used = |group: &&TierGroup| self.tools.iter().any(|tool| tool.tier == group.tier);
        let groups = (self.groups.iter().filter(is_used))
            .map(|it| json!({"name": it.name, "tier": it.tier, "holders": it.holders}));
        let gone = self.gone.iter().map(|it| json!({"name": it.name, "successor": it.successor}));
        json!({
            "server": self.server,
            "tools": tools.collect::<Vec<_>>(),
            "groups": groups.collect::<Vec<_>>(),
            "gone": gone.collect::<Vec<_>>(),
        })
    }
}

fn status(standing: Standing) -> &'static str {
    match standing {
        Standing::Added => "added",
        Standing::Moved => "moved",
        Standing::Removed => "removed",
        Standing::Kept => "kept",
        Standing::LeftOut => "left_out",
        Standing::HeldBack => "held_back",
        Standing::Renamed => "renamed",
    }
}

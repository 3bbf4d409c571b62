//! The results of `adopt` and `forget`.

use serde_json::{Value, json};

use super::json::AgentRow;
use super::page::{BOLD, CAUTION, DIM, Page};
use super::{Detail, Exit, Report, View, delta, receipt};
use crate::change::Receipt;
use crate::change::{Change, Outcome};
use crate::fleet::{Command, Context};
use crate::model::{Delta, Finding, Tools, words};
use crate::ops::adopt::{Adoptee, Adoption, SharedGroup};
use crate::ops::forget::Forgotten;

/// Ids longer than this do not widen their column.
const WIDEST_ID: usize = 36;

/// The result of `adopt`, one line for each agent. `--diff` adds the edits of the store.
pub struct Adopted {
    pub change: Change<Adoption>,
    /// The command that was run, without `--write`.
    pub command: Command,
}

impl Report for Adopted {
    fn problems(&self) -> Vec<Finding> {
        self.change.problems()
    }

    fn text(&self, page: &mut Page, view: &View<'_>) {
        let receipt = match &self.change.outcome {
            Outcome::Previewed if !view.diff => None,
            Outcome::Applied(receipt) if !view.diff => Some(receipt),
            _ => return self.change.text(page, view),
        };
        let (adoption, context) = (&self.change.plan.detail, view.context);
        if self.change.plan.writes().files.is_empty() || adoption.agents.is_empty() {
            return self.nothing_to_adopt(page, context, receipt);
        }
        adoption.text(page, view);
        let agents = words::count(adoption.agents.len(), "agent");
        let store = if adoption.creates_store { "a new store in" } else { "the store in" };
        let layout = self.change.plan.layouts().last().unwrap_or(&context.layout);
        let mut place = format!("{store} {}", context.machine.show(&layout.dir));
        let moved = adoption.agents.iter().filter(|agent| agent.moved.is_some()).count();
        if moved > 0 {
            place += &format!(", with {} from your own store", words::count(moved, "record"));
        }
        page.gap();
        if adoption.skipped > 0 {
            page.plain(format_args!(
                "{} cannot be adopted.",
                words::count(adoption.skipped, "agent")
            ))
            .end();
        }
        let open = adoption
            .agents
            .iter()
            .filter(|it| it.is_new && it.moved.is_none() && it.tools == Tools::All)
            .count();
        if open > 0 {
            let (agents, verb) =
                (words::count(open, "agent"), if open == 1 { "keeps" } else { "keep" });
            page.styled(CAUTION, format_args!("{agents} {verb} every tool"));
            page.plain(", as `unrestricted: true`, which `doctor` takes as meant.").end();
            if receipt.is_none() {
                page.next_step("To see first how to restrict them", context.verb("doctor"));
            }
        }
        let Some(receipt) = receipt else {
            page.plain(format_args!("Would adopt {agents} into {place}. No agent file changes."))
                .end();
            page.next_step("To do so", self.command.clone().write());
            return;
        };
        receipt::done(page, receipt, format_args!("Adopted {agents} into {place}"));
        if layout.project.is_some() {
            page.plain("Commit that folder, and a clone is all that a colleague needs.").end();
        }
        page.next_step("To look for mistakes in what was adopted", context.verb("doctor"));
        page.next_step("To see later whether a file has changed", context.verb("check"));
    }

    fn fields(&self, context: &Context) -> Value {
        self.change.fields(context)
    }

    fn exit(&self, context: &Context) -> Exit {
        self.change.exit(context)
    }
}

impl Adopted {
    fn nothing_to_adopt(&self, page: &mut Page, context: &Context, receipt: Option<&Receipt>) {
        let Adoption { agents, assigned_before, creates_store, .. } = &self.change.plan.detail;
        if *creates_store {
            let verb = if receipt.is_some() { "Created" } else { "Would create" };
            page.plain(format_args!(
                "{verb} a store in {}.",
                context.machine.show(&context.layout.dir)
            ))
            .end();
        }
        if !agents.is_empty() {
            page.plain("Nothing to change: intent and baseline match the file.").end();
        } else if *assigned_before > 0 {
            let assigned = words::count(*assigned_before, "agent");
            page.plain(format_args!("No new agent to adopt; {assigned} assigned already.")).end();
        } else {
            page.plain("No agents were found.").end();
            page.next_step(
                "To search another folder",
                format_args!("{} --dir DIR", context.verb("adopt")),
            );
        }
    }
}

impl Detail for Adoption {
    fn text(&self, page: &mut Page, _: &View<'_>) {
        let lengths = self.agents.iter().map(|agent| agent.id.chars().count());
        let id_width = lengths.filter(|&length| length <= WIDEST_ID).max().unwrap_or_default();
        let host_width =
            self.agents.iter().map(|agent| agent.host.name().len()).max().unwrap_or_default();
        for agent in &self.agents {
            let id = format!("{:id_width$}", agent.id);
            let room = page.width().saturating_sub(id.chars().count() + host_width + 4);
            page.styled(BOLD, id).styled(DIM, format_args!("  {:host_width$}  ", agent.host));
            page.plain(summary(agent, room)).end();
            if let Some(former) =
                agent.former_intent.as_ref().filter(|former| **former != agent.tools)
            {
                page.plain(format_args!("  intent: {former} -> {}", agent.tools)).end();
                delta::by_server(page, &Delta::between(former, &agent.tools));
            }
        }
        if !self.groups.is_empty() {
            page.gap().plain("New groups, for the tools that several agents share:").end();
        }
        for SharedGroup { name, leaves, users } in &self.groups {
            page.plain("  ")
                .styled(BOLD, name)
                .styled(DIM, format_args!("  {} agents", users.len()))
                .end();
            page.plain("    ").list(leaves.iter().map(|leaf| leaf.as_str())).end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let records = self.agents.iter().map(|Adoptee { id, host, lists, is_new, .. }| {
            json!({
                "id": id,
                "host": host,
                "new": is_new,
                "groups": lists.groups,
                "except": lists.except,
                "keep": lists.keep,
                "unrestricted": lists.unrestricted,
            })
        });
        let groups = (self.groups.iter())
            .map(|group| json!({"name": group.name, "tools": group.leaves, "agents": group.users}));
        json!({"adopted": records.collect::<Vec<_>>(), "groups": groups.collect::<Vec<_>>()})
    }
}

/// The agent's lists, with as many entries of each as fit in `room` columns.
fn summary(Adoptee { lists, tools, .. }: &Adoptee, room: usize) -> String {
    match tools {
        Tools::All => return "unrestricted".to_owned(),
        Tools::Only(ids) if ids.is_empty() => return tools.to_string(),
        Tools::Only(_) => {}
    }
    let parts = [("", &lists.groups), ("except ", &lists.except), ("keep ", &lists.keep)];
    let naming = |most: usize| {
        let filled = parts.iter().filter(|(_, entries)| !entries.is_empty());
        let told =
            filled.map(|(label, entries)| format!("{label}{}", words::some_of(*entries, most)));
        told.collect::<Vec<_>>().join("; ")
    };
    (2..=8).rev().map(naming).find(|text| text.chars().count() <= room).unwrap_or_else(|| naming(1))
}

impl Detail for Vec<Forgotten> {
    fn text(&self, page: &mut Page, view: &View<'_>) {
        for Forgotten { row, has_file, had_record, had_baseline } in self {
            let dropped = match (had_record, had_baseline) {
                (true, true) => "record and baseline",
                (true, false) => "record",
                (false, true) => "baseline",
                (false, false) => continue,
            };
            page.styled(BOLD, &row.id).plain(format_args!("  loses its {dropped}"));
            if let Some(file) = row.path.as_ref().filter(|_| *has_file) {
                page.plain(format_args!("; {} stays as it is", view.context.machine.show(file)));
            }
            page.end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        json!({"agents": self.iter().map(|it| AgentRow::of(&it.row)).collect::<Vec<_>>()})
    }
}

//! What `accept` adds to the rendering of a change.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::news::with_tier;
use super::page::BOLD;
use super::{Detail, Page, View};
use crate::fleet::Context;
use crate::model::{AgentId, words};
use crate::ops::accept::{AcceptStep, Acceptance, Proposal};

impl Detail for Acceptance {
    fn text(&self, page: &mut Page, _: &View<'_>) {
        let lead = if self.is_declined { "Declined" } else { "From upstream" };
        section(page, lead, &self.settled);
        section(page, "Still to decide", &self.left);
        if self.settled.is_empty() && self.left.is_empty() {
            page.plain("Upstream has no change that awaits a decision.").end();
        }
    }

    fn fields(&self, _: &Context) -> Value {
        let all = |proposals: &[Proposal]| proposals.iter().map(step_fields).collect::<Value>();
        let (taken, declined) = if self.is_declined {
            (&[][..], &self.settled[..])
        } else {
            (&self.settled[..], &[][..])
        };
        json!({"accepted": all(taken), "declined": all(declined), "pending": all(&self.left)})
    }
}

/// Each step once, with the agents that it is for.
fn section(page: &mut Page, lead: &str, proposals: &[Proposal]) {
    let (mut labels, mut agents) = (Vec::new(), HashMap::<_, Vec<&AgentId>>::new());
    for proposal in proposals {
        let label = step_label(proposal);
        if !agents.contains_key(&label) {
            labels.push(label.clone());
        }
        agents.entry(label).or_default().push(&proposal.agent);
    }
    if !labels.is_empty() {
        page.gap().styled(BOLD, format_args!("{lead}:")).end();
    }
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(48);
    for label in labels {
        page.plain(format_args!("  {label:width$}  {}", words::some_of(&agents[&label], 4))).end();
    }
}

pub fn step_label(Proposal { step, tier, .. }: &Proposal) -> String {
    match step {
        AcceptStep::Add(id) => format!("+ {}", with_tier(id, *tier)),
        AcceptStep::Remove(id) => format!("- {id}"),
        AcceptStep::TakeList(ids) => {
            format!("every tool -> a list of {}", words::count(ids.len(), "tool"))
        }
        AcceptStep::KeepList => "no list any more; yours stays".to_owned(),
        AcceptStep::Move(gone) => format!("a new name for {gone}"),
        AcceptStep::Manage => "a new agent, for `adopt` or `restrict`".to_owned(),
    }
}

fn step_fields(Proposal { agent, step, tier, .. }: &Proposal) -> Value {
    let mut fields = match step {
        AcceptStep::Add(id) => json!({"step": "add", "tool": id, "tier": tier}),
        AcceptStep::Remove(id) => json!({"step": "remove", "tool": id}),
        AcceptStep::TakeList(ids) => json!({"step": "first_list", "tools": ids}),
        AcceptStep::KeepList => json!({"step": "no_list"}),
        AcceptStep::Move(gone) => json!({"step": "move", "from": gone}),
        AcceptStep::Manage => json!({"step": "new_agent"}),
    };
    fields["agent"] = json!(agent);
    fields
}

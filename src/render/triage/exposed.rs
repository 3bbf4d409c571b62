//! The agents that have every tool, with a command for each plugin and one for all.

use super::Detail;
use crate::doctor::triage::{Batch, Exposed, NextStep};
use crate::model::codes::agent::EVERY_TOOL;
use crate::model::words;
use crate::render::View;
use crate::render::page::{BOLD, CAUTION, COMMAND, DIM, Page};

/// How many rows of batches a brief entry has.
const MOST_BATCHES: usize = 4;

pub fn draw(page: &mut Page, view: &View<'_>, exposed: &Exposed<'_>, detail: Detail) {
    let Exposed { batches, restrictable, in_guests, .. } = exposed;
    detail.start(page).styled(CAUTION, format_args!("risk[{}]", EVERY_TOOL.id));
    page.plain(": ").styled(BOLD, headline(exposed)).end();
    if !in_guests.agents.is_empty() {
        let hosts = words::join(in_guests.hosts.iter());
        let ids = words::some_of(in_guests.agents.iter().map(|agent| &agent.id), 3);
        page.styled(DIM, format_args!("  only when loaded by {hosts}: {ids}")).end();
    }
    let is_cut = detail == Detail::Brief && batches.len() > MOST_BATCHES;
    let (shown, rest) = batches.split_at(if is_cut { MOST_BATCHES - 1 } else { batches.len() });
    for Batch { agents, step } in shown {
        page.plain(format_args!("  {}: ", words::count(agents.len(), "agent")));
        match step {
            NextStep::Run(command) => page.styled(COMMAND, command),
            NextStep::See(cause) => {
                let lead_in = if agents.len() == 1 { " at" } else { ", as at" };
                let place = view.redaction.place(cause).map(|it| format!("{lead_in} {it}"));
                page.plain(format_args!("see {}{}", cause.code.id, place.unwrap_or_default()))
            }
            NextStep::Follow(remedy) => page.plain(view.redaction.runnable(remedy)),
        };
        page.end();
        let is_named = agents.len() == 1 && matches!(step, NextStep::Run(_));
        if detail == Detail::Full && !is_named {
            page.plain("    ").list(agents.iter().map(|agent| &*agent.id)).end();
        }
    }
    if is_cut {
        let more = rest.iter().map(|batch| batch.agents.len()).sum();
        page.styled(DIM, format_args!("  {}: ", words::count(more, "more agent")));
        page.styled(DIM, view.context.verb("doctor").flag("--all")).end();
    }
    if batches.iter().filter(|batch| matches!(batch.step, NextStep::Run(_))).count() > 1 {
        let lead_in = format!("  {restrictable} at once");
        page.next_step(&lead_in, Exposed::restrict_all(view.context));
    }
}

fn headline(exposed: &Exposed<'_>) -> String {
    let total = exposed.cases.len();
    let (agents, verb) = (words::count(total, "agent"), if total == 1 { "has" } else { "have" });
    let plugins = words::count(exposed.plugins(), "plugin");
    match exposed.cases.iter().filter(|case| case.plugin.is_some()).count() {
        0 => format!("{agents} {verb} every tool"),
        some if some < total => format!("{agents} {verb} every tool, {some} of them in {plugins}"),
        _ => format!("{agents} in {plugins} {verb} every tool"),
    }
}

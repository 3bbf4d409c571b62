//! `accept`, and its menu on a terminal.

use std::collections::HashSet;

use clap::Args;

use super::LiveWriteFlags;
use crate::cli::busy;
use crate::cli::menu::{self, Menu};
use crate::cli::terminal::{Format, Terminal};
use crate::model::codes::upstream::CANCELLED;
use crate::model::{AgentId, Failure, Finding, words};
use crate::ops;
use crate::ops::accept::{self, AcceptStep, Acceptance, Doubt, Pick, Proposal, Request};
use crate::plan::Actor;
use crate::render::{Exit, step_label};

#[derive(Args)]
pub struct Accept {
    /// An id, a path, a `name:` or a pattern [default: all]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Only the change about this tool, or about those of this group or pattern
    #[arg(long = "tool", value_name = "TOOL")]
    tools: Vec<String>,
    /// Keep your intent as it is, and stop offering the changes
    #[arg(long)]
    decline: bool,
    /// Show no menu
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    flags: LiveWriteFlags,
}

impl Accept {
    pub fn run(self, terminal: &mut Terminal) -> Result<Exit, Failure> {
        let Self { agents, tools, decline, yes, flags } = self;
        let is_open = tools.is_empty() && !decline && !yes && flags.common.write;
        let mut request = Request::new(agents, tools, decline);
        // The menu comes before the lock, which would keep other writers waiting on a person.
        if is_open && terminal.format == Format::Text && menu::is_possible() {
            let usual =
                ops::plan(&terminal.context, Actor::Person, request.names[..].into(), |fleet| {
                    accept::edit(fleet, &request)
                })?;
            request.choice = tick(&usual.detail)?.map_or(Pick::All, Pick::Ticked);
        }
        flags.run(terminal, &request.names[..], |fleet| accept::edit(fleet, &request))
    }
}

/// Shows a menu with one line for each step, shared by its agents. `None` if there is nothing to
/// choose.
fn tick(
    Acceptance { settled, left, .. }: &Acceptance,
) -> Result<Option<HashSet<(AgentId, AcceptStep)>>, Failure> {
    let can_take = |it: &&Proposal| {
        it.step != AcceptStep::Manage && !matches!(it.doubt, Some(Doubt::AboveCeiling(_)))
    };
    let mut lines: Vec<Vec<&Proposal>> = Vec::new();
    for proposal in settled.iter().chain(left).filter(can_take) {
        match lines
            .iter_mut()
            .find(|it| (&it[0].step, it[0].doubt) == (&proposal.step, proposal.doubt))
        {
            Some(line) => line.push(proposal),
            None => lines.push(vec![proposal]),
        }
    }
    if lines.is_empty() {
        return Ok(None);
    }
    let items: Vec<String> = lines.iter().map(|line| item(line)).collect();
    let ticked: Vec<bool> = lines.iter().map(|line| line[0].doubt.is_none()).collect();
    let notes = ["What you leave out stays on offer.".to_owned()];
    busy::stop();
    let chosen =
        Menu::new().many("Which of upstream's changes do you take?", &notes, &items, &ticked);
    let cancelled = || Finding::new(CANCELLED, "no choice was made; nothing was written");
    let chosen = chosen.ok().flatten().ok_or_else(cancelled)?;
    let chosen = chosen.into_iter().flat_map(|at| &lines[at]);
    Ok(Some(chosen.map(|it| (it.agent.clone(), it.step.clone())).collect()))
}

fn item(line: &[&Proposal]) -> String {
    let doubt = match line[0].doubt {
        Some(Doubt::GivesBack) => "  [gives back what you took away]",
        Some(Doubt::MayBeOwn) => "  [may be your own change]",
        Some(Doubt::AboveCeiling(_)) | None => "",
    };
    format!(
        "{}{doubt}  {}",
        step_label(line[0]),
        words::some_of(line.iter().map(|it| &it.agent), 3)
    )
}

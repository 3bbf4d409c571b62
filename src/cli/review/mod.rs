//! The review of servers' tools on a terminal: menus that turn into [`Choices`].

mod gone;
mod tiers;

use std::io;

use gone::Gone;
use tiers::Tiers;

use super::menu::Menu;
use crate::hosts::runtime::ToolName;
use crate::model::codes::onboard::NOT_REVIEWED;
use crate::model::{Failure, Finding, ToolSet, words};
use crate::ops::servers::{
    Choice, Choices, Consent, Missing, Reconciliation, Request, ServerReport, Verb,
};
use crate::plan::{Plan, Row};
use crate::render::servers::Table;

/// Lets the user add choices until they consent, and gives the plan that they saw last, or `None`
/// if there is nothing to ask. `replan` runs after each step, so the screen shows what a write
/// would really do.
pub fn review(
    request: &mut Request<'_>,
    replan: impl Fn(&Request<'_>) -> Result<Plan<Reconciliation>, Failure>,
) -> Result<Option<Plan<Reconciliation>>, Failure> {
    let consent = std::mem::replace(&mut request.consent, Consent::Reviewing);
    let mut plan = replan(request)?;
    let is_shown = |it: &&ServerReport| {
        it.was_listed() && (request.verb == Verb::Onboard || it.has_questions())
    };
    let names: Vec<_> =
        plan.detail.servers.iter().filter(is_shown).map(|it| it.name.clone()).collect();
    if names.is_empty() {
        request.consent = consent;
        return Ok(None);
    }
    super::busy::stop();
    let menu = Menu::new();
    let tables =
        |page: &mut _| shown(&plan, &names).for_each(|server| server.table(page, Table::Whole));
    menu.print(tables).map_err(broken)?;

    let (mut open, mut last) = ((names.len() == 1).then_some(0), ReviewStep::Write);
    loop {
        let servers: Vec<_> = shown(&plan, &names).collect();
        let mut review = Review { menu: &menu, plan: &plan, choices: &mut request.choices };
        let server = open.and_then(|at| servers.get(at));
        last = match server {
            Some(server) => review.pick_step(server, servers.len() == 1, last),
            None => review.pick_server(&servers, last),
        }
        .map_err(broken)?;
        match (last, server) {
            (ReviewStep::Write, _) if plan.is_blocked() => {}
            (ReviewStep::Write, _) => return Ok(Some(plan)),
            (ReviewStep::Quit, _) => {
                return Err(ended("the review was cancelled; nothing was written"));
            }
            (ReviewStep::Server(at), _) => open = Some(at),
            (ReviewStep::Back, _) | (_, None) => {
                last = open.take().map_or(ReviewStep::Write, ReviewStep::Server)
            }
            (step, Some(server)) => {
                review.take(step, server).map_err(broken)?;
                plan = replan(request)?;
            }
        }
    }
}

/// Fails if the plan differs from the reviewed one, as it may after another process has written.
pub fn expect_as_reviewed(
    reviewed: &Plan<Reconciliation>,
    plan: Plan<Reconciliation>,
) -> Result<Plan<Reconciliation>, Failure> {
    if reviewed.writes() != plan.writes() {
        return Err(ended("the store or an agent changed during the review; nothing was written"));
    }
    Ok(plan)
}

fn shown<'a>(
    plan: &'a Plan<Reconciliation>,
    names: &[String],
) -> impl Iterator<Item = &'a ServerReport> {
    plan.detail.servers.iter().filter(|server| names.contains(&server.name))
}

#[derive(Clone, Copy, PartialEq)]
enum ReviewStep {
    Write,
    Server(usize),
    Follow,
    Unsettled,
    Drop,
    Settled,
    Confirm,
    Marked,
    Find,
    Open(Choice),
    Back,
    Quit,
}

struct Review<'a> {
    menu: &'a Menu,
    plan: &'a Plan<Reconciliation>,
    choices: &'a mut Choices,
}

impl Review<'_> {
    fn pick_server(
        &mut self,
        servers: &[&ServerReport],
        last: ReviewStep,
    ) -> io::Result<ReviewStep> {
        let mut steps = vec![self.write()];
        for (at, server) in servers.iter().enumerate() {
            let (held, marked) =
                self.tiers(server).map_or((0, 0), |it| (it.held().len(), it.marked().len()));
            let open = [(server.unsettled().count(), "gone"), (held, "held"), (marked, "marked ?")];
            let open = words::join(
                open.iter().filter(|it| it.0 > 0).map(|(size, kind)| format!("{size} {kind}")),
            );
            steps.push((ReviewStep::Server(at), format!("Review {}  {open}", server.name)));
        }
        steps.push((ReviewStep::Quit, "Quit without writing".to_owned()));
        self.pick(
            &format!("Review the tools of {}", words::count(servers.len(), "server")),
            steps,
            last,
        )
    }

    fn pick_step(
        &mut self,
        server: &ServerReport,
        is_alone: bool,
        last: ReviewStep,
    ) -> io::Result<ReviewStep> {
        let mut steps = Vec::from_iter(is_alone.then(|| self.write()));
        let (held, marked) =
            self.tiers(server).map_or((0, 0), |it| (it.held().len(), it.marked().len()));
        let unsettled = server.unsettled().count();
        for (step, size, verb, noun, rest) in [
            (
                ReviewStep::Follow,
                server.followable().count(),
                "Decide on",
                "proposed successor",
                "",
            ),
            (ReviewStep::Unsettled, unsettled, "Step through", "gone tool", ""),
            (ReviewStep::Drop, unsettled, "Drop some of", "gone tool", ""),
            (ReviewStep::Confirm, held, "Decide on", "held tool", ""),
            (ReviewStep::Marked, marked, "Step through", "tool", " marked ?"),
            (
                ReviewStep::Settled,
                settled(server).len(),
                "Look again at",
                "gone tool",
                ", followed or dropped",
            ),
        ] {
            if size > 0 {
                steps.push((step, format!("{verb} {}{rest}", words::count(size, noun))));
            }
        }
        if let Some(tiers) = self.tiers(server) {
            steps.push((ReviewStep::Find, "Find a tool by name".to_owned()));
            for place in Choice::all() {
                let size = tiers.at(place).len();
                if size > 0 {
                    steps.push((
                        ReviewStep::Open(place),
                        format!("Open {}", tiers.label(place, Some(size))),
                    ));
                }
            }
        }
        let (end, label) = if is_alone {
            (ReviewStep::Quit, "Quit without writing")
        } else {
            (ReviewStep::Back, "Back to all servers")
        };
        steps.push((end, label.to_owned()));
        self.pick(&format!("Review the tools of {}", server.name), steps, last)
    }

    /// Shows a menu of `steps`, starting on `last`. Esc picks the final item.
    fn pick(
        &self,
        title: &str,
        steps: Vec<(ReviewStep, String)>,
        last: ReviewStep,
    ) -> io::Result<ReviewStep> {
        let (steps, labels): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let end = steps.last().copied().unwrap_or(ReviewStep::Quit);
        let start = steps.iter().position(|step| *step == last).unwrap_or_default();
        let errors = self.plan.verdict().findings.iter().filter(|it| it.is_error()).take(2);
        let mut notes = effects(&self.plan.rows);
        notes
            .extend(errors.flat_map(|it| self.menu.paragraph(&format!("Refused: {}", it.message))));
        let picked = self.menu.one(
            title,
            &notes,
            &labels,
            start,
            if end == ReviewStep::Quit { "quit" } else { "back" },
        )?;
        Ok(picked.map_or(end, |at| steps[at]))
    }

    fn write(&self) -> (ReviewStep, String) {
        let is_idle = self.plan.writes().changes_no_file();
        let label = match (self.plan.is_blocked(), is_idle) {
            (true, _) => "This cannot be written",
            (false, true) => "Done",
            (false, false) => "Write this",
        };
        (ReviewStep::Write, label.to_owned())
    }

    fn take(&mut self, step: ReviewStep, server: &ServerReport) -> io::Result<()> {
        let mut gone = Gone { menu: self.menu, server, choices: self.choices };
        match step {
            ReviewStep::Follow => return gone.follow(),
            ReviewStep::Unsettled => {
                return gone.step_through(&server.unsettled().collect::<Vec<_>>());
            }
            ReviewStep::Drop => return gone.drop_some(),
            ReviewStep::Settled => return gone.step_through(&settled(server)),
            _ => {}
        }
        let Some(mut tiers) = self.tiers(server) else { return Ok(()) };
        match step {
            ReviewStep::Confirm => tiers.confirm(),
            ReviewStep::Marked => tiers.step_through(),
            ReviewStep::Find => tiers.find(),
            ReviewStep::Open(place) => tiers.open(place),
            _ => Ok(()),
        }
    }

    fn tiers<'s>(&'s mut self, server: &'s ServerReport) -> Option<Tiers<'s>> {
        Some(Tiers { menu: self.menu, sorting: server.sorting.as_ref()?, choices: self.choices })
    }
}

/// The gone tools in use that this change follows or drops.
fn settled(server: &ServerReport) -> Vec<&Missing> {
    let is_followed = |tool: &Missing| server.followed().any(|it| it.from == tool.leaf);
    server.missing.iter().filter(|it| it.in_use && (it.is_dropped || is_followed(it))).collect()
}

/// What writing would do to agents.
fn effects(rows: &[Row]) -> Vec<String> {
    const MOST: usize = 6;
    let effect = |row: &Row, verb: &str, tools: &ToolSet| {
        let names = tools.iter().map(|tool| tool.server_and_name().1);
        (!tools.is_empty()).then(|| format!("{} {verb} {}", row.id, words::some_of(names, 4)))
    };
    let of_row =
        |row| [effect(row, "gains", &row.delta.added), effect(row, "loses", &row.delta.removed)];
    let mut rows: Vec<_> = rows.iter().collect();
    rows.sort_by_key(|row| row.delta.added.is_empty());
    let mut lines: Vec<_> = rows.iter().copied().take(MOST).flat_map(of_row).flatten().collect();
    match rows.len() {
        0 => lines.push("No agent file changes.".to_owned()),
        1..=MOST => {}
        all => {
            let gaining = rows[MOST..].iter().filter(|row| !row.delta.added.is_empty()).count();
            lines.push(format!(
                "and {}, {gaining} with a gain",
                words::count(all - MOST, "more agent")
            ));
        }
    }
    lines
}

fn ended(message: impl Into<String>) -> Failure {
    Finding::new(NOT_REVIEWED, message).into()
}

fn broken(error: io::Error) -> Failure {
    ended(format!("the review was interrupted ({error}); nothing was written"))
}

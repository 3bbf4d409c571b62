//! The review of an onboarding on a terminal: menus that turn into [`Choices`].

use std::io;

use super::menu::Menu;
use crate::hosts::runtime::ToolName;
use crate::model::codes::onboard::NOT_REVIEWED;
use crate::model::{Failure, Finding, ToolSet, words};
use crate::ops::onboard::{Choice, Choices, Onboarding, Placement, Standing, TierGroup};
use crate::plan::{Plan, Row};
use crate::render::clean;
use crate::render::onboard::{Table, holders, name_width, reason, tier_meaning};

/// Lets the user add to `choices` until they consent, and gives the plan that they saw last.
/// `replan` runs after each step, so the screen shows what a write would really do.
pub fn review(
    choices: &mut Choices,
    replan: impl Fn(&Choices) -> Result<Plan<Onboarding>, Failure>,
) -> Result<Plan<Onboarding>, Failure> {
    let mut plan = replan(choices)?;
    if plan.is_blocked() {
        return Err(plan.verdict().findings.clone().into());
    }
    super::busy::stop();
    let menu = Menu::new();
    menu.print(|page| plan.detail.table(page, Table::Whole)).map_err(broken)?;
    let mut last = Step::Write;
    loop {
        let mut review = Review { menu: &menu, onboarding: &plan.detail, choices };
        last = review.next_step(&plan, last).map_err(broken)?;
        match last {
            Step::Write => return Ok(plan),
            Step::Quit => return Err(ended("the review was cancelled; nothing was written")),
            Step::Confirm => review.confirm(),
            Step::Marked => review.step_through(),
            Step::Find => review.find(),
            Step::Open(place) => review.open(place),
        }
        .map_err(broken)?;
        plan = replan(choices)?;
    }
}

/// Consent covers what was shown, and another writer may have got in since.
pub fn expect_as_reviewed(
    reviewed: &Plan<Onboarding>,
    plan: Plan<Onboarding>,
) -> Result<Plan<Onboarding>, Failure> {
    fn outline(Plan { detail, rows, .. }: &Plan<Onboarding>) -> impl PartialEq {
        let places: Vec<_> = detail.tools.iter().map(|tool| &tool.group).collect();
        let deltas: Vec<_> = rows.iter().map(|row| (&row.id, &row.delta)).collect();
        (&detail.groups, places, deltas)
    }
    if outline(reviewed) != outline(&plan) {
        return Err(ended("the store or an agent changed during the review; nothing was written"));
    }
    Ok(plan)
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Write,
    Confirm,
    Marked,
    Find,
    Open(Choice),
    Quit,
}

struct Review<'a> {
    menu: &'a Menu,
    onboarding: &'a Onboarding,
    choices: &'a mut Choices,
}

impl<'a> Review<'a> {
    fn next_step(&self, plan: &Plan<Onboarding>, last: Step) -> io::Result<Step> {
        let is_idle = plan.writes().files.is_empty();
        let mut steps = vec![(Step::Write, if is_idle { "Done" } else { "Write this" }.to_owned())];
        let (held, marked) = (self.held().len(), self.marked().len());
        if held > 0 {
            steps.push((Step::Confirm, format!("Decide on {}", words::count(held, "held tool"))));
        }
        if marked > 0 {
            let tools = words::count(marked, "tool");
            steps.push((Step::Marked, format!("Step through {tools} marked ?")));
        }
        steps.push((Step::Find, "Find a tool by name".to_owned()));
        for place in Choice::all() {
            let size = self.at(place).len();
            if size > 0 {
                steps.push((Step::Open(place), format!("Open {}", self.label(place, Some(size)))));
            }
        }
        steps.push((Step::Quit, "Quit without writing".to_owned()));

        let (steps, labels): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let title = format!("Review the tools of {}", self.onboarding.server);
        let start = steps.iter().position(|step| *step == last).unwrap_or_default();
        let picked = self.menu.one(&title, &effects(&plan.rows), &labels, start, "quit")?;
        Ok(picked.map_or(Step::Quit, |at| steps[at]))
    }

    /// Nothing is ticked to begin with: each new tool for an agent takes a key of its own.
    fn confirm(&mut self) -> io::Result<()> {
        for group in self.onboarding.groups.iter() {
            let mut tools = self.held();
            tools.retain(|tool| tool.tier == group.tier);
            if tools.is_empty() {
                continue;
            }
            let title = format!("Add which to {}?", group.name);
            let notes = [format!("{} would gain them; the rest stay held back.", holders(group))];
            let Some(ticked) = self.menu.many(&title, &notes, &lines(&tools), &[])? else { break };
            for at in ticked {
                self.choices.set(&tools[at].name, Choice::Tier(group.tier));
            }
        }
        Ok(())
    }

    fn step_through(&mut self) -> io::Result<()> {
        let marked = self.marked();
        for (tool, number) in marked.iter().zip(1..) {
            if !self.decide(tool, &format!("{} ({number} of {})", tool.name, marked.len()))? {
                break;
            }
        }
        Ok(())
    }

    fn find(&mut self) -> io::Result<()> {
        let tools = self.tools(|_| true);
        let width = name_width(tools.iter().copied());
        let line = |tool: &&Placement| {
            format!("{:width$}  {}", clean(&tool.name), tool.group.as_deref().unwrap_or("no group"))
        };
        let lines: Vec<_> = tools.iter().map(line).collect();
        if let Some(at) = self.menu.search("Find a tool", &lines)? {
            self.decide(tools[at], &tools[at].name)?;
        }
        Ok(())
    }

    fn open(&mut self, place: Choice) -> io::Result<()> {
        let tools = self.at(place);
        let title = match place {
            Choice::Tier(tier) => {
                format!("Move which out of {}?", self.onboarding.groups.at(tier).name)
            }
            Choice::LeaveOut => "Put which into a group?".to_owned(),
        };
        let ticked = self.menu.many(&title, &[], &lines(&tools), &[])?.unwrap_or_default();
        let names: Vec<_> = ticked.iter().map(|&at| &tools[at].name).collect();
        if names.is_empty() {
            return Ok(());
        }
        let title = format!("Move {} to", words::some_of(&names, 3));
        if let Some(choice) = self.destination(&title, &[], place)? {
            names.iter().for_each(|name| self.choices.set(name, choice));
        }
        Ok(())
    }

    /// Whether the user answered.
    fn decide(&mut self, tool: &Placement, title: &str) -> io::Result<bool> {
        let mut notes = self.menu.paragraph(&tool.description);
        notes.push(format!("Tier {}: {}", tool.tier, reason(tool)));
        let choice = self.destination(title, &notes, place_of(tool))?;
        choice.inspect(|&choice| self.choices.set(&tool.name, choice));
        Ok(choice.is_some())
    }

    fn destination(
        &self,
        title: &str,
        notes: &[String],
        now: Choice,
    ) -> io::Result<Option<Choice>> {
        let places: Vec<_> = Choice::all().collect();
        let labels: Vec<_> = places.iter().map(|&place| self.label(place, None)).collect();
        let start = places.iter().position(|place| *place == now).unwrap_or_default();
        Ok(self.menu.one(title, notes, &labels, start, "back")?.map(|at| places[at]))
    }

    fn label(&self, place: Choice, size: Option<usize>) -> String {
        let groups = &self.onboarding.groups;
        let width = groups.iter().map(|it| it.name.chars().count()).max().unwrap_or_default();
        let size = size.map(|size| format!("{size:>3}  ")).unwrap_or_default();
        let Choice::Tier(tier) = place else {
            return format!("{:width$}  {size}left out", "no group");
        };
        let group @ TierGroup { name, .. } = groups.at(tier);
        let held = if group.holders.is_empty() { "" } else { "; held by " };
        format!("{name:width$}  {size}{}{held}{}", tier_meaning(tier), holders(group))
    }

    fn held(&self) -> Vec<&'a Placement> {
        self.tools(|tool| tool.standing == Standing::HeldBack)
    }

    /// Without the held ones, since Enter on a tool's own tier must never grant it.
    fn marked(&self) -> Vec<&'a Placement> {
        self.tools(|tool| tool.review && tool.group.is_some())
    }

    fn at(&self, place: Choice) -> Vec<&'a Placement> {
        self.tools(|tool| place_of(tool) == place && tool.standing != Standing::HeldBack)
    }

    fn tools(&self, wanted: impl Fn(&Placement) -> bool) -> Vec<&'a Placement> {
        self.onboarding.tools.iter().filter(|tool| wanted(tool)).collect()
    }
}

fn place_of(tool: &Placement) -> Choice {
    if tool.group.is_some() { Choice::Tier(tool.tier) } else { Choice::LeaveOut }
}

fn lines(tools: &[&Placement]) -> Vec<String> {
    let width = name_width(tools.iter().copied());
    let line = |tool: &&Placement| {
        let mark = if tool.review { '?' } else { ' ' };
        format!("{mark} {:width$}  {}", clean(&tool.name), reason(tool))
    };
    tools.iter().map(line).collect()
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
    let mut lines: Vec<_> = rows.iter().take(MOST).flat_map(of_row).flatten().collect();
    match rows.len() {
        0 => lines.push("No agent file changes.".to_owned()),
        1..=MOST => {}
        all => lines.push(format!("and {}", words::count(all - MOST, "more agent"))),
    }
    lines
}

fn ended(message: impl Into<String>) -> Failure {
    Finding::new(NOT_REVIEWED, message).into()
}

fn broken(error: io::Error) -> Failure {
    ended(format!("the review was interrupted ({error}); nothing was written"))
}

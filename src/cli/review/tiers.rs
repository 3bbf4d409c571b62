//! The menus about the tiers of the tools that a server lists.

use std::io;

use crate::cli::menu::Menu;
use crate::model::words;
use crate::ops::servers::{Choice, Choices, Placement, Sorting, Standing, TierGroup};
use crate::render::clean;
use crate::render::servers::{holders, name_width, reason, tier_meaning};

pub struct Tiers<'a> {
    pub menu: &'a Menu,
    pub sorting: &'a Sorting,
    pub choices: &'a mut Choices,
}

impl<'a> Tiers<'a> {
    /// Nothing is ticked at first, so no agent gains a tool by Enter alone.
    pub fn confirm(&mut self) -> io::Result<()> {
        for group in self.sorting.groups.iter() {
            let mut tools = self.held();
            tools.retain(|tool| tool.tier == group.tier);
            if tools.is_empty() {
                continue;
            }
            let title = format!("Add which to {}?", group.name);
            let notes = [format!("{} would gain them; the rest stay held back.", holders(group))];
            let Some(ticked) = self.menu.many(&title, &notes, &lines(&tools), &[])? else { break };
            for at in ticked {
                self.choices.tiers.insert(tools[at].leaf.clone(), Choice::Tier(group.tier));
            }
        }
        Ok(())
    }

    pub fn step_through(&mut self) -> io::Result<()> {
        let marked = self.marked();
        for (tool, number) in marked.iter().zip(1..) {
            if !self.decide(tool, &format!("{} ({number} of {})", tool.name, marked.len()))? {
                break;
            }
        }
        Ok(())
    }

    pub fn find(&mut self) -> io::Result<()> {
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

    pub fn open(&mut self, place: Choice) -> io::Result<()> {
        let tools = self.at(place);
        let title = match place {
            Choice::Tier(tier) => {
                format!("Move which out of {}?", self.sorting.groups.at(tier).name)
            }
            Choice::LeaveOut => "Put which into a group?".to_owned(),
        };
        let ticked = self.menu.many(&title, &[], &lines(&tools), &[])?.unwrap_or_default();
        let names: Vec<_> = ticked.iter().map(|&at| &tools[at].name).collect();
        if names.is_empty() {
            return Ok(());
        }
        let title = format!("Move {} to", words::some_of(&names, 3));
        if let Some(choice) = self.destination(&title, &[], Some(place))?.flatten() {
            self.choices.tiers.extend(ticked.iter().map(|&at| (tools[at].leaf.clone(), choice)));
        }
        Ok(())
    }

    /// Asks for the tier of `tool`. Returns false on Esc.
    fn decide(&mut self, tool: &Placement, title: &str) -> io::Result<bool> {
        let mut notes = self.menu.paragraph(&tool.description);
        notes.push(format!("Tier {}: {}", tool.tier, reason(tool)));
        // For a tool that seems too high for its group, Enter alone neither approves nor moves it.
        let now = if tool.higher_tier().is_some() { None } else { Some(place_of(tool)) };
        let Some(choice) = self.destination(title, &notes, now)? else { return Ok(false) };
        self.choices.tiers.extend(choice.map(|choice| (tool.leaf.clone(), choice)));
        Ok(true)
    }

    /// Asks for a group, starting on `now` or else on "Decide later". Returns `None` for Esc, and
    /// `Some(None)` for "Decide later".
    fn destination(
        &self,
        title: &str,
        notes: &[String],
        now: Option<Choice>,
    ) -> io::Result<Option<Option<Choice>>> {
        let places: Vec<_> =
            now.is_none().then_some(None).into_iter().chain(Choice::all().map(Some)).collect();
        let label = |place: &Option<Choice>| {
            place.map_or("Decide later".to_owned(), |it| self.label(it, None))
        };
        let labels: Vec<_> = places.iter().map(label).collect();
        let start = places.iter().position(|place| *place == now).unwrap_or_default();
        Ok(self.menu.one(title, notes, &labels, start, "back")?.map(|at| places[at]))
    }

    pub fn label(&self, place: Choice, size: Option<usize>) -> String {
        let groups = &self.sorting.groups;
        let width = groups.iter().map(|it| it.name.chars().count()).max().unwrap_or_default();
        let size = size.map(|size| format!("{size:>3}  ")).unwrap_or_default();
        let Choice::Tier(tier) = place else {
            return format!("{:width$}  {size}left out", "no group");
        };
        let group @ TierGroup { name, .. } = groups.at(tier);
        let held = if group.holders.is_empty() { "" } else { "; held by " };
        format!("{name:width$}  {size}{}{held}{}", tier_meaning(tier), holders(group))
    }

    pub fn held(&self) -> Vec<&'a Placement> {
        self.tools(|tool| tool.standing == Standing::HeldBack)
    }

    /// The tools marked for review. Held-back ones are excluded, since Enter would grant them.
    pub fn marked(&self) -> Vec<&'a Placement> {
        self.tools(|tool| tool.review && tool.group.is_some())
    }

    pub fn at(&self, place: Choice) -> Vec<&'a Placement> {
        self.tools(|tool| place_of(tool) == place && tool.standing != Standing::HeldBack)
    }

    fn tools(&self, wanted: impl Fn(&Placement) -> bool) -> Vec<&'a Placement> {
        self.sorting.tools.iter().filter(|tool| wanted(tool)).collect()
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

//! The menus about the tools that a server no longer lists. Nothing is ticked or picked to begin with.

use std::io;

use crate::cli::menu::Menu;
use crate::hosts::runtime::ToolName;
use crate::model::Leaf;
use crate::ops::servers::{Candidate, Choices, Fate, Missing, ServerReport, Succession};

pub struct Gone<'a> {
    pub menu: &'a Menu,
    pub server: &'a ServerReport,
    pub choices: &'a mut Choices,
}

impl Gone<'_> {
    /// Successors of a higher tier get a separate menu, so that ticking all in the first is safe.
    pub fn follow(&mut self) -> io::Result<()> {
        let (rising, level): (Vec<_>, Vec<_>) =
            self.server.followable().partition(|it| it.rise.is_some());
        for (successions, title) in
            [(level, "Follow which?"), (rising, "Follow which into a higher tier?")]
        {
            if successions.is_empty() {
                continue;
            }
            let notes = ["Whoever had the old tool gets the new one.".to_owned()];
            let lines: Vec<_> = successions.iter().map(|it| line(it)).collect();
            let Some(ticked) = self.menu.many(title, &notes, &lines, &[])? else { break };
            for Succession { from, to, .. } in ticked.into_iter().map(|at| successions[at]) {
                self.choices.fates.insert(from.clone(), Fate::Follow(to.clone()));
            }
        }
        Ok(())
    }

    pub fn drop_some(&mut self) -> io::Result<()> {
        let tools: Vec<_> = self.server.unsettled().map(|it| &it.leaf).collect();
        let lines: Vec<_> = tools.iter().map(|leaf| name(leaf).to_owned()).collect();
        let notes = ["They leave the store and the agents' files.".to_owned()];
        let ticked = self.menu.many("Drop which?", &notes, &lines, &[])?.unwrap_or_default();
        self.choices.fates.extend(ticked.into_iter().map(|at| (tools[at].clone(), Fate::Drop)));
        Ok(())
    }

    pub fn step_through(&mut self, tools: &[&Missing]) -> io::Result<()> {
        for (tool, number) in tools.iter().zip(1..) {
            let mut fates = vec![(Fate::Wait, "Leave it for now".to_owned())];
            fates.extend(
                tool.candidates.iter().map(|it| (Fate::Follow(it.leaf.clone()), offer(it))),
            );
            fates.push((Fate::Drop, "Drop it".to_owned()));
            let (fates, labels): (Vec<_>, Vec<_>) = fates.into_iter().unzip();
            let start =
                fates.iter().position(|fate| *fate == self.fate_of(tool)).unwrap_or_default();
            let title = format!("{} is gone ({number} of {})", name(&tool.leaf), tools.len());
            let notes = self.menu.paragraph(&tool.description);
            let Some(at) = self.menu.one(&title, &notes, &labels, start, "back")? else { break };
            self.choices.fates.insert(tool.leaf.clone(), fates[at].clone());
        }
        Ok(())
    }

    fn fate_of(&self, tool: &Missing) -> Fate {
        match self.server.followed().find(|it| it.from == tool.leaf) {
            Some(succession) => Fate::Follow(succession.to.clone()),
            None if tool.is_dropped => Fate::Drop,
            None => Fate::Wait,
        }
    }
}

fn line(succession: &Succession) -> String {
    let Succession { from, to, rise, obstacle, .. } = succession;
    let why = rise.map(|it| it.to_string()).or(obstacle.as_ref().map(ToString::to_string));
    format!("{} -> {}  ({})", name(from), name(to), why.unwrap_or_default())
}

fn offer(Candidate { leaf, description, rise }: &Candidate) -> String {
    let rise = rise.map(|rise| format!(" ({rise})")).unwrap_or_default();
    format!("It is now {}{rise}  {}", name(leaf), description.lines().next().unwrap_or_default())
}

fn name(leaf: &Leaf) -> &str {
    leaf.server_and_name().1
}
